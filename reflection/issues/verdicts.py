"""Brings each issue's verdict up to date, at a cost that follows the night and not the history.

The chances of days that will not be read again are added to stored running counts, once. Those of the last days can
still change, so they are added to a copy every night.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from reflection.clock import Clock
from reflection.issues.statistics import add_chance, end_clean_runs, has_stopped, is_rarer, without_workarounds
from reflection.issues.vetoes import Vetoes
from reflection.issues.watching import FAILURES_COMPARED, changes_the_past, new_name_of, what_to_watch
from reflection.records.base import DAY, HOUR
from reflection.records.chances import Chance, Tallies, WorkTally
from reflection.records.issue import Issue, IssueStatus, Tally, Verdict
from reflection.records.window import Window
from reflection.records.work import UNKNOWN
from reflection.store import Store
from reflection.store.tallies import Watched

LOOK_BACK = 30 * DAY  # before an issue's first failure; older successes say little about its rate


@dataclass(frozen=True)
class Judge:
    store: Store
    clock: Clock
    window: Window
    window_hours: int  # how far back the next dream will read
    vetoes: Vetoes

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
            watched = self._watch(issue, verdict)
            verdict.has_work = bool(watched)
            settled, tallies = self._count(issue, verdict, watched)
            self._conclude(issue, verdict, tallies)
            verdict = _unless_inherited(issue.verdict, verdict)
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

    def _watch(self, issue: Issue, verdict: Verdict) -> Watched:
        """A new failure can change which successes count. If it does so for settled days, those are counted again."""
        store, so_far = self.store, self.store.tallies.watched(issue)
        if issue.verdict.is_current:
            return so_far
        failures = store.tallies.latest_failures(issue, FAILURES_COMPARED)
        may_be_avoided = issue.cause.is_missing_thing or verdict.pivot > issue.first_dream  # since a patch, or Done
        incidents = store.incidents.of(issue, FAILURES_COMPARED) if may_be_avoided else []
        watched = what_to_watch(issue, failures, incidents, so_far)
        verdict.new_name = new_name_of(issue, incidents) or verdict.new_name
        if watched != so_far:
            new = {success for success, _ in watched.items() - so_far.items()}
            first_day = first_day_counted(store, self.clock, issue)
            must_recount = changes_the_past(store, new, failures, first_day, verdict.counted_until)
            with store.transaction():
                store.tallies.watch(issue, watched)
                if must_recount:
                    store.tallies.save(issue, {})
        return watched

    def _count(self, issue: Issue, verdict: Verdict, watched: Watched) -> tuple[Tallies, Tallies]:
        """The counts of the settled days, and those of all days."""
        is_still_good = bool(verdict.counted_until) and verdict.counted_until <= self._oldest_day_read
        settled = _only_of(watched, self.store.tallies.of(issue)) if is_still_good else {}
        since = verdict.counted_until if settled else first_day_counted(self.store, self.clock, issue)
        first_day_to_be_read_again = self.clock.day(self.window.until - self.window_hours * HOUR)
        verdict.counted_until = max(first_day_to_be_read_again, since)
        chances = [each for each in self.store.tallies.chances(issue, since) if each.at < self.clock.now() + DAY]
        _add_all(settled, [each for each in chances if each.day < verdict.counted_until], verdict)
        tallies = {key: replace(tally) for key, tally in settled.items()}
        _add_all(tallies, [each for each in chances if each.day >= verdict.counted_until], verdict)
        return settled, tallies

    def _conclude(self, issue: Issue, verdict: Verdict, tallies: Tallies) -> None:
        verdict.before, verdict.after, later = _totals(list(tallies.values()))
        verdict.since_patch_left = later if verdict.patch_left else None
        # Like is compared with like: only the profiles and works that have had a chance since.
        before, after, _ = _totals([tally for tally in tallies.values() if tally.chances > tally.chances_before])
        verdict.is_worse = verdict.has_work and after.failures > 0 and is_rarer(before, than=after)
        working = {profile for (profile, _), tally in tallies.items() if tally.seen_working}
        still_read = {profile for profile in issue.profiles if profile in self.window.since}
        works_everywhere = working.issuperset(still_read)
        verdict.seen_working = sum(tally.seen_working for tally in tallies.values()) if works_everywhere else 0
        is_fixed = self._is_fixed(issue, verdict, tallies)
        verdict.status = (
            "fixed" if is_fixed else _status(issue, tallies, before, later if verdict.patch_left else after)
        )

    def _is_fixed(self, issue: Issue, verdict: Verdict, tallies: Tallies) -> bool:
        """By the counts, and then only if the model does not object."""
        if issue.cause.is_missing_thing:  # one success shows that it is installed
            is_proven = verdict.seen_working > 0 and has_stopped(tallies)
        else:
            is_proven = has_stopped(without_workarounds(tallies))
        if not is_proven:
            verdict.second_look = None
        elif issue.verdict.status != "fixed":
            successes = sum(tally.seen_working for tally in tallies.values())
            verdict.second_look = self.vetoes.second_look(issue, successes)
        if verdict.second_look and verdict.second_look.holds_back:
            verdict.seen_working = 0
            verdict.is_current = verdict.second_look.outcome != "waiting"  # the next dream asks again
            return False
        return is_proven


def first_day_counted(store: Store, clock: Clock, issue: Issue) -> str:
    return clock.day(max(store.tallies.first_failure(issue) - LOOK_BACK, 0))


def _status(issue: Issue, tallies: Tallies, before: Tally, since: Tally) -> IssueStatus:
    """Of an issue that is not fixed."""
    if has_stopped(tallies):
        is_avoided = any(tally.clean_run > tally.seen_working for tally in tallies.values())
        return "worked_around" if is_avoided else "unverified"  # it was vetoed, or a profile that failed lies idle
    if issue.verdict.status == "regressed":
        return "regressed"
    if not since.failures:
        return "unverified"
    return "improved" if is_rarer(since, than=before) else "still_exists"


def _unless_inherited(old: Verdict, new: Verdict) -> Verdict:
    """The successes that an inherited verdict rests on can no longer be checked, so it stands until a failure."""
    if old.is_inherited and old.has_stopped and new.status not in ("fixed", old.status):
        kept = ("is_current", "counted_until", "new_name", "second_look")
        return old.model_copy(update={name: getattr(new, name) for name in kept})
    return new.model_copy(update={"is_inherited": False})


def _only_of(watched: Watched, tallies: Tallies) -> Tallies:
    """Works that are no longer watched are added up as one, so that an old issue has no more counts than a new one."""
    kept: Tallies = {}
    for (profile, work), tally in tallies.items():
        if work and work not in watched:
            work, tally = UNKNOWN, replace(tally, clean_run=0, seen_working=0)
        kept[profile, work] = kept[profile, work] + tally if (profile, work) in kept else tally
    return kept


def _add_all(tallies: Tallies, chances: list[Chance], verdict: Verdict) -> None:
    for chance in chances:
        if not any(start < chance.at <= end for start, end in verdict.earlier_spans):
            add_chance(tallies, chance, verdict.pivot, verdict.patch_left)
        elif chance.failed:
            end_clean_runs(tallies, chance.profile)


def _totals(tallies: list[WorkTally]) -> tuple[Tally, Tally, Tally]:
    """Before the pivot, after it, and after the patch left."""
    return (
        Tally(failures=sum(t.failures_before for t in tallies), chances=sum(t.chances_before for t in tallies)),
        Tally(failures=sum(t.failures_after for t in tallies), chances=sum(t.chances_after for t in tallies)),
        Tally(failures=sum(t.failures_later for t in tallies), chances=sum(t.chances_later for t in tallies)),
    )
