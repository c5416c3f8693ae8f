"""When to dream. The time of the last dream is the only state, which covers restarts, suspend and clock changes."""

from datetime import UTC, datetime, timedelta, tzinfo

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

from bot.settings import Settings
from reflection.engine import Engine
from reflection.records import HOUR
from reflection.wording import say

WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


def trigger_for(cron: str) -> BaseTrigger:
    """As crontab means it. APScheduler counts weekdays from Monday, and wants both day and weekday to match."""
    try:
        minute, hour, day, month, weekday = SHORTHANDS.get(cron, cron).lower().split()
        days = [{"day": day}, {"day_of_week": _weekday_names(weekday)}]
        if day.startswith("*") or weekday.startswith("*"):
            days = [days[0] | days[1]]
        trigger = OrTrigger([CronTrigger(minute=minute, hour=hour, month=month, timezone=UTC, **each) for each in days])
    except ValueError:
        raise ValueError(say("settings.cron")) from None
    if not trigger.get_next_fire_time(None, datetime.now(UTC)):
        raise ValueError(say("settings.cron_never"))
    return trigger


def next_after(cron: str, zone: tzinfo, at: float) -> float:
    """The trigger runs on the wall clock, so a repeated hour fires once, and a skipped time just after the jump."""
    trigger, wall = trigger_for(cron), datetime.fromtimestamp(at, zone).replace(tzinfo=UTC, fold=0)
    while True:
        wall = trigger.get_next_fire_time(None, wall + timedelta(microseconds=1))
        if (moment := wall.replace(tzinfo=zone).timestamp()) > at:
            return float(moment)


def next_dream(engine: Engine[Settings]) -> float:
    """In the past if one is due. A dream that failed counts as tried; one dated by a clock that ran ahead does not."""
    latest = engine.clock() + HOUR
    dreamed = engine.store.value("SELECT max(at) FROM dreams WHERE at < ?", latest) or 0
    failed = engine.store.note("dream_failed_at", 0)
    last = max(dreamed, failed if failed < latest else 0)
    return next_after(engine.settings.schedule.cron, engine.zone, last) if last else engine.clock()


def is_due(engine: Engine[Settings]) -> bool:
    return next_dream(engine) <= engine.clock()


def _weekday_names(field: str) -> str:
    numbers: list[int] = []
    for part in field.split(","):
        span, _, step = part.partition("/")
        ends = [WEEKDAYS.index(end) if end in WEEKDAYS else int(end) for end in span.replace("*", "0-6").split("-")]
        first, last = (
            ends[0],
            7 if (len(ends) == 2 and ends[0] > ends[1] == 0) or (step and len(ends) == 1) else ends[-1],
        )
        if len(ends) > 2 or not 0 <= first <= last <= 7:
            raise ValueError(part)
        numbers += range(first, last + 1, int(step or 1))
    return ",".join(dict.fromkeys(WEEKDAYS[number % 7] for number in numbers))
