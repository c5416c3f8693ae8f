"""Whether a change in an issue's rate is more than luck. The bounds are strict because it is asked every night."""

from collections.abc import Iterable
from math import exp, lgamma

from reflection.records.chances import Chance, Tallies, WorkTally
from reflection.records.issue import Tally

MIN_CLEAN_CHANCES = 12
MIN_FAILURES_FOR_RATE = 5
LONG_HISTORY = 50  # failures
P_FIXED = 0.001
P_CHANGED = 0.01


def add_chance(tallies: Tallies, chance: Chance, pivot: float, patch_left: float | None = None) -> None:
    """Chances must be added in order of time."""
    tally = tallies.setdefault((chance.profile, chance.work), WorkTally())
    if chance.at <= pivot:
        tally.failures_before += chance.failed
        tally.chances_before += 1
    elif patch_left is None or chance.at <= patch_left:
        tally.failures_after += chance.failed
        tally.chances_after += 1
    else:
        tally.failures_later += chance.failed
        tally.chances_later += 1
    tally.clean_run += 1
    tally.seen_working += chance.worked_itself
    if chance.failed:
        for (profile, _), each in tallies.items():
            each.clean_run = 0
            if profile == chance.profile:
                each.seen_working = 0


def has_stopped(tallies: Tallies) -> bool:
    """Whether the clean run since the last failure is too long to be luck.

    It must also hold among just the profiles and works that have had a chance since, and those works must be where
    most failures were: another script's success, or another profile's, proves nothing.
    """
    tried = {key: tally for key, tally in tallies.items() if tally.clean_run}
    works = {work for _, work in tried}
    failures_there = sum(tally.failures for (_, work), tally in tallies.items() if work in works)
    covers_most = 2 * failures_there > sum(tally.failures for tally in tallies.values())
    return covers_most and _is_beyond_luck(tallies.values()) and _is_beyond_luck(tried.values())


def is_rarer(these: Tally, *, than: Tally) -> bool:
    return p_rarer(these, than=than) <= P_CHANGED


def p_rarer(these: Tally, *, than: Tally) -> float:
    """Fisher's one-sided test: how likely so few failures among `these` are, if both share one rate."""
    failures, chances = these.failures + than.failures, these.chances + than.chances
    return sum(
        exp(_log_choose(these.chances, k) + _log_choose(than.chances, failures - k) - _log_choose(chances, failures))
        for k in range(max(failures - than.chances, 0), these.failures + 1)
    )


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
