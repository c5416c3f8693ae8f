import itertools
import socket
import socketserver
import threading
from contextlib import suppress

import pytest

from bot.chat import cards
from bot.service import health
from reflection.patches import review
from tests.chat.conftest import GROUP, TEAM
from tests.conftest import NOWHERE
from tests.standins.http import Server
from tests.standins.telegram import OWNER, failure
from tests.world import eventually

SUPERGROUP = -100900
OUTAGES = {
    "cannot be reached": failure(502, "Bad Gateway"),
    "Forbidden (403)": (403, b"<html>A relay's firewall says no</html>"),
    "refuses the token": failure(401, "Unauthorized"),
    "Another program": failure(409, "Conflict: terminated by other getUpdates request"),
}


def trouble(world):
    return health.of_channels(world.engine)["telegram"] or ""


@pytest.mark.parametrize("explanation", OUTAGES)
def test_an_outage_is_explained_and_waited_out(world, bot, telegram, explanation):
    telegram.intercept = lambda *_: OUTAGES[explanation]
    bot.offer()
    bot.start()
    eventually(lambda: len(telegram.calls("sendMessage")) > 2 and explanation in trouble(world))
    telegram.intercept = lambda *_: None
    assert "Applied" in bot.tap(bot.card(), "Approve")
    assert not trouble(world)


def test_polling_that_died_is_noticed_and_comes_back(world, bot, telegram):
    bot.start().say("/help")
    telegram.intercept = lambda method, _: method == "getUpdates" and failure(401, "Unauthorized")
    eventually(lambda: telegram.type("/weather", chat=GROUP) or "refuses the token" in trouble(world))
    telegram.intercept = lambda *_: None
    assert "Telegram: ok" in bot.reply_to("/status")


def test_update_ids_that_begin_afresh_are_heard(bot, telegram, monkeypatch):
    monkeypatch.setattr("bot.channels.telegram.channel.POLL_SECONDS", 0)
    bot.start().say("/help")
    polls = len(telegram.calls("getUpdates"))
    eventually(lambda: len(telegram.calls("getUpdates")) > polls + 1)
    telegram.update_ids = itertools.count(7)
    assert bot.say("/issues")


def test_a_rate_limit_holds_that_chat_for_its_time_even_if_someone_speaks(bot, telegram):
    limit = failure(429, "Too Many Requests: retry after 600", retry_after=600)
    refused = []
    telegram.intercept = lambda _, given: given.get("chat_id") == str(GROUP) and not refused.append(given) and limit
    bot.start(chats=[GROUP, OWNER]).say("/help")
    bot.offer()
    eventually(lambda: refused and telegram.cards(chat=OWNER))
    telegram.type("good morning", chat=GROUP)
    telegram.type("/issues")
    eventually(lambda: telegram.shown("No recurring issue"))
    assert len(refused) == 1


def test_a_post_is_sent_once_the_rate_limit_has_passed(bot, telegram):
    limits = iter([failure(429, "Too Many Requests: retry after 1", retry_after=1)])
    telegram.intercept = lambda method, _: method == "sendMessage" and next(limits, None)
    bot.offer()
    assert bot.start().card().button("Approve")


def test_a_group_gets_at_most_twenty_messages_a_minute_over_all_its_topics(bot, telegram):
    for number in range(15):
        bot.announce(kind="notice", text=f"Notice {number}")
    bot.start(chats=[f"{GROUP}:5", f"{GROUP}:6", OWNER])
    eventually(lambda: telegram.shown("Notice 14", OWNER))
    assert len(telegram.shown(chat=GROUP)) == 20


@pytest.mark.parametrize("refusal", [failure(400, "Bad Request: no"), (413, b"<html>nginx</html>")])
def test_a_post_that_is_refused_for_good_does_not_block_the_rest(bot, telegram, refusal):
    telegram.intercept = lambda _, given: "patch-001" in given.get("text", "") and refusal
    bot.offer("first")
    bot.offer("second")
    bot.start().settle()
    assert telegram.messages == [bot.card("patch-002")]


def test_a_card_that_cannot_be_rendered_does_not_block_the_rest(bot, telegram, monkeypatch, caplog):
    render = cards.card_for
    monkeypatch.setattr(cards, "card_for", lambda engine, name: 1 / 0 if name == "patch-001" else render(engine, name))
    bot.offer("first")
    bot.offer("second")
    bot.start().settle()
    assert telegram.messages == [bot.card("patch-002")]
    assert "ZeroDivisionError" in caplog.text


def test_one_chats_trouble_stays_in_status_while_the_others_are_served(bot, telegram):
    kicked = failure(403, "Forbidden: bot was kicked from the group chat")
    telegram.intercept = lambda _, given: given.get("chat_id") == str(GROUP) and kicked
    bot.offer()
    assert bot.start(chats=[GROUP, OWNER]).card().chat == OWNER
    bot.say("/help")
    assert "bot was kicked" in bot.reply_to("/status")


