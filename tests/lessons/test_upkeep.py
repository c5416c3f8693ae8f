"""Cards that widen a lesson, narrow it or retire it."""

import pytest

from bot.demo.home import agent, user
from tests.lessons.book import WISH, card, common, listed, said_by, share, taught
from tests.scenes import approve, chat, events, explaining, judging, night, noting, only_patch, standing, waiting

LESSON = "回答里不要用表格。"


def learnt(world, model, **note):
    reader = noting("别用表格", kind="wish", **note)
    model.script |= {"read": reader, "join": explaining(together=True), "draft": standing(LESSON)}


def test_a_lesson_that_is_said_again_in_another_profile_earns_one_card_that_widens_it(world, model):
    team = world.profile("team")
    learnt(world, model)
    world.say(chat("别用表格"))
    lesson = approve(world, only_patch(world))
    night(world, [chat("别用表格")], home=team)
    [wider] = waiting(world)
    assert "needed in team too" in card(world, wider)
    world.engine.review.reject(wider.id, "me")
    night(world, [chat("别用表格")], home=team)
    assert not waiting(world)

    assert approve(world, world.engine.review.reopen(wider.id)).lesson == lesson.id
    assert listed(world) == [(LESSON, ["default", "team"])]


@pytest.mark.parametrize("is_private", [False, True])
def test_a_colleague_who_asks_for_the_same_gets_it_unless_it_is_private(world, model, is_private):
    share(world)
    learnt(world, model, personal=is_private)
    said_by(world, "1", chat("别用表格"))
    approve(world, only_patch(world))
    world.wait(days=1)
    said_by(world, "2", chat("别用表格"))
    night(world)
    assert [patch.scope.person for patch in waiting(world)] == ([] if is_private else ["telegram:2"])


def test_older_lessons_keep_their_reach_and_the_owner_is_told_once_who_hears_them(world, model):
    taught(world)
    learnt(world, model, personal=True)
    world.say(chat("别用表格"))
    world.dream()
    private = approve(world, waiting(world)[0])
    share(world)
    night(world)
    night(world)
    [notice] = events(world, "notice")
    assert "2 lessons" in notice.text and "/scope" in notice.text and LESSON not in notice.text
    assert listed(world) == [(WISH, ["default"]), (LESSON, ["default"])]
    [narrower] = waiting(world)
    assert (narrower.replaces, narrower.scope.person) == ([private.id], "owner")


def test_a_lesson_that_has_ended_is_offered_for_removal_once(world):
    taught(world, until=world.engine.clock.day(world.now() + 86400))
    night(world)
    assert not waiting(world)
    night(world)
    [removal] = waiting(world)
    approve(world, removal)
    assert not common(world.home).exists()


@pytest.mark.parametrize(("conversations", "expected"), [(30, ["patch-002"]), (5, [])])
def test_a_lesson_is_retired_only_if_months_of_reading_never_met_its_occasion(world, model, conversations, expected):
    used = taught(world, "Give prices in euros.")
    taught(world)
    taught(world, "Water the orchids.")
    model.script["read"] = judging(used.id, kept="ten euros")
    world.wait(days=95)
    night(world, [user("What does it cost?") + agent("The price is ten euros.")] * conversations)
    night(world)
    assert [name for patch in waiting(world) for name in patch.replaces] == expected, "one at a time"
