"""Hermes writes old messages again when it compresses, branches or retries. Each event still counts once."""

import pytest

from bot.demo.home import agent, user
from tests.agents.hermes.log import describe, missing, sql, upgrade
from tests.detect.reading import scanned

SUMMARY = user("[CONTEXT COMPACTION] Earlier turns were summarised.")
HEAD = user("Convert the files.") + missing("head")
TAIL = agent("Done.") + user("You forgot the last one.") + missing("tail")


def compress_in_place(world, session, hours_ago, kept=HEAD + SUMMARY + TAIL):
    sql(world, "UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active", session)
    world.say(kept, hours_ago=hours_ago, session=session)
    return session


def compress_into_a_child(world, session, hours_ago, kept=HEAD + SUMMARY + TAIL):
    describe(world, session, end_reason="compression", ended_at=world.now() - hours_ago * 3600)
    [child] = world.say(kept, hours_ago=hours_ago)
    describe(world, child, parent_session_id=session)
    return child


def retry(world, session, kept):
    sql(world, "DELETE FROM messages WHERE session_id = ?", session)
    world.say(kept, session=session)


def events(world):
    return [each.name if each.kind == "failure" else each.kind for each in scanned(world)]


def counts(world):
    world.dream()
    return {issue.name or issue.kind: issue.counts.incidents for issue in world.store.issues.every()}


@pytest.fixture(params=[compress_in_place, compress_into_a_child])
def compress(request, world):
    upgrade(world)
    return request.param


def test_a_compression_neither_loses_nor_repeats_anything(world, compress):
    world.say(HEAD + missing("middle") + TAIL, hours_ago=3, session="chat")
    session = compress(world, compress(world, "chat", hours_ago=2), hours_ago=1)
    world.say(missing("later"), session=session)
    assert sorted(events(world)) == ["correction", "head", "later", "middle", "tail"]
    assert {each.session for each in scanned(world)} == {"chat"}


def test_copies_of_what_happened_before_the_window_are_no_news(world, compress):
    world.say(HEAD + TAIL, hours_ago=200, session="chat")
    world.say(missing("later"), session=compress(world, "chat", hours_ago=1))
    assert events(world) == ["later"]


def test_retries_that_share_a_call_id_each_count(world):
    world.say(missing("jq", "same") + missing("jq", "same"))
    assert counts(world) == {"jq": 2}


def test_a_provider_that_reuses_call_ids_is_still_read_after_a_compression(world, compress):
    before = user("Start.") + missing("first", "call_0")
    world.say(before, hours_ago=2, session="chat")
    session = compress(world, "chat", hours_ago=1, kept=SUMMARY + before)
    world.say(user("Go on.") + missing("second", "call_0"), session=session)
    assert events(world) == ["first", "second"]


def test_a_branch_counts_only_what_is_new_in_it(world):
    world.say(HEAD + missing("trunk"), hours_ago=2, session="chat")
    world.say(HEAD + missing("twig"), session="branch")
    describe(world, "branch", parent_session_id="chat", model_config='{"_branched_from": "chat"}')
    assert sorted(events(world)) == ["head", "trunk", "twig"]


def test_a_subagent_of_a_session_that_was_later_compressed_stays_apart(world):
    world.say(HEAD, hours_ago=3, session="chat")
    world.say(missing("errand"), hours_ago=2, session="subagent")
    describe(world, "subagent", parent_session_id="chat")
    compress_into_a_child(world, "chat", hours_ago=1, kept=HEAD + SUMMARY)
    assert [(each.session, each.name) for each in scanned(world)] == [("chat", "head"), ("subagent", "errand")]


def test_rewound_rows_are_left_out(world):
    upgrade(world)
    world.say(missing("undone"), session="chat")
    sql(world, "UPDATE messages SET active = 0")
    world.say(missing("kept"), session="chat")
    assert events(world) == ["kept"]


@pytest.mark.parametrize("days", [0, 1, 5])
def test_retry_counts_nothing_twice_across_dreams(world, days):
    world.say(HEAD + TAIL, session="chat")
    once = counts(world)
    for program in ("second", "third"):
        world.wait(days=days)
        retry(world, "chat", HEAD + TAIL + missing(program))
        once[program] = 1
        assert counts(world) == counts(world) == once


def test_retry_after_a_compression_counts_nothing_twice(world, compress):
    world.say(HEAD + TAIL, hours_ago=0.01, session="chat")
    session = compress(world, "chat", hours_ago=0)
    world.say(later := missing("later"), session=session)
    once = counts(world)
    world.wait(days=1)
    retry(world, session, HEAD + SUMMARY + TAIL + later)
    assert counts(world) == counts(world) == once


def test_what_recurs_in_the_days_after_a_retry_counts(world):
    daily = user("Fetch the news.") + missing("jq", "derived from the arguments")
    world.say(daily, session="chat")
    world.dream()
    world.wait(days=1)
    retry(world, "chat", daily)
    world.dream()
    world.wait(days=1)
    world.say(daily, session="chat")
    assert counts(world) == {"jq": 2}


def test_turns_that_a_flush_writes_again_count_once(world):
    first = user("Export it.") + missing("jq", "toolu_01AbCdEf23") + agent("Exported.")
    second = user("That's wrong, nothing was exported.") + agent("Sorry.")
    for days, rows in [(0, first), (0.01, first + second), (5, first + second + user("Thanks.") + agent("Gladly."))]:
        world.wait(days=days)
        world.say(rows, session="chat")
        world.dream()
    [issue] = world.store.issues.every()
    assert (issue.counts.failures, issue.counts.incidents) == (1, 2), "the failure, and the complaint about it"


def test_a_person_who_says_the_same_thing_again_is_heard_again(world):
    world.say(user("Sum it up.") + agent("Here."), hours_ago=3, session="chat")
    for hours in (2, 1):
        world.say(user("That's wrong, use euros.") + agent("Sorry."), hours_ago=hours, session="chat")
    assert world.dream().errors[0].count == 2
