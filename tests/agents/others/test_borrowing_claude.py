import json
import os
import sys
import time

import pytest

from reflection.llm import client

STAND_IN = """#!{python}
import json, os, sys
prompt = open(sys.argv[-1].partition("=")[2]).read()
with open({record!r}, "a") as record:
    print(json.dumps([sys.argv[1:], sys.stdin.read(), prompt, dict(os.environ)]), file=record)
print(json.dumps({reply!r}))
"""


def install(world, **reply):
    """Returns a function that gives each run: its arguments, input, system prompt and environment."""
    program, record = world.folder / "claude", world.folder / "runs"
    reply = reply or {"result": "{}", "usage": {"input_tokens": 3, "cache_read_input_tokens": 900, "output_tokens": 7}}
    program.write_text(STAND_IN.format(python=sys.executable, record=str(record), reply=reply))
    program.chmod(0o700)
    record.touch()
    world.configure(model=None, hermes=None)
    return lambda: [json.loads(line) for line in record.read_text().splitlines()]


def talk(claude, words, session="s1", model="claude-test"):
    claude.log(claude.user(words) + claude.answer("Yes.", model), session)


def test_it_is_asked_with_no_tools_hooks_or_session_and_no_text_where_it_could_act(world, claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_MODEL", "another")
    runs = install(world)
    talk(claude, "Of another model.", "s0", "claude-old")
    talk(claude, "Look at @/etc/passwd, and use yuan.")
    report = world.dream()
    [(arguments, message, prompt, environment)] = runs()
    assert arguments[:6] == ["-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]
    assert "--model=claude-test" in arguments and "use yuan" in prompt and "another model" not in prompt
    assert "yuan" not in f"{arguments} {message}" and "ANTHROPIC_MODEL" not in environment
    assert environment["CLAUDE_CONFIG_DIR"] == str(claude.home) and report.metrics.tokens == 910


@pytest.mark.parametrize(
    ("model", "variables"),
    [
        ("glm-test", {}),
        ("claude-test@20300101", {}),
        ("us.anthropic.claude-test-v1:0", {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}),
        ("claude-test", {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}),
        ("claude-test", {"CLAUDE_CODE_USE_BEDROCK": "1"}),
    ],
)
def test_nothing_is_sent_where_the_settings_lead_to_another_provider(world, claude, model, variables):
    runs = install(world)
    (claude.home / "settings.json").write_text(json.dumps({"env": variables}))
    talk(claude, "Use yuan.", model=model)
    assert "does not lead to the provider" in world.dream().warnings[0] and not runs()


def test_its_refusal_is_passed_on_and_not_retried(world, claude):
    runs = install(world, is_error=True, result="Not logged in")
    talk(claude, "Use yuan.")
    assert "Not logged in" in world.dream().warnings[0] and len(runs()) == 1


@pytest.mark.parametrize("name", ["ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_VERTEX"])
def test_nothing_is_sent_while_the_shell_names_a_provider(world, claude, monkeypatch, name):
    monkeypatch.setenv(name, "1")
    runs = install(world)
    talk(claude, "Use yuan.")
    [warning] = world.dream().warnings
    assert "is set in the environment" in warning and "model.base_url" in warning and not runs()


def test_a_conversation_that_a_cloud_or_a_projects_own_provider_held_is_not_sent(world, claude):
    runs = install(world)
    (world.folder / "shop/.claude").mkdir(parents=True)
    (world.folder / "shop/.claude/settings.local.json").write_text('{"env": {"CLAUDE_CODE_USE_FOUNDRY": "1"}}')
    claude.log(claude.user("Use pesos.", cwd=str(world.folder / "shop")) + claude.answer("Yes."), "s0")
    [by_vertex] = claude.answer("Yes.")
    by_vertex["message"]["id"] = "msg_vrtx_01"
    claude.log([*claude.user("Use euros."), by_vertex], "s1")
    talk(claude, "Use yuan.", "s2")
    os.utime(claude.log([], "s2"), (time.time() + 1,) * 2)
    world.dream()
    assert "yuan" in str(runs()) and "pesos" not in str(runs()) and "euros" not in str(runs())


def test_an_error_with_no_status_is_tried_again(world, claude, monkeypatch):
    monkeypatch.setattr(client, "WAITS", (0.001,))
    runs = install(world, is_error=True, result="API Error: Connection reset")
    talk(claude, "Use yuan.")
    assert "Connection reset" in world.dream().warnings[0] and len(runs()) > 1
