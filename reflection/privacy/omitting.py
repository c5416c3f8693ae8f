"""Takes out of a conversation what the owner has had forgotten, and the secrets that a model pointed out in it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from reflection.privacy.redact import MASK
from reflection.records.transcript import Answer, Call, Message, Omissions, SkillLoad, Step, mark


def without_omissions(steps: Iterable[Step | SkillLoad], omissions: Omissions) -> Iterator[Step | SkillLoad]:
    forgotten_marks = {each for span in omissions.forgotten for each in json.loads(span.marks)}
    is_forgotten = False
    secrets: list[str] = []
    for step in steps:
        if isinstance(step, SkillLoad):
            yield step
            continue
        if isinstance(step, Message) and step.role == "person":  # what follows a forgotten message may repeat it
            is_forgotten = mark(step) in forgotten_marks
        is_forgotten = is_forgotten or any(span.since <= step.at <= span.until for span in omissions.forgotten)
        if isinstance(step, Message):
            secrets += [step.text[start:stop] for message, start, stop in omissions.secrets if message == mark(step)]
        if not is_forgotten:
            yield _masked(step, secrets) if secrets else step


def replaced(value: Any, texts: list[str], mask: str = MASK) -> Any:
    """A copy of a JSON value, with the mask in place of those texts in each of its strings."""
    if isinstance(value, dict):
        return {name: replaced(item, texts, mask) for name, item in value.items()}
    if isinstance(value, list):
        return [replaced(item, texts, mask) for item in value]
    if isinstance(value, str):
        for text in texts:
            value = value.replace(text, mask)
    return value


def _masked(step: Step, secrets: list[str]) -> Step:
    if isinstance(step, Call):
        step.arguments, step.options = replaced([step.arguments, step.options], secrets)
        step.command, step.code = replaced([step.command, step.code], secrets)
        step.file, step.folder, step.subject = replaced([step.file, step.folder, step.subject], secrets)
        step.answer = step.answer and Answer(*replaced(list(step.answer), secrets))
        step.result.output, step.result.error = replaced([step.result.output, step.result.error], secrets)
    else:
        step.text = replaced(step.text, secrets)
    return step
