"""An issue: the incidents that share a cause. Code's counts, the model's words and the owner's choices stay apart."""

import math
from typing import Literal

from pydantic import Field

from reflection.records.base import Level, Record
from reflection.records.incident import Cause, IncidentKind
from reflection.records.speaker import Speaker

IssueStatus = Literal["new", "still_exists", "improved", "fixed", "worked_around", "unverified", "regressed"]
Doubt = Literal["other_work", "hidden_failure", "not_done", "unnamed"]
ENOUGH_EPISODES = 3  # for something that nobody complained of to count as a habit


class Quote(Record):
    profile: str
    session: str
    excerpt: str
    speaker: str | None = None  # a `Speaker.label`, if these are a person's words


class Tally(Record):
    """Of the conversations that tried some work, how many failed."""

    failures: int = 0
    chances: int = 0

    @property
    def rate(self) -> float:
        return self.failures / self.chances

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(failures=self.failures + other.failures, chances=self.chances + other.chances)


class Counts(Record):
    """Running totals over every incident ever filed. Each is a column of the `issues` table."""

    incidents: int = 0
    failures: int = 0
    sessions: int = 0
    episodes: int = 0
    days: int = 0
    wasted_calls: int = 0
    real_episodes: int = 0  # those that held more than a look-up whose answer was "no"
    corrected_episodes: int = 0
    last_seen: float = 0

    @property
    def times(self) -> int:
        """The one number that people are shown: failed calls, or conversations where no call failed."""
        return self.failures or self.episodes


class Explanation(Record):
    """What the model said of an issue."""

    title: str = ""
    root_cause: str = ""
    severity: Level = "medium"
    is_ordinary: bool = False  # part of normal work, such as a red test on the way to green
    lesson: str | None = None  # what the agent should do instead; "" if nothing, None if the model was not asked
    todo: str = ""  # a cure that only the owner can carry out
    episodes: int = 0  # how many the issue had at the time
    profile: str = ""  # with `endpoint`, names the model that may be shown this text again
    endpoint: str = ""


class SecondLook(Record):
    """What came of showing the model a few successes before "fixed". It holds no words from a log or the model."""

    outcome: Literal["passed", "vetoed", "waiting", "unanswered"]
    last_failure: float  # a later one makes all this void
    tries: int = 0  # dreams in a row in which no answer came
    vetoes: int = 0  # since the last failure
    again_at: int = 0  # the number of successes at which it is shown new ones
    doubt: Doubt = "unnamed"
    profile: str = ""  # with `session`, where the success that it doubts is
    session: str = ""

    @property
    def holds_back(self) -> bool:
        return self.outcome in ("vetoed", "waiting")


class Verdict(Record):
    """Whether an issue has stopped. See docs/tracking.md."""

    status: IssueStatus = "new"
    pivot: float = 0  # where `before` ends: the first dream to see it, an applied patch, or Done
    patch_left: float | None = None  # where `after` ends, if that patch was undone or overwritten
    # In these a patch stood that then left. They are no part of `before`.
    earlier_spans: list[tuple[float, float]] = Field(default_factory=list)
    before: Tally | None = None
    after: Tally | None = None
    since_patch_left: Tally | None = None
    has_work: bool = False  # code can name the work that fails, and so can count clean chances
    seen_working: int = 0  # episodes in which the failing thing itself worked, since it last failed
    is_worse: bool = False  # clearly more frequent after the pivot
    counted_until: str = ""  # the `tallies` table holds every chance before this day; "" has them counted afresh
    is_current: bool = False  # no incident has been filed since it was worked out
    is_inherited: bool = False  # it had stopped by an earlier release's rule, which stands until it happens again
    second_look: SecondLook | None = None
    new_name: str = ""  # the words that run a missing program after all, such as `docker compose`

    @property
    def has_stopped(self) -> bool:
        return self.status in ("fixed", "worked_around")


