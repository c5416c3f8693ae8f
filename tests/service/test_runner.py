"""`dreambot run` as the process that systemd starts, and the nights that it runs."""

import os
import signal
import socket
import threading
import uuid

import pytest

from tests.standins.telegram import TOKEN, failure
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
