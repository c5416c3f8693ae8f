import json
import sys

import pytest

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
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    runs = install(world)
    talk(claude, "Of another model.", "s0", "claude-old")
    talk(claude, "Look at @/etc/passwd, and use yuan.")
    report = world.dream()
    [(arguments, message, prompt, environment)] = runs()
    assert arguments[:6] == ["-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]
    assert "--model=claude-test" in arguments and "use yuan" in prompt and "another model" not in prompt
    assert "yuan" not in f"{arguments} {message}" and "ANTHROPIC_BASE_URL" not in environment
    assert environment["CLAUDE_CONFIG_DIR"] == str(claude.home) and report.metrics.tokens == 910


@pytest.mark.parametrize(
    ("model", "variables"),
    [
        ("glm-test", {}),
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