class FailedDraft(Record):
    """Why drafting came to nothing."""

    outcome: Literal["declined", "refused", "refuted", "repeated"]
    reason: str = ""
    episodes: int

    @property
    def episodes_for_a_retry(self) -> int:
        """Half as many again: the very next one while they are few, and ever more rarely after that."""
        return math.ceil(1.5 * self.episodes)


class Issue(Record):
    id: str = ""
    kind: IncidentKind = "failure"
    cause: Cause = Cause.OTHER
    name: str = ""  # what is missing or failing
    tool: str = ""
    first_dream: float = 0
    profiles: list[str] = []
    evidence: list[Quote] = []  # outlives the text of the incidents
    speakers: list[Speaker] = Field(default_factory=list)  # the people whose words are among its incidents
    is_erased: bool = False  # every conversation behind it was deleted or forgotten, so only its counts are left
    is_private: bool = False  # see privacy/audience.py
    counts: Counts = Field(default_factory=Counts)
    verdict: Verdict = Field(default_factory=Verdict)
    explanation: Explanation | None = None
    failed_draft: FailedDraft | None = None
    muted: bool = False
    done_at: float | None = None  # when the owner said that it was mended; cleared if it happens again
    was_done_in_vain: bool = False  # that has happened, and nothing has been done about it since
    cleared_at: float | None = None  # when an outage was seen to be over; likewise

    @property
    def number(self) -> int:
        return int(self.id.removeprefix("issue-"))

    @property
    def is_only_from_others(self) -> bool:
        """People have spoken about it, and the owner is not among them."""
        return bool(self.speakers) and not any(each.is_owner for each in self.speakers)

    def add_speaker(self, speaker: Speaker | None) -> None:
        if speaker and speaker.label not in (each.label for each in self.speakers):
            self.speakers = [*self.speakers, speaker]

    @property
    def is_set_up_fault(self) -> bool:
        """Something is missing, full or down. Code knows that from the error, and no model's opinion changes it."""
        return self.cause.is_in_the_set_up or (self.cause, self.name) == (Cause.HTTP, "401")

    @property
    def is_fault(self) -> bool:
        """A wish or a tip becomes one when the person has to correct the agent over it."""
        return self.kind not in ("waste", "routine", "request", "wish") or bool(self.counts.corrected_episodes)

    @property
    def is_notable(self) -> bool:
        """Whether it is worth a person's attention: not a one-off, a look-up that missed, or ordinary work."""
        counts, explanation = self.counts, self.explanation
        if self.is_erased:
            return False
        if counts.corrected_episodes or self.kind in ("wish", "memory") or self.cause.is_outage:
            return True
        if explanation and explanation.is_ordinary and not self.is_set_up_fault:
            return False
        is_a_habit = bool(explanation) and counts.episodes >= ENOUGH_EPISODES
        return counts.real_episodes >= 2 or is_a_habit or self.kind == "false_claim"

    @property
    def is_settled(self) -> bool:
        """Nothing is left to mend. A workaround does not settle it: the thing is still missing."""
        return bool(self.muted or self.done_at or self.cleared_at or self.verdict.status == "fixed")

    @property
    def confidence(self) -> Level:
        """Rises with episodes, days and profiles. One bad afternoon in one profile is not high."""
        counts = self.counts
        breadth = counts.episodes + (counts.days - 1) + (len(self.profiles) - 1) + counts.corrected_episodes
        if counts.episodes >= ENOUGH_EPISODES and breadth >= 6:
            return "high"
        return "medium" if breadth >= 2 else "low"

    @property
    def severity(self) -> Level:
        if not self.is_notable:
            return "low"
        if self.cause.is_outage:
            return "high"
        if not self.explanation:
            return self.confidence
        is_played_down = self.is_set_up_fault and self.explanation.severity == "low"
        return self.confidence if is_played_down else self.explanation.severity

    @property
    def weight(self) -> float:
        """Orders issues: episodes count most, then the person's patience, then calls wasted."""
        counts = self.counts
        return counts.episodes + 2 * counts.corrected_episodes + min(counts.wasted_calls, 10 * counts.episodes) / 5
