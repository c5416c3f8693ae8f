"""The self-built app's calls and callbacks."""

import gzip
import socket
import time
from dataclasses import replace

import pytest

from bot.posts import text_post
from bot.setup.pairing import people_of
from tests.channels.wecom.conftest import LESSON
from tests.standins.wecom_api import TOKEN, seal, sign
from tests.world import eventually

OPS = ("wecom_app", "ops")


@pytest.fixture
def card(bot, app):
    bot.offer(OPS)
    bot.start()
    card = app.card_with("Approve")
    bot.has_sent_all()
    return card


def settle(app):
    """Callbacks are handled in order, so once this one is answered the earlier ones are done with."""
    before = len(app.texts())
    app.say("/help")
    eventually(lambda: any("/pending" in text for text in app.texts()[before:]))


def test_one_token_serves_until_it_is_revoked(bot, app, card):
    assert len(app.tokens) == 1
    app.valid_tokens.clear()
    settle(app)
    assert len(app.tokens) == 2


def test_a_token_about_to_expire_is_not_used_again(bot, app):
    app.token_seconds = 30
    bot.queue(OPS, text_post("first"), text_post("second"))
    bot.start()
    app.text_with("second")
    assert [call.query["access_token"] for call in app.calls("send")] == app.tokens


@pytest.mark.parametrize(
    ("changes", "code", "advice"),
    [
        ({"secret": "somebody-elses"}, "40001", "wecom.app.secret"),
        ({"corp_id": "wwother"}, "40013", "wecom.app.corp_id"),
        ({"agent_id": 5}, "40056", "wecom.app.agent_id"),
    ],
)
def test_a_wrong_setting_is_named_and_posts_wait_for_it(bot, app, changes, code, advice):
    bot.use(app=app.settings(**changes))
    bot.queue(OPS, text_post("kept"))
    bot.start()
    assert advice in bot.trouble_with("wecom_app", code)

    bot.stop()
    bot.use(app=app.settings())
    bot.start()
    assert app.text_with("kept")


@pytest.mark.parametrize("is_member", [True, False], ids=["unlicensed", "unknown"])
def test_an_unreachable_approver_is_named_and_holds_up_no_other(bot, world, app, caplog, is_member):
    app.unlicensed.add("gone")
    app.members |= {"gone"} if is_member else set()
    bot.use(app=app.settings(approvers=["Gone", "Ops"]))
    report = world.dream()
    bot.start()
    app.text_with(report.summary, "ops")
    eventually(lambda: "81013: gone is unknown" in caplog.text)
    assert not app.texts("gone")

    app.unlicensed.clear()
    app.members.add("gone")
    app.say("hello", "Gone")
    assert app.text_with(report.summary, "gone")


def test_pairing_makes_an_approver_whatever_the_case_of_the_id(bot, world, app):
    bot.use(app=app.settings(approvers=[]))
    bot.offer()
    bot.start()
    app.say(f"/pair {people_of(world.engine).new_code(summary_only=False)}", "Qa")
    card = app.card_with("Approve", "qa")
    app.press(card, "Approve", "QA")
    eventually(lambda: card.key("Undo"))


def test_a_decision_in_the_terminal_shows_on_the_card(bot, world, app, card):
    world.engine.review.approve("1", "terminal")
    eventually(lambda: card.key("Undo"))

    world.engine.review.undo("1", "terminal")  # the card's one code is spent, and must not be tried again
    settle(app)
    assert bot.has_sent_all() and len(app.calls("update_template_card")) == 1


@pytest.mark.parametrize("errcode", [60140, 77777])
def test_a_card_that_cannot_be_changed_is_followed_by_a_new_one(bot, app, card, errcode):
    app.update_errcode = errcode
    app.press(card, "Approve")
    assert app.card_with("Undo") is not card


@pytest.mark.parametrize("missing", ["TaskId", "ResponseCode"])
def test_a_press_that_allows_no_update_is_answered_with_a_new_card(bot, app, card, missing):
    app.press(card, "Approve", **{missing: ""})
    eventually(lambda: len(app.cards()) == 2)
    assert app.cards()[1].key("Undo")


def test_two_different_presses_in_one_second_both_count(bot, app, card):
    app.press(card, "Why", CreateTime=7)
    app.press(card, "Approve", CreateTime=7)
    eventually(lambda: card.key("Undo"))


