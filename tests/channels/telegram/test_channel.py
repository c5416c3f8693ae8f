import itertools
import socket
import socketserver
import threading
from contextlib import suppress

import pytest

from bot.views.status import facts_of
from tests.chatting import GROUP, TEAM
from tests.conftest import NOWHERE
from tests.standins.http import Server
from tests.standins.telegram import failure
from tests.world import eventually

SUPERGROUP = -100900


def test_polling_that_died_is_noticed_and_comes_back(world, bot, telegram):
    bot.start().say("/help")
    telegram.intercept = lambda method, _: method == "getUpdates" and failure(401, "Unauthorized")
    eventually(
        lambda: telegram.type("/weather", chat=GROUP) or "refuses the token" in str(facts_of(world.engine)["channels"])
    )
    telegram.intercept = lambda *_: None
    assert "Telegram: ok" in bot.reply_to("/status")


def test_update_ids_that_begin_afresh_are_heard(bot, telegram, monkeypatch):
    monkeypatch.setattr("bot.channels.telegram.channel.POLL_SECONDS", 0)
    bot.start().say("/help")
    polls = len(telegram.calls("getUpdates"))
    eventually(lambda: len(telegram.calls("getUpdates")) > polls + 1)
    telegram.update_ids = itertools.count(7)
    assert bot.say("/issues")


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
