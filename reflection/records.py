"""The records that pass between the parts. Times are Unix seconds; all text in them is already redacted."""

import re
import unicodedata
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from reflection.errors import BadSettings
from reflection.wording import say

HOUR = 3600
DAY = 24 * HOUR

Level = Literal["high", "medium", "low"]
LEVELS: tuple[Level, ...] = ("high", "medium", "low")

IncidentKind = Literal["failure", "loop", "correction", "finding", "optimization", "preference"]
FOUND_BY_CODE = ("failure", "loop", "correction")  # the model finds the other kinds
IssueStatus = Literal["new", "still_exists", "improved", "fixed", "unverified", "regressed"]
PatchStatus = Literal["pending", "applied", "rejected", "undone", "stale", "expired", "superseded", "dropped", "gone"]
ModelStatus = Literal["ok", "partial", "failed", "none"]


def number_in(name: str, kind: Literal["patch", "issue"]) -> int:
    """41 from `41`, `#41`, `patch-041` or `＃４１`."""
    match = re.fullmatch(rf"#?(?:{kind}-?)?([0-9]{{1,9}})", unicodedata.normalize("NFKC", name).strip().lower())
    if not match:
        raise BadSettings(say(f"input.not_{kind}_id"))
    return int(match[1])


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)  # a command pays only for the records that it uses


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


class Quote(Record):
    profile: str
    session: str
    excerpt: str
    message: int | None = None  # the row in Hermes's log


class Tally(Record):
    failures: int = 0
    chances: int = 0

    def __str__(self) -> str:
        return f"{self.failures}/{self.chances}"


class Issue(Record):
    """The incidents that share a cause."""

    id: str
    kind: IncidentKind = "failure"
    cause: str = "other"
    name: str = ""
    tool: str = ""
    title: str = ""
    label: str = ""  # a title made by code alone
    severity: Level = "low"
    confidence: Level = "low"
    root_cause: str = ""
    todo: str | None = None
    status: IssueStatus = "new"
    count: int = 0
    sessions: int = 0
    episodes: int = 0
    days: int = 0
    wasted: int = 0
    corrections: int = 0
    notable: bool = False  # neither a one-off nor a mere probe
    muted: bool = False
    profiles: list[str] = []
    evidence: list[Quote] = []
    last_seen: float = 0
    first_dream: float = 0
    subjects: set[str] = set()  # the signs of what fails
    signs: set[str] = set()  # those and its recovery's: an episode that shows one of them is a chance
    pivot: float = 0  # where `before` ends and `after` begins
    before: Tally | None = None
    after: Tally | None = None
    with_lesson: Tally | None = None  # the chances in which the loaded skill held its patch
    wasted_before: float = 0  # calls lost in an episode that it struck...
    wasted_after: float = 0  # ...which is what a recovering lesson should lower
    worked_since: int = 0  # episodes in which the failing thing itself worked, since it last struck
    stopped: bool = False  # clean for so long that luck is no explanation
    harmed: bool = False  # clearly more frequent after the pivot
    done: bool = False  # the user said that it was mended by hand
    explained_at: int = 0  # its number of episodes when the model last explained it...
    fruitless_at: int = 0  # ...and when drafting for it last came to nothing
    mentioned: float = 0
    announced: IssueStatus = "new"

    @property
    def weight(self) -> float:
        """Orders issues: episodes hit count most, then the user's patience, then calls wasted."""
        return self.episodes + 2 * self.corrections + min(self.wasted, 10 * self.episodes) / 5

    @property
    def number(self) -> int:
        return number_in(self.id, "issue")

    @property
    def overall(self) -> Tally:
        sides = [side for side in (self.before, self.after) if side]
        return Tally(failures=sum(side.failures for side in sides), chances=sum(side.chances for side in sides))

    @property
    def is_mended_by_hand(self) -> bool:
        """The user said so, and it has not struck since."""
        return self.done and self.last_seen <= self.pivot

    @property
    def is_worth_telling(self) -> bool:
        return self.notable and self.is_fault and not self.muted

    @property
    def is_fault(self) -> bool:
        return self.kind not in ("optimization", "preference")


class Finding(Record):
    """An optimization or an alignment, as the model saw it."""

    title: str
    detail: str
    principle: str | None = None
    kept: bool | None = None
    evidence: list[Quote]
    at: float = 0  # of the last message that it cites


