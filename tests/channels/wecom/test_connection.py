"""The robot's long connection, when it breaks."""

import socket

import pytest

from bot.channels.wecom import connection
from bot.posts import text_post
from bot.setup import doctor
from tests.world import eventually

OPS = ("wecom_robot", "ops")


@pytest.mark.parametrize("is_clean", [True, False], ids=["closed", "cut"])
def test_the_robot_comes_back_after_the_connection_ends(bot, robot, is_clean):
    bot.start()
    line = eventually(lambda: robot.socket)
    if is_clean:
        line.close()
    else:
        line.socket.shutdown(socket.SHUT_RDWR)
    eventually(lambda: robot.subscriptions == 2)
    robot.say("/help")
    assert robot.text_with("/pending")
    assert bot.status()["channels"]["wecom_robot"] is None


def test_the_robot_pings_and_comes_back_when_pings_go_unanswered(bot, robot, monkeypatch, caplog):
    monkeypatch.setattr(connection, "PING_SECONDS", 0.02)
    bot.start()
    eventually(lambda: len(robot.bodies("ping")) > 2)
    assert robot.subscriptions == 1

    with monkeypatch.context() as impatient:
        impatient.setattr(connection, "ACK_SECONDS", 0.05)
        robot.is_silent = True
        eventually(lambda: "stopped answering" in caplog.text)
    eventually(lambda: robot.subscriptions == 2)
    robot.say("/help")
    assert robot.text_with("/pending")


def test_a_lost_subscription_is_renewed_and_the_post_sent_again(bot, robot):
    robot.spoken_in.add("ops")
    robot.refuse_next(846609)
    bot.queue(OPS, text_post("not to be lost"))
    bot.start()
    robot.text_with("not to be lost")
    assert bot.has_sent_all()
    assert (robot.subscriptions, robot.texts()) == (2, ["not to be lost"])


def test_an_evicted_robot_says_why_everywhere_and_stays_away(bot, robot, app, caplog):
    robot.spoken_in.add("ops")
    bot.start()
    old = robot.evict()
    bot.queue(OPS, text_post("kept for later"))

    why = bot.trouble_with("wecom_robot", "Another program")
    assert why in app.text_with("Another program") and why in caplog.text
    eventually(lambda: old.close_code)
    app.refuse_next(45009, 45009)  # its two waits outlast the one before a reconnection
    app.say("/status")
    assert why in app.text_with("Next dream")
    assert len(robot.bodies("aibot_subscribe")) == 1

    bot.stop()
    bot.start()
    assert robot.text_with("kept for later")


def test_a_wrong_secret_is_named_and_leaves_the_other_route_working(bot, robot, app):
    bot.use(robot=robot.settings(secret="somebody-elses"))
    bot.offer(OPS, ("wecom_app", "ops"))
    bot.start()
    assert "wecom.robot.secret" in bot.trouble_with("wecom_robot", "853000")

    card = app.card_with("Approve")
    app.press(card, "Approve")
    eventually(lambda: card.key("Undo"))
    assert {frame["cmd"] for frame in robot.frames} == {"aibot_subscribe"}


def test_doctor_tries_each_route_and_posts_nothing(bot, world, robot, app, webhook):
    assert [result.grade for result in doctor.channels(world.engine)] == ["good", "good", "warning"]

    bot.use(robot=robot.settings(secret="somebody-elses"), app=app.settings(secret="somebody-elses"))
    robots, apps, _ = doctor.channels(world.engine)
    assert (robots.grade, apps.grade) == ("bad", "bad")
    assert "wecom.robot.secret" in robots.words and "wecom.app.secret" in apps.words
    assert not robot.messages + app.messages + webhook.requests


def test_an_address_that_is_not_wecoms_is_explained(bot, world, robot, webhook):
    bot.use(robot=robot.settings(url=webhook.url.replace("http", "ws")))
    assert "cannot be reached" in doctor.channels(world.engine)[0].words


def test_a_post_that_makes_wecom_hang_up_holds_back_no_other(bot, robot, monkeypatch):
    monkeypatch.setattr("bot.service.runner.FIRST_WAIT", 0.02)
    robot.spoken_in.add("ops")
    robot.refuse = lambda chat, body: "poison" in str(body) and (robot.socket.socket.shutdown(socket.SHUT_RDWR) or -1)
    bot.queue(OPS, text_post("poison"), text_post("second"), text_post("third"))
    bot.start()
    robot.text_with("third")
    assert robot.texts() == ["second", "third"]
