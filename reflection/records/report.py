"""What a dream leaves behind: its report, and the events that take news to chat."""

from typing import Literal

from reflection.records.base import Level, Record
from reflection.records.issue import IssueStatus, Quote, Tally
from reflection.records.patch import Patch

ModelStatus = Literal["ok", "partial", "failed", "none"]
Shortfall = Literal["reading", "drafting", "answers", "model"]  # the first two are of the budget


class PublishedIssue(Record):
    """An issue as docs/formats.md describes it, worded in the owner's language."""

    id: str
    kind: str
    title: str
    tool: str
    root_cause: str
    severity: Level
    confidence: Level
    count: int
    times: int = 0
    sessions: int
    episodes: int
    profiles: list[str]
    evidence: list[Quote]
    todo: str | None
    before: Tally | None
    after: Tally | None
    status: IssueStatus
    muted: bool
    no_patch: str | None = None


class Finding(Record):
    """An optimization, or a principle that was kept or broken."""

    title: str
    detail: str
    principle: str | None = None
    kept: bool | None = None
    evidence: list[Quote]
    at: float = 0  # when it was last seen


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
    warnings: list[str] = []
    unreadable: list[str] = []  # the profiles whose log could not be read
    unchecked: bool = False  # whether some profile's jobs and chats are working is not known
    shortfall: Shortfall = "answers"  # why the model's part is incomplete, if it is
    unread: int = 0  # conversations that wait for the model


class Report(Record):
    format: int = 1
    date: str
    summary: str = ""
    model_status: ModelStatus = "none"
    errors: list[PublishedIssue] = []
    optimizations: list[Finding] = []
    alignments: list[Finding] = []
    tracking: list[PublishedIssue] = []
    metrics: Metrics
    warnings: list[str] = []


class Summary(Record):
    text: str
    verdicts: list[str] = []  # its lines that are told only once, and so must outlive a summary that is replaced


class Event(Record):
    """Something that the service should tell. It is stored in the same transaction as the change itself."""

    id: str = ""
    kind: Literal[
        "dream",
        "offer",  # new patches wait
        "decision",  # a patch's status moved
        "change",  # only a card changed
        "reopened",  # an issue that was marked as done has happened again
        "owner",  # the owner has said who they are
        "notice",
    ]
    patch: Patch | None = None  # as it was at that time
    issue: str | None = None
    dream: int | None = None  # the number under which its report is stored
    summary: Summary | None = None
    shared_summary: Summary | None = None  # for the chats that get nothing else
    scorecard: str = ""
    shared_scorecard: str = ""
    text: str = ""
    quoted: str = ""  # the part of a notice that is not our own wording
