"""No row, however odd, stops its session or the dream."""

import json
import random

import pytest

from bot.demo.home import agent, call, shell, user
from tests.agents.hermes.log import describe, missing, sql
from tests.detect.reading import scanned

DEEP = "[" * 5000 + "]" * 5000
ODD_VALUES = [None, "", 7, 1.5, b"\xff\xfe", "\0json:", "\0json:[1, {}]", "{", "null", "[1]", '"a"', DEEP, "\\ud800"]
ODD_JSON = [None, True, -1, 10**30, 1.5, "", "\ud800", "error", "404", [], [[]], [None], {}, {"\udc00": {"a": [1]}}]
FIELDS = "error errors status exit_code output result results success code msg content name timeout_note".split()
ARGUMENTS = "command code path file_path name action url timeout".split()
TOOLS = ["terminal", "execute_code", "skill_view", "web_extract", "patch", "process", "mcp_x", "\ud800", ""]


def survives(world):
    world.say(missing("last"), session="chat")
    report = world.dream()
    return "last" in [issue.name for issue in world.store.issues.every()] and not report.warnings


@pytest.mark.parametrize("column", ["role", "content", "tool_call_id", "tool_calls", "tool_name", "timestamp"])
def test_any_value_in_a_message_column_is_survived(world, column):
    for value in [*ODD_VALUES, float("inf"), -1e300, 1e18, "yesterday"]:
        [(first,)] = sql(world, "SELECT ifnull(max(id), 0) FROM messages")
        world.say(user("Go.") + missing("jq"), session="chat")
        sql(world, f"UPDATE OR IGNORE messages SET {column} = ? WHERE id > ?", value, first)
    world.say(missing("jq"), session="chat")
    sql(world, f"UPDATE messages SET {column} = CAST(x'ff41' AS TEXT) WHERE id = (SELECT max(id) FROM messages)")
    assert survives(world)


@pytest.mark.parametrize("column", ["source", "model_config", "parent_session_id", "started_at", "ended_at", "id"])
def test_any_value_in_a_session_column_is_survived(world, column):
    for number, value in enumerate([*ODD_VALUES, "child 13"]):
        world.say(missing("jq"), session=f"parent {number}")
        world.say(missing("jq"), session=f"child {number}")
        describe(world, f"child {number}", parent_session_id=f"parent {number}")
        sql(
            world,
            f"UPDATE OR IGNORE sessions SET end_reason = 'compression', {column} = ? WHERE id LIKE ?",
            value,
            f"% {number}",
        )
    assert survives(world)


def test_a_row_dated_in_the_future_is_not_counted_night_after_night(world):
    world.say(missing("someday"), hours_ago=-24 * 400, session="chat")
    world.say(missing("now"), session="chat")
    assert [each.name for each in scanned(world)] == ["now"]


def test_any_json_in_calls_and_results_is_survived(world):
    rng = random.Random(4)

    def odd(names):
        return {name: rng.choice(ODD_JSON) for name in rng.sample(names, 3)}

    for _ in range(150):
        tool = rng.choice(TOOLS)
        calls = [call(tool, odd(ARGUMENTS), json.dumps(odd(FIELDS))) for _ in range(4)]
        world.say(user("Go.") + [message for each in calls for message in each] + user("That's wrong."))
    assert survives(world)


def test_json_nested_to_any_depth_is_survived(world):
    for depth in [190, *range(880, 1000, 6)]:
        nested = '{"command": X, "error": "no", "status": X, "output": X}'.replace("X", "[" * depth + "]" * depth)
        request, result = call("tool", {}, nested)
        request["tool_calls"][0]["function"]["arguments"] = nested
        world.say([request, result] * 2, session="chat")
    assert survives(world)


PIECES = [" ", "\n", "a", "1", "a/", "a.", "-", '"', "\\", "<", "<<a", "<script ", "a: ", "\nError: ", "\nbash: error "]
PIECES += ["token=", "password is ", "://a:", "eyJ-", "?key", "mysql ", "cat a.log;", "错", "[", "Aa1/", "> "]


@pytest.mark.parametrize("piece", PIECES, ids=repr)
def test_a_megabyte_of_one_piece_is_read_to_the_end(world, piece):
    """Work that grew with the square of the length would not end."""
    text = piece * (1_000_000 // len(piece))
    calls = shell(f"curl {text}", text) + shell(text, text, 1) + call("web_fetch", {"path": text}, {"error": text})
    world.say(agent("Hello.") + user(text) + calls + missing("last"))
    assert scanned(world, "failure")[-1].name == "last"
