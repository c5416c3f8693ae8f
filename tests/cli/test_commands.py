import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bot.cli.app import GROUPS
from bot.demo.home import shell, user
from tests.world import STEPS

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e"


@pytest.fixture
def skills(world):
    """Three skills, with patches 1, 2 and 3 waiting."""
    paths = [world.home.skill(name, STEPS) for name in ("one", "two", "three")]
    for path in paths:
        world.propose(path)
    return paths


def statuses(world):
    return [world.store.patches.get(name).status for name in "123"]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "state.db-" not in path.name}


@pytest.mark.parametrize(
    "words", ["scan", "dream", "dream --dry-run", "pending", "show 1", "issues", "status", "approvers"]
)
def test_json_output_is_one_value(cli, world, skills, words):
    world.trouble()
    assert isinstance(json.loads(cli(*words.split(), "--json").stdout), dict | list)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_whole_day_at_the_terminal(cli, world, language):
    world.configure(language=language)
    skill = world.trouble()
    original = skill.read_bytes()
    assert "web_search" in cli("scan").stdout
    assert "dreambot review" in cli("dream").stdout
    assert "patch-001" in cli("pending").stdout
    assert "browser_navigate" in cli("why", 1).stdout
    cli("approve", 1)
    assert b"browser_navigate" in skill.read_bytes()
    assert "patch-001" in cli("history", "web-research").stdout
    cli("undo", 1)
    assert skill.read_bytes() == original
    cli("reopen", 1)
    cli("reject", 1, "too", "wordy")
    assert "too wordy" in cli("show", 1).stdout
    for verb in ("done", "mute", "unmute"):
        assert "issue-001" in cli(verb, "#1").stdout
    assert "issue-001" in cli("issues").stdout
    assert ("服务" if language == "zh" else "service") in cli("status").stdout
    assert "web_search" in Path(cli("report", "--out=~/报告.html").stdout.strip()).read_text("utf-8")


@pytest.mark.parametrize("name", ["2", "#2", "patch-002", "PATCH-2", "＃２"])
def test_a_patch_has_several_names(cli, skills, name):
    assert json.loads(cli("show", name, "--json").stdout)["id"] == "patch-002"


@pytest.mark.parametrize(
    ("words", "status"),
    [
        *(("approve 9", 1), ("undo 1", 1), ("reopen 1", 1), ("mute 9", 1), ("restore 9", 1), ("revise 1 shorter", 1)),
        *(("import ~nobody-here/x", 1), ("report --out=/dev/null/x", 1), ("approvers --remove=9", 1)),
        *(("approve", 2), ("approve issue-1", 2), ("done patch-1", 2), ("scan --hours=0", 2), ("frobnicate", 2)),
        *((f"restore {10**30}", 2), ("mcp --http=8000", 2)),
    ],
)
def test_a_refusal_exits_1_and_a_wrong_call_2(cli, world, skills, words, status):
    result = cli(*words.split(), status=status)
    assert result.stderr.strip()
    assert (result.stdout, statuses(world)) == ("", ["pending"] * 3)


def test_import_prints_what_it_took_and_what_it_refused(cli, world):
    world.home.skill("one", STEPS)
    good = {"skill_name": "skills/one/SKILL.md", "new_text": "3. Name the sources."}
    (file := world.folder / "in.json").write_text(json.dumps([good, good | {"skill_name": "SOUL.md"}]))
    result = json.loads(cli("import", file, "--json", status=1).stdout)
    assert (len(result["accepted"]), len(result["refused"])) == (1, 1)
    file.write_text("{")
    assert json.loads(cli("import", file, "--json", status=1).stdout)["refused"][0]["reason"]


def test_review_takes_a_decision_for_each_patch(cli, world, skills):
    cli("review", answers=["A", "r", "too wordy", ""])
    assert statuses(world) == ["applied", "rejected", "pending"]
    assert world.store.patches.get("2").rejected_for == "too wordy"


def test_review_does_not_take_abort_for_approve(cli, world, skills):
    assert "Answer with one of" in cli("review", answers=["abort", "q"]).stderr
    assert statuses(world) == ["pending"] * 3


def test_review_decides_nothing_when_the_input_ends(cli, world, skills):
    cli("review", status=1)
    assert statuses(world) == ["pending"] * 3


def test_on_a_terminal_diffs_are_coloured_and_ctrl_c_ends_quietly(screen, world, skills):
    review = screen("review")
    review.answer("q quit", "a")
    review.wait_for("q quit")
    review.process.send_signal(signal.SIGINT)
    assert "\x1b[32m  + 3. Name the sources." in review.end(130)
    assert statuses(world) == ["applied", "pending", "pending"]


