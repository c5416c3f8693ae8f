"""The agent as a whole: whether the data can be trusted, how often things go wrong, and what dreaming costs."""

from collections.abc import Sequence
from datetime import timedelta
from math import isclose
from typing import NamedTuple

from bot.page.charts import Series, Timeline
from reflection.clock import Clock
from reflection.issues.statistics import is_rarer
from reflection.records.base import DAY
from reflection.records.issue import Tally
from reflection.records.report import Night
from reflection.store import Store
from reflection.store.episodes import DayTotals
from reflection.wording import say

OLD_AFTER = 1.5 * DAY  # by then a nightly dream has been missed
ABOUT_THE_SAME = 0.2  # of the higher rate
ENOUGH_TO_COMPARE = 50  # in each week

Day = tuple[str, int, int]  # its date, a whole such as calls, and the part that went wrong


class Gap(NamedTuple):
    """Why the page cannot say that all is well, and what to do about it."""

    words: str
    hides_this_week: bool = False


class Rate(NamedTuple):
    series: Series
    this_week: Tally
    week_before: Tally

    @property
    def change(self) -> str:
        """Better or worse only if it is both large and beyond luck."""
        now, before = self.this_week, self.week_before
        if not before.chances:
            return "unknown"
        if not isclose(now.rate, before.rate, rel_tol=ABOUT_THE_SAME):
            if is_rarer(now, than=before):
                return "better"
            if is_rarer(before, than=now):
                return "worse"
        return "same" if min(now.chances, before.chances) >= ENOUGH_TO_COMPARE else "too_few"


class Tokens(NamedTuple):
    series: Series
    last_30_days: int
    ever: int


def gap_in_data(clock: Clock, last_night: Night, days: Sequence[DayTotals]) -> Gap | None:
    """The gravest one, if there is any."""
    if (age := clock.now() - last_night.at) > OLD_AFTER:
        return Gap(say("page.gap_old", days=round(age / DAY)), hides_this_week=True)
    if unreadable := last_night.unreadable:
        return Gap(say("page.gap_unreadable", profiles=unreadable), len(unreadable) == last_night.metrics.profiles)
    if _week(clock, ago=0).isdisjoint(each.day for each in days):
        return Gap(say("page.gap_empty"))
    return Gap(say("page.gap_model")) if last_night.model_status == "failed" else None


def rate(clock: Clock, days: Sequence[Day]) -> Rate:
    timeline = Timeline.covering((day for day, _, _ in days), clock.day())
    wholes = timeline.sums((day, whole) for day, whole, _ in days)
    parts = timeline.sums((day, part) for day, _, part in days)
    this_week, week_before = _week(clock, ago=0), _week(clock, ago=1)
    return Rate(Series(timeline, wholes, parts), _tally_in(this_week, days), _tally_in(week_before, days))


def tokens(store: Store, clock: Clock) -> Tokens:
    now = clock.now()
    nights = store.dreams.between(0, now)
    timeline = Timeline.covering((night.date for night in nights), clock.day())
    spent = timeline.sums((night.date, night.metrics.tokens) for night in nights)
    return Tokens(Series(timeline, spent), store.dreams.tokens_between(now - 30 * DAY, now), sum(spent))


def _week(clock: Clock, ago: int) -> set[str]:
    last_day = clock.local().date() - timedelta(weeks=ago)
    return {(last_day - timedelta(days=back)).isoformat() for back in range(7)}


def _tally_in(week: set[str], days: Sequence[Day]) -> Tally:
    return sum((Tally(failures=part, chances=whole) for day, whole, part in days if day in week), Tally())
