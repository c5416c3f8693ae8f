"""Refusals and limits, one message at a time. The robot shares this code with the app."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from bot.channels.base import TryLater, Undeliverable
from bot.channels.wecom import memory
from bot.channels.wecom.app import App
from bot.channels.wecom.errors import succeeded
from bot.posts import Button, Post, text, text_post
from tests.world import eventually

UNKNOWN = 77777
CARD = Post(blocks=[text("patch-001")], buttons=[[Button("Approve", "/approve 1")]])


def attempts(world, post, times):
    """What comes of trying the post's last message until it is sent or given up."""

    async def each():
        channel, outcomes = App(world.engine.settings.wecom.app, world.store), []
        while len(outcomes) < times and outcomes[-1:] in ([], ["later"]):
            try:
                await channel.send("ops", channel.parts(post)[-1])
                outcomes.append("sent")
            except TryLater:
                outcomes.append("later")
            except Undeliverable:
                outcomes.append("given up")
        return outcomes

    return asyncio.run(each())


def test_an_unknown_errcode_that_passes_costs_nothing(world, app):
    app.refuse_next(UNKNOWN, UNKNOWN)
    assert attempts(world, text_post("kept"), 9) == ["later", "later", "sent"]
    assert app.texts() == ["kept"]


def test_an_unknown_errcode_for_every_message_is_an_outage(world, app):
    app.refuse = lambda chat, body: UNKNOWN
    assert attempts(world, text_post("kept"), 9) == ["later"] * 9


def test_an_unknown_errcode_for_one_message_gives_up_that_message(world, app):
    app.refuse = lambda chat, body: UNKNOWN if "forbidden" in str(body) else None
    assert attempts(world, text_post("forbidden"), 9) == ["later", "later", "given up"]
    assert f"{UNKNOWN}: arranged by the test" in app.texts()[0]


def test_an_unknown_errcode_for_cards_brings_the_typed_commands(world, app):
    app.refuse = lambda chat, body: UNKNOWN if "template_card" in body else None
    assert attempts(world, CARD, 9) == ["later", "later", "sent"]
    assert "Approve: /approve 1" in app.texts()[0]


def test_a_token_that_is_always_refused_is_renewed_only_once(world, app):
    app.refuse = lambda chat, body: 40014
    assert attempts(world, text_post("kept"), 1) == ["later"]
    assert len(app.calls("send")) == len(app.tokens) == 2


def test_an_untrusted_ip_is_named_without_wecoms_boilerplate():
    errmsg = "not allow to access from your ip, hint: [17_3], from ip: 203.0.113.9, more info at https://wecom.invalid"
    with pytest.raises(TryLater, match=r"trusted IPs \(not allow to access from your ip, from ip: 203.0.113.9\)"):
        succeeded({"errcode": 60020, "errmsg": errmsg})


def test_a_backlog_stays_under_thirty_a_minute_across_a_restart(bot, wecom):
    bot.queue(wecom.ops, *(text_post(f"number {n}") for n in range(70)))
    bot.start()
    eventually(lambda: len(wecom.texts("ops")) >= 20)
    bot.stop()

    bot.queue((wecom.channel, "qa"), *(text_post(f"other {n}") for n in range(20)))
    bot.start()
    wecom.text_with("other 19")
    assert len(wecom.texts("ops")) <= 30


def test_a_chat_gets_fewer_than_a_thousand_an_hour_and_then_more(world, app, monkeypatch):
    now = time.time()
    monkeypatch.setattr(memory, "time", SimpleNamespace(time=lambda: now))
    world.store.run("PRAGMA synchronous = OFF")
    channel, sent = App(world.engine.settings.wecom.app, world.store), 0
    for _ in range(59):
        while channel.per_minute("ops"):
            channel.limit.count("ops")
            sent += 1
        now += 61
    assert 900 < sent < 1000
    assert channel.per_minute("qa")
    now += 120
    assert channel.per_minute("ops")