@pytest.mark.parametrize(
    "words", ["scan", "scan --json", "issues --json", "why issue-1", "show 1", "show 1 --json", "pending"]
)
def test_no_escape_sequence_from_a_log_or_a_skill_is_printed(cli, world, words):
    failure = user("Go.") + shell("make", f"Error: [bold]boom{ESCAPES}[/x]", 1)
    for number in range(2):
        world.say(failure, session=f"s{number}{ESCAPES}")
    world.dream()
    world.propose(world.home.skill("one", STEPS.replace("facts", f"facts{ESCAPES}")), reason=f"[/x]{ESCAPES}")
    printed = cli(*words.split()).stdout
    assert "[/x]" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_no_escape_sequence_is_printed_in_an_error(cli, world):
    assert "\x1b" not in cli("import", world.folder / ESCAPES, status=1).stderr


@pytest.mark.parametrize("words", ["pending", "pending --json"])
def test_a_closed_pipe_ends_the_command_quietly(world, skills, words):
    reading, writing = os.pipe()
    os.close(reading)
    with world.spawn(*words.split(), stdout=writing, stderr=subprocess.PIPE) as process:
        os.close(writing)
        assert process.stderr.read() == ""


def test_a_locale_without_emoji_or_chinese_still_gets_an_answer(world, monkeypatch):
    world.configure(language="zh")
    world.trouble()
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "web_search" in world.run("dream").stdout
    assert "没启用" in world.json("issues")[0]["title"]


def test_help_speaks_the_language_of_even_broken_settings(world):
    world.configure(language="zh", windw_hours=3)
    assert "逐个审批补丁" in world.run("--help").stdout


def test_the_manual_and_the_help_know_every_command(cli):
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")
    for name in (command.__name__.rstrip("_") for group in GROUPS.values() for command in group):
        assert f"dreambot {name}" in cli(name, "--help").stdout
        assert f"`{name}" in manual


def test_with_no_file_the_defaults_serve(cli, world, monkeypatch):
    world.trouble()
    monkeypatch.setenv("HERMES_HOME", str(world.home.path))
    assert "web_search" in cli("dream", config=None).stdout
    assert list(world.folder.glob(".local/state/dreambot/reports/dream_*.json"))


def test_a_named_file_must_exist_and_the_flag_beats_the_environment(cli, monkeypatch):
    monkeypatch.setenv("DREAMBOT_CONFIG", "~/absent.yaml")
    assert "absent.yaml" in cli("scan", config=None, status=2).stderr
    cli("scan")


@pytest.mark.parametrize("command", ["scan", "dream", "run"])
def test_a_missing_home_is_named(cli, world, command):
    world.configure(hermes={"home": "nowhere"})
    assert f"no Hermes home at {world.folder}/nowhere" in cli(command, status=2).stderr


@pytest.mark.parametrize("name", [".env", "SOUL.md"])
def test_an_unreadable_file_of_one_profile_is_named_and_the_others_are_read(cli, world, name):
    path = world.profile("work").path / name
    path.symlink_to(path)  # which not even root can read
    world.trouble(3)
    world.trouble(5, home=world.profile("work"))
    assert str(path) in cli("dream").stderr
    assert [issue.counts.incidents for issue in world.store.issues.every()] == [3]


@pytest.mark.parametrize("command", ["pending", "dream", "doctor"])
def test_a_damaged_database_is_named_and_left_alone(cli, world, command):
    world.state.mkdir()
    (database := world.state / "dreambot.db").write_bytes(b"not a database" * 100)
    assert f"{database} is damaged" in cli(command, status=1).stderr
    assert database.read_bytes() == b"not a database" * 100


def test_a_machine_zone_without_a_name_asks_for_the_setting(world, monkeypatch):
    world.configure(schedule=None)
    monkeypatch.setenv("TZ", "CST-8")
    assert "schedule.timezone" in world.run("dream", status=2).stderr


def test_scan_and_a_dry_run_store_and_send_nothing(cli, world, model):
    world.trouble()
    before = files_in(world.folder)
    cli("scan")
    shown = cli("dream", "--dry-run").stdout
    assert (model.requests, files_in(world.folder), world.state.exists()) == ([], before, False)
    cli("dream")
    assert model.prompts()[0] in shown


def test_if_due_dreams_once(cli):
    assert json.loads(cli("dream", "--if-due", "--json").stdout)["summary"]
    assert json.loads(cli("dream", "--if-due", "--json").stdout) is None


def test_the_idle_service_loads_neither_the_model_client_nor_the_page():
    loaded = subprocess.check_output([sys.executable, "-c", "import sys, bot.service.runner; print(*sys.modules)"])
    heavy = {b"jinja2", b"reflection.llm.client", b"reflection.dream", b"bot.page", b"mcp"}
    assert b"bot.commands.handler" in loaded.split()
    assert not heavy.intersection(loaded.split())


@pytest.mark.parametrize("command", ["scan", "pending", "status", "approvers"])
def test_a_command_that_does_not_chat_imports_no_chat_library(world, monkeypatch, command):
    world.configure(telegram={"token": "1:a"}, wecom={"robot": {"bot_id": "b", "secret": "s"}})
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.rpartition("|")[2].strip() for line in world.run(command).stderr.splitlines()}
    assert "bot.channels.wecom.settings" in imported
    assert not imported & {"telegram", "httpx", "websockets", "wechatpy", "uvicorn", "starlette", "mcp"}
