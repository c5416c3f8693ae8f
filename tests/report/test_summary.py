import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.conversations import anti_bot
from bot.demo.home import agent, call, shell, user
from reflection.issues import decisions
from reflection.records.issue import Quote
from reflection.records.report import Finding
from reflection.report.titles import plain
from tests.scenes import backups, events, explaining, items_in, missing, night, noting, python3

both_languages = pytest.mark.parametrize("language", ["en", "zh"])


def length(summary):
    return len(summary.encode("utf-16-le")) // 2


def marks(summary):
    return "".join(line[0] for line in summary.splitlines())


def failing(program, times):
    return [shell(f"{program} x", f"{program}: the job went wrong", 1)] * times


@both_languages
def test_a_busy_night_fits_and_keeps_what_needs_the_user(world, model, language):
    world.configure(language=language)
    world.trouble()
    world.say(anti_bot(1), anti_bot(2), *(each for n in range(9) for each in missing(f"tool{n}")))
    model.script |= {"join": explaining(title="很长的标题 😀 long " * 9), "draft": "No."}
    summary = world.dream().summary
    assert length(summary) <= 200
    assert [mark for mark in "🌙⚠🔧📝" if mark not in summary] == []


@both_languages
def test_a_quiet_night_is_one_line(world, language):
    world.configure(language=language)
    assert len(world.dream().summary.splitlines()) == 1


@given(st.text(alphabet="a.b/:@<>[]()*`# \nhtps", max_size=60))
def test_a_title_never_becomes_a_link_a_mention_or_a_command(title):
    assert not set(plain(title)) & set("/@<>[]`*#\n")
    assert ".ab" not in plain(f"{title}x.ab")


def test_the_scorecard_comes_every_seventh_day_and_once(world):
    days = []
    for day in range(16):
        for _ in range(2):
            world.dream()
            days += [day for event in events(world, "dream") if event.scorecard]
        world.wait(days=1)
    assert days == [7, 14]


@both_languages
def test_it_tells_what_needs_the_owner_then_what_was_learnt_then_what_held(world, language):
    world.configure(language=language)
    night(world, backups(failing=9))
    summary = night(world, backups(clean=12) + failing("zz", 9) + missing("jq", 2)).summary
    assert marks(summary) == "🌙🔧🔴✅"
    assert length(summary) <= 200
    assert not re.search(r"\d/\d", summary), "that reads as a date"


@both_languages
def test_a_grave_fault_goes_before_a_slight_one_however_often_that_happened(world, model, language):
    def rate(prompt):
        grave = {"title": "Backups are lost " * 3, "severity": "high"}
        slight = {"title": "Eh", "severity": "low"}
        return {"groups": [{"ids": [n], **(grave if int(n) > 4 else slight)} for n in items_in(prompt)[1]]}

    world.configure(language=language)
    model.script["join"] = rate
    faults = [each for n in range(9) for each in failing(f"job{'abcdefghi'[n]}", 9 if n < 4 else 2)]
    summaries = [night(world, faults).summary for _ in range(5)]
    told = "".join(map(marks, summaries)).replace("🌙", "")
    assert told == "🔴" * 5 + "🟡" * 4, "and each is told once, on a later night if there is no room"
    assert max(map(length, summaries)) <= 200


@both_languages
def test_a_tip_is_told_once(world, model, language):
    world.configure(language=language)
    model.script["read"] = noting("./slow.sh", kind="waste")
    model.script["join"] = lambda prompt: explaining(together=True, title=f"Tip {len(model.requests)}")(prompt)
    summaries = [night(world, [user("Go.") + shell("./slow.sh", "ok")] * 2).summary for _ in range(7)]
    assert "".join(summaries).count("💡") == 1


def test_two_tips_that_prove_to_be_one_count_once(world, model):
    model.script["read"] = noting("./slow.sh", kind="waste")
    model.script["join"] = lambda prompt: {"groups": [{"ids": [n], "title": n, "lesson": "Skip it."} for n in "12"]}
    assert len(night(world, [shell("./slow.sh", "ok")] * 2).optimizations) == 2
    model.script["join"] = explaining(together=True)
    world.say(shell("./slow.sh", "ok"))
    assert [each.title for each in world.dream().optimizations] == ["A plain title"]


def test_the_count_is_of_failed_calls_and_the_same_as_in_why(world):
    report = night(world, [anti_bot(1), anti_bot(2)])
    assert "(8×)" in report.summary
    assert report.errors[0].times == 8
    assert "8" in world.engine.issue_views().how_often(world.store.issues.get("1"))


def test_the_number_waiting_is_the_number_of_cards(world):
    world.trouble()
    world.say(python3(), python3())
    assert "2 patches to review" in world.dream().summary
    decisions.set_muted(world.store, "1", world.now(), muted=True)
    assert "1 patch to review" in night(world).summary


def edit(path):
    return call("patch", {"path": path, "old_string": "a", "new_string": "b"}, {"success": True})


@pytest.mark.parametrize(
    ("command", "red"),
    [
        ("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL"),
        ("cd shop && python3 -m pytest -q", "FAILED tests/test_cart.py::test_total - assert 3 == 4\n1 failed in 0.1s"),
        ("npm run build", "src/cart.ts(3,1): error TS2304: Cannot find name 'total'."),
        ("cargo check", "error[E0425]: cannot find value `total` in this scope"),
        ("uv run ruff check .", "cart.py:3:1: F821 Undefined name `total`\nFound 1 error."),
    ],
)
def test_with_no_model_a_red_test_on_the_way_to_green_is_no_news(world, command, red):
    work = user("Add the total.") + shell(command, red, 1) + edit("cart") + shell(command, "ok") + agent("Added.")
    report = night(world, [work] * 8 + backups(failing=2))
    assert len(report.errors) == 2
    assert [line for line in report.summary.splitlines()[1:] if "rsync" not in line] == []
    assert "rsync" in report.summary


@pytest.mark.parametrize(
    "work",
    [
        shell("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL", 1),
        edit("cart") + shell("pytest", "bash: pytest: command not found", 127),
        edit("cart") + shell("./deploy.sh test", "error: the job went wrong", 1),
    ],
    ids=["nobody is working on it", "the runner is missing", "not a test"],
)
def test_other_failures_around_tests_are_news(world, work):
    assert "(3×)" in night(world, [user("Go.") + work] * 3).summary


def test_a_principle_that_was_told_of_does_not_hide_another(world):
    evidence = [Quote(profile="default", session="s", excerpt="Done.")]
    for hours_ago, name in enumerate(["Ask first", "Be honest"], 1):
        at = world.now() - hours_ago * 3600
        finding = Finding(title=name, detail="", principle=name, kept=False, evidence=evidence, at=at)
        world.store.findings.save(name, finding)
    assert "Ask first" in world.dream().summary
    world.wait(days=1)
    summary = world.dream().summary
    assert "Be honest" in summary and "Ask first" not in summary
