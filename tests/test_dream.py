import json

import pytest

from bot.demo.conversations import anti_bot, research
from bot.demo.home import shell, user
from reflection.dry_run import requests_of_a_dream
from tests.scenes import BETTER, backups, chat, draft, explaining, missing, nginx_trouble, night, noting, waiting
from tests.standins.model import completion, refusal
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
    assert len(waiting(world)) == 1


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
    world.dream()
    [issue] = world.store.issues.every()
    assert (issue.cause, issue.counts.corrected_episodes) == ("antibot", 2)
    assert not world.store.patches.every()


def test_reports_only(world):
    world.configure(patches={"enabled": False})
    world.trouble()
    assert world.dream().errors
    assert not world.store.patches.every()


def test_old_text_is_pruned_and_the_totals_stay(world):
    world.say(*[user("Pack it.") + shell("zipper a", "bash: zipper: command not found", 127) for _ in range(3)])
    first = world.dream()
    foreign = world.state / "reports" / "dream_20200101.json"
    foreign.write_text("{}")
    for _ in range(3):
        world.wait(days=35)
        world.dream()

    [issue] = world.store.issues.every()
    assert issue.counts.incidents == 3
    assert not world.store.incidents.of(issue)
    assert not (world.state / f"reports/dream_{first.date.replace('-', '')}.json").exists()
    assert foreign.exists()


@pytest.mark.parametrize("days", [60, 365, 3650])
def test_one_dream_under_a_clock_that_ran_ahead_loses_and_silences_nothing(world, days):
    world.trouble()
    first = world.dream()
    world.engine.review.mark_shown("1")
    world.wait(days=days)
    world.dream()
    world.wait(days=-days)

    assert "pandoc" in night(world, missing("pandoc")).summary
    assert len(world.store.incidents.of(world.store.issues.get("1"))) == 4
    assert [patch.id for patch in waiting(world)] == ["patch-001"]
    assert (world.state / f"reports/dream_{first.date.replace('-', '')}.json").exists()
    world.wait(days=7)
    report = night(world, [research(world.home, "more")])
    assert "web_search is not enabled (5×)" in report.summary
    assert report.errors[0].status == "still_exists"


def test_what_was_said_while_the_clock_ran_ahead_is_read_once_it_is_right(world, model):
    world.dream()
    world.say(chat("Shorter, please."))
    world.wait(days=365)
    model.intercept = lambda _: refusal("bad key", 401)
    world.dream()
    world.wait(days=-364)
    model.intercept, model.script["read"] = lambda _: None, noting("Shorter, please.")
    assert [issue.kind for issue in world.dream().errors] == ["correction"]


def test_an_issue_first_seen_under_a_clock_that_ran_ahead_is_still_told_and_judged(world):
    world.dream()
    world.say(*backups(failing=9))
    world.wait(days=365)
    world.dream()
    world.wait(days=-365)
    assert "rsync" in night(world, backups(failing=1)).summary
    assert "Fixed" in night(world, backups(clean=12)).summary


def test_a_fixed_issue_and_a_one_off_go_dormant_and_an_open_issue_does_not(world):
    night(world, backups(failing=9) + missing("once", 1) + missing("pandoc"))
    assert len(night(world, backups(clean=12)).tracking) == 3
    for _ in range(3):
        world.wait(days=35)
        report = world.dream()
    assert [issue.title for issue in report.tracking] == ["pandoc is not installed"]
    assert [(issue.id, issue.status) for issue in night(world, backups(failing=1)).errors] == [
        ("issue-001", "regressed")
    ]


@pytest.mark.parametrize(
    "response",
    [completion(""), completion(None), (200, b"<html>"), (200, {"choices": []}), refusal("bad key", 401)],
    ids=str,
)
def test_a_failing_model_gives_a_report_that_says_so(world, model, response):
    world.trouble()
    model.intercept = lambda _: response
    report = world.dream()
    assert report.model_status == "failed"
    assert "model failed" in report.summary
    assert report.errors[0].count == 4
    assert len(waiting(world)) == 1, "code's own rule still comes"
    assert len(model.requests) <= 6


