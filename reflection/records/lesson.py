"""A lesson: something that the agent has been taught. Patches word it, reword it and take it out again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from reflection.records.base import Record
from reflection.records.patch import Patch, Target
from reflection.records.scope import EVERYWHERE, Scope
from reflection.records.stop import Stop

KEPT_FOR_EACH_BREACH = 3  # a lesson that is kept more often than this is good enough

Conduct = Literal["kept", "broken", "withdrawn"]  # what became of a lesson in one conversation
NextStep = Literal[
    "removal", "rewording", "moving", "advice", "warning", "widening", "narrowing", "retiring", "stopping", "unstopping"
]


class FollowUp(Record):
    """A step that was taken because one wording of a lesson did not help."""

    step: NextStep
    wording: str  # that patch's id
    outcome: Literal["card", "notice", "no_other_words"]
    card: str | None = None  # the id of the patch that was offered


class Lesson(Record):
    id: str  # that of its first patch. It stays through rewording, merging, undo and reapplying
    wordings: list[str] = []  # the ids of all the patches that have worded it, or a lesson that was merged into it
    follow_ups: list[FollowUp] = []
    patch: Patch = Field(exclude=True)  # the one that words it now. People and the agent know it by that id

    @property
    def issue(self) -> str | None:
        return self.patch.issue

    @property
    def worded_at(self) -> float:
        return self.patch.decided or 0

    @property
    def is_standing(self) -> bool:
        """Whether it stands in a list of lessons, and is no part of another skill."""
        return self.patch.kind == "standing"

    @property
    def copies(self) -> list[Target]:
        """The files in which it stands."""
        return [each for each in self.patch.places if each.status == "applied"]

    @property
    def has_words(self) -> bool:
        """False if its patch only took lines out."""
        return bool(self.copies)

    @property
    def profiles(self) -> list[str]:
        return list(dict.fromkeys(copy.profile for copy in self.copies))

    def lines_in(self, profile: str) -> list[str]:
        """Empty if it does not stand in that profile."""
        return next((self.patch.own_lines(copy) for copy in self.copies if copy.profile == profile), [])

    def last_follow_up(self, step: NextStep) -> FollowUp | None:
        """Of that step, for its present wording."""
        matching = [each for each in self.follow_ups if (each.step, each.wording) == (step, self.patch.id)]
        return matching[-1] if matching else None


class TrackRecord(NamedTuple):
    """In conversations."""

    reached: int = 0
    kept: int = 0
    broken: int = 0
    broken_though_reached: int = 0
    withdrawn: int = 0

    @property
    def judged(self) -> int:
        """Those in which the lesson's occasion arose, less those in which the agent cannot be blamed."""
        return self.kept + self.broken_though_reached

    @property
    def missed(self) -> int:
        """Those in which it was needed, and had not arrived."""
        return self.broken - self.broken_though_reached

    @property
    def trouble(self) -> Literal["broken", "unheard", ""]:
        if self.broken_though_reached > self.kept / KEPT_FOR_EACH_BREACH:
            return "broken"
        return "unheard" if self.missed > self.kept / KEPT_FOR_EACH_BREACH else ""


@dataclass(frozen=True)
class Trigger:
    """The failure that a lesson is about."""

    tool: str
    program: str  # a word that the call must hold, or ""
    errors: list[str]  # redacted lines; none for a silent exit code
    is_missing_tool: bool = False


@dataclass(frozen=True)
class LessonCopy:
    """A lesson as one profile's plugin is given it."""

    id: str  # of the patch that words it
    path: Path
    lines: list[str]
    approved_at: float
    trigger: Trigger | None = None
    standing: bool = False  # it stands in a list of lessons, and not in another skill
    scope: Scope = EVERYWHERE
    cues: tuple[str, ...] = ()  # words that show its subject to have come up, beyond its own
    is_general: bool | None = None  # it bears on every conversation. None if nobody has judged that
    needed: int = 0  # the recent conversations in which its occasion arose
    stop: Stop | None = None
    is_private: bool = False


@dataclass(frozen=True)
class RuleBook:
    """All that one profile's plugin is given."""

    lessons: list[LessonCopy]
    common_list: Path | None  # the list for everyone, which need not exist yet. None if that skill is disabled
    owners: list[str]  # the ids of the people for whom `lists.OWNER` stands
    utc_offset: int  # in seconds, of the zone in which a lesson's last day ends


class Arrival(NamedTuple):
    """The plugin had a lesson before the agent's model."""

    patch: str  # a `LessonCopy.id`
    session: str
    at: float
