"""The figures for the agent as a whole: how often its calls fail, and what dreaming costs."""

from dataclasses import dataclass
from datetime import timedelta

from bot.page.charts import Series, Timeline
from reflection.engine import Engine
from reflection.records.base import DAY
from reflection.records.incident import Episode
from reflection.records.report import Night


@dataclass(frozen=True)
class Week:
    calls: int
    failures: int


@dataclass(frozen=True)
class Calls:
    series: Series
    this_week: Week
    week_before: Week


@dataclass(frozen=True)
class Tokens:
    series: Series
    last_30_days: int
    ever: int


def calls(engine: Engine, episodes: list[Episode]) -> Calls:
    """From episodes, since the windows of dreams overlap and would count a call twice."""
    timeline = Timeline.covering((episode.day for episode in episodes), engine.clock.day())
    made = timeline.sums((episode.day, episode.calls) for episode in episodes)
    failed = timeline.sums((episode.day, episode.failures) for episode in episodes)
    return Calls(Series(timeline, made, failed), _week(engine, episodes, ago=0), _week(engine, episodes, ago=1))


def tokens(engine: Engine, nights: list[Night]) -> Tokens:
    timeline = Timeline.covering((night.date for night in nights), engine.clock.day())
    spent = timeline.sums((night.date, night.metrics.tokens) for night in nights)
    recent = engine.store.tokens_since(engine.clock.now() - 30 * DAY)
    return Tokens(Series(timeline, spent), last_30_days=recent, ever=sum(spent))


def _week(engine: Engine, episodes: list[Episode], ago: int) -> Week:
    last_day = engine.clock.local().date() - timedelta(weeks=ago)
    days = {(last_day - timedelta(days=back)).isoformat() for back in range(7)}
    inside = [episode for episode in episodes if episode.day in days]
    return Week(sum(episode.calls for episode in inside), sum(episode.failures for episode in inside))
