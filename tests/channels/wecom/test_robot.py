"""The smart robot's chats, presses and groups."""

import pytest

from bot.posts import text_post
from bot.setup.pairing import people_of
from tests.channels.wecom.conftest import LESSON
from tests.world import eventually

OPS, TEAM = ("wecom_robot", "ops"), ("wecom_robot", "wrTeam")


@pytest.fixture
def card(bot, robot):
    robot.spoken_in.add("ops")
    bot.offer(OPS)
    bot.start()
    return robot.card_with("Approve")


def test_pairing_in_a_group_shows_what_waits_and_lets_only_that_person_decide(bot, world, robot):
    bot.use(robot=robot.settings(approvers=[]))
    bot.offer()
    bot.start()
    robot.say(f"/pair {people_of(world.engine).new_code(summary_only=False)}", "woOpaque", "wrTeam")
    card = robot.card_with("Approve", "wrTeam")

    robot.press(card, "Approve", "woOther")
    robot.text_with("dreambot pair", "wrTeam")
    assert bot.is_untouched()
    robot.press(card, "Approve", "woOpaque")
    eventually(lambda: card.key("Undo"))
    assert {body["chat_type"] for body in robot.bodies("aibot_send_msg")} == {2}


def test_a_group_paired_for_summaries_sees_no_card(bot, world, robot):
    robot.spoken_in.add("ops")
    bot.start()
    robot.say(f"/pair {people_of(world.engine).new_code(summary_only=True)}", "qa", "wrTeam")
    eventually(lambda: robot.texts("wrTeam"))
    world.trouble()
    world.dream()
    robot.card_with("Approve", "ops")
    bot.has_sent_all()
    assert "Fails until it is set up: web_search" in robot.texts("wrTeam")[-1]
    assert not robot.cards("wrTeam") and "browser_navigate" not in "".join(robot.texts("wrTeam"))


@pytest.mark.parametrize(
    "typed", ["@梦境 机器人 /approve 1", "@梦境 机器人\u2005／approve ＃１", "/approve 1 @梦境 机器人"]
)
def test_a_mention_does_not_hide_a_command(bot, robot, typed):
    robot.name = "梦境 机器人"
    bot.offer()
    bot.start()
    robot.say(typed, group="wrTeam")
    assert robot.text_with("Applied", "wrTeam")
    assert LESSON in bot.skill.read_text()


def test_a_group_written_with_a_prefix_is_still_reached(bot, world, robot):
    bot.use(robot=robot.settings(chats=["group:wrTeam"]))
    robot.spoken_in.add("wrTeam")
    report = world.dream()
    bot.start()
    assert robot.text_with(report.summary, "wrTeam")


def test_quoting_a_card_revises_its_patch(bot, robot, model):
    shorter = "2. Write them up, with sources."
    model.script["draft"] = {"action": "skill", "skill": "notes", "old_text": "2. Write them up.", "new_text": shorter}
    bot.offer()
    bot.start()
    robot.say("/help", group="wrTeam")
    robot.say("/pending", group="wrTeam")
    quoted = {"msgtype": "text", "text": {"content": robot.text_with(LESSON)}}

    robot.say("shorter, and no /tmp please", group="wrTeam", quote=quoted)
    assert "patch-002" in robot.text_with(shorter, "wrTeam")
    assert ': "shorter, and no /tmp please"' in model.prompts("draft")[0]
    assert bot.patch().status == "superseded"


def test_a_press_without_a_task_id_is_answered_with_a_new_card(bot, robot, card):
    robot.press(card, "Approve", task_id="")
    assert robot.card_with("Undo") is not card
    assert not robot.bodies("aibot_respond_update_msg")


def test_an_update_that_wecom_finds_late_is_followed_by_a_new_card(bot, robot, card):
    robot.press(card, "Approve", seconds_ago=6)
    assert robot.card_with("Undo") is not card


def test_no_update_is_tried_once_its_time_is_up(bot, robot, card, monkeypatch):
    monkeypatch.setattr("bot.channels.wecom.robot.UPDATE_SECONDS", 0)
    robot.press(card, "Approve")
    assert robot.card_with("Undo") is not card
    assert not robot.bodies("aibot_respond_update_msg")


def test_a_double_tap_writes_once(bot, world, robot, card):
    first = robot.press(card, "Approve")
    robot.call_back("aibot_event_callback", {"msgtype": "event", "event": first["body"]["event"]}, "ops", None, card)
    eventually(lambda: len(robot.bodies("aibot_respond_update_msg")) == 2)
    assert bot.skill.read_text().count(LESSON) == len(world.store.writes.finished()) == 1


