import pytest

from bot import health
from bot.delivery.outbox import Chat, Outbox
from bot.posts import text_post
from bot.views import cards
from tests.chatting import GROUP
from tests.standins.telegram import OWNER, failure
from tests.world import eventually

OUTAGES = {
    "cannot be reached": failure(502, "Bad Gateway"),
    "Forbidden (403)": (403, b"<html>A relay's firewall says no</html>"),
    "refuses the token": failure(401, "Unauthorized"),
    "Another program": failure(409, "Conflict: terminated by other getUpdates request"),
}


def trouble(world):
    return health.of_channels(world.store, world.engine.settings.channels)["telegram"] or ""


@pytest.mark.parametrize("explanation", OUTAGES)
def test_an_outage_is_explained_and_waited_out(world, bot, telegram, explanation):
    telegram.intercept = lambda *_: OUTAGES[explanation]
    bot.offer()
    bot.start()
    eventually(lambda: len(telegram.calls("sendMessage")) > 2 and explanation in trouble(world))
    telegram.intercept = lambda *_: None
    assert "Applied" in bot.tap(bot.card(), "Approve")
    assert not trouble(world)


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
    monkeypatch.setattr(
        cards, "card_for", lambda engine, name, *where: 1 / 0 if name == "patch-001" else render(engine, name, *where)
    )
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
        if method == "sendMessage" and not bot.service.stopping.is_set():
            bot.ask_to_stop()
            eventually(bot.service.stopping.is_set)

    telegram.intercept = stop_meanwhile
    bot.offer()
    bot.start().thread.join()
    bot.thread, telegram.intercept = None, lambda *_: None
    assert [bot.start().card()] == telegram.messages


def test_a_decision_made_while_the_card_is_on_its_way_shows_on_it(world, bot, telegram):
    telegram.intercept = lambda method, _: method == "sendMessage" and world.engine.review.reject("1", "root") and None
    bot.offer()
    assert "Rejected" in bot.start().card().text


@pytest.mark.parametrize("refusal", [failure(500, "Internal Server Error"), (403, b"<html>A relay says no</html>")])
def test_a_post_that_always_fails_for_no_clear_reason_waits_while_the_rest_go_in_order(world, bot, telegram, refusal):
    telegram.intercept = lambda _, given: "Notice 0" in given.get("text", "") and refusal
    for number in range(4):
        bot.announce(kind="notice", text=f"Notice {number}")
    bot.start()
    eventually(lambda: telegram.shown("Notice 3"))
    assert "cannot be reached" in trouble(world)
    telegram.intercept = lambda *_: None
    bot.settle()
    assert [message.text for message in telegram.messages] == [f"Notice {number}" for number in (1, 2, 3, 0)]


def test_a_clock_that_ran_a_year_ahead_loses_no_post(world, bot, telegram):
    telegram.intercept = lambda method, _: method == "sendMessage" and failure(401, "Unauthorized")
    bot.start()
    for words, days in (("Before", 365), ("Meanwhile", -365), ("After", 0)):
        bot.announce(kind="notice", text=words)
        eventually(lambda: not world.store.value("SELECT 1 FROM events"))
        world.wait(days=days)
    telegram.intercept = lambda *_: None
    bot.settle()
    assert [message.text for message in telegram.messages] == ["Before", "Meanwhile", "After"]


def test_the_queue_of_a_chat_that_is_gone_does_not_grow_for_ever(world):
    outbox = Outbox(world.store, world.engine.clock)

    def waiting():
        outbox.prune()
        return {chat: len(queue) for chat, queue in outbox.waiting("telegram", is_quiet=False).items()}

    with world.store.transaction():
        for chat in ["quiet", *["gone"] * 600]:
            outbox.post(Chat("telegram", chat), text_post("Hello"))
    assert waiting() == {"quiet": 1, "gone": 600}
    world.wait(days=91)
    assert waiting() == {"quiet": 1, "gone": 500}
