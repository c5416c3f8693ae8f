"""What was found in a transcript. All text here is redacted.

`work` is what a call set out to do, as hashes (see work.py). It is empty where no call failed.
"""

from enum import StrEnum, auto
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from reflection.records.base import Record
from reflection.records.speaker import Speaker

# Code finds the first three. The model finds corrections too, and the rest; study/prompts/read.md defines them.
IncidentKind = Literal[
    "failure", "loop", "correction", "wish", "request", "memory", "false_claim", "wrong_result", "waste", "routine"
]
EpisodeKey = tuple[str, str, str]  # profile, session and day


class Cause(StrEnum):
    """Each has a `label` and a `cause` sentence in the locales."""

    TOOL_MISSING = auto()
    COMMAND_MISSING = auto()
    MODULE_MISSING = auto()
    BROKEN_PROGRAM = auto()
    NOT_CONFIGURED = auto()
    MCP_DOWN = auto()
    BROWSER_DOWN = auto()
    FAKE_IP = auto()
    LOGIN_EXPIRED = auto()
    CRON_SKILL_MISSING = auto()
    EMPTY_SEARCH = auto()
    MEMORY_FULL = auto()
    DISK_FULL = auto()
    DENIED = auto()  # by the user
    BLOCKED = auto()  # by a safety rule
    ANTIBOT = auto()
    HTTP = auto()
    RATE_LIMITED = auto()
    UNREACHABLE = auto()
    TIMEOUT = auto()
    PACKAGE_MISSING = auto()
    PATH_MISSING = auto()
    PERMISSION = auto()
    BAD_ARGUMENTS = auto()
    EXCEPTION = auto()
    OTHER = auto()
    LOOP = auto()
    CORRECTION = auto()
    JOB_FAILS = auto()
    JOB_STALLED = auto()
    JOB_UNDELIVERED = auto()
    JOB_EMPTY = auto()
    UNANSWERED = auto()

    @property
    def is_missing_thing(self) -> bool:
        """A tool, program, module or set-up is not there. To work round it is not to fix it."""
        return self in _MISSING_THINGS

    @property
    def is_outage(self) -> bool:
        """The agent itself is not doing its work. No call shows that; it is a state, which lasts until it is over."""
        return self in _OUTAGES

    @property
    def is_in_the_set_up(self) -> bool:
        """Only the owner can mend it."""
        return self.is_missing_thing or self.is_outage or self in (Cause.DISK_FULL, Cause.MEMORY_FULL)

    @property
    def is_refusal(self) -> bool:
        """The user or a safety rule stopped the call. A way round it must never become a lesson."""
        return self in (Cause.DENIED, Cause.BLOCKED, Cause.FAKE_IP)


_MISSING_THINGS = {
    *(Cause.TOOL_MISSING, Cause.COMMAND_MISSING, Cause.MODULE_MISSING, Cause.BROKEN_PROGRAM, Cause.NOT_CONFIGURED),
    *(Cause.MCP_DOWN, Cause.BROWSER_DOWN, Cause.FAKE_IP, Cause.LOGIN_EXPIRED, Cause.CRON_SKILL_MISSING),
    Cause.EMPTY_SEARCH,
}
_OUTAGES = {Cause.JOB_FAILS, Cause.JOB_STALLED, Cause.JOB_UNDELIVERED, Cause.JOB_EMPTY, Cause.UNANSWERED}


class Outage(NamedTuple):
    """A job or a chat that is not working now. Its text is not yet redacted."""

    cause: Cause
    subject: str  # the job's id, or the chat's platform
    name: str
    detail: str
    latest: str  # changes with each further run or message that fails


class Episode(Record):
    """One session's activity on one local day: the unit of counting."""

    profile: str
    session: str
    day: str
    started: float
    ended: float
    calls: int = 0
    failures: int = 0
    requests: int = 0  # the person's messages
    worked: set[str] = set()  # the work that was seen to succeed

    @property
    def key(self) -> EpisodeKey:
        return self.profile, self.session, self.day


class CallSummary(Record):
    tool: str
    call: str  # the tool's name and its input
    result: str  # the start of its output, or its error line
    failed: bool


class Substitution(Record):
    """A recovery simple enough for code to name."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["tool", "program", "flag", "argument"]
    old: str
    new: str


class Recovery(Record):
    calls: list[str]  # any that mended the cause, then the retry
    result: str
    substitution: Substitution | None = None
    work: str = ""  # of the retry, or of the tool or program that stood in for a missing one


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
    excerpt: str  # text from the log, and empty if a call failed without a word
    exit_code: int | None = None
    repeats: int = 0  # the calls in a loop
    cause: Cause = Cause.OTHER
    name: str = ""  # what is missing or failing: a command, a module, an HTTP status
    work: str = ""  # another episode is a chance for this fault if its `worked` holds the like
    probe: bool = False  # a look-up, or a test of code that is being written, whose answer was "no"
    denied: bool = False  # the user refused this call, or an earlier one with the same goal
    wasted: int = 0  # calls lost to it, the detour to the recovery included
    said: str = ""  # a person's words about it
    speaker: Speaker | None = None  # whose they are
    request: str = ""  # what the agent had been asked
    earlier: list[CallSummary] = Field(default_factory=list)  # the calls just before, in the same turn
    call: str = ""
    note: str = ""  # the model's, if it found this
    is_personal: bool = False  # the model found it to be about someone's private life
    answer: str = ""  # the agent's words that a note is about
    later: list[CallSummary] = Field(default_factory=list)  # the calls just after those words
    recovery: Recovery | None = None
    skills: list[str] = Field(default_factory=list)
    endpoint: str = ""  # the model endpoint that has already seen this text

    @property
    def episode(self) -> EpisodeKey:
        return self.profile, self.session, self.day

    @property
    def is_from_owner(self) -> bool:
        return bool(self.speaker and self.speaker.is_owner)

    @property
    def may_teach(self) -> bool:
        """What worked after a refusal may be a way round it."""
        return not (self.denied or self.cause.is_refusal)
