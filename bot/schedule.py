"""When to dream. The time of the last dream is the only state, which covers restarts, suspend and clock changes."""

from bot.cron import next_after
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.records.base import DAY, HOUR
from reflection.wording import say

FAILED_AT, PAUSED_UNTIL = "dream_failed_at", "paused_until"  # the names of stored facts
USUAL_PAUSE_DAYS, MAX_PAUSE_DAYS = 7, 90


def next_dream(engine: Engine[BotSettings]) -> float:
    """When the next dream is due, which may be past. A failed dream counts; one dated in the future does not."""
    latest = engine.clock.now() + HOUR
    dreamed = engine.store.value("SELECT max(at) FROM dreams WHERE at < ?", latest) or 0
    failed = engine.store.fact(FAILED_AT, 0)
    last = max(dreamed, failed if failed < latest else 0)
    due = next_after(engine.settings.schedule.cron, engine.clock.zone, last) if last else engine.clock.now()
    return max(due, paused_until(engine))


def paused_until(engine: Engine) -> float:
    """Until then there is no scheduled dream, and no post that nobody asked for. 0 unless that lies ahead."""
    until = float(engine.store.fact(PAUSED_UNTIL, 0))
    return until if 0 < until - engine.clock.now() <= MAX_PAUSE_DAYS * DAY else 0


def pause(engine: Engine, days: int) -> str:
    """With 0 days, it ends the pause. Returns what to tell the owner."""
    until = engine.clock.now() + days * DAY
    engine.store.set_fact(PAUSED_UNTIL, until if days else 0)
    return say("pause.begun", time=engine.clock.short(until)) if days else say("pause.ended")


def is_due(engine: Engine[BotSettings]) -> bool:
    return next_dream(engine) <= engine.clock.now()


def record_failure(engine: Engine[BotSettings]) -> None:
    """So that the next try waits for its time, as it does after a dream."""
    engine.store.set_fact(FAILED_AT, engine.clock.now())
