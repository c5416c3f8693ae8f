"""The incidents that share a cause."""

from typing import Literal

from reflection.records.base import Level, Record, number_in
from reflection.records.incident import IncidentKind

IssueStatus = Literal["new", "still_exists", "improved", "fixed", "unverified", "regressed"]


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
