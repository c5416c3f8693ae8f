"""The rows of Hermes after 0.19, as its source describes them."""

import json

import pytest

from bot.demo.home import agent, call, user
from reflection.agents.hermes.log.sessions import KNOWN_SCHEMA
from tests.agents.hermes.log import missing, sql, upgrade
from tests.detect.reading import incidents, scanned

SEND = {"name": "mcp__mail__send", "arguments": {"to": "a"}}
COLUMNS = "session_id, role, content, tool_call_id, tool_calls, timestamp, message_uid"


@pytest.fixture(autouse=True)
def newer_log(world):
    upgrade(world)
    sql(world, "ALTER TABLE messages ADD display_kind TEXT")


def say(world, messages, hours_ago=0):
    world.say(messages, hours_ago=hours_ago, session="chat")
    sql(world, "UPDATE messages SET message_uid = 'uid' || id WHERE message_uid IS NULL")


def compact(world, kept):
    """The last rows are copied with their times and identities, and their originals retired."""
    [(first_kept,)] = sql(world, "SELECT id FROM messages ORDER BY id DESC LIMIT 1 OFFSET ?", kept - 1)
    [(last,)] = sql(world, "SELECT max(id) FROM messages")
    sql(world, "UPDATE messages SET active = 0, compacted = id < ? WHERE active", first_kept)
    say(world, user("[CONTEXT COMPACTION] Earlier turns."))
    sql(
        world,
        f"INSERT INTO messages ({COLUMNS}) SELECT {COLUMNS} FROM messages WHERE id BETWEEN ? AND ?",
        first_kept,
        last,
    )


@pytest.mark.parametrize("calls", [[SEND], json.dumps([SEND]), [SEND | {"arguments": '{"to": "a"}'}]])
def test_a_deferred_call_is_the_real_tools(world, calls):
    [failure] = incidents(world, call("tool_call", {"calls": calls}, {"error": "The mailbox is full"}))
    assert failure.call == 'mcp__mail__send {"to": "a"}'


@pytest.mark.parametrize(("kind", "count"), [(None, 1), ("steer", 1), ("hidden", 0), ("not yet invented", 0)])
def test_the_display_kind_says_whether_a_person_wrote_the_row(world, kind, count):
    say(world, agent("Done.") + user("You forgot the date."))
    sql(world, "UPDATE messages SET display_kind = ? WHERE role = 'user'", kind)
    assert len(scanned(world)) == count


@pytest.mark.parametrize(("hours_ago", "events"), [(3, ["head", "head", "later", "tail"]), (99, ["later"])])
def test_a_compaction_that_keeps_times_neither_loses_nor_repeats_anything(world, hours_ago, events):
    say(world, missing("head") + user("You forgot one.") + missing("tail") + agent("Ok."), hours_ago)
    compact(world, 4)
    compact(world, 3)
    say(world, missing("later"))
    assert sorted(each.name for each in scanned(world)) == events  # the correction has the name of its failure


def test_real_repeats_after_a_compaction_each_count(world):
    say(world, missing("jq", "call_0"), 1)
    compact(world, 2)
    say(world, missing("jq", "call_0"))
    assert [each.name for each in scanned(world)] == ["jq", "jq"]


def test_a_rewound_row_has_no_live_copy_and_is_left_out(world):
    say(world, missing("kept") + missing("rewound"))
    sql(world, "UPDATE messages SET active = 0 WHERE id > 2")
    assert [each.name for each in scanned(world)] == ["kept"]


@pytest.mark.parametrize("version", [KNOWN_SCHEMA, KNOWN_SCHEMA + 1])
def test_doctor_says_when_a_log_is_newer_than_we_know(world, version):
    sql(world, f"CREATE TABLE schema_version AS SELECT {version} AS version")
    assert ("Upgrade dreambot" in world.run("doctor").stdout) == (version > KNOWN_SCHEMA)
