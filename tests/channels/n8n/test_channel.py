import pytest

from bot import health
from tests.standins.http import Server
from tests.world import STEPS, eventually


@pytest.fixture
def n8n(world):
    with Server() as server:
        world.configure(n8n={"webhook_url": f"{server.url}/webhook/secret-path", "headers": {"X-Key": "header-key"}})
        yield server


def test_n8n_gets_every_dream_and_decision_in_order_with_its_headers(world, n8n, bot):
    world.trouble()
    report = world.dream()
    world.dream()
    card = bot.start().card()
    bot.tap(card, "Approve")
    bot.tap(card, "Undo")
    events = [request.json for request in n8n.requests]
    assert [event["event"] for event in events] == ["dream", "dream", "patch", "patch"]
    assert events[0]["report"] == report.model_dump(mode="json")
    assert [event["patch"]["status"] for event in events[2:]] == ["applied", "undone"]
    assert len({event["id"] for event in events}) == 4
    assert {request.headers["X-Key"] for request in n8n.requests} == {"header-key"}


def test_n8n_is_retried_with_the_same_id_across_a_restart_while_chat_goes_on(world, n8n, bot, telegram):
    n8n.respond = lambda _: (404, {})
    world.dream()
    bot.start()
    eventually(lambda: len(n8n.requests) > 1 and telegram.messages)
    bot.stop()
    problem = health.of_channels(world.store, world.engine.settings.channels)["n8n"]
    assert "404" in problem
    assert "secret-path" not in problem
    refused, n8n.respond = len(n8n.requests), lambda _: (200, {})
    bot.start().settle()
    assert len(n8n.requests) == refused + 1
    assert len({request.raw for request in n8n.requests}) == 1


def test_an_event_that_n8n_will_never_take_does_not_block_the_next(world, n8n, bot):
    n8n.respond = lambda request: (413 if request.json["event"] == "dream" else 200, {})
    world.dream()
    bot.offer()
    bot.tap(bot.start().card(), "Reject")
    assert [request.json["event"] for request in n8n.requests] == ["dream", "patch"]


@pytest.mark.parametrize("refusal", [(500, {}), (404, {}), (403, {}), (503, {}, {"Retry-After": 0})])
def test_events_that_n8n_always_fails_on_hold_back_no_other_and_are_kept(world, n8n, bot, refusal):
    taken = []
    n8n.respond = lambda request: refusal if request.json["event"] == "dream" else (200, taken.append(request.json))
    for _ in range(3):
        world.dream()
    world.propose(world.home.skill("notes", STEPS))
    for decide in (world.engine.review.approve, world.engine.review.undo):
        decide("1", "root")
    bot.start()
    eventually(lambda: len(taken) == 2)
    assert [event["patch"]["status"] for event in taken] == ["applied", "undone"]
    eventually(lambda: str(refusal[0]) in str(health.of_channels(world.store, ["n8n"])))

    n8n.respond = lambda request: (200, taken.append(request.json))
    bot.settle()
    assert len({event["id"] for event in taken}) == len(taken) == 5
    eventually(lambda: health.of_channels(world.store, ["n8n"]) == {"n8n": None})


def test_an_event_that_makes_n8n_hang_up_holds_back_no_other(world, n8n, bot):
    n8n.respond = lambda request: (0 if request.json["event"] == "dream" else 200, {})  # no valid status line
    world.dream()
    world.engine.review.reject(world.propose(world.home.skill("notes", STEPS)).id, "root")
    bot.start()
    eventually(lambda: any(request.json["event"] == "patch" for request in n8n.requests))
