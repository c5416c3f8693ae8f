import threading

import pytest

from bot.demo.home import shell
from bot.views.cards import card_for
from tests.chatting import GROUP
from tests.standins.telegram import OWNER, STRANGER, failure
from tests.world import STEPS, eventually

LESSON = "3. Name the sources."


def test_a_night_brings_its_summary_then_a_card_with_evidence_and_diff(world, bot, telegram):
    world.trouble()
    report = world.dream()
    card = bot.start().card()
    assert (telegram.messages[0].text, telegram.messages[0].buttons) == (report.summary, {})
    assert "seen to work in 4 conversations" in card.text
    assert "Tool 'web_search' does not exist" in card.text
    assert all(line in card.text for line in world.store.patches.get("1").first_target.added)
    assert list(card.buttons) == ["✅ Approve", "❌ Reject", "Why", "Revise"]


def test_a_card_warns_of_a_bundled_skill_and_a_bypassed_protection(world, bot):
    (world.home.path / "skills" / ".bundled_manifest").write_text("notes:0123\n")
    bot.offer(new="2. Write them up, and commit with `--no-verify`.")
    card = bot.start().card()
    assert "switches off a protection:\n--no-verify" in card.text
    assert "Hermes stops updating it" in card.text


def test_a_tap_writes_the_skill_and_undo_restores_it(bot, telegram):
    skill = bot.offer()
    original, card = skill.read_bytes(), bot.start().card()
    assert "Applied" in bot.tap(card, "Approve")
    assert LESSON in skill.read_text()
    assert all(words in card.text for words in (f"+ {LESSON}", "Applied", "Ada"))
    bot.tap(card, "Undo", name="Grace")
    assert skill.read_bytes() == original
    assert all(words in card.text for words in (LESSON, "Undone", "Grace"))
    assert telegram.messages == [card]


def test_a_double_tap_writes_once(world, bot, telegram):
    skill = bot.offer()
    card = bot.start().card()
    approve = card.button("Approve")
    _, second = (telegram.press(card, approve) for _ in range(2))
    bot.settle()
    assert skill.read_text().count(LESSON) == len(world.store.writes.finished()) == 1
    assert "Nothing was done" in telegram.toasts[second]
    assert "Undo" not in next(iter(card.buttons)), "a slow second tap would land on it"


def test_a_rejection_takes_a_one_tap_reason_and_can_be_reopened(world, bot):
    skill = bot.offer()
    card = bot.start().card()
    bot.tap(card, "Reject")
    assert list(card.buttons) == ["Wrong", "Wrong file", "Too wordy", "One-off", "Reopen"]
    bot.tap(card, "Too wordy")
    assert world.store.patches.get("1").rejected_for == "Too wordy"
    assert "Too wordy" in card.text
    bot.tap(card, "Reopen")
    assert "Rejected" not in card.text
    assert world.store.patches.get("1").shown, "it must be able to expire again"
    bot.tap(card, "Approve")
    assert LESSON in skill.read_text()


def test_a_typed_decision_is_answered_and_shown_on_the_card(bot):
    bot.offer()
    card = bot.start().card()
    assert "Applied" in bot.reply_to("/approve 1")
    assert card.button("Undo")
    assert "Undone" in bot.reply_to("/undo", reply_to=card)


@pytest.mark.parametrize("words", ["/approve patch-001", "/reject 1 too wordy"])
def test_a_typed_decision_gets_one_line_also_where_no_card_was_shown(world, bot, words):
    world.propose(world.home.skill("notes", STEPS))
    [answer] = bot.start().say(words)
    assert answer.text.startswith("patch-001 ")
    assert ("\n" not in answer.text, answer.buttons) == (True, {})
    assert world.store.patches.get("1").status != "pending"


def test_a_decision_in_the_terminal_shows_on_every_card(world, bot, telegram):
    bot.offer()
    bot.start(chats=[OWNER, GROUP]).settle()
    world.run("approve", 1)
    bot.settle()
    assert {card.chat for card in telegram.cards("Undo")} == {OWNER, GROUP}


@pytest.mark.parametrize("data", ["/approve 1", "/reject 1"])
def test_a_press_on_an_outdated_card_answers_with_the_present_state(world, bot, data):
    bot.offer()
    card = bot.start().card()
    with world.store.transaction():  # as if the card could not be changed at the time
        world.engine.review.approve("1", "root")
        world.store.events.take()
    assert "patch-001 is applied" in bot.send_press(card, data)
    assert card.button("Undo")


def test_a_card_never_says_applied_when_the_skill_has_gone(bot):
    skill = bot.offer()
    card = bot.start().card()
    skill.unlink()
    assert "not applied" in bot.tap(card, "Approve")
    assert "Stale" in card.text
    assert not skill.exists()


def test_a_card_names_the_copy_that_could_not_be_written(world, bot):
    world.trouble()
    copy = world.trouble(home=world.profile("work"))
    world.dream()
    card = bot.start().card()
    copy.unlink()
    bot.tap(card, "Approve")
    assert "Applied to 1 of 2" in card.text
    assert "⚠️ work: The skill does not exist." in card.text