def test_a_message_delivered_three_times_is_answered_once(bot, app):
    bot.start()
    message = app.typed("/issues")
    retries = [sign(message.ciphertext, TOKEN, str(int(time.time()))) for _ in range(2)]
    assert [app.deliver(each) for each in (message, *retries)] == [200] * 3
    settle(app)
    assert len(app.texts()) == 2


def test_an_overheard_press_cannot_be_replayed_even_after_a_restart(bot, world, app, card):
    approval = app.pressed(card, "Approve")
    app.deliver(approval)
    eventually(lambda: card.key("Undo"))
    world.engine.review.undo("1", "terminal")
    world.engine.review.reopen("1")

    for _ in range(2):
        app.deliver(approval)
        settle(app)
        assert bot.is_untouched()
        bot.has_sent_all()
        bot.stop()
        bot.start()


def test_forged_and_stale_callbacks_are_refused(bot, app, card, caplog):
    genuine = app.pressed(card, "Approve")
    refused = [
        app.pressed(card, "Approve", token="guessed"),
        app.pressed(card, "Approve", seconds_ago=400),
        app.pressed(card, "Approve", seconds_ago=-400),
        app.pressed(card, "Approve", corp_id="wwother"),
        app.pressed(card, "Approve", fields={"AgentID": 5}),
        *(app.pressed(card, "Approve", aes_key=letter * 42 + "A") for letter in "abcdefgh"),
        replace(genuine, ciphertext=app.pressed(card, "Reject").ciphertext),
        replace(genuine, query={}),
        replace(genuine, query=genuine.query | {"msg_signature": "签名"}),
        *(sign(genuine.ciphertext, TOKEN, timestamp) for timestamp in ("", "soon", "9" * 400)),
        *(sign(ciphertext, TOKEN, genuine.query["timestamp"]) for ciphertext in ("", "AAAA", "不是密文")),
        seal("not XML"),
    ]
    assert [app.deliver(each) for each in refused] == [403] * len(refused)
    settle(app)
    assert bot.patch().status == "pending"
    assert all(advice in caplog.text for advice in ("set the clock", "wecom.app.aes_key", "wecom.app.agent_id"))

    assert app.deliver(genuine) == 200
    eventually(lambda: LESSON in bot.skill.read_text())


def test_rubbish_at_the_public_port_is_refused_without_a_traceback(bot, app):
    bot.start()
    entities = '<!DOCTYPE xml [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><xml><Encrypt>&b;</Encrypt></xml>'
    bodies = ["", "{}", b"\xff\xfe", "<xml/>", "<xml><Encrypt><a/></Encrypt></xml>", entities, "<a>" * 9000]
    assert {app.call_back("POST", content=body).status_code for body in bodies} == {403}
    assert app.call_back("POST", content=b"x" * 70_000).status_code == 413
    packed = {"content": gzip.compress(bytes(10_000_000)), "headers": {"Content-Encoding": "gzip"}}
    assert app.call_back("POST", **packed).status_code == 403

    start = b"POST /wecom HTTP/1.1\r\nHost: x\r\n"
    for raw in (b"\x16\x03\x01", start + b"no header\r\n\r\n", start + b"Content-Length: 99\r\n\r\n<xml>"):
        with app.connect() as connection:
            connection.sendall(raw)
            connection.shutdown(socket.SHUT_WR)
            assert b"200 OK" not in connection.recv(999)
    settle(app)


def test_the_url_check_echoes_only_what_wecom_signed_for_it(bot, app):
    bot.start()
    echoes = [seal(f"{n}0816") for n in range(12)]
    assert any("+" in each.ciphertext for each in echoes)
    assert [app.verify(each).text for each in echoes] == [f"{n}0816" for n in range(12)]
    assert app.verify(seal("816", token="guessed")).status_code == 403
    assert app.verify(app.typed("/pair OVERHEARD")).status_code == 403


def test_a_port_in_use_is_named_and_posts_still_go_out(bot, app):
    bot.use(app=app.settings(listen=app.url.removeprefix("http://")))
    bot.queue(OPS, text_post("sent anyway"))
    bot.start()
    assert "wecom.app.listen" in bot.trouble_with("wecom_app", "Cannot listen")
    assert app.text_with("sent anyway")