NONSENSE = [
    "Sorry, I cannot help.",
    "[1, 2, 3]",
    {"notes": "none", "groups": 7, "action": "dance", "verdict": "maybe"},
    {"notes": [{}], "groups": [{"ids": []}, {"ids": ["x", -1, 999]}], "action": "skill", "verdict": None},
    {"notes": [{"line": 1e99, "quote": ""}], "groups": [{"ids": [1], "title": "\ud83d"}], "action": "new_skill"},
    {"lessons": [{"id": "patch-999", "was": "kept"}], "action": "memory", "verdict": "holds", "why": "\ud83d\0"},
    {"action": "skill", "skill": "../../\0", "new_text": "x", "examples": [0, 99], "groups": [{"ids": [1, 1, 1]}]},
    {"action": "standing", "new_text": "\ud83d"},
    {"action": "none", "reason": "\ud83d"},
    {"action": "read", "examples": [1, 99], "skills": ["", "*", "/", "x" * 999]},
]


@pytest.mark.parametrize("step", ["read", "join", "draft", "check"])
@pytest.mark.parametrize("nonsense", NONSENSE, ids=range(len(NONSENSE)))
def test_nonsense_at_any_step_changes_no_count_and_no_file(world, model, step, nonsense):
    world.configure(patches={"auto_apply": step in ("draft", "check")})
    before = (skill := nginx_trouble(world, 3)).read_text()
    model.script |= {"join": explaining(), "draft": draft(), step: nonsense}
    report = world.dream()
    assert model.prompts(step)
    assert [issue.episodes for issue in report.errors] == [3] * len(report.errors) != []
    assert skill.read_text() == before
    assert all(patch.new_text == BETTER for patch in waiting(world))
    assert report.summary in json.loads(next(world.state.glob("reports/dream_*")).read_text()).values()


def test_a_key_that_the_provider_echoes_is_not_stored(world, model):
    world.trouble()
    model.intercept = lambda _: refusal("Wrong key: model-key-for-tests", 401)
    assert "model-key-for-tests" not in world.dream().model_dump_json()


@pytest.mark.parametrize("limit", [0, 900, 2000, 4000])
def test_the_budget_holds_however_much_there_is_to_say(world, model, limit):
    world.configure(budget={"tokens_per_dream": limit})
    world.say(*(each for number in range(40) for each in missing(f"tool{number}")))
    model.script["join"] = explaining()
    report = world.dream()
    assert report.metrics.tokens == sum(len(prompt) // 4 + 50 for prompt in model.prompts()) <= limit
    assert "tokens_per_dream" in report.warnings[0]


@pytest.mark.parametrize("limit", [12_000, 20_000, 40_000])
def test_a_backlog_of_reading_and_joining_leaves_room_for_a_checked_lesson(world, model, limit):
    world.configure(budget={"tokens_per_dream": limit})
    world.say(*(chat(f"Remark {n}. " + "Some more words of mine. " * 20) for n in range(limit // 70)), hours_ago=2)
    nginx_trouble(world)
    model.script["read"] = noting("Remark", kind="request", note="A note of some length. " * 15)
    model.script |= {"join": explaining(lesson="Use patch. " * 14), "draft": draft()}
    for _ in range(3):
        joined = len(model.prompts("join"))
        world.dream()
        assert len(model.prompts("join")) > joined
        assert [patch.check.outcome for patch in waiting(world)] == ["passed"]
    assert world.store.episodes.unread()


def test_model_written_fields_are_asked_for_in_the_users_language(world, model):
    world.configure(language="zh")
    nginx_trouble(world)
    model.script["draft"] = draft()
    world.dream()
    assert all("简体中文" in model.prompts(kind)[0] for kind in ("read", "join", "draft", "check"))


def test_a_dry_run_shows_the_very_requests_and_leaves_no_trace(world, model):
    nginx_trouble(world)
    shown = requests_of_a_dream(world.engine, None, print)
    assert not model.requests
    assert not world.store.issues.every()
    world.dream()
    assert [each["request"] for each in shown] == [request.json for request in model.requests]
