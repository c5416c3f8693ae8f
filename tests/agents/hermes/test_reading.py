import json
import sqlite3
from contextlib import closing

import pytest

from bot.demo.home import agent, call, shell, user
from tests.agents.hermes.log import describe, missing, sql, upgrade
from tests.detect.reading import incidents, scanned, transcripts


def names(found):
    return [each.name for each in found]


@pytest.mark.parametrize("newer", [False, True])
def test_old_and_new_schemas_are_read_alike(world, newer):
    if newer:
        upgrade(world)
    [failure] = incidents(world, user("Go.") + missing("jq") + agent("No jq."))
    assert (failure.tool, failure.name) == ("terminal", "jq")


def test_a_session_is_chosen_by_the_time_of_its_messages(world):
    world.say(missing("old"), hours_ago=24 * 90, session="open for months")
    world.say(missing("new"), session="open for months")
    world.say(missing("gone"), hours_ago=49)
    assert names(scanned(world)) == ["new"]


def test_results_find_their_calls_in_any_order(world):
    (ask_jq, no_jq), (ask_grep, no_match) = missing("jq"), shell("grep a b", "", 1)
    both = {"role": "assistant", "tool_calls": ask_jq["tool_calls"] + ask_grep["tool_calls"]}
    [failure] = incidents(world, [both, no_match, no_jq])
    assert failure.call == "terminal: jq"


def test_a_result_finds_its_call_from_before_the_window(world):
    request, no_match = shell("grep a b", "", 1)
    world.say([request], hours_ago=49, session="slow")
    world.say([no_match, *missing("jq")], session="slow")
    assert names(scanned(world)) == ["jq"]


def test_flat_calls_and_calls_through_the_search_bridge_name_the_real_tool(world):
    flat = [{"role": "assistant", "tool_calls": [{"name": "maps", "arguments": "{}"}]}]
    flat += [{"role": "tool", "content": "Error: no route"}]
    bridged = call("tool_call", {"name": "mcp__mail__send", "arguments": {"to": "a"}}, {"error": "full"})
    assert [each.tool for each in incidents(world, flat + bridged)] == ["maps", "mcp__mail__send"]


def test_a_message_with_an_image_is_read_for_its_text(world):
    parts = [{"type": "image_url", "image_url": {"url": "data:"}}, {"type": "text", "text": "That's wrong."}]
    [correction] = incidents(world, agent("Done.") + user("\0json:" + json.dumps(parts)))
    assert correction.said == "That's wrong."


@pytest.mark.parametrize("filler", ["x", "\n", '"', "\\", "\x01", "字"])
@pytest.mark.parametrize("shift", [0, 1, 3])
def test_a_huge_result_keeps_its_verdict(world, filler, shift):
    output = "a" * shift + filler * 1_100_000 + "\n\nmake: *** [all] Error 2" + "b" * shift
    [failure] = incidents(world, shell("make", output, 2))
    assert failure.excerpt.startswith("make: ***")


def test_a_day_of_huge_results_is_kept_short_and_each_keeps_its_verdict(world, monkeypatch):
    monkeypatch.setattr("reflection.agents.hermes.log.steps.MAX_DAY_CHARS", 1_000_000)
    for _ in range(12):
        world.say(shell("make", "a line\n" * 100_000 + "make: *** [all] Error 2", 2), session="chat")
    [(transcript, _)] = transcripts(world)
    assert sum(len(step.result.output) for step in transcript.steps) < 2_000_000
    assert [each.excerpt for each in scanned(world, "failure")] == ["make: *** [all] Error 2"] * 12


@pytest.mark.parametrize(
    "columns", [{"source": "cron"}, {"source": "subagent"}, {"parent_session_id": "parent"}], ids=str
)
def test_a_job_or_a_subagent_fails_but_has_no_person_to_correct_it(world, columns):
    world.say(user("Delegate."), session="parent")
    world.say(user("Go.") + missing("jq") + user("That's wrong."), session="child")
    describe(world, "child", **columns)
    assert [(each.session, each.kind) for each in scanned(world)] == [("child", "failure")]


def test_a_chat_that_was_reset_is_a_new_session_with_a_person(world):
    world.say(user("Hello."), session="before")
    world.say(agent("Done.") + user("That's wrong."), session="after")
    describe(world, "after", parent_session_id="before", model_config='{"_reset_from": "before"}')
    assert [(each.session, each.kind) for each in scanned(world)] == [("after", "correction")]


def test_a_session_is_cut_into_episodes_at_local_midnight(world):
    midnight = world.engine.clock.start_of_day(world.now() - 3600)
    for seconds, program in ((-1, "a"), (0, "b"), (-5, "c")):  # the clock is put back before the last
        world.home.add(missing(program), midnight + seconds, "chat")
    yesterday, today = world.engine.clock.day(midnight - 1), world.engine.clock.day(midnight)
    assert [each.day for each in scanned(world)] == [yesterday, today, today]


def test_rows_still_in_the_wal_are_read_while_hermes_is_writing(world):
    with closing(sqlite3.connect(world.home.log)) as hermes:
        hermes.execute("SELECT * FROM sessions").fetchall()  # an open connection keeps the WAL from being merged
        world.say(missing("jq"))
        hermes.execute("DELETE FROM messages")  # and holds the write lock, uncommitted
        assert world.home.log.with_name("state.db-wal").stat().st_size
        assert names(scanned(world)) == ["jq"]


def test_hermes_can_write_between_episodes_even_without_a_wal(world):
    sql(world, "PRAGMA journal_mode = DELETE")
    world.say(missing("a"), missing("b"))
    readings = world.engine.scanner().transcripts(world.engine.profiles()[0], 0)
    next(readings)
    with closing(sqlite3.connect(world.home.log, timeout=0)) as hermes, hermes:
        hermes.execute("UPDATE sessions SET ended_at = 1")
    assert len(list(readings)) == 1


def test_a_dream_leaves_the_logs_bytes_as_they_were(world):
    world.trouble()
    before = world.home.log.read_bytes()
    assert world.dream().errors
    assert world.home.log.read_bytes() == before


def test_a_broken_log_is_a_warning_and_the_other_profiles_are_still_read(world):
    world.say(missing("jq"), home=world.profile("work"))
    world.home.log.write_bytes(b"no database" * 500)
    report = world.dream()
    assert names(world.store.issues.every()) == ["jq"]
    assert any("default" in warning for warning in report.warnings)
