"""How the service is doing, kept where `status` and `doctor` can read it without disturbing it."""

import logging

from filelock import BaseFileLock, FileLock, Timeout

from bot.channels import configured
from bot.settings import BotSettings
from reflection.engine import Engine

log = logging.getLogger(__name__)


def service_lock(engine: Engine) -> BaseFileLock:
    return FileLock(engine.store.path.with_name("service.lock"))


def is_running(engine: Engine) -> bool:
    try:
        with service_lock(engine).acquire(blocking=False):
            return False
    except Timeout:
        return True


def report(engine: Engine, channel: str, aspect: str, problem: str | None) -> None:
    """Logs and stores a change, and not each repeat of the same trouble."""
    problem = problem and engine.redact.brief(problem, 400)
    if problem != engine.store.note(f"health {channel} {aspect}"):
        log.log(logging.WARNING if problem else logging.INFO, "%s, %s: %s", channel, aspect, problem or "ok")
        engine.store.set_note(f"health {channel} {aspect}", problem)


def of_channels(engine: Engine[BotSettings]) -> dict[str, str | None]:
    """Each channel's trouble, or None."""
    note = engine.store.note
    return {
        name: note(f"health {name} listening") or note(f"health {name} sending") for name in configured(engine.settings)
    }


def posts_waiting(engine: Engine) -> int:
    """Those in the outbox, and the summaries that the service has yet to put there."""
    queued = engine.store.value("SELECT count(*) FROM deliveries WHERE kind IN ('post', 'summary', 'card')")
    summaries = engine.store.value("SELECT count(*) FROM events WHERE json_extract(record, '$.kind') = 'dream'")
    return int(queued + summaries)
