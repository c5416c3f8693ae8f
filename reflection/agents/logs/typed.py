"""Tells what a person typed from what their program wrapped around it."""

import re

from reflection.records.incident import Cause
from reflection.records.speaker import TERMINAL, Speaker
from reflection.records.transcript import DENIED_CALL, Result

AT_THE_TERMINAL = Speaker(id=TERMINAL)
# Programs mark what they add with tags such as <system-reminder> and <ide_selection>. HTML's own have no such joint.
OPENING_TAG = re.compile(r"\s*<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]{0,500})?>")
REMINDER = "<system-reminder>"


def without_injected(text: str) -> str:
    """Less the tagged notes before and after it."""
    start = 0
    while (tag := OPENING_TAG.match(text, start)) and (end := text.find(f"</{tag[1]}>", tag.end())) >= 0:
        start = end + len(f"</{tag[1]}>")
    return without_reminders(text[start:]).strip()


def without_reminders(text: str) -> str:
    return text.partition(REMINDER)[0] if text.rstrip().endswith("</system-reminder>") else text


def refused() -> Result:
    return Result(DENIED_CALL, cause=Cause.DENIED, unfinished=True)
