"""Forgets old text. Counts, patches and backups are kept for good."""

from reflection.engine import Engine
from reflection.records.base import DAY

KEEP_DAYS = 90
KEEP_FULL_REPORT_DAYS = 14  # in the database; the files stay for KEEP_DAYS


def prune(engine: Engine) -> None:
    store, now = engine.store, engine.clock.now()
    oldest = now - KEEP_DAYS * DAY
    with store.transaction():
        store.run("UPDATE incidents SET record = NULL WHERE at < ? AND record NOTNULL", oldest)
        store.run("UPDATE dreams SET report = NULL WHERE at < ? AND report NOTNULL", now - KEEP_FULL_REPORT_DAYS * DAY)
        store.run("DELETE FROM findings WHERE at < ?", oldest)
        store.run("DELETE FROM events WHERE at < ?", oldest)
        store.run("DELETE FROM marks WHERE day < ?", engine.clock.day(oldest))
    # Only files that a dream of ours wrote: the folder may be shared with an older tool's.
    for night in store.nights():
        if night.date < engine.clock.day(oldest):
            for kind in ("dream", "patches"):
                (engine.settings.reports / f"{kind}_{night.date.replace('-', '')}.json").unlink(missing_ok=True)
