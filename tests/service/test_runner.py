"""`dreambot run` as the process that systemd starts, and the nights that it runs."""

import os
import signal
import socket
import threading
import time
import uuid

import pytest

from bot.jobs.for_chats import Jobs
from bot.service import runner
from reflection.errors import Refused
from tests.chatting import TEAM
from tests.standins.telegram import OWNER, TOKEN, failure
from tests.world import eventually


@pytest.fixture
def run(world, telegram):
    """Starts the real command. Its log is in `run.log`."""
    started = []

    def start(**environment):
        with start.log.open("a") as log:
            started.append(world.spawn("run", stderr=log, env=os.environ | environment))
        return started[-1]

    start.log = world.folder / "log"
    yield start
    for process in started:
        process.kill()
        process.wait()


def test_it_tells_systemd_how_it_is_runs_once_and_stops_cleanly(world, telegram, run):
    world.dream()
    telegram.intercept = lambda *_: failure(502, f"Bad Gateway for /bot{TOKEN}/")  # as before the network is up
    name = f"dreambot-test-{uuid.uuid4().hex}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        systemd.settimeout(60)
        process = run(NOTIFY_SOCKET=f"@{name}", JOURNAL_STREAM="1:1")
        assert [systemd.recv(64), systemd.recv(64)] == [b"READY=1", b"WATCHDOG=1"]
        assert "already running" in world.run("run", status=1).stderr
        status = world.json("status")
        assert status["running"]
        assert "cannot be reached" in status["channels"]["telegram"]
        process.terminate()
        assert process.wait(60) == 0
        assert b"STOPPING=1" in iter(lambda: systemd.recv(64), b"")
    log = run.log.read_text()
    assert all(line.startswith(("<6>", "<4>")) for line in log.splitlines()), log
    assert "Bad Gateway" in log
    assert TOKEN.partition(":")[2] not in log + str(status)


def test_a_kill_loses_no_post_and_repeats_neither_a_recorded_one_nor_the_dream(world, telegram, run):
    skill, killed = world.trouble(), threading.Event()

    def kill_at_the_first_card(method, given):
        if "reply_markup" in given and not killed.is_set():
            first.kill()
            killed.set()
            return failure(502, "Bad Gateway")
        return None

    telegram.intercept = kill_at_the_first_card
    first = run()
    assert first.wait(90) == -signal.SIGKILL
    second = run()
    eventually(lambda: telegram.cards("Done"))
    [card] = telegram.cards("Approve")
    telegram.press(card, card.button("Approve"))
    eventually(lambda: card.button("Undo"))
    second.send_signal(signal.SIGINT)
    assert second.wait(60) == 0
    assert "browser_navigate" in skill.read_text()
    assert len(telegram.messages) == 3
    assert len(world.nights()) == 1
    assert "Traceback" not in run.log.read_text()


@pytest.mark.parametrize("theirs", [TOKEN, TOKEN.partition(":")[0] + ":renewed"])
def test_a_bot_that_hermes_uses_is_refused_before_connecting(world, telegram, theirs):
    world.configure(hermes=world.given["hermes"] | {"profiles": ["default"]})
    (world.profile("work").path / ".env").write_text(f"TELEGRAM_BOT_TOKEN={theirs}\n")
    complaint = world.run("run", status=2).stderr
    assert "profile work" in complaint
    assert theirs not in complaint
    assert not telegram.requests


def test_a_proxy_variable_that_cannot_be_used_is_named(world, telegram, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://ada:open-sesame@127.0.0.1:9")
    complaint = world.run("run", status=2).stderr
    assert "ALL_PROXY" in complaint
    assert "open-sesame" not in complaint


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
    monkeypatch.setattr(Jobs, "_run", fail)
    refuse = "BEGIN SELECT raise(FAIL, 'database or disk is full'); END"
    world.store.run(f"CREATE TRIGGER full BEFORE INSERT ON notes WHEN new.name = 'dream_failed_at' {refuse}")
    world.wait(days=365)
    bot.start(dreams_at_once=True).say("/help")
    assert len(tries) == 1
    assert 3000 < bot.jobs.for_chats.resting_until - time.monotonic() <= 3600, "whatever the wall clock says"
    bot.jobs.for_chats.resting_until = 0
    eventually(lambda: len(tries) == 2)
