"""The issues in the groups that the page shows, and the trend of each."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reflection.issues.tracking import chances_of

from bot.page.charts import Series, Timeline
from bot.page.shortlist import Shortlist, shortlist
from reflection.engine import Engine
from reflection.records.base import DAY
from reflection.records.incident import Episode
from reflection.records.issue import Issue
from reflection.records.patch import Write

CHARTS_PER_GROUP = 20
LINES_PER_GROUP = 100
RECENT_DAYS = 14

Divider = Literal["apply", "done", "first_dream"]  # the event between an issue's before and after


class Mark(NamedTuple):
    """Something that was done about an issue."""

    at: float
    action: Literal["apply", "undo", "done"]
    patch: str = ""


@dataclass(frozen=True)
class Trend:
    issue: Issue
    series: Series  # chances, and those in which it struck
    marks: list[Mark]  # in order of time
    divided_by: Divider


@dataclass(frozen=True)
class Group:
    """The first few with a chart, and the others with a line."""

    trends: list[Trend]
    others: Shortlist[Issue]

    @property
    def total(self) -> int:
        return len(self.trends) + self.others.total


@dataclass(frozen=True)
class Issues:
    open: Group
    fixed: Group
    muted: Shortlist[Issue]
    one_offs: Shortlist[Issue]
    preferences: Shortlist[Issue]


def gather(engine: Engine, episodes: list[Episode]) -> Issues:
    every, history = engine.store.issues(), _History(engine, episodes)
    faults = [issue for issue in every if issue.is_fault]
    heard = [issue for issue in every if issue.is_worth_telling]
    # Old issues have had time to gather weight, and must not crowd out what is failing now.
    recently = engine.clock.now() - RECENT_DAYS * DAY
    recent_first = sorted(heard, key=lambda issue: issue.last_seen < recently)
    return Issues(
        open=history.group([issue for issue in recent_first if issue.status != "fixed"]),
        fixed=history.group(_latest_first([issue for issue in heard if issue.status == "fixed"])),
        muted=_lines([issue for issue in faults if issue.muted]),
        one_offs=_lines([issue for issue in faults if not issue.notable and not issue.muted]),
        preferences=_lines([issue for issue in every if issue.kind == "preference"]),
    )


def _lines(issues: list[Issue]) -> Shortlist[Issue]:
    return shortlist(_latest_first(issues), LINES_PER_GROUP)


def _latest_first(issues: list[Issue]) -> list[Issue]:
    return sorted(issues, key=lambda issue: -issue.last_seen)


class _History:
    """What every trend is drawn from, read once."""

    def __init__(self, engine: Engine, episodes: list[Episode]) -> None:
        self.engine, self.episodes = engine, episodes
        self.patches = {patch.id: patch for patch in engine.store.patches()}
        self.writes = engine.store.writes()

    def group(self, issues: list[Issue]) -> Group:
        charted, others = issues[:CHARTS_PER_GROUP], issues[CHARTS_PER_GROUP:]
        return Group([self._trend(issue) for issue in charted], shortlist(others, LINES_PER_GROUP))

    def _trend(self, issue: Issue) -> Trend:
        chances = chances_of(issue, self.engine.store.strikes(issue), self.episodes)
        tried = Counter(day for _, _, day in chances)
        struck = Counter(day for (_, _, day), chance in chances.items() if chance.struck)
        marks = self._marks(issue)
        timeline = Timeline.covering(
            [*tried, *(self.engine.clock.day(mark.at) for mark in marks)], self.engine.clock.day()
        )
        series = Series(timeline, timeline.sums(tried.items()), timeline.sums(struck.items()))
        return Trend(issue, series, marks, self._divider(issue))

    def _marks(self, issue: Issue) -> list[Mark]:
        """From the journal, since a patch remembers only its last decision. Its copies make one mark."""
        marks: list[Mark] = []
        for mark in map(self._mark_of, self._writes_for(issue)):
            if not marks or (marks[-1].action, marks[-1].patch) != (mark.action, mark.patch):
                marks.append(mark)
        if self._divider(issue) == "done":
            marks.append(Mark(issue.pivot, "done"))
        return sorted(marks)

    def _mark_of(self, write: Write) -> Mark:
        if lesson := self.patches[write.patch].reverts:  # to apply a removal is to undo the lesson
            return Mark(write.at, "undo" if write.action == "apply" else "apply", lesson)
        return Mark(write.at, write.action, write.patch)

    def _divider(self, issue: Issue) -> Divider:
        if any(write.at == issue.pivot for write in self._writes_for(issue)):
            return "apply"
        return "done" if issue.done else "first_dream"

    def _writes_for(self, issue: Issue) -> list[Write]:
        return [write for write in self.writes if self.patches[write.patch].issue == issue.id]
