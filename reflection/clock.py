"""The time, and the local days by which conversations are counted."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo


@dataclass(frozen=True)
class Clock:
    now: Callable[[], float]
    zone: tzinfo

    def local(self, at: float | None = None) -> datetime:
        return datetime.fromtimestamp(self.now() if at is None else at, self.zone)

    def day(self, at: float | None = None) -> str:
        return self.local(at).date().isoformat()

    def short(self, at: float | None) -> str:
        return self.local(at).strftime("%m-%d %H:%M")

    def start_of_day(self, at: float | None = None) -> float:
        return self.local(at).replace(hour=0, minute=0, second=0, microsecond=0, fold=0).timestamp()
