"""Several ids at once, plain words, and the wish that follows Revise."""

import pytest

from bot.demo.home import shell, user
from tests.chatting import GROUP
from tests.standins.telegram import ME, OWNER, STRANGER

COLLEAGUE = 1002


@pytest.fixture
def skills(bot):
    paths = [bot.offer(name) for name in ("one", "two", "three")]
    bot.start(approvers=[OWNER, COLLEAGUE], chats=[OWNER]).settle()
    return paths


def statuses(world):
    return " ".join(patch.status for patch in world.store.patches.every())


def test_each_decision_takes_several_ids_and_the_cards_follow(world, bot, skills):
    for words, expected in [
        ("/approve 1 2", "applied applied pending"),
        ("/undo #1 #2", "undone undone pending"),
        ("/reopen 1、2", "pending pending pending"),
        ("/reject patch-002 patch-003", "pending rejected rejected"),
    ]:
        assert len(bot.reply_to(words).split("\n")) == 2
        assert statuses(world) == expected
    assert [patch.rejected_for for patch in world.store.patches.every()] == [""] * 3
    assert "Rejected" in bot.card("patch-003").text
    bot.say("/reject 2,3: too long")
    assert [patch.rejected_for for patch in world.store.patches.every()] == ["", "too long", "too long"]


def test_issues_take_several_ids_or_none_is_touched(world, bot):
    for program in ("pandoc", "jq"):
        world.say(*[user("go") + shell(f"{program} a", f"bash: {program}: command not found", 127)] * 3)
    world.dream()
    assert "no issue-009" in bot.start().reply_to("/mute 1 9")
    assert not any(issue.muted for issue in world.store.issues.every())
    for words, muted in (("/mute 1 2", True), ("/unmute 1,2", False), ("done issue-1 issue-2", False)):
        bot.say(words)
        assert [issue.muted for issue in world.store.issues.every()] == [muted] * 2
    assert all(issue.done_at for issue in world.store.issues.every())


def test_one_wrong_id_stops_all_before_anything_is_done(world, bot, skills):
    bot.say("/approve 3")
    complaints = {
        "/approve 1 9": "no patch-009",
        "/approve 1 3": "patch-003 is applied",
        "/reject 1 3": "patch-003 is applied",
        "/undo 3 1": "patch-001 is waiting",
        "/reject 1 2 steps are too many": "colon",
        "/revise 1 2: shorter": "one at a time",
    }
    for words, complaint in complaints.items():
        assert complaint in bot.reply_to(words)
        assert statuses(world) == "pending pending applied"


def test_a_write_that_fails_part_way_is_told_with_what_was_and_was_not_done(world, bot, skills):
    skills[1].unlink()
    done, stopped, untried = bot.reply_to("/approve 1 2 3").split("\n")
    assert done.startswith("patch-001 ✅ Applied")
    assert "Stopped at patch-002" in stopped
    assert untried == "Not tried: patch-003"
    assert statuses(world) == "applied stale pending"


def test_a_reason_in_reply_to_a_card_never_rejects_another_patch(world, bot, skills):
    card = bot.card("patch-001")
    assert "You replied to patch-001" in bot.reply_to("/reject 2 steps are too many", reply_to=card)
    bot.say("/reject too long", reply_to=card)
    assert (statuses(world), world.store.patches.get("1").rejected_for) == ("rejected pending pending", "too long")


def test_plain_words_decide_for_approvers_alone(world, bot, skills):
    assert "Only an approver" in bot.reply_to("approve 1", user=STRANGER)
    for words in ("批准 1", "拒绝 2 太长", "approve 3", "撤销 3"):
        assert "\n" not in bot.reply_to(words)
    assert (statuses(world), world.store.patches.get("2").rejected_for) == ("applied rejected undone", "太长")


def test_plain_words_in_a_group_must_be_addressed_to_the_bot(world, bot, skills):
    for words in ("approve 1", "@hermes_bot approve 1", f"@{ME['username']}_2 approve 1"):
        assert not bot.say(words, chat=GROUP)
    [answer] = bot.say(f"@{ME['username']} approve 2", chat=GROUP)
    bot.say("批准 3", chat=GROUP, reply_to=answer)
    assert statuses(world) == "pending applied applied"


def test_after_revise_only_that_persons_next_message_in_that_chat_is_the_wish(world, bot, skills):
    bot.tap(bot.card(), "Revise")
    assert "/help" in bot.reply_to("shorter", user=COLLEAGUE)
    assert "/help" in bot.reply_to(f"@{ME['username']} shorter", chat=GROUP)
    bot.say("/why 1")
    assert "Revising patch-001" in bot.say("2 lines at most")[0].text
    assert "/help" in bot.reply_to("thanks")


@pytest.mark.parametrize("words", ["cancel", "算了", "/cancel", "拒绝 1 太长"])
def test_the_wait_for_a_wish_ends_with_cancel_or_a_decision(bot, skills, words):
    bot.tap(bot.card(), "Revise")
    assert "Revising" not in bot.reply_to(words)
    assert "/help" in bot.reply_to("good night")


def test_the_wait_for_a_wish_runs_out(bot, skills, monkeypatch):
    monkeypatch.setattr("bot.commands.wishes.WISH_MINUTES", 0)
    bot.tap(bot.card(), "Revise")
    assert "/help" in bot.reply_to("good morning")
