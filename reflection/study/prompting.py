"""Fills in the templates in prompts/."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reflection.llm.client import Model, NoAnswer, Prompt
from reflection.llm.models import Models
from reflection.llm.replies import T
from reflection.records.incident import Incident
from reflection.wording import say


def _quote(text: object) -> str:
    """On one line and in quotes, so that text from a log cannot pose as a part of the prompt."""
    return json.dumps(str(text), ensure_ascii=False)


def _fence(text: str) -> str:
    """Verbatim, for text that the model must be able to copy exactly."""
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{ticks}\n{text.strip(chr(10))}\n{ticks}"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"quote": _quote, "fence": _fence}


def prompt(name: str, **values: Any) -> str:
    return _templates.get_template(f"{name}.md").render(language=say("language.for_model"), **values)


def ask(model: Model, write: Callable[[float], str], shape: type[T], temperature: float = 0.2) -> T | None:
    try:
        return model.ask_to_fit(lambda room: Prompt("Reply in JSON.", write(room), temperature), shape)
    except NoAnswer:
        return None


def best_for(models: Models, incidents: Iterable[Incident]) -> tuple[Model | None, list[Incident]]:
    """The model that may read the most of these, and which they are."""
    readable: dict[Model, list[Incident]] = {}
    for incident in incidents:
        if model := models.reader_of(incident.profile, incident.endpoint):
            readable.setdefault(model, []).append(incident)
    return max(readable.items(), key=lambda pair: len(pair[1])) if readable else (None, [])


def examples(incidents: Iterable[Incident], count: int) -> list[Incident]:
    """The most telling few: what the user said, then what recovered, and other episodes before more of the same."""
    remaining = list(incidents)
    chosen: list[Incident] = []

    def worth(incident: Incident) -> tuple[bool, ...]:
        return (
            bool(incident.said) and sum(bool(each.said) for each in chosen) < count - 1,
            bool(incident.recovery) and not any(each.recovery for each in chosen),
            incident.kind == "failure" and all(each.kind != "failure" for each in chosen),
            incident.episode not in {each.episode for each in chosen},
            bool(incident.recovery),
        )

    while remaining and len(chosen) < max(count, 1):
        chosen.append(best := max(remaining, key=worth))
        remaining.remove(best)
    return sorted(chosen, key=lambda incident: incident.at)
