"""What was found in a transcript."""

from typing import Literal

from pydantic import ConfigDict

from reflection.records.base import Record

IncidentKind = Literal["failure", "loop", "correction", "finding", "optimization", "preference"]
FOUND_BY_CODE = ("failure", "loop", "correction")  # the model finds the other kinds


class Episode(Record):
    """One session's activity on one local day: the unit of counting."""

    profile: str
    session: str
    day: str
    started: float
    ended: float
    calls: int = 0
    failures: int = 0
    worked: set[str] = set()  # signs of the calls that succeeded: `tool:patch`, `program:git`, `host:example.org`
    skills: set[str] = set()
    lessons: set[str] = set()  # the patches whose text was in a skill as the episode loaded it

    @property
    def key(self) -> tuple[str, str, str]:
        return self.profile, self.session, self.day


class Substitution(Record):
    """A recovery simple enough for code to name."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["tool", "program", "flag", "argument"]
    old: str
    new: str


class Recovery(Record):
    calls: list[str]  # any that mended the cause, then the retry
    result: str
    signs: set[str] = set()
    substitution: Substitution | None = None


class Moment(Record):
    """What the agent had before it when it chose a call, and the call it chose."""

    request: str = ""
    earlier: list[str] = []
    tools: dict[str, list[str]] = {}  # the tools seen in the log, with their arguments' names
    call: str = ""
    result: str = ""
    signs: set[str] = set()


class Incident(Record):
    key: str = ""  # the same whenever the same event is read again
    profile: str
    session: str
    day: str
    at: float
    kind: IncidentKind
    tool: str
    tool_call_id: str | None = None
    fingerprint: str
    excerpt: str
    cause: str = "other"  # the kind of fault; see evidence/causes.py
    name: str = ""  # what is missing or failing: a command, a module, an HTTP status
    subject: str = ""  # the sign that makes another episode a chance for this fault
    probe: bool = False  # a look-up whose answer was "no"
    wasted: int = 0  # calls lost to it, the detour to the recovery included
    said: str = ""  # the user's words about it
    recovery: Recovery | None = None
    skills: list[str] = []
    endpoint: str = ""  # the model endpoint that has already seen this text
    moment: Moment | None = None

    @property
    def episode(self) -> tuple[str, str, str]:
        return self.profile, self.session, self.day
