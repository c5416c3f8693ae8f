"""How the service is doing, stored where `status` and `doctor` can read it without disturbing it."""

import logging
from collections.abc import Iterable
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from reflection.privacy.redact import Redactor
from reflection.store.database import Database

log = logging.getLogger(__name__)

Aspect = Literal["listening", "sending"]


def service_lock(store: Database) -> BaseFileLock:
    return FileLock(store.path.with_name("service.lock"))


def is_running(store: Database) -> bool:
    try:
        with service_lock(store).acquire(blocking=False):
            return False
    except Timeout:
        return True


def report(store: Database, redact: Redactor, channel: str, aspect: Aspect, problem: str | None) -> None:
    """Logs and stores a channel's problem, or its end. A repeat of the same problem is ignored."""
    problem = problem and redact.brief(problem, 400)
    if problem != store.fact(f"health {channel} {aspect}"):
        log.log(logging.WARNING if problem else logging.INFO, "%s, %s: %s", channel, aspect, problem or "ok")
        store.set_fact(f"health {channel} {aspect}", problem)


def of_channels(store: Database, channels: Iterable[str]) -> dict[str, str | None]:
    """Each channel's problem, or None."""
    return {name: store.fact(f"health {name} listening") or store.fact(f"health {name} sending") for name in channels}


def posts_waiting(store: Database) -> int:
    """Counts the posts in the outbox, and the summaries that the service has yet to put there."""
    queued = store.value("SELECT count(*) FROM deliveries WHERE kind IN ('post', 'summary', 'card')")
    summaries = store.value("SELECT count(*) FROM events WHERE json_extract(record, '$.kind') = 'dream'")
    return int(queued + summaries)
