import json
import subprocess

import pytest

from reflection.records.stop import Stop
from tests.agents.others.test_teaching import WISH, teach
from tests.scenes import approve, waiting

NAME = "claude-code"
THEIRS = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "their-check"}]}]}}


@pytest.fixture
def hook(world, claude):
    """Runs the installed command as Claude Code does, and returns what it answers."""
    world.engine.profiles_named([NAME])[0].connect()

    def run(event, session="s1", cwd="/srv/blog", **fields):
        command = json.loads((claude.home / "settings.json").read_text())["hooks"][event][-1]["hooks"][0]["command"]
        given = json.dumps({"hook_event_name": event, "session_id": session, "cwd": cwd} | fields)
        done = subprocess.run(command, shell=True, input=given, capture_output=True, text=True, env={}, check=True)
        return json.dumps(json.loads(done.stdout)["hookSpecificOutput"]) if done.stdout else ""

    return run


def bash(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def test_a_projects_lesson_is_said_only_there_and_a_general_one_only_by_the_rules_file(world, claude, hook):
    approve(world, teach(world, profile=NAME))
    approve(world, teach(world, "Name each migration.", NAME, project="/srv/shop"))
    rules = (claude.home / "rules/dreambot.md").read_text()
    assert WISH in rules and "migration" not in rules
    said = hook("SessionStart", cwd="/srv/shop/db")
    assert "migration" in said and WISH not in said and not hook("UserPromptSubmit", cwd="/srv/shop", prompt="Go.")
    assert not hook("SessionStart", "s2") and not hook("UserPromptSubmit", "s2", prompt="Add a migration.")
    assert "migration" in hook("PreToolUse", "s2", **bash("cd /srv/shop && ls"))
    assert "migration" in hook("SessionStart", cwd="/srv/shop", source="compact")


def test_an_open_session_hears_a_new_lesson_and_that_it_is_withdrawn(world, hook):
    hook("SessionStart")
    patch = approve(world, teach(world, profile=NAME))
    assert WISH in hook("UserPromptSubmit", prompt="Go.")
    world.engine.review.undo(patch.id, "me")
    assert "Withdrawn" in hook("UserPromptSubmit", prompt="Go.") and not hook("UserPromptSubmit", prompt="Go.")


def test_a_call_is_stopped_once_and_both_outcomes_are_counted(world, hook):
    stop = Stop(commands=["git commit"], unless_ran=["make lint"])
    patch = approve(world, teach(world, "Lint first.", NAME, stop))
    assert '"deny"' in hook("PreToolUse", **bash("git commit")) and not hook("PreToolUse", **bash("git commit"))
    assert "Lint first." in hook("PreToolUse", "s2", **bash("git commit"))
    hook("PreToolUse", "s2", **bash("make lint"))
    assert not hook("PreToolUse", "s2", agent_id="a1", **bash("git commit"))
    world.engine.follow_files()
    assert world.store.stops.record_of([patch.id]) == (2, 1)


def test_a_failure_brings_its_cure_from_a_skill(world, claude, hook):
    skill = claude.home / "skills/reports/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: reports\ndescription: Reports.\n---\n\n1. Run `python run.py`.\n")
    for session in "abc":
        loaded = claude.user(f"Base directory for this skill: {skill.parent}\n\n1. Run `python run.py`.", isMeta=True)
        failing = claude.shell("python run.py", "bash: python: command not found", 127)
        claude.log(claude.user("Run it.") + loaded + failing + claude.shell("python3 run.py"), session)
    world.dream()
    approve(world, *waiting(world))
    assert "python3" in skill.read_text() and not hook("PostToolUseFailure", error="Exit code 1\nno", **bash("make"))
    assert "python3" in hook(
        "PostToolUseFailure", error="Exit code 127\nbash: python: command not found", **bash("python x")
    )


@pytest.mark.parametrize("damaged", ["lessons.json", "dreambot_hook.py"])
def test_a_fault_of_ours_blocks_nothing_and_is_reported(world, claude, hook, damaged):
    approve(world, teach(world, "Never push.", NAME, Stop(commands=["git push"])))
    (claude.home / "dreambot/plugin" / damaged).write_text("(")
    assert not hook("PreToolUse", **bash("git push"))
    assert world.json("status")["plugin"][NAME] == "failing"


@pytest.mark.parametrize(
    "before", [None, b"", b"{}", json.dumps(THEIRS, indent="\t").encode(), b'\xef\xbb\xbf{"a":"\xc3\xa9"}\r\n']
)
def test_disconnecting_gives_the_settings_their_bytes_back(world, claude, before):
    path = claude.home / "settings.json"
    if before is not None:
        path.write_bytes(before)
    profile = world.engine.profiles_named([NAME])[0]
    profile.connect()
    connected = path.read_bytes()
    assert profile.connect() is None and path.read_bytes() == connected and profile.plugin_state().status == "live"
    assert (b"their-check" in connected) == (b"their-check" in (before or b""))
    profile.disconnect()
    assert (path.read_bytes() if path.exists() else None) == before


def test_disconnecting_keeps_what_the_user_added_since(world, claude, hook):
    path = claude.home / "settings.json"
    settings = json.loads(path.read_text()) | {"model": "opus"}
    settings["hooks"]["PreToolUse"] += THEIRS["hooks"]["PreToolUse"]
    path.write_text(json.dumps(settings))
    world.run("connect", "--remove")
    assert json.loads(path.read_text()) == THEIRS | {"model": "opus"}


@pytest.mark.parametrize("text", ['{"a": 1, // a note\n}', "[]", '{"hooks": {"Stop": "x"}}'])
def test_settings_that_cannot_be_understood_are_left_alone(world, claude, text):
    (claude.home / "settings.json").write_text(text)
    assert "settings.json is not valid" in world.run("connect", status=1).stderr
    assert (claude.home / "settings.json").read_text() == text
