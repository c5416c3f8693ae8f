"""A chance is a conversation that did the work in which an issue shows. Verdicts are made of their counts."""

from dataclasses import astuple, dataclass
from typing import NamedTuple


class Chance(NamedTuple):
    at: float
    failed: bool
    profile: str = ""
    day: str = ""
    work: str = ""  # a pattern, or UNKNOWN; empty for an incident in which no call failed
    worked_itself: bool = False  # and not by a workaround
    other_works: tuple[str, ...] = ()  # of the same issue, which succeeded in this conversation too


@dataclass(slots=True)
class WorkTally:
    """The chances of one issue, for one work in one profile."""

    failures_before: int = 0
    chances_before: int = 0
    failures_after: int = 0
    chances_after: int = 0
    failures_later: int = 0  # after the patch left
    chances_later: int = 0
    clean_run: int = 0  # since the issue last failed anywhere
    seen_working: int = 0  # since it last failed in this profile

    @property
    def failures(self) -> int:
        return self.failures_before + self.failures_after + self.failures_later

    @property
    def chances(self) -> int:
        return self.chances_before + self.chances_after + self.chances_later

    def __add__(self, other: "WorkTally") -> "WorkTally":
        return WorkTally(*map(sum, zip(astuple(self), astuple(other), strict=True)))


Tallies = dict[tuple[str, str], WorkTally]  # by profile and work
