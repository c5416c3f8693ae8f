import re

import pytest

from bot.demo.weeks import TwoWeeks
from bot.page import render

FAULTS = ("web_search", "python", "curl", "SyntaxError")


def verdicts_in(story):
    """The last column of the table, by fault."""
    rows = [re.split(r" {2,}", line.strip()) for line in story.splitlines()]
    return [next(row[3] for row in rows if len(row) == 4 and fault in row[0]) for fault in FAULTS]


@pytest.mark.parametrize(
    ("language", "verdicts"),
    [
        ("en", ["fixed", "worked around", "still happening", "too early to tell"]),
        ("zh", ["已修复", "已绕开", "仍在发生", "尚待观察"]),
    ],
)
def test_the_demo_teaches_two_agents_stops_a_call_and_judges_four_faults(cli, language, verdicts):
    story = cli("demo", f"--language={language}", config=None).stdout
    teaching, stopping, morning, _ = story.split("──")[2::2]
    assert "default" in teaching and "claude-code" in teaching
    assert [line[0] for line in stopping.strip().split("\n")] == ["🛑", "✓", "✓"]
    assert "searxng" in morning and "python3" in morning
    assert verdicts_in(story) == verdicts


@pytest.mark.parametrize(
    ("answers", "verdicts"),
    [
        ("yyn", ["fixed", "still happening"]),
        ("yny", ["still happening", "worked around"]),
        ("nnn", ["still happening", "still happening"]),
    ],
)
def test_the_verdicts_follow_what_the_user_approved(cli, answers, verdicts):
    story = cli("demo", answers=list(answers)).stdout
    assert verdicts_in(story)[:2] == verdicts
    assert ("🛑 git commit" in story) == (answers[0] == "y")
    assert ("fixed" in story.lower()) == ("fixed" in verdicts)


def test_the_demo_needs_nothing_asks_nothing_starts_no_hermes_and_leaves_nothing(world, monkeypatch):
    (empty := world.folder / "empty").mkdir()
    (programs := world.folder / "bin").mkdir()
    for name in ("hermes", "python"):
        (programs / name).write_text(f"#!/bin/sh\n: > {empty}/started\n")
        (programs / name).chmod(0o755)
    for name, value in {"HOME": empty, "TMPDIR": empty, "TZ": "CST-8", "PATH": programs}.items():
        monkeypatch.setenv(name, str(value))
    world.config.unlink()
    assert "Approve it?" not in world.run("demo").stdout
    assert list(empty.iterdir()) == []


def test_on_a_terminal_the_user_approves(screen):
    demo = screen("demo")
    demo.wait_for("Approve it?")
    assert "Applied" not in demo.text
    demo.answer(":", "y")
    demo.answer("Approve it?", "y")
    demo.answer("Approve it?", "y")
    assert "Fixed: the tool itself" in demo.end()


def test_the_page_shows_a_change_of_settings_before_and_after_it_is_approved(tmp_path):
    weeks = TwoWeeks(tmp_path)
    weeks.first()
    assert "<ins>SEARXNG_URL=http://searx.example</ins>" in render(weeks.engine)
    weeks.engine.review.approve("patch-001", by="ops")
    weeks.second()
    page = render(weeks.engine)
    assert "1 fixed" in page and "Before the patch" in page and "<kbd>/undo 1</kbd>" in page
