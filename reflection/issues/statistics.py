"""Whether a change in an issue's rate is more than luck. The bounds are strict because it is asked every night."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import exp, lgamma

from reflection.records.chances import Chance, Tallies, WorkTally
from reflection.records.issue import ENOUGH_EPISODES, Tally
from reflection.records.work import UNKNOWN

MIN_CLEAN_CHANCES = 12
MIN_FAILURES_FOR_RATE = 5
LONG_HISTORY = 50  # failures
P_FIXED = 0.001
P_CHANGED = 0.01


def add_chance(tallies: Tallies, chance: Chance, pivot: float, patch_left: float | None = None) -> None:
    """Chances must be added in order of time. One that did several works counts for the least proven of them."""
    candidates = [
        tallies.setdefault((chance.profile, work), WorkTally()) for work in (chance.work, *chance.other_works)
    ]
    tally = min(candidates, key=lambda each: each.clean_run)
    if chance.at <= pivot:
        tally.failures_before += chance.failed
        tally.chances_before += 1
    elif patch_left is None or chance.at <= patch_left:
        tally.failures_after += chance.failed
        tally.chances_after += 1
    else:
        tally.failures_later += chance.failed
        tally.chances_later += 1
    tally.clean_run += chance.work != UNKNOWN
    tally.seen_working += chance.worked_itself
    if chance.failed:
        end_clean_runs(tallies, chance.profile)


def end_clean_runs(tallies: Tallies, failed_in: str) -> None:
    for (profile, _), each in tallies.items():
        each.clean_run = 0
        if profile == failed_in:
            each.seen_working = 0


def has_stopped(tallies: Tallies) -> bool:
    """Whether the clean run since the last failure is too long to be luck.

    It must also hold among just the profiles and works that have had a chance since: another script's success, or
    another profile's, proves nothing.
    """
    tried = [tally for tally in tallies.values() if tally.clean_run]
    return _covers_the_failures(tallies) and _is_beyond_luck(tallies.values()) and _is_beyond_luck(tried)


def without_workarounds(tallies: Tallies) -> Tallies:
    """As if the clean run held only the chances in which the failing work itself succeeded."""
    own = {}
    for key, tally in tallies.items():
        avoided = max(tally.clean_run - tally.seen_working, 0)
        own[key] = replace(tally, clean_run=tally.clean_run - avoided, chances_after=tally.chances_after - avoided)
    return own


def is_rarer(these: Tally, *, than: Tally) -> bool:
    return p_rarer(these, than=than) <= P_CHANGED


def p_rarer(these: Tally, *, than: Tally) -> float:
    """Fisher's one-sided test: how likely so few failures among `these` are, if both share one rate."""
    failures, chances = these.failures + than.failures, these.chances + than.chances
    return sum(
        exp(_log_choose(these.chances, k) + _log_choose(than.chances, failures - k) - _log_choose(chances, failures))
        for k in range(max(failures - than.chances, 0), these.failures + 1)
    )


def _covers_the_failures(tallies: Tallies) -> bool:
    """Whether the works that have succeeded since are where most failures were, and include each that kept failing."""
    tried = {work for (_, work), tally in tallies.items() if tally.clean_run}
    failures = Counter[str]()
    for (_, work), tally in tallies.items():
        failures[work] += tally.failures if work != UNKNOWN else 0
    is_one_left = any(count >= ENOUGH_EPISODES for work, count in failures.items() if work and work not in tried)
    return not is_one_left and 2 * sum(failures[work] for work in tried) > failures.total()


def _is_beyond_luck(tallies: Iterable[WorkTally]) -> bool:
    failures = chances = clean = 0
    for tally in tallies:
        failures += tally.failures
        chances += tally.chances - tally.clean_run
        clean += tally.clean_run
    if not failures or clean < MIN_CLEAN_CHANCES:
        return False
    # Each failure starts a run that may be lucky, so without this a year-old issue would sooner or later be "fixed".
    caution = max(failures / LONG_HISTORY, 1) ** 2
    if failures >= MIN_FAILURES_FOR_RATE and (1 - failures / chances) ** clean <= 2**-MIN_CLEAN_CHANCES / caution:
        return True
    return p_rarer(Tally(chances=clean), than=Tally(failures=failures, chances=chances)) <= P_FIXED / caution


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
