"""The issues in the lists that the page shows, and the trend of each."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from bot.page.charts import Series, Timeline
from bot.page.shortlist import Shortlist, shortlist
from reflection.clock import Clock
from reflection.issues.verdicts import first_day_counted
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.patch import Patch, Write
from reflection.report.issue_views import IssueViews
from reflection.store import Store

CARDS_SHOWN, LINES_SHOWN = 20, 40
RECENT_DAYS = 14

Group = Literal["faults", "wishes", "one_offs", "muted"]
FOLDED: tuple[Group, ...] = ("wishes", "one_offs", "muted")  # a line each, where a fault has a card

Divider = Literal["apply", "done", "first_dream"]  # the event between an issue's before and after


class Mark(NamedTuple):
    """Something that was done about an issue."""

    at: float
    action: Literal["apply", "undo", "gone", "done"]
    patch: str = ""


class Trend(NamedTuple):
    issue: Issue
    series: Series  # chances, and those that failed
    marks: list[Mark]  # in order of time
    divided_by: Divider

    @property
    def patched(self) -> list[tuple[float, float | None]]:
        """From when until when a patch stood."""
        marks: list[Mark | None] = [*(mark for mark in self.marks if mark.action != "done"), None]
        return [(one.at, after and after.at) for one, after in pairwise(marks) if one and one.action == "apply"]


@dataclass(frozen=True)
class IssueLists:
    open: Shortlist[Trend]
    stopped: Shortlist[Trend]
    fixed: int
    folded: dict[str, Shortlist[Issue]]  # by the name of their heading

    @property
    def ids(self) -> set[str]:
        with_cards = {trend.issue.id for trend in (*self.open.shown, *self.stopped.shown)}
        return with_cards | {issue.id for each in self.folded.values() for issue in each.shown}


def gather(store: Store, clock: Clock, views: IssueViews) -> IssueLists:
    todos, writes = views.open_todos(), store.writes.finished()
    with_todo = {issue.id for issue in todos}
    groups: dict[Group | None, list[Issue]] = defaultdict(list)
    for issue in store.issues.every():
        groups[_group_of(issue)].append(issue)
    faults = groups["faults"]

    def urgency(issue: Issue) -> tuple[bool, bool]:
        """Old issues have had time to gather weight, and must not crowd out what is failing now."""
        needs_owner = issue.id in with_todo or issue.verdict.status == "regressed" or issue.was_done_in_vain
        return not needs_owner, issue.counts.last_seen < clock.now() - RECENT_DAYS * DAY

    def cards(issues: list[Issue]) -> Shortlist[Trend]:
        first = sorted(issues, key=urgency)[:CARDS_SHOWN]
        return Shortlist([_trend(store, clock, issue, writes) for issue in first], len(issues))

    def is_over(issue: Issue) -> bool:
        return issue.verdict.has_stopped or bool(issue.cleared_at) or views.is_corrected_memory(issue)

    return IssueLists(
        open=cards([issue for issue in faults if not is_over(issue)]),
        stopped=cards(_latest_first([issue for issue in faults if is_over(issue)])),
        fixed=sum(issue.verdict.status == "fixed" or views.is_corrected_memory(issue) for issue in faults),
        folded={group: _lines(groups[group]) for group in FOLDED},
    )


def _group_of(issue: Issue) -> Group | None:
    """None for what the page leaves out: neither a fault nor notable."""
    if issue.muted:
        return "muted"
    if issue.is_fault:
        return "faults" if issue.is_notable else "one_offs"
    return "wishes" if issue.is_notable else None


def _lines(issues: list[Issue]) -> Shortlist[Issue]:
    return shortlist(_latest_first(issues), LINES_SHOWN)


def _latest_first(issues: list[Issue]) -> list[Issue]:
    return sorted(issues, key=lambda issue: -issue.counts.last_seen)


def _trend(store: Store, clock: Clock, issue: Issue, all_writes: list[Write]) -> Trend:
    patches = {patch.id: patch for patch in store.patches.for_issue(issue)}
    writes = [write for write in all_writes if write.patch in patches]
    divider, marks = _divider(issue, writes), _marks(patches, writes)
    if divider == "done":
        marks = sorted([*marks, Mark(issue.verdict.pivot, "done")])
    chances = store.tallies.chances(issue, first_day_counted(store, clock, issue))
    days = [*(each.day for each in chances), *(clock.day(mark.at) for mark in marks)]
    timeline = Timeline.covering(days, clock.day())
    tried = timeline.sums((each.day, 1) for each in chances)
    failed = timeline.sums((each.day, each.failed) for each in chances)
    return Trend(issue, Series(timeline, tried, failed), marks, divider)


def _divider(issue: Issue, writes: list[Write]) -> Divider:
    """Goes by the time between before and after, since `done_at` is cleared when a fault comes back."""
    if any(write.at == issue.verdict.pivot for write in writes):
        return "apply"
    return "done" if issue.verdict.pivot > issue.first_dream else "first_dream"


def _marks(patches: dict[str, Patch], writes: list[Write]) -> list[Mark]:
    """From the journal, since a patch remembers only its last decision. Its copies make one mark."""
    marks: list[Mark] = []
    for write in writes:
        patch, mark = patches[write.patch], Mark(write.at, write.action, write.patch)
        if patch.is_removal:  # to apply a removal is to undo the lesson
            mark = Mark(write.at, "undo" if write.action == "apply" else "apply", patch.replaces[0])
        is_another_copy = marks and marks[-1].action == mark.action and marks[-1].patch == mark.patch
        if not is_another_copy:
            marks.append(mark)
    overwritten = [Mark(patch.decided or 0, "gone", patch.id) for patch in patches.values() if patch.status == "gone"]
    return sorted(marks + overwritten)
