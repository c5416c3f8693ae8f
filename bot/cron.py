"""Reads a crontab expression, and finds when it next fires."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

from reflection.wording import say

WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
PART = re.compile(r"(?P<first>\w+)(?:-(?P<last>\w+))?(?:/(?P<step>\d+))?")
SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


def trigger_for(cron: str) -> BaseTrigger:
    """A trigger with crontab's meaning. APScheduler's own counts weekdays from Monday, and needs day and weekday."""
    try:
        minute, hour, day, month, weekday = SHORTHANDS.get(cron, cron).lower().split()
        times = {"minute": _spelled(minute, 0, 59), "hour": _spelled(hour, 0, 23)}
        times["month"] = _spelled(month, 1, 12, MONTHS)
        by_date = {"day": _spelled(day, 1, 31)}
        by_weekday = {"day_of_week": ",".join(WEEKDAYS[number % 7] for number in _numbers(weekday, 0, 7, WEEKDAYS))}
    except ValueError:
        raise ValueError(say("settings.cron")) from None
    both_must_match = day.startswith("*") or weekday.startswith("*")
    alternatives = [by_date | by_weekday] if both_must_match else [by_date, by_weekday]
    trigger = OrTrigger([CronTrigger(**times, **days, timezone=UTC) for days in alternatives])
    if not trigger.get_next_fire_time(None, datetime.now(UTC)):
        raise ValueError(say("settings.cron_never"))
    return trigger


def next_after(cron: str, zone: tzinfo, at: float) -> float:
    """The first firing after `at`. A repeated hour fires once, and a time that the clocks skip fires an hour late."""
    trigger = trigger_for(cron)
    wall = datetime.fromtimestamp(at, zone).replace(tzinfo=UTC, fold=0)  # posing as UTC, it knows no clock change
    while True:
        wall = trigger.get_next_fire_time(None, wall + timedelta(microseconds=1))
        if (moment := wall.replace(tzinfo=zone).timestamp()) > at:
            return float(moment)


def _spelled(field: str, lowest: int, highest: int, names: tuple[str, ...] = ()) -> str:
    return ",".join(map(str, _numbers(field, lowest, highest, names)))


def _numbers(field: str, lowest: int, highest: int, names: tuple[str, ...]) -> list[int]:
    """Every value that a field such as `1-5,10-30/2` stands for."""

    def number(word: str) -> int:
        return lowest + names.index(word) if word in names else int(word)

    numbers: set[int] = set()
    for part in field.split(","):
        if not (match := PART.fullmatch(re.sub(r"^\*(?=/|$)", f"{lowest}-{highest}", part))):
            raise ValueError(part)
        first = number(match["first"])
        unwritten_end = highest if match["step"] else first  # `5/10` runs to the end, and `5` stands alone
        last = number(match["last"]) if match["last"] else unwritten_end
        if names is WEEKDAYS and first > 0 and last == 0:  # in fri-sun, Sunday is 7
            last = 7
        if not lowest <= first <= last <= highest:
            raise ValueError(part)
        numbers.update(range(first, last + 1, int(match["step"] or 1)))
    return sorted(numbers)
