"""The arithmetic of a chart: which days share a column, and how high its scale goes. charts.html draws it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil

MIN_COLUMNS = 14  # so that a first day is not one bar as wide as the page
MAX_COLUMNS = 70  # still apart on a phone
ROUND_TOPS = (2, 4, 6, 8, 10, 12, 16)  # each has a whole half, for the middle line


@dataclass(frozen=True)
class Timeline:
    """Columns of equal length that end today: a day each, or whole weeks once the days no longer fit."""

    start: date
    days_per_column: int
    columns: int

    @classmethod
    def covering(cls, days: Iterable[str], today: str) -> "Timeline":
        dates = [date.fromisoformat(day) for day in {*days, today}]
        span = max((max(dates) - min(dates)).days + 1, MIN_COLUMNS)
        step = 1 if span <= MAX_COLUMNS else 7 * ceil(span / 7 / MAX_COLUMNS)
        columns = ceil(span / step)
        return cls(max(dates) - timedelta(days=columns * step - 1), step, columns)

    @property
    def end(self) -> date:
        return self.first_day_of(self.columns) - timedelta(days=1)

    def first_day_of(self, column: int) -> date:
        return self.start + timedelta(days=column * self.days_per_column)

    def sums(self, amounts: Iterable[tuple[str, int]]) -> list[int]:
        """Adds up (day, amount) pairs, column by column."""
        totals = [0] * self.columns
        for day, amount in amounts:
            totals[self._offset(day) // self.days_per_column] += amount
        return totals

    def place_of(self, day: str) -> float:
        """The middle of that day, from 0 at the left edge to 1 at the right."""
        return (self._offset(day) + 0.5) / (self.columns * self.days_per_column)

    def _offset(self, day: str) -> int:
        return (date.fromisoformat(day) - self.start).days


@dataclass(frozen=True)
class Series:
    """For each column a whole, such as calls, and the part of it that failed."""

    timeline: Timeline
    wholes: Sequence[int]
    parts: Sequence[int] = ()

    @property
    def top(self) -> int:
        return round_up(max(self.wholes))

    @property
    def rates(self) -> dict[int, float]:
        """By column. One in which nothing was tried has no rate, rather than a perfect one."""
        return {column: self.parts[column] / whole for column, whole in enumerate(self.wholes) if whole}

    @property
    def top_rate(self) -> float:
        return round_up(100 * max(self.rates.values(), default=0)) / 100


def round_up(value: float) -> int:
    """The lowest round number that a scale can end at and still hold the value."""
    power = 1
    while value > ROUND_TOPS[-1] * power:
        power *= 10
    return next(top * power for top in ROUND_TOPS if top * power >= value)
