import random

import pytest

from benchmarks.verdicts import is_ever_called_fixed
from bot.demo.conversations import research
from bot.demo.home import shell, user
from reflection.issues import tracking
from reflection.issues.verdicts import Chance, has_stopped, p_rarer
from reflection.patches import review
from reflection.records.issue import Tally
from tests.dream.scenes import missing


def backups(*, failing=0, clean=0):
    runs = [shell("rsync -a a b", "rsync: connection unexpectedly closed", 12)] * failing
    return runs + [shell("rsync -a a b", "sent 9 bytes")] * clean


def night(world, conversations):
    world.wait(days=1)
    for conversation in conversations:
        world.wait(hours=0.01)
        world.say(conversation)
    report = world.dream()
    return world.store.issue("1"), report.summary


def test_fisher_agrees_with_the_tea_tasting_table():
    assert p_rarer(Tally(failures=1, chances=4), than=Tally(failures=3, chances=4)) == pytest.approx(17 / 70)


def test_ten_strikes_in_twenty_are_fixed_after_twelve_clean_chances_and_no_sooner():
    history = [Chance(n, struck=n % 2 == 1) for n in range(20)]
    assert [has_stopped(history + [Chance(20, struck=False)] * clean) for clean in (11, 12)] == [False, True]


def test_a_long_history_needs_a_longer_clean_run():
    history = [Chance(n, struck=n % 2 == 1) for n in range(400)]
    assert [has_stopped(history + [Chance(400, struck=False)] * clean) for clean in (12, 16)] == [False, True]


@pytest.mark.parametrize("rate", [0.1, 0.4, 0.8])
def test_an_unchanged_issue_is_seldom_called_fixed(rate):
    chance = random.Random(1)
    assert sum(is_ever_called_fixed(chance, rate, chances_a_night=5) for _ in range(200)) <= 10


def test_a_holiday_fixes_nothing(world):
    assert night(world, backups(failing=9))[0].status == "new"
    issue, summary = night(world, [user("List.") + shell("ls", "a")] * 40)
    assert (issue.status, issue.after) == ("unverified", Tally())
    assert "Fixed" not in summary


def test_a_verdict_reaches_the_summary_once_and_so_does_a_relapse(world):
    night(world, backups(failing=9))
    issue, summary = night(world, backups(clean=12))
    assert issue.status == "fixed"
    assert "Fixed: rsync fails, 9/9 → 0/12" in summary
    assert "rsync" not in night(world, backups(clean=1))[1]

    issue, summary = night(world, backups(failing=1))
    assert issue.status == "regressed"
    assert "Back again" in summary
    assert "rsync" not in night(world, backups(failing=1))[1]


@pytest.mark.parametrize(("failing", "status"), [(3, "improved"), (18, "still_exists")])
def test_rarer_is_not_fixed(world, failing, status):
    night(world, backups(failing=20))
    assert night(world, backups(clean=20 - failing) + backups(failing=failing))[0].status == status


def test_done_moves_the_line_between_before_and_after(world):
    night(world, backups(failing=4))
    night(world, backups(failing=3, clean=1))
    tracking.mark_done(world.engine, "1")
    world.wait(days=1)
    world.say(*backups(clean=2))
    tracking.mark_done(world.engine, "1")  # a second tap
    issue, _ = night(world, [])
    assert (str(issue.before), str(issue.after), issue.status) == ("7/8", "0/2", "unverified")


def test_the_recovery_alone_is_a_chance_and_the_loaded_text_is_known(world):
    skill = world.trouble(6)
    unpatched = world.home.load("web-research")
    world.dream()
    review.approve(world.engine, "1", "me")
    assert "browser_navigate" in skill.read_text()
    issue, _ = night(world, [research(world.home, "a"), research(world.home, "b"), unpatched])
    assert (str(issue.before), str(issue.after), str(issue.with_lesson)) == ("6/6", "0/2", "0/2")


def test_another_profiles_clean_work_is_no_evidence(world):
    night(world, backups(failing=9))
    world.say(*backups(clean=20), home=world.profile("other"))
    assert night(world, [])[0].status == "unverified"


def test_an_unchanged_issue_is_mentioned_weekly_and_a_muted_one_never(world):
    assert [day for day in range(15) if "rsync" in night(world, backups(failing=2))[1]] == [0, 7, 14]
    tracking.set_muted(world.engine, "1", muted=True)
    world.wait(days=8)
    assert "rsync" not in night(world, backups(failing=2))[1]


def test_many_episodes_outrank_one_noisy_one(world):
    world.say([message for each in missing("noisy", 9) for message in each], *missing("wide", 5))
    assert [issue.name for issue in world.dream().errors] == ["wide", "noisy"]


def test_confidence_rises_with_days_and_profiles(world):
    assert night(world, missing("pandoc", 1))[0].confidence == "low"
    assert night(world, missing("pandoc", 1))[0].confidence == "medium"
    world.say(*missing("pandoc", 1), home=world.profile("work"))
    assert night(world, missing("pandoc", 1))[0].confidence == "high"


def test_ids_survive_a_new_way_of_making_fingerprints(world, monkeypatch):
    night(world, missing("pandoc"))
    monkeypatch.setattr("reflection.detect.causes.VERSION", 2)
    night(world, missing("pandoc"))
    assert [(issue.id, issue.count) for issue in world.store.issues()] == [("issue-001", 6)]


def test_an_idle_profile_is_not_fixed_by_anothers_clean_work(world):
    world.say(*backups(failing=10), home=world.profile("work"))
    night(world, backups(clean=10) + backups(failing=1))
    assert night(world, backups(clean=12))[0].status == "unverified"
    assert night(world, backups(failing=1))[0].status == "still_exists"


def test_failing_sooner_in_another_way_is_no_clean_chance(world):
    def fetches(error, times):
        return [shell("curl -f https://a.example/x", error, 22)] * times

    night(world, fetches("curl: (22) The requested URL returned error: 403", 6))
    assert night(world, fetches("curl: (6) Could not resolve host: a.example", 12))[0].status == "unverified"


def test_a_change_of_time_zone_counts_nothing_twice(world):
    world.configure(schedule={"timezone": "Pacific/Kiritimati"})
    world.say(*missing("pandoc", 1))
    world.dream()
    world.configure(schedule={"timezone": "Pacific/Pago_Pago"})  # always another date
    for _ in range(2):
        assert night(world, [])[0].count == 1
