"""A conversation as plain steps. The text is raw: nothing here may be stored or sent unredacted."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from reflection.records.incident import Cause
from reflection.records.speaker import Speaker

MAX_INPUT_CHARS = 20_000  # of a call, what is looked at; the start of a command says what it is
DENIED_CALL = "(not run: the person refused it)"
STOPPED_CALL = "(not run: a lesson stopped it)"  # as the output of such a call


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

    @property
    def was_refused_in_person(self) -> bool:
        """Where an agent asks before each call, a no is part of the talk, and no failure."""
        return self.unfinished and self.cause is Cause.DENIED


class Role(Enum):
    """What a call is."""

    COMMAND = auto()  # runs a shell line, or tends to one that still runs
    CODE = auto()  # runs a piece of Python
    EDIT = auto()  # may change a file
    LOOK_UP = auto()  # reads or lists, and changes nothing
    WEB_SEARCH = auto()
    REMEMBER = auto()  # adds an entry to the agent's memory
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Traits:
    """What a tool is like, whatever its role. A browser's snapshot, for one, is a look-up that also fetches."""

    fetches: bool = False  # its answer comes from the web
    searches: bool = False  # the web, files or anything else
    can_loop: bool = False  # to get the same answer again is no progress, unlike for a tool that writes or waits
    is_routine: bool = False  # its success is no news, as with a plain edit or a to-do list
    is_the_terminal: bool = False  # the agent's own shell, whose commands need no further label
    server: str = ""  # the MCP server that offers it
    browser_opener: str = ""  # if it drives the agent's browser: the tool that opens a page there


class Answer(NamedTuple):
    question: str
    reply: str


@dataclass(slots=True, eq=False)
class Call:
    """The agent's reader says what it is. Other code may compare and quote `tool` and `arguments`, and no more."""

    row: int
    at: float
    id: str
    tool: str
    arguments: dict[str, Any]
    result: Result
    role: Role = Role.OTHER
    traits: Traits = Traits()
    file: str = ""  # the one that it reads or edits
    command: str = ""
    code: str = ""
    options: dict[str, Any] | None = None  # the other arguments that change what its command or code does
    folder: str = ""  # where its command is to run, if the call says
    in_background: bool = False
    subject: str = ""  # the skill that it loads, or which of the agent's memories it changes
    answer: Answer | None = None  # if it asked the person something

    @property
    def runs_code(self) -> bool:
        return self.role in _RUNS_CODE


_RUNS_CODE = (Role.COMMAND, Role.CODE)


@dataclass(slots=True)
class SkillLoad:
    row: int  # 0 if it was loaded on an earlier day
    name: str
    text: str  # as it was then
    at: float = 0


Step = Message | Call


def flat_text(value: Any, depth: int = 0) -> str:
    """All the values in a call's arguments, as one text."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return " ".join([flat_text(item, depth + 1) for item in items]) if depth < 8 else ""
    return str(value)


@dataclass(slots=True)
class Conversation:
    """A session together with those that continue it after compression.

    A reader that streams its log may bring `routes`, `project` and `messages` up to date as `steps` are taken.
    """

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


class Counted(NamedTuple):
    """One day of a session, as it was counted for one profile."""

    profile: str
    started: float
    ended: float
    marks: set[int] | None  # of its steps; None once they have been pruned

    def holds(self, step: Step) -> bool:
        return self.started <= step.at <= self.ended and (self.marks is None or mark(step) in self.marks)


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
    generation: int = 0  # changes when the agent writes the session's rows anew
    members: list[str] = field(default_factory=list)  # `session`, and those that continue it after compression
