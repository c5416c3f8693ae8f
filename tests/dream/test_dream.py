import json

from bot.demo.conversations import anti_bot, research
from bot.demo.home import shell, user
from reflection.patches import review
from tests.world import RESEARCH


def test_a_dream_writes_both_files_and_changes_no_skill(world):
    skill = world.trouble()
    report = world.dream()

    day = report.date.replace("-", "")
    assert json.loads((world.state / f"reports/dream_{day}.json").read_text())["summary"] == report.summary
    [patch] = json.loads((world.state / f"reports/patches_{day}.json").read_text())["patches"]
    assert patch["skill_name"] == "skills/web-research/SKILL.md"
    assert "browser_navigate" in patch["new_text"]
    assert RESEARCH in skill.read_text()


def test_overlapping_windows_count_nothing_twice(world):
    world.trouble()
    world.dream()
    world.wait(hours=5)
    [issue] = world.dream().errors
    assert (issue.count, issue.episodes) == (4, 4)
    assert len(review.waiting(world.engine)) == 1


def test_the_gap_after_downtime_is_read(world):
    world.trouble()
    world.dream()
    world.wait(days=10)
    world.say(research(world.home, "missed"), hours_ago=8 * 24)
    assert world.dream().errors[0].count == 5


def test_a_broken_profile_is_named_and_its_gap_is_read_once_it_is_mended(world):
    work = world.profile("work")
    world.trouble(home=work)
    sound = work.log.read_bytes()
    work.log.write_bytes(b"not a database" * 999)
    world.trouble()
    report = world.dream()
    assert "work" in report.warnings[0]
    assert "could not be read" in report.summary
    assert report.errors[0].count == 4

    world.wait(days=5)
    work.log.write_bytes(sound)
    assert world.dream().errors[0].count == 8


def test_nothing_worked_so_there_is_an_issue_and_no_patch(world):
    world.say(anti_bot(1), anti_bot(2))
    [issue] = world.dream().errors
    assert (issue.cause, issue.corrections) == ("antibot", 2)
    assert not world.store.patches()


def test_reports_only(world):
    world.configure(patches={"enabled": False})
    world.trouble()
    assert world.dream().errors
    assert not world.store.patches()


def test_old_text_is_pruned_and_the_totals_stay(world):
    world.say(*[user("Pack it.") + shell("zipper a", "bash: zipper: command not found", 127) for _ in range(3)])
    first = world.dream()
    foreign = world.state / "reports" / "dream_20200101.json"
    foreign.write_text("{}")
    world.wait(days=100)
    world.dream()

    [issue] = world.store.issues()
    assert issue.count == 3
    assert not world.store.incidents(issue)
    assert not (world.state / f"reports/dream_{first.date.replace('-', '')}.json").exists()
    assert foreign.exists()