def test_nothing_is_sent_while_the_sending_could_not_be_recorded(world, bot, telegram):
    bot.announce(kind="notice", text="Once only")
    for change in ("UPDATE", "DELETE"):
        refuse = "BEGIN SELECT raise(FAIL, 'database or disk is full'); END"
        world.store.run(f"CREATE TRIGGER full_{change} BEFORE {change} ON deliveries {refuse}")
    bot.start()
    eventually(lambda: "disk is full" in trouble(world))
    assert not telegram.messages
    with world.store.transaction():
        world.store.run("DROP TRIGGER full_UPDATE")
        world.store.run("DROP TRIGGER full_DELETE")
    bot.settle()
    assert len(telegram.shown("Once only")) == 1


def test_a_stop_lets_the_message_on_its_way_arrive_once(bot, telegram):
    def stop_meanwhile(method, _):
        if method == "sendMessage" and not bot.stopping.is_set():
            bot.loop.call_soon_threadsafe(bot.stopping.set)
            eventually(bot.stopping.is_set)

    telegram.intercept = stop_meanwhile
    bot.offer()
    bot.start().thread.join()
    bot.thread, telegram.intercept = None, lambda *_: None
    assert [bot.start().card()] == telegram.messages


def test_a_decision_made_while_the_card_is_on_its_way_shows_on_it(world, bot, telegram):
    telegram.intercept = lambda method, _: method == "sendMessage" and review.reject(world.engine, "1", "root") and None
    bot.offer()
    assert "Rejected" in bot.start().card().text


def test_cards_and_answers_go_to_their_topic(bot):
    bot.offer()
    bot.start(chats=[f"{GROUP}:42", f"{TEAM}:1"])
    card = bot.card(chat=GROUP)
    assert (card.topic, bot.card(chat=TEAM).topic) == (42, None)
    bot.tap(card, "Approve")
    assert card.button("Undo")
    assert bot.say("/issues", chat=GROUP, topic=9)[0].topic == 9
    assert bot.say("/issues", chat=GROUP, message_thread_id=9)[0].topic is None, "a thread of replies is no topic"


@pytest.mark.parametrize("announced", [False, True])
def test_a_group_that_becomes_a_supergroup_is_followed(bot, telegram, announced):
    bot.offer("first")
    bot.start(chats=[GROUP]).settle()
    telegram.upgrade(GROUP, SUPERGROUP, announced=announced)
    bot.offer("second")
    card = bot.card("patch-002", SUPERGROUP)
    bot.say("/reject 1")
    assert card.text.startswith("patch-002"), "it has the number that the first card had in the old group"
    bot.tap(card, "Approve")
    assert card.button("Undo")


@pytest.mark.parametrize("named_as", [TEAM, SUPERGROUP])
def test_a_summary_group_stays_one_under_its_new_id(bot, telegram, named_as):
    bot.offer()
    telegram.upgrade(TEAM, SUPERGROUP, announced=True)
    assert "summaries only" in bot.start(summary_chats=[named_as]).reply_to("/pending", chat=SUPERGROUP)


def test_everything_goes_through_an_http_proxy(bot, telegram):
    bot.offer()
    with Server() as proxy:
        proxy.respond = telegram.respond
        bot.start(api_url=NOWHERE, proxy=proxy.url.replace("//", "//ada:open-sesame@"))
        assert "Applied" in bot.tap(bot.card(), "Approve")
        bot.stop()
    assert all(request.headers["Proxy-Authorization"] for request in proxy.requests)


class Socks(socketserver.BaseRequestHandler):
    """Takes every connection to the stand-in, whatever was asked for."""

    def handle(self):
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(300)
            self.request.sendall(answer)
        with socket.create_connection(self.server.target) as onward:
            threading.Thread(target=self.copy, args=(self.request, onward), daemon=True).start()
            self.copy(onward, self.request)

    @staticmethod
    def copy(source, sink):
        with suppress(OSError):
            while chunk := source.recv(65536):
                sink.sendall(chunk)


def test_everything_goes_through_a_socks_proxy(bot, telegram):
    bot.offer()
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.daemon_threads, proxy.target = True, ("127.0.0.1", int(telegram.url.rpartition(":")[2]))
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        bot.start(api_url=NOWHERE, proxy=f"socks5h://127.0.0.1:{proxy.server_address[1]}")
        assert "Applied" in bot.tap(bot.card(), "Approve")
        bot.stop()
        proxy.shutdown()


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
    assert events[0]["report"]["summary"] == report.summary
    assert [event["patch"]["status"] for event in events[2:]] == ["applied", "undone"]
    assert len({event["id"] for event in events}) == 4
    assert {request.headers["X-Key"] for request in n8n.requests} == {"header-key"}


def test_n8n_is_retried_with_the_same_id_across_a_restart_while_chat_goes_on(world, n8n, bot, telegram):
    n8n.respond = lambda _: (404, {})
    world.dream()
    bot.start()
    eventually(lambda: len(n8n.requests) > 1 and telegram.messages)
    bot.stop()
    problem = health.of_channels(world.engine)["n8n"]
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
