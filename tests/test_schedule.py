from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from bot import schedule
from bot.cron import next_after, trigger_for
from bot.engine import open_engine
from bot.settings import BotScheduleSettings
from reflection.dream import dream

SHANGHAI = ZoneInfo("Asia/Shanghai")


def moment(written, zone=SHANGHAI):
    return datetime.fromisoformat(written).replace(tzinfo=zone).timestamp()


def firings(cron, start, count, zone=SHANGHAI, form="%a %d"):
    at, found = moment(start, zone), []
    for _ in range(count):
        at = next_after(cron, zone, at)
        found.append(datetime.fromtimestamp(at, zone).strftime(form))
    return found


@pytest.mark.parametrize(
    ("weekday", "days"),
    [
        ("0", "Sun Sun"),
        ("7", "Sun Sun"),
        ("SUN", "Sun Sun"),
        ("1-5", "Mon Tue Wed Thu Fri Mon"),
        ("sun-thu", "Mon Tue Wed Thu Sun Mon"),
        ("fri-sun", "Fri Sat Sun Fri"),
        ("6,0", "Sat Sun Sat"),
        ("*/2", "Tue Thu Sat Sun Tue"),
        ("1-5/2", "Mon Wed Fri Mon"),
        ("0-7", "Mon Tue Wed Thu Fri Sat Sun Mon"),
    ],
)
def test_weekdays_count_from_sunday(weekday, days):
    assert firings(f"0 3 * * {weekday}", "2027-03-01", len(days.split()), form="%a") == days.split()


def test_a_day_and_a_weekday_fire_on_either():
    assert firings("0 3 10 * mon", "2027-03-02", 3) == ["Mon 08", "Wed 10", "Mon 15"]


def test_a_starred_day_and_a_weekday_must_both_match():
    assert firings("0 3 */2 * mon", "2027-03-02", 2) == ["Mon 15", "Mon 29"]


@pytest.mark.parametrize(
    ("cron", "expected"),
    [
        ("@daily", ["03-02 00:00", "03-03 00:00"]),
        ("@weekly", ["03-07 00:00", "03-14 00:00"]),
        ("0 */24 * * *", ["03-02 00:00", "03-03 00:00"]),
        ("*/60 3 * * *", ["03-01 03:00", "03-02 03:00"]),
        ("0 3 1 jan-dec/6 *", ["07-01 03:00", "01-01 03:00"]),
        ("05  3,15\t* * *", ["03-01 03:05", "03-01 15:05"]),
    ],
)
def test_what_crontab_accepts_means_the_same_here(cron, expected):
    assert firings(cron, "2027-03-01", 2, form="%m-%d %H:%M") == expected


@pytest.mark.parametrize(
    "cron", ["03:00", "0 3 * *", "0 0 3 * * *", "60 3 * * *", "0 3 * * 8", "0 3 * * 5-1", "*/0 3 * * *", "0 3- * * *"]
)
def test_a_wrong_cron_is_refused(cron):
    with pytest.raises(ValueError, match="five fields"):
        trigger_for(cron)


def test_a_date_that_never_comes_is_refused():
    with pytest.raises(ValueError, match="never comes"):
        trigger_for("0 3 31 2 *")


@pytest.mark.parametrize("cron", ["0 0 * * *", "30 1 * * *", "15 2 * * *", "0 3 * * *", "30 23 * * *"])
@pytest.mark.parametrize(
    "zone", ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "America/Santiago", "Asia/Shanghai"]
)
def test_each_day_of_a_year_has_one_dream_whatever_the_clocks_do(zone, cron):
    days = firings(cron, "2026-12-31 23:59", 365, ZoneInfo(zone), "%j")
    assert [int(day) for day in days] == list(range(1, 366))


def test_a_time_that_spring_skips_comes_an_hour_late():
    assert firings("30 2 * * *", "2027-03-14", 2, ZoneInfo("America/New_York"), "%H:%M") == ["03:30", "02:30"]


@pytest.fixture
def wake(world, monkeypatch):
    """Starts afresh at a time in Shanghai, on a machine in UTC, and dreams if one is due."""
    monkeypatch.setenv("TZ", "UTC")

    def at(written):
        engine = open_engine(world.engine.settings, lambda: moment(written))
        return dream(engine).date if schedule.is_due(engine) else None

    return at


def test_the_first_start_dreams_at_once_and_then_waits_for_its_time(wake):
    times = ["01 14:00", "01 14:01", "02 02:59", "02 03:00"]
    assert [wake(f"2027-03-{each}") for each in times] == ["2027-03-01", None, None, "2027-03-02"]


def test_a_restart_at_one_minute_past_neither_repeats_nor_loses_the_dream(wake):
    times = ["01 03:00", "01 03:01", "02 03:01", "02 03:02"]
    assert [wake(f"2027-03-{each}") for each in times] == ["2027-03-01", None, "2027-03-02", None]


def test_days_of_downtime_or_suspend_are_caught_up_by_one_dream(wake):
    times = ["01 03:00", "05 11:00", "05 11:01", "06 03:00"]
    assert [wake(f"2027-03-{each}") for each in times] == ["2027-03-01", "2027-03-05", None, "2027-03-06"]


def test_a_clock_that_once_ran_ahead_does_not_stop_the_dreams(wake):
    wake("2037-03-01 03:00")
    assert [wake("2027-03-01 03:00"), wake("2027-03-01 03:01")] == ["2027-03-01", None]


@pytest.mark.parametrize(
    ("written", "quiet", "loud"),
    [
        ("23:00-08:00", [time(23), time(0), time(7, 59)], [time(8), time(22, 59)]),
        ("12:00-14:00", [time(12), time(13, 59)], [time(11, 59), time(14), time(0)]),
        ("22：30～24：00", [time(22, 30), time(23, 59)], [time(0), time(22, 29)]),
    ],
)
def test_quiet_hours_include_their_start_and_not_their_end(written, quiet, loud):
    hours = BotScheduleSettings(quiet_hours=written).quiet_hours
    assert [each for each in quiet + loud if hours.include(each)] == quiet
