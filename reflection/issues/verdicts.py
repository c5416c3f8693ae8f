"""Whether an issue stopped. The thresholds are strict because the question is asked again every night."""

from collections.abc import Sequence
from itertools import takewhile
from math import exp, lgamma
from typing import NamedTuple

from reflection.records.base import Level
from reflection.records.issue import Issue, IssueStatus, Tally

MIN_CLEAN_CHANCES = 12
MIN_STRIKES_FOR_RATE = 5
LONG_HISTORY = 50  # strikes
P_FIXED = 0.001
P_CHANGED = 0.01


class Chance(NamedTuple):
    """An episode that attempted the failing thing, or its recovery."""

    at: float
    struck: bool
    profile: str = ""


def tally(chances: Sequence[Chance]) -> Tally:
    return Tally(failures=sum(chance.struck for chance in chances), chances=len(chances))


def has_stopped(chances: Sequence[Chance]) -> bool:
    """Whether the clean run since the last strike is too long to be luck. `chances` are in order of time."""
    clean_run = list(takewhile(lambda chance: not chance.struck, reversed(chances)))
    if len(clean_run) < MIN_CLEAN_CHANCES:
        return False
    return _is_beyond_luck(chances) and _is_beyond_luck(_comparable(chances, to=clean_run))


def _comparable(chances: Sequence[Chance], *, to: Sequence[Chance]) -> list[Chance]:
    """Those in the same profiles. If the profile where it fails lies idle, another's clean work proves nothing."""
    profiles = {chance.profile for chance in to}
    return [chance for chance in chances if chance.profile in profiles]


def _is_beyond_luck(chances: Sequence[Chance]) -> bool:
    total = max((index + 1 for index, chance in enumerate(chances) if chance.struck), default=0)
    strikes, clean = sum(chance.struck for chance in chances), len(chances) - total
    if not strikes or clean < MIN_CLEAN_CHANCES:
        return False
    # Each strike starts a run that may be lucky, so without this a year-old issue would sooner or later be "fixed".
    caution = max(strikes / LONG_HISTORY, 1) ** 2
    if strikes >= MIN_STRIKES_FOR_RATE and (1 - strikes / total) ** clean <= 2**-MIN_CLEAN_CHANCES / caution:
        return True
    return p_rarer(Tally(failures=0, chances=clean), than=Tally(failures=strikes, chances=total)) <= P_FIXED / caution


def p_rarer(these: Tally, *, than: Tally) -> float:
    """Fisher's one-sided test: how likely so few failures among `these` are, if both share one rate."""
    failures, chances = these.failures + than.failures, these.chances + than.chances
    return sum(
        exp(_log_choose(these.chances, k) + _log_choose(than.chances, failures - k) - _log_choose(chances, failures))
        for k in range(max(failures - than.chances, 0), these.failures + 1)
    )


def judge(issue: Issue, chances: Sequence[Chance], *, is_new: bool, struck_anew: bool) -> None:
    """Brings the issue's tallies and status up to date."""
    earlier = [chance for chance in chances if chance.at <= issue.pivot]
    later = [chance for chance in chances if chance.at > issue.pivot]
    issue.before, before, after = tally(earlier), tally(_comparable(earlier, to=later)), tally(later)
    issue.after = None if is_new else after
    issue.stopped = has_stopped(chances) or (issue.status == "fixed" and not struck_anew)
    issue.harmed = after.failures > 0 and p_rarer(before, than=after) <= P_CHANGED
    issue.status = "new" if is_new else _status(issue, before, after)


def confidence(issue: Issue) -> Level:
    """Rises with episodes, days and profiles. One bad afternoon in one profile is not high."""
    breadth = issue.episodes + (issue.days - 1) + (len(issue.profiles) - 1) + issue.corrections
    if issue.episodes >= 3 and breadth >= 6:
        return "high"
    return "medium" if breadth >= 2 else "low"


def _status(issue: Issue, before: Tally, after: Tally) -> IssueStatus:
    if issue.stopped:
        return "fixed"
    if issue.status in ("fixed", "regressed"):
        return "regressed"
    if not after.failures:
        return "unverified"
    return "improved" if p_rarer(after, than=before) <= P_CHANGED else "still_exists"


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
