"""A lesson as it stands in the plugin's files."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from reflection.portable import book, lists
from reflection.portable.book import Entry
from reflection.records.lesson import LessonCopy, Trigger
from reflection.records.scope import Scope
from reflection.records.stop import Stop


class _Entry(TypedDict):
    id: str
    label: str
    path: str
    skill: str
    lines: list[str]
    # The released plugin goes by these two, and knows no scope. So a lesson with a limit has neither.
    up_front: bool
    trigger: Trigger | None
    standing: NotRequired[bool]
    approved_at: NotRequired[float]
    failure: NotRequired[Trigger | None]
    scope: NotRequired[Scope]
    cues: NotRequired[list[str]]
    is_general: NotRequired[bool | None]
    needed: NotRequired[int]
    stop: NotRequired[Stop | None]


class _Book(TypedDict):
    common_list: str | None
    owners: list[str]
    utc_offset: int
    personal: list[_Entry]


def entry_of(lesson: LessonCopy, path: str) -> Entry:
    """`path` is that of its file within the home."""
    lines = [line.strip() for line in "\n".join(lesson.lines).splitlines() if line.strip()]
    entry: Entry = {
        "id": lesson.id,
        "path": path,
        "skill": book.skill_of(str(lesson.path)),
        "lines": lines,
        "standing": lesson.standing,
        "approved_at": lesson.approved_at,
        "failure": asdict(lesson.trigger) if lesson.trigger else None,
        "scope": lesson.scope.model_dump(),
        "cues": list(lesson.cues),
        "is_general": lesson.is_general,
        "needed": lesson.needed,
        "stop": lesson.stop and lesson.stop.model_dump(exclude={"examples"}),
    }
    is_limited = any(book.scope_of(entry).values()) or not lists.bullet_of(lines).is_clear
    trigger = book.trigger_of(entry)
    return entry | {
        "label": _plain_label(entry),
        "up_front": not is_limited and (lesson.standing or not trigger),
        "trigger": None if is_limited else trigger,
    }


def with_labels_of(earlier: list[Entry], entries: list[Entry]) -> list[Entry]:
    """Open chats know a lesson by its label, and earlier releases made that in another way."""
    labels = {_plain_label(entry): entry["label"] for entry in earlier}
    return [entry | {"label": labels.get(entry["label"], entry["label"])} for entry in entries]


def copy_of(entry: Entry, home: Path) -> LessonCopy:
    trigger = entry.get("failure") or entry["trigger"]
    return LessonCopy(
        id=entry["id"],
        path=home / entry["path"],
        lines=entry["lines"],
        approved_at=entry.get("approved_at", 0),
        trigger=_shape_of_a_trigger().validate_python(trigger) if trigger else None,
        standing=entry.get("standing", False),
        scope=Scope(**book.scope_of(entry)),
        cues=tuple(entry.get("cues", ())),
        is_general=entry.get("is_general"),
        needed=entry.get("needed", 0),
        stop=Stop(**entry["stop"]) if entry.get("stop") else None,
    )


def in_lessons_file(content: bytes) -> list[Entry]:
    """Raises ValueError if it is damaged."""
    entries: list[Entry] = json.loads(content)
    _shape_of_lessons().validate_python(entries)
    return entries


def in_book_file(content: bytes) -> list[Entry]:
    """Raises ValueError if it is damaged."""
    fields = json.loads(content)
    _shape_of_the_book().validate_python(fields)
    return list(fields["personal"])


def _plain_label(entry: Entry) -> str:
    return book.label_for(entry["path"], entry["lines"], book.scope_of(entry)["project"])


@cache  # each is built on first use, since most commands never need it
def _shape_of_lessons() -> TypeAdapter[list[_Entry]]:
    return TypeAdapter(list[_Entry])


@cache
def _shape_of_the_book() -> TypeAdapter[_Book]:
    return TypeAdapter(_Book)


@cache
def _shape_of_a_trigger() -> TypeAdapter[Trigger]:
    return TypeAdapter(Trigger)
