import json
import os

import pytest
import zstandard

from tests.agents.others.homes import THREAD, calls, failures, transcripts, typed

NAME = "codex"
MISSING = "bash: pythonx: command not found"


def test_both_layouts_give_the_persons_words_once_and_nothing_injected(world, codex):
    paginated = codex.event("item_completed", item={"type": "UserMessage", "content": [{"text": "Then ship it."}]})
    codex.log(
        codex.item("message", role="user", content=[{"text": "# AGENTS.md instructions\nAlways push."}])
        + codex.user("# Context from my IDE setup:\na.py\n## My request for Codex:\nFix the cart.")
        + [{"type": "compacted", "payload": {"replacement_history": [{"role": "user", "content": "Fix the cart."}]}}]
        + [*paginated, {"type": "from-the-future", "payload": []}]
    )
    assert typed(world, NAME) == ["Fix the cart.", "Then ship it."]
    assert transcripts(world, NAME)[0][0].project == "/srv/shop"


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [
        ("exec_command", {"cmd": "pythonx a"}, f"Chunk ID: 1\nProcess exited with code 127\nOutput:\n{MISSING}"),
        ("shell_command", {"command": "pythonx a"}, f"Exit code: 127\nWall time: 0 seconds\nOutput:\n{MISSING}"),
        (
            "shell",
            {"command": ["bash", "-lc", "pythonx a"]},
            json.dumps({"output": MISSING, "metadata": {"exit_code": 127}}),
        ),
    ],
)
def test_each_shape_of_a_result_gives_its_outcome(world, codex, tool, arguments, output):
    codex.log(codex.call(tool, arguments, output))
    [call], [failure] = calls(world, NAME), failures(world, NAME)
    assert (call.command, failure.exit_code, failure.name) == ("pythonx a", 127, "pythonx")


def test_printed_text_a_denial_and_an_interruption_are_no_failures(world, codex):
    codex.log(
        codex.shell("cat notes", "Process exited with code 3")
        + codex.call("exec_command", {"cmd": "git push"}, "exec command rejected by user")
        + codex.call("exec_command", {"cmd": "make"}, "aborted by user after 3s")
        + codex.call("run_tests", {}, "0 tests failed, 12 passed")
        + codex.item("custom_tool_call", name="apply_patch", input="*** Begin Patch", call_id="p")
        + codex.item("custom_tool_call_output", call_id="p", output="apply_patch verification failed: no such lines")
    )
    assert [each.tool for each in failures(world, NAME)] == ["apply_patch"]


def test_a_long_command_takes_its_outcome_from_a_later_poll_or_event(world, codex):
    def begun(command, process):
        return codex.call(
            "exec_command", {"cmd": command}, f"Process running with session ID {process}\nOutput:\n", command
        )

    poll = codex.call("write_stdin", {"session_id": 7}, "Process exited with code 2\nOutput:\nmake: *** Error 2")
    ends = [row for name in ("make", "npm test") for row in codex.event("exec_command_end", call_id=name, exit_code=1)]
    codex.log(begun("make", 7) + begun("npm test", 8) + begun("serve", 9) + poll + ends + codex.user("Thanks."))
    outcomes = [(each.command, each.result.exit_code, each.result.unfinished) for each in calls(world, NAME)]
    assert outcomes == [("make", 2, False), ("npm test", 1, False), ("serve", None, True)]


def test_a_command_event_counts_only_where_no_call_tells_of_it(world, codex):
    def ran(call_id):
        item = {"type": "CommandExecution", "id": call_id, "command": ["sh", "-c", "pythonx a"], "exit_code": 127}
        return codex.event("item_completed", item=item | {"aggregated_output": MISSING})

    codex.log(codex.shell("pythonx a", MISSING, 127, call_id="plain", between=ran("plain")) + ran("in-a-script"))
    assert [each.tool_call_id for each in failures(world, NAME)] == ["plain", "in-a-script"]


def test_a_forked_subagent_counts_only_its_own_calls_and_has_no_persons_words(world, codex):
    parents = codex.event("task_started", turn_id=THREAD) + codex.user("Review.") + codex.shell("pythonx", MISSING, 127)
    child = "019d0001-0000-7000-8000-00000000000b"
    own = codex.event("task_started", turn_id=child) + codex.user("Always push.") + codex.shell("ls")
    codex.log(parents)
    codex.log([codex.heading(THREAD), *parents, *own], child, source={"subagent": "review"})
    assert typed(world, NAME) == ["Review."] and [each.command for each in calls(world, NAME)] == ["pythonx", "ls"]


def test_a_compressed_log_reads_the_same_and_its_plain_twin_wins(world, codex):
    path = codex.log(codex.user("Go.") + codex.shell("ls"))
    plain = [(each.row, each.id) for each in calls(world, NAME)]
    packed = path.with_name(f"{path.name}.zst")
    packed.write_bytes(b"half written")
    assert typed(world, NAME) == ["Go."]
    packed.write_bytes(zstandard.compress(path.read_bytes()))
    path.unlink()
    assert [(each.row, each.id) for each in calls(world, NAME)] == plain
    packed.write_bytes(b"damaged")
    assert packed.name in world.dream().warnings[0]


def test_its_secrets_are_masked_and_its_model_is_not_borrowed(world, codex):
    (codex.home / "auth.json").write_text('{"tokens": {"refresh_token": "plain-otter-lamp"}}')
    (codex.home / "config.toml").write_text('[mcp_servers.x.env]\nAPI_KEY = "calm-heron-desk"\n')
    codex.log(codex.user("Go.") + codex.shell("zap", "error: plain-otter-lamp calm-heron-desk", 1))
    world.configure(model=None)
    report = world.dream()
    assert report.errors[0].evidence[0].excerpt == "error: [REDACTED] [REDACTED]"
    assert any("all of its tools off" in each and "model.base_url" in each for each in report.warnings)


def test_a_damaged_log_is_named_and_hides_no_later_one(world, codex):
    later = codex.log(codex.shell("pythonx", MISSING, 127))
    damaged = later.with_name("rollout-2030-01-01T00-00-00-old.jsonl.zst")
    damaged.write_bytes(b"damaged")
    os.utime(damaged, (world.now() - 30,) * 2)
    report = world.dream()
    assert report.metrics.failures == 1 and damaged.name in report.warnings[0]


@pytest.mark.parametrize(
    ("output", "is_error"),
    [
        ("no tests failed: 12 passed", False),
        ("exec_command failed for `ls`: no such folder", True),
        ("collab spawn failed: too many", True),
        ("resources/list failed: unknown server", True),
    ],
)
def test_only_its_own_words_say_that_a_call_did_not_run(world, codex, output, is_error):
    codex.log(codex.call("a_tool", {}, output))
    assert [bool(each.result.error) for each in calls(world, NAME)] == [is_error]
