"""Brings each issue's verdict up to date, at a cost that follows the night and not the history.

The chances of days that will not be read again are added to stored running counts, once. Those of the last days can
still change, so they are added to a copy every night.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from reflection.clock import Clock
from reflection.issues.statistics import add_chance, has_stopped, is_rarer
from reflection.records.base import DAY, HOUR
from reflection.records.chances import Chance, Tallies, WorkTally
from reflection.records.issue import Issue, IssueStatus, Tally, Verdict
from reflection.records.window import Window
from reflection.store import Store

LOOK_BACK = 30 * DAY  # before an issue's first failure; older successes say little about its rate


@dataclass(frozen=True)
class Judge:
    store: Store
    clock: Clock
    window: Window
    window_hours: int  # how far back the next dream will read

    @cached_property
    def _oldest_day_read(self) -> str:
        return min((episode.day for episode in self.window.episodes), default=self.clock.day())

    def update_verdicts(self) -> None:
        now = self.clock.now()
        for misdated in self.store.issues.with_pivot_after(now + DAY):  # by a clock that ran ahead
            with self.store.issues.editing(misdated.id) as issue:
                issue.first_dream = min(issue.first_dream, self.window.last_dream)
                issue.verdict = Verdict(pivot=now)
        for issue in self.store.issues.to_judge(self._oldest_day_read):
            self._update(issue)

    def _update(self, issue: Issue) -> None:
        """Counts outside the transaction, so that a tap never waits for it."""
        verdict = issue.verdict.model_copy(update={"is_current": True})
        settled = None
        if issue.counts.episodes > 1 or issue.is_notable or issue.cause.is_missing_thing:
            settled, tallies = self._count(issue, verdict)
            self._conclude(issue, verdict, tallies)
        elif verdict.status == "new":
            verdict.status = "unverified"
        if issue.first_dream > self.window.last_dream:
            verdict.status = "new"
            if verdict.pivot <= issue.first_dream:  # no patch or Done has begun an `after` yet
                verdict.after = None
        with self.store.issues.editing(issue.id) as current:
            if current.verdict == issue.verdict:  # or else it was decided on meanwhile, and is counted next time
                current.verdict = verdict
                if settled is not None:
                    self.store.tallies.save(issue, settled)

    def _count(self, issue: Issue, verdict: Verdict) -> tuple[Tallies, Tallies]:
        """The counts of the settled days, and those of all days."""
        is_afresh = not verdict.counted_until or self._oldest_day_read < verdict.counted_until
        since = first_day_counted(self.store, self.clock, issue) if is_afresh else verdict.counted_until
        settled = {} if is_afresh else self.store.tallies.of(issue)
        verdict.has_work = self.store.tallies.watch(issue, since, self._workaround(issue))
        first_day_to_be_read_again = self.clock.day(self.window.until - self.window_hours * HOUR)
        verdict.counted_until = max(first_day_to_be_read_again, since)
        chances = [each for each in self.store.tallies.chances(issue, since) if each.at < self.clock.now() + DAY]
        _add_all(settled, [each for each in chances if each.day < verdict.counted_until], verdict)
        tallies = {key: replace(tally) for key, tally in settled.items()}
        _add_all(tallies, [each for each in chances if each.day >= verdict.counted_until], verdict)
        return settled, tallies

    def _workaround(self, issue: Issue) -> tuple[str, str] | None:
        """The work that usually replaces a missing thing, and the work that it replaces."""
        if issue.verdict.is_current or not issue.cause.is_missing_thing:
            return None
        incidents = self.store.incidents.of(issue, limit=30)
        used = Counter((each.recovery.work, each.work) for each in incidents if each.recovery and each.work)
        return next((pair for pair, _ in used.most_common() if pair[0]), None)

    def _conclude(self, issue: Issue, verdict: Verdict, tallies: Tallies) -> None:
        verdict.before, verdict.after, later = _totals(list(tallies.values()))
        verdict.since_patch_left = later if verdict.patch_left else None
        # Like is compared with like: only the profiles and works that have had a chance since.
        before, after, _ = _totals([tally for tally in tallies.values() if tally.chances > tally.chances_before])
        verdict.is_worse = verdict.has_work and after.failures > 0 and is_rarer(before, than=after)
        working = {profile for (profile, _), tally in tallies.items() if tally.seen_working}
        works_everywhere = working >= self.window.since.keys() & set(issue.profiles)
        verdict.seen_working = sum(tally.seen_working for tally in tallies.values()) if works_everywhere else 0
        verdict.status = _status(issue, tallies, verdict.seen_working, before, later if verdict.patch_left else after)


def first_day_counted(store: Store, clock: Clock, issue: Issue) -> str:
    return clock.day(max(store.tallies.first_failure(issue) - LOOK_BACK, 0))


def _status(issue: Issue, tallies: Tallies, seen_working: int, before: Tally, since: Tally) -> IssueStatus:
    if has_stopped(tallies):
        if seen_working or not issue.cause.is_missing_thing:
            return "fixed"
        is_avoided = any(tally.clean_run > tally.seen_working for tally in tallies.values())
        return "worked_around" if is_avoided else "unverified"  # it works in one profile, and another lies idle
    if issue.verdict.status == "regressed":
        return "regressed"
    if not since.failures:
        return "unverified"
    return "improved" if is_rarer(since, than=before) else "still_exists"


def _add_all(tallies: Tallies, chances: list[Chance], verdict: Verdict) -> None:
    for chance in chances:
        add_chance(tallies, chance, verdict.pivot, verdict.patch_left)


def _totals(tallies: list[WorkTally]) -> tuple[Tally, Tally, Tally]:
    """Before the pivot, after it, and after the patch left."""
    return (
        Tally(failures=sum(t.failures_before for t in tallies), chances=sum(t.chances_before for t in tallies)),
        Tally(failures=sum(t.failures_after for t in tallies), chances=sum(t.chances_after for t in tallies)),
        Tally(failures=sum(t.failures_later for t in tallies), chances=sum(t.chances_later for t in tallies)),
    )