class Rehearsal(Record):
    outcome: Literal["passed", "inconclusive", "failed", "harmful", "skipped"]
    tries: int = 0
    old_repeats: int = 0
    new_repeats: int = 0
    why: str = ""  # it was skipped
    postponed: bool = False  # until the day that its card goes out


class Target(Record):
    """One real file that a patch changes."""

    profile: str
    path: str
    status: Literal["pending", "applied", "undone", "stale", "gone"] = "pending"
    owner: Literal["user", "bundled", "hub"] = "user"
    diff: str = ""
    problem: str = ""  # why the last write to it failed
    pinned: str | None = None  # a hash that the file must still have


class Edit(Record):
    """The published dream-mode format, less its id."""

    skill_name: str
    type: Literal["update", "create"] = "update"
    reason: str = ""
    suggested_change: str = ""
    old_text_pattern: str = ""
    new_text: str
    confidence: Level = "medium"


class Patch(Edit):
    id: str = ""
    requires_approval: bool = True
    status: PatchStatus = "pending"
    source: Literal["dream", "import", "hermes", "revision", "removal", "restore"] = "dream"
    issue: str | None = None
    reverts: str | None = None
    replaced_by: str | None = None
    diff: str = ""
    ops: list[dict[str, Any]] = []
    rehearsal: Rehearsal | None = None
    targets: list[Target] = []
    lesson: Literal["preventive", "recovering"] = "preventive"
    preamble: str = ""  # what the file starts as, if it is the first lesson in `local-pitfalls`
    bypasses: list[str] = []  # protections that its text switches off
    needs_restart: bool = False
    record: str | None = None  # its file in Hermes's own queue
    created: float = 0
    shown: float | None = None
    decided: float | None = None
    decided_by: str | None = None  # None with `decided` set means dreambot itself
    rejected_for: str = ""

    @property
    def number(self) -> int:
        return number_in(self.id, "patch")

    @property
    def skill(self) -> str:
        return self.skill_name.split("/")[-2:][0]

    @property
    def added_lines(self) -> list[str]:
        """The lines that it adds, blank ones apart."""
        return [line[1:].strip() for line in self.diff.split("\n") if line.startswith("+") and line[1:].strip()]

    @property
    def addition(self) -> str:
        return self.new_text.removeprefix(self.preamble)

    def is_in(self, text: str) -> bool:
        return bool(self.added_lines) and all(line in text for line in self.added_lines)

    def target_at(self, path: str) -> Target:
        return next(target for target in self.targets if target.path == path)

    def targets_that_are(self, *statuses: str) -> list[Target]:
        return [target for target in self.targets if target.status in statuses]


class Write(Record):
    """One entry in the journal: a change to one file, recorded before it is made."""

    id: int = 0
    patch: str
    action: Literal["apply", "undo"]
    path: str
    by: str | None
    at: float
    before: str | None = None  # the file's hash, or None where there is no file
    after: str | None = None
    size_before: int = 0
    size_after: int = 0

    @property
    def growth(self) -> int:
        return self.size_after - self.size_before


class Metrics(Record):
    profiles: int = 0
    sessions: int = 0
    episodes: int = 0
    messages: int = 0
    calls: int = 0
    failures: int = 0
    patches_drafted: int = 0
    patches_waiting: int = 0
    left_in_hermes_queue: int = 0
    tokens: int = 0


class Night(Record):
    """What is kept of a dream for good."""

    at: float
    date: str
    model_status: ModelStatus
    metrics: Metrics


class Report(Record):
    format: int = 1
    date: str
    summary: str = ""
    model_status: ModelStatus = "none"
    errors: list[Issue] = []
    optimizations: list[Finding] = []
    alignments: list[Finding] = []
    tracking: list[Issue] = []
    metrics: Metrics
    warnings: list[str] = []


class Event(Record):
    """Something that the service should tell; written in the same transaction as the change itself.

    `offer` says that new patches wait, `decision` that a patch's status moved, and `change` that only its card did.
    """

    id: str = ""
    kind: Literal["dream", "offer", "decision", "change", "notice"]
    patch: Patch | None = None  # as it was at that time
    report: Report | None = None
    issue: str | None = None  # one that was muted or marked as mended
    text: str = ""  # a notice, or a dream's summary for summary-only chats
    quoted: str = ""  # the part of a notice that is not our own wording
    scorecard: str = ""
