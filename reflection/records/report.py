"""What a dream leaves behind."""

from typing import Literal

from reflection.records.base import Record
from reflection.records.issue import Issue, Quote
from reflection.records.patch import Patch

ModelStatus = Literal["ok", "partial", "failed", "none"]


class Finding(Record):
    """An optimization or an alignment, as the model saw it."""

    title: str
    detail: str
    principle: str | None = None
    kept: bool | None = None
    evidence: list[Quote]
    at: float = 0  # of the last message that it cites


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