def test_a_callback_delivered_again_is_ignored(bot, robot, card):
    approval = robot.press(card, "Approve")
    eventually(lambda: card.key("Undo"))
    robot.press(card, "Undo")
    eventually(lambda: card.key("Reopen"))
    robot.press(card, "Reopen")
    eventually(lambda: card.key("Approve"))

    robot.emit(approval)
    robot.say("/help")
    robot.text_with("/pending")
    assert bot.is_untouched()


def test_an_assistant_cannot_decide_in_an_approvers_name(bot, robot, card):
    robot.say("/approve 1", compat_info={"type": "assistant"})
    robot.say("/help")
    robot.text_with("/pending")
    assert bot.is_untouched()


def test_frames_that_make_no_sense_are_passed_over(bot, robot):
    bot.start()
    callback = {"cmd": "aibot_msg_callback", "headers": {"req_id": "odd"}}
    for frame in ("{", b"\xff", "[]", {"headers": 3}, callback, callback | {"body": {"from": "ops", "text": 1}}):
        robot.emit(frame)
    robot.call_back("aibot_event_callback", {"msgtype": "event", "event": {"eventtype": "enter_chat"}}, "ops")
    robot.say("/help")
    robot.text_with("/pending")
    assert (robot.subscriptions, len(robot.messages)) == (1, 1)


@pytest.mark.parametrize(
    "first",
    [{"msgtype": "text", "text": {"content": "good day"}}, {"msgtype": "image", "image": {}}],
    ids=["text", "image"],
)
def test_posts_wait_until_the_user_first_speaks(bot, robot, first):
    bot.offer(OPS)
    bot.start()
    assert "Send it any message" in bot.trouble_with("wecom_robot", "846607")
    robot.post(first)
    assert robot.card_with("Approve")
    assert robot.text_with("/help")


def test_a_silent_chat_is_not_hammered_and_holds_up_no_other(bot, robot):
    robot.spoken_in.add("wrTeam")
    bot.queue(OPS, *(text_post(f"waiting {n}") for n in range(20)))
    bot.queue(TEAM, *(text_post(f"passing {n}") for n in range(20)))
    bot.start()
    robot.text_with("passing 19")
    assert sum(body["chatid"] == "ops" for body in robot.bodies("aibot_send_msg")) < 8


def test_a_group_that_takes_only_replies_gets_its_posts_once_someone_speaks(bot, robot):
    robot.spoken_in.add("wrTeam")
    robot.takes_only_replies.add("wrTeam")
    bot.offer(TEAM)
    bot.start()
    assert "Mention the robot" in bot.trouble_with("wecom_robot", "600039")

    robot.say("morning", group="wrTeam")
    card = robot.card_with("Approve", "wrTeam")
    robot.press(card, "Approve", task_id="")
    assert robot.card_with("Undo", "wrTeam")


def test_a_message_older_than_a_day_is_not_replied_to(bot, robot, monkeypatch):
    monkeypatch.setattr("bot.channels.wecom.robot.REPLY_SECONDS", 0)
    robot.takes_only_replies.add("wrTeam")
    bot.start()
    robot.say("/issues", group="wrTeam")
    bot.trouble_with("wecom_robot", "600039")
    assert not robot.bodies("aibot_respond_msg")


def test_a_group_that_takes_only_replies_is_still_reached_after_a_restart(bot, robot):
    robot.takes_only_replies.add("wrTeam")
    bot.start()
    robot.say("/help", group="wrTeam")
    robot.text_with("/pending", "wrTeam")
    bot.stop()
    bot.queue(TEAM, text_post("after the restart"))
    bot.start()
    assert robot.text_with("after the restart", "wrTeam")


@pytest.mark.parametrize("group", [None, "wrTeam"])
def test_after_revise_the_next_message_is_the_wish_whatever_it_quotes(bot, robot, model, group):
    shorter = "2. Write them up, with sources."
    model.script["draft"] = {"action": "skill", "skill": "notes", "old_text": "2. Write them up.", "new_text": shorter}
    bot.offer(TEAM if group else OPS)
    bot.start()
    robot.say("/help", group=group)
    robot.press(robot.card_with("Revise"), "Revise")
    robot.say("再短一点", group=group, quote={"msgtype": "text", "text": {"content": "[该消息类型暂不能展示]"}})
    assert "patch-002" in robot.text_with(shorter)
    assert ': "再短一点"' in model.prompts("draft")[0]


def test_plain_words_in_a_group_count_once_it_is_clear_where_the_robots_name_ends(bot, robot):
    bot.offer()
    bot.start()
    robot.say("批准 1", group="wrTeam")
    robot.text_with("/help")
    assert bot.is_untouched()
    robot.say("/help", group="wrTeam")
    robot.say("批准 1", group="wrTeam")
    assert robot.text_with("Applied")


def test_a_narrow_space_ends_the_robots_name(bot, robot):
    bot.offer()
    bot.start()
    robot.say(f"@{robot.name}\u2005批准 1", group="wrTeam")
    assert robot.text_with("Applied")
