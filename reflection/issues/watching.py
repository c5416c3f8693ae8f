"""Which successes are chances for an issue: those of the work that fails, and of what was seen to take its place."""

from collections import Counter

from reflection.detect.patterns import patterns_of
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.issue import Issue
from reflection.records.work import UNKNOWN, fits
from reflection.store import Store
from reflection.store.tallies import Watched

FAILURES_COMPARED = 50  # the latest episodes
EPISODES_FOR_A_CHANGED_CALL = 2


def what_to_watch(issue: Issue, failures: dict[EpisodeKey, str], incidents: list[Incident], so_far: Watched) -> Watched:
    """`failures` has each episode's work. What cured `incidents` is watched too, as a way round."""
    patterns = patterns_of(list(failures.values()))
    unknown = {success: stands_for for success, stands_for in so_far.items() if stands_for == UNKNOWN}
    failed = {episode: patterns[work] for episode, work in failures.items()}
    return unknown | _ways_round(issue, failed, incidents) | {pattern: pattern for pattern in patterns.values()}


def _ways_round(issue: Issue, failed: dict[EpisodeKey, str], incidents: list[Incident]) -> Watched:
    """Each stands for the pattern that it cured most often."""
    cures = {each.episode: each.recovery.work for each in incidents if each.recovery and each.recovery.work}
    patterns = patterns_of(list(cures.values()))
    pairs = Counter((patterns[work], failed[episode]) for episode, work in cures.items() if episode in failed)
    enough = 1 if issue.cause.is_missing_thing else EPISODES_FOR_A_CHANGED_CALL
    watched: Watched = {}
    for (way_round, cured), episodes in pairs.most_common():
        if episodes >= enough:
            watched.setdefault(way_round, cured)
    return watched


def changes_the_past(
    store: Store, new: set[str], failures: dict[EpisodeKey, str], since_day: str, before_day: str
) -> bool:
    """Whether one of these new patterns fits something in days that were counted without it."""
    earlier = [work for (_, _, day), work in failures.items() if day < before_day]
    return any(
        any(fits(work, pattern) for work in earlier) or store.tallies.has_succeeded(pattern, since_day, before_day)
        for pattern in new
    )


def new_name_of(issue: Issue, incidents: list[Incident]) -> str:
    """The words that ran a missing program after all, such as `docker compose`."""
    swaps = (each.recovery.substitution for each in incidents if each.recovery and each.recovery.substitution)
    return next(
        (swap.new for swap in swaps if (swap.kind, swap.old) == ("program", issue.name) and " " in swap.new), ""
    )
