"""Fills in the templates in prompts/. Each sets `instructions`, which providers can cache, and `material`."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reflection.llm.client import Prompt
from reflection.records.speaker import Speaker
from reflection.wording import cut, say


def _quote(text: object, limit: int | None = None) -> str:
    """On one line and in quotes, so that text from a log cannot pose as a part of the prompt."""
    return json.dumps(cut(str(text), limit) if limit else str(text), ensure_ascii=False)


def _fence(text: str) -> str:
    """Verbatim, for text that the model must be able to copy exactly."""
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{ticks}\n{text.strip(chr(10))}\n{ticks}"


def _who(speaker: Speaker | None) -> str:
    if not speaker:
        return "the person"
    return "owner" if speaker.is_owner else f"guest {_quote(speaker.label)}"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"quote": _quote, "fence": _fence, "who": _who}


def prompt(name: str, **values: Any) -> Prompt:
    filled = vars(_templates.get_template(f"{name}.md").make_module({"language": say("language.for_model"), **values}))
    return Prompt(filled["instructions"].strip(), filled["material"].strip())