@pytest.mark.parametrize("approvers", [[OWNER], []])
def test_only_an_approver_counts_also_when_there_is_none(world, bot, approvers):
    bot.offer()
    card = bot.start(approvers=approvers, chats=[GROUP]).card()
    assert "Only an approver" in bot.tap(card, "Approve", user=STRANGER)
    for words in ("/approve 1", "/pending", "/why 1", "/status", "/dream"):
        assert "Only an approver" in bot.reply_to(words, user=STRANGER, chat=GROUP)
    assert world.store.patches.get("1").status == "pending"
    assert not world.nights()


def test_a_press_made_during_a_restart_counts(bot, telegram):
    skill = bot.offer()
    card = bot.start().card()
    bot.stop()
    telegram.press(card, card.button("Approve"))
    bot.start().settle()
    assert LESSON in skill.read_text()
    assert telegram.cards("Undo") == [card]


def test_a_toast_that_hangs_holds_up_neither_the_card_nor_the_next_press(bot, telegram):
    bot.offer()
    card, release = bot.start().card(), threading.Event()

    def hang(method, given):
        return method == "answerCallbackQuery" and release.wait() and failure(400, "Bad Request: query is too old")

    telegram.intercept = hang
    telegram.press(card, card.button("Approve"))
    telegram.press(card, eventually(lambda: card.button("Undo")))
    eventually(lambda: "Undone" in card.text, seconds=20)
    release.set()


def test_a_card_that_cannot_be_edited_after_a_press_is_sent_anew(bot, telegram):
    bot.offer()
    card = bot.start().card()
    telegram.messages.remove(card)
    bot.tap(card, "Approve", date=0)
    assert bot.card().button("Undo")


def test_why_gives_the_evidence(world, bot, telegram):
    world.trouble()
    world.dream()
    bot.tap(bot.start().card(), "Why")
    assert "4 failed calls in 4 conversations" in telegram.messages[-1].text
    assert "browser_navigate" in bot.reply_to("/why issue-1")


def test_a_to_do_card_can_be_marked_done_and_muted(world, bot):
    world.trouble()
    world.dream()
    card = bot.start().card("issue-001")
    assert "web.search_backend" in card.text
    bot.tap(card, "Done")
    assert world.store.issues.get("1").done_at
    assert "Marked as mended" in card.text
    bot.tap(card, "Mute")
    assert world.store.issues.get("1").muted
    assert "again" in bot.reply_to("/unmute 1")
    assert list(card.buttons) == ["🔕 Mute"]


def test_an_automatic_patch_is_announced_with_undo_whatever_the_limit(world, bot):
    world.configure(patches={"cards_per_day": 0})
    skill = world.home.skill("notes", STEPS)
    world.engine.review.approve(world.propose(skill).id, by=None)
    card = bot.start().card()
    assert "auto-apply" in card.text
    bot.tap(card, "Undo")
    assert LESSON not in skill.read_text()


@pytest.mark.parametrize("by_reply", [False, True])
def test_a_revision_brings_one_new_card(model, bot, by_reply):
    model.script["draft"] = {
        "action": "skill",
        "skill": "notes",
        "old_text": "2. Write them up.",
        "new_text": "2. Write them up. Cite.",
    }
    bot.offer()
    card = bot.start().card()
    said = bot.say("--shorter，please", reply_to=card) if by_reply else bot.say("/revise 1 --shorter，please")
    assert "Revising patch-001" in said[0].text
    assert "--shorter，please" in model.prompts("draft")[0]
    assert "Cite." in bot.card("patch-002").text
    assert "Replaced by patch-002" in card.text
    assert not card.button("Approve")


def test_the_revise_button_asks_for_the_wish_and_a_failure_is_told(world, bot, telegram):
    bot.offer()
    bot.tap(bot.start().card(), "Revise")
    assert "needs a model" in bot.say("shorter", reply_to=telegram.messages[-1])[-1].text
    assert world.store.patches.get("1").status == "pending"


def test_the_whole_exchange_works_in_chinese(world, bot, telegram):
    world.configure(language="zh")
    skill = world.trouble()
    original, report = skill.read_bytes(), world.dream()
    card = bot.start().card()
    assert "复盘" in telegram.messages[0].text == report.summary
    bot.tap(card, "拒绝")
    bot.tap(card, "放错技能")
    assert "原因：放错技能" in card.text
    bot.say("／ｒｅｏｐｅｎ　＃１")
    assert "已应用" in bot.tap(card, "批准")
    bot.tap(card, "撤销")
    assert skill.read_bytes() == original
    assert "待批" in telegram.menu[1]["description"]


def test_a_card_shows_two_long_calls_from_where_they_differ(world):
    long = "run.py " + " ".join(f"input{n}.csv" for n in range(20))
    failing = shell(f"python3 {long}", "ValueError: bad encoding", 1)
    world.say(*[failing + shell(f"python3 {long} --utf8", "done")] * 2)
    world.dream()
    [calls] = [block.text for block in card_for(world.engine, "patch-001").blocks if block.text.startswith("✗")]
    failed, error, worked = calls.split("\n")
    assert error == "  ValueError: bad encoding"
    assert failed.endswith("input19.csv")
    assert worked.endswith("input19.csv --utf8")
    assert "input1.csv" not in calls
