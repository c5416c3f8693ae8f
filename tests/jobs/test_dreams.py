import time

from bot.jobs.children import Children
from bot.service import runner
from reflection.errors import Refused
from tests.chatting import TEAM
from tests.standins.telegram import OWNER
from tests.world import eventually


def break_the_dream(world):
    (world.state / "dream.lock").mkdir(parents=True)


def test_a_failed_night_is_told_once_and_only_approvers_hear_why(world, bot, telegram, monkeypatch):
    monkeypatch.setattr(runner, "TICK_SECONDS", 0.01)
    break_the_dream(world)
    bot.start(dreams_at_once=True, summary_chats=[TEAM])
    eventually(lambda: telegram.messages)
    bot.settle()
    bot.stop()
    bot.start(dreams_at_once=True).say("/help")
    [ours], [theirs] = (telegram.shown("The dream failed", chat) for chat in (OWNER, TEAM))
    assert "dream.lock" in ours.text
    assert "dream.lock" not in theirs.text


def test_a_dream_that_fails_on_request_bothers_only_the_asker(world, bot, telegram):
    break_the_dream(world)
    assert "The dream failed" in bot.start(summary_chats=[TEAM]).say("/dream")[-1].text
    assert not telegram.shown(chat=TEAM)


def test_a_dream_that_cannot_even_start_is_told(bot, telegram, monkeypatch):
    monkeypatch.setattr("sys.executable", "/no/python/here")
    bot.start(dreams_at_once=True)
    assert "No such file" in eventually(lambda: telegram.shown("The dream failed"))[0].text


def test_a_failure_that_cannot_be_recorded_is_not_retried_at_every_tick(world, bot, monkeypatch):
    tries = []

    async def fail(*words):
        tries.append(words)
        raise Refused("database or disk is full")

    monkeypatch.setattr(runner, "TICK_SECONDS", 0.001)
    monkeypatch.setattr(Children, "run", fail)
    refuse = "BEGIN SELECT raise(FAIL, 'database or disk is full'); END"
    world.store.run(f"CREATE TRIGGER full BEFORE INSERT ON notes WHEN new.name = 'dream_failed_at' {refuse}")
    world.wait(days=365)
    bot.start(dreams_at_once=True).say("/help")
    assert len(tries) == 1
    assert 3000 < bot.service.dreams.resting_until - time.monotonic() <= 3600, "whatever the wall clock says"
    bot.service.dreams.resting_until = 0
    eventually(lambda: len(tries) == 2)
