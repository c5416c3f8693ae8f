"""Every list on the page has a limit, so that a year of data still opens on a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Shortlist(Generic[T]):
    shown: Sequence[T]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.shown)


def shortlist(items: Sequence[T], limit: int) -> Shortlist[T]:
    return Shortlist(items[:limit], len(items))
