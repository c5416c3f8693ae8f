"""What code understands without a slash and without a model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import schedule
from bot.commands.parsing import parse
from bot.commands.plain_words import days_in
from reflection import pausing
from reflection.records.base import DAY
from tests.chatting import GROUP
from tests.standins.telegram import OWNER, STRANGER
from tests.world import STEPS


@pytest.fixture
def three_cards(world, bot):
    for name in ("one", "two", "three"):
        world.propose(world.home.skill(name, STEPS))
    bot.announce(kind="offer")
    bot.start(chats=[OWNER]).settle()


def statuses(world):
    return " ".join(patch.status for patch in world.store.patches.every())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("1 批准 2 拒绝", "applied rejected pending"),
        ("批准１，拒绝２。", "applied rejected pending"),
        ("1和3都批准", "applied pending applied"),
        ("批准第一个", "applied pending pending"),
        ("拒绝最后一个", "pending pending rejected"),
        ("全部批准", "applied applied applied"),
        ("reject the second one and approve all", "applied rejected applied"),
        ("Approve 1, reject 3", "applied pending rejected"),
    ],
)
def test_cards_are_decided_as_people_write_it(world, bot, three_cards, words, expected):
    bot.say(words)
    assert statuses(world) == expected


@pytest.mark.parametrize(
    "words",
    [
        "1 批准 1 拒绝",
        "批准第四个",
        "1 批准 9 拒绝",
        "不要全部批准",
        "全部批准吗",
        "approve all?",
        "1-3 批准",
        "0 批准",
        "approve the first 3",
        "批准最后2",
        "都通过了",
        "批准第0个",
    ],
)
def test_what_is_unclear_or_partly_wrong_decides_nothing(world, bot, three_cards, words):
    assert bot.say(words)
    assert statuses(world) == "pending pending pending"


def test_all_means_only_the_cards_that_this_chat_was_shown(world, bot, three_cards):
    world.propose(world.home.skill("unseen", STEPS))
    bot.say("/approve all", chat=GROUP)
    bot.say("全部批准", user=STRANGER)
    assert statuses(world) == "pending pending pending pending"
    bot.say("全部批准")
    assert statuses(world) == "applied applied applied pending"


def offer_more(world, bot, *names):
    for name in names:
        world.propose(world.home.skill(name, STEPS))
    bot.announce(kind="offer")


def test_a_number_is_a_place_once_the_patch_of_that_number_is_long_past(world, bot, three_cards):
    bot.say("全部拒绝")
    world.wait(days=1)
    offer_more(world, bot, "four", "five")
    assert "patch-001" in bot.reply_to("1 批准 2 拒绝")
    assert statuses(world) == "rejected rejected rejected pending pending"
    world.wait(days=7)
    bot.say("1 批准 2 拒绝")
    assert statuses(world) == "rejected rejected rejected applied rejected"


def test_a_lone_later_card_is_the_last_but_not_the_first(world, bot, three_cards):
    world.wait(days=1)
    offer_more(world, bot, "four")
    assert "patch-004" in bot.reply_to("批准第一个")
    assert statuses(world) == "pending pending pending pending"
    bot.say("批准最后一个")
    assert statuses(world) == "pending pending pending applied"


@pytest.mark.parametrize(
    ("words", "verb", "argument"),
    [
        ("帮助", "help", ""),
        ("？", "help", ""),
        ("待批", "pending", ""),
        ("Status.", "status", ""),
        ("记住 改 nginx 前先备份", "teach", "改 nginx 前先备份"),
        ("记住改 nginx 前先备份", "teach", "改 nginx 前先备份"),
        ("Remember to back up first", "teach", "back up first"),
        ("暂停一周", "pause", "一周"),
        ("pause for 3 days", "pause", "for 3 days"),
        ("记住了", "", ""),
        ("记住我说的了吗", "", ""),
        ("remember that outage?", "", ""),
        ("暂停早报任务", "", ""),
    ],
)
def test_common_words_are_commands_and_their_look_alikes_are_not(words, verb, argument):
    assert parse(words)[:2] == (verb, argument)


@pytest.mark.parametrize(
    ("words", "days"),
    [("3", 3), ("两周", 14), ("十五天", 15), ("一个月", 30), ("a week", 7), ("2 weeks", 14), ("soon", None)],
)
def test_lengths_of_time(words, days):
    assert days_in(words) == days


@given(st.lists(st.sampled_from(["批准", "拒绝", "approve", "1", "2", "第一个", "全部", "，", " "]), max_size=6))
def test_no_question_decides_on_cards(pieces):
    assert parse("".join(pieces) + "吗？").verb not in ("decide", "approve", "reject")


def test_a_pause_holds_back_dreams_and_news_but_not_answers(world, bot, telegram):
    assert "Paused until" in bot.start().reply_to("暂停一周")
    assert pausing.paused_until(world.store, world.engine.clock) == pytest.approx(world.now() + 7 * DAY, abs=600)
    bot.offer()
    assert "Paused until" in bot.reply_to("状态")
    assert not telegram.cards()
    bot.say("恢复")
    assert bot.card()


def test_a_pause_ends_by_itself(world):
    world.run("pause", "3")
    world.wait(days=2)
    assert not schedule.is_due(world.engine)
    world.wait(days=1.01)
    assert schedule.is_due(world.engine)


def test_a_pause_has_a_limit(world, bot):
    assert "1 to 90 days" in bot.start().reply_to("暂停 200 天")
    assert not pausing.paused_until(world.store, world.engine.clock)


def test_no_card_expires_for_having_waited_through_a_pause(world, bot, three_cards):
    bot.say("pause 3 weeks")
    world.wait(days=20)
    bot.say("resume")
    world.dream()
    assert statuses(world) == "pending pending pending"
