"""Tells what a person typed from what their program wrapped around it."""

import re

from reflection.records.incident import Cause
from reflection.records.speaker import TERMINAL, Speaker
from reflection.records.transcript import DENIED_CALL, Result

AT_THE_TERMINAL = Speaker(id=TERMINAL)
# Programs mark what they add with tags such as <system-reminder> and <ide_selection>. HTML's own have no such joint.
OPENING_TAG = re.compile(r"\s*<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]{0,500})?>")
CLOSING_TAG = re.compile(r"</([a-z]+(?:[-_][a-z]+)+)>")
REMINDER = "system-reminder"
ANYWHERE = (REMINDER, "ide_selection", "ide_opened_file", "ide_diagnostics")


def without_injected(text: str) -> str:
    """Less the notes that we know by name, and any other tagged ones before it or on lines of their own after it."""
    for name in ANYWHERE:
        text = _without_notes(text, name)
    start = 0
    while (tag := OPENING_TAG.match(text, start)) and (end := text.find(f"</{tag[1]}>", tag.end())) >= 0:
        start = end + len(f"</{tag[1]}>")
    text = text[start:].strip()
    while (tag := CLOSING_TAG.fullmatch(text, max(text.rfind("</"), 0))) and f"\n<{tag[1]}" in text:
        text = text.rpartition(f"\n<{tag[1]}")[0].rstrip()
    return text


def without_reminders(text: str) -> str:
    """Of a tool's result. Unless it ends with one, it only quotes them."""
    return _without_notes(text, REMINDER) if text.rstrip().endswith(f"</{REMINDER}>") else text


def _without_notes(text: str, name: str) -> str:
    """A note may quote its own closing tag, so what ends with one and has no opening is still part of a note."""
    opening = f"<{name}>"
    if opening not in text:
        return text
    *closed, rest = text.split(f"</{name}>")
    between = [piece.partition(opening)[0] for piece in closed if opening in piece]
    return "\n".join(piece.strip("\n") for piece in (*between, rest) if piece.strip())


def refused() -> Result:
    return Result(DENIED_CALL, cause=Cause.DENIED, unfinished=True)
