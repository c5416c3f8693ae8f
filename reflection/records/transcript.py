"""A conversation as plain steps. The text is raw: nothing here may be stored or sent unredacted."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reflection.records.incident import Cause
from reflection.records.speaker import Speaker


class Route(NamedTuple):
    """A model that the agent's log says a conversation was held with. What the log does not say is empty or 0."""

    provider: str
    base_url: str
    model: str = ""
    last_used: float = 0


@dataclass(slots=True)
class Message:
    """A person's message holds only their own words. What they quoted or attached is a machine's, just before it."""

    row: int
    at: float
    role: Literal["person", "machine", "agent"]
    text: str
    speaker: Speaker | None = None  # which person


@dataclass(slots=True)
class Result:
    output: str = ""
    exit_code: int | None = None
    error: str = ""  # what the result itself declares to have gone wrong
    cause: Cause | None = None  # where the result's shape tells it
    is_data: bool = False  # a structured answer, whose strings are content and not verdicts
    unfinished: bool = False  # it never ran, was interrupted, or is still running


@dataclass(slots=True, eq=False)
class Call:
    row: int
    at: float
    id: str
    tool: str
    arguments: dict[str, Any]
    result: Result


@dataclass(slots=True)
class SkillLoad:
    row: int  # 0 if it was loaded on an earlier day
    name: str
    text: str  # as it was then
    at: float = 0


Step = Message | Call


class Conversation(NamedTuple):
    """A session together with those that continue it after compression."""

    session: str
    members: list[str]  # the ids of all its sessions
    openings: dict[int, float]  # the row and time with which each of its sessions begins
    routes: list[Route]
    project: str
    messages: int
    steps: Iterator[Step | SkillLoad]  # a few from before the window, then all that are in it
    said_before: list[str]  # the user's words before the window, which may have named a secret


def mark(step: Step) -> int:
    """A checksum by which a step is recognised after the agent has written it again with a new row id and time."""
    return zlib.crc32((step.id if isinstance(step, Call) else step.text).encode(errors="replace"))


class Forgotten(NamedTuple):
    """A stretch of a session that the owner has had erased."""

    since: float
    until: float
    marks: str = "[]"  # of its steps, as JSON, for when they are written again with other times


class SecretPlace(NamedTuple):
    """Where a secret stands that only the reading model recognised."""

    message: int  # its mark
    start: int
    stop: int


@dataclass
class Omissions:
    forgotten: list[Forgotten] = field(default_factory=list)
    secrets: list[SecretPlace] = field(default_factory=list)


@dataclass(slots=True)
class Transcript:
    """One episode: a session's steps on one local day. There is at least one."""

    profile: str
    session: str
    day: str
    steps: list[Step]
    skills: list[SkillLoad] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    project: str = ""  # the folder that the agent was started in, if its log says
    previous_answer: str = ""  # the agent's last words before this episode
    is_continued: bool = False  # the session began on an earlier day
    denied_earlier: list[Call] = field(default_factory=list)  # the calls that the user refused on earlier days
    origin: int = 0  # changes when the agent writes the session's rows anew
    members: list[str] = field(default_factory=list)  # `session`, and those that continue it after compression
