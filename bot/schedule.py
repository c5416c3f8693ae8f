"""When to dream. The time of the last dream is the only state, which covers restarts, suspend and clock changes."""

from bot.cron import next_after
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.pausing import paused_until
from reflection.records.base import HOUR

FAILED_AT = "dream_failed_at"  # the name of a stored fact


def next_dream(engine: Engine[BotSettings]) -> float:
    """When the next dream is due, which may be past. A failed dream counts; one dated in the future does not."""
    latest = engine.clock.now() + HOUR
    dreamed = engine.store.value("SELECT max(at) FROM dreams WHERE at < ?", latest) or 0
    failed = engine.store.fact(FAILED_AT, 0)
    last = max(dreamed, failed if failed < latest else 0)
    due = next_after(engine.settings.schedule.cron, engine.clock.zone, last) if last else engine.clock.now()
    return max(due, paused_until(engine.store, engine.clock))


def is_due(engine: Engine[BotSettings]) -> bool:
    return next_dream(engine) <= engine.clock.now()


def record_failure(engine: Engine[BotSettings]) -> None:
    """So that the next try waits for its time, as it does after a dream."""
    engine.store.set_fact(FAILED_AT, engine.clock.now())
