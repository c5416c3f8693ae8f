"""Forgets old text. Counts, patches and backups are kept for good."""

from itertools import pairwise
from pathlib import Path

from reflection.clock import Clock
from reflection.records.base import DAY
from reflection.store import Store

KEEP_DAYS = 90
KEEP_FULL_REPORT_DAYS = 14  # in the database; the files stay for KEEP_DAYS
SUSPICIOUS_GAP = 45 * DAY
DOUBT_LASTS = 7 * DAY


def trusted_time(store: Store, clock: Clock) -> float:
    """The time by which things expire: now, or for a week after the clock has leapt ahead, the time before the leap."""
    now = clock.now()
    earlier = store.dreams.last(until=now - DOUBT_LASTS)
    times = [night.at for night in [earlier, *store.dreams.between(now - DOUBT_LASTS, now)] if night]
    return next((before for before, after in pairwise([*times, now]) if after - before > SUSPICIOUS_GAP), now)


def prune(store: Store, clock: Clock, reports: Path) -> None:
    now = trusted_time(store, clock)
    oldest = now - KEEP_DAYS * DAY
    store.run("UPDATE incidents SET record = NULL WHERE at < ? AND record NOTNULL", oldest)
    store.run("DELETE FROM findings WHERE at < ?", oldest)
    store.run("DELETE FROM events WHERE at < ?", oldest)
    store.tallies.prune_successes(clock.day(oldest))
    store.run("DELETE FROM marks WHERE day < ?", clock.day(oldest))
    store.run("UPDATE episodes SET read_row = last_row WHERE read_row != last_row AND started < ?", oldest)
    store.run(
        """UPDATE dreams SET report = NULL WHERE at < ? AND report NOTNULL
        AND NOT EXISTS (SELECT 1 FROM events WHERE json_extract(events.record, '$.dream') = dreams.id)""",
        now - KEEP_FULL_REPORT_DAYS * DAY,
    )
    # Only files that a dream of ours wrote: the folder may be shared with an older tool's.
    until = clock.start_of_day(oldest)
    for night in store.dreams.between(store.fact("reports_pruned_until", 0), until):
        for kind in ("dream", "patches"):
            (reports / f"{kind}_{night.date.replace('-', '')}.json").unlink(missing_ok=True)
    store.set_fact("reports_pruned_until", until)
