"""What the robot and the app both do."""

import random

import pytest

from bot.posts import Post, text_post
from reflection.patches.aiming import memory_entry
from tests.channels.wecom.conftest import LESSON
from tests.world import eventually


def test_a_dream_arrives_as_summary_then_diff_then_card(bot, world, wecom):
    world.trouble()
    report = world.dream()
    bot.start()
    card = wecom.card_with("Approve")

    summary, *_, diff = wecom.messages[: wecom.messages.index(card)]
    assert summary.text == report.summary
    assert "patch-001" in diff.text and "patch-001" in card.title
    added = [line[1:] for line in bot.patch().diff.splitlines()[1:] if line.startswith("+")]
    assert added and all(line in diff.text for line in added)


def test_a_press_applies_the_patch_and_the_same_card_then_undoes_it(bot, wecom):
    bot.offer(wecom.ops)
    bot.start()
    card = wecom.card_with("Approve")

    wecom.press(card, "Approve")
    eventually(lambda: card.key("Undo"))
    assert "Applied" in card.state and "ops" in card.state.lower()
    assert bot.skill.read_text().count(LESSON) == 1

    wecom.press(card, "Undo")
    eventually(lambda: "Undone" in card.state)
    assert bot.is_untouched()
    assert bot.has_sent_all() and len(wecom.messages) == 2


@pytest.mark.parametrize(
    ("language", "reject", "reason"), [("en", "Reject", "Too wordy"), ("zh", "拒绝", "太啰嗦")], ids=["en", "zh"]
)
def test_a_rejection_offers_reasons_to_tap(bot, world, wecom, language, reject, reason):
    world.configure(language=language)
    bot.offer(wecom.ops)
    bot.start()
    card = wecom.card_with(reject)

    wecom.press(card, reject)
    eventually(lambda: card.key(reason))
    wecom.press(card, reason)
    eventually(lambda: reason in card.state)
    assert (bot.patch().status, bot.patch().rejected_for) == ("rejected", reason)
    assert bot.is_untouched()


def test_a_to_do_is_ticked_off_and_muted_on_its_card(bot, world, wecom):
    world.trouble()
    world.dream()
    bot.start()
    card = wecom.card_with("Done")
    assert "web_search" in wecom.text_with("issue-001")

    wecom.press(card, "Done")
    eventually(lambda: not card.key("Done"))
    wecom.press(card, "Mute")
    eventually(lambda: card.key("Unmute"))
    issue = world.store.issues.get("1")
    assert issue.done_at and issue.muted


def test_a_strangers_press_changes_neither_skill_nor_card(bot, wecom):
    bot.offer(wecom.ops)
    bot.start()
    card = wecom.card_with("Approve")

    wecom.press(card, "Approve", "qa")
    wecom.press(card, "Why")
    eventually(lambda: len([each for each in wecom.texts() if "Imported from a file" in each]) == 2)
    assert bot.is_untouched() and bot.patch().status == "pending"
    assert card.key("Approve")


def test_with_no_approver_nobody_decides(bot, wecom):
    bot.use(**{wecom.channel.removeprefix("wecom_"): wecom.settings(approvers=[])})
    bot.offer()
    bot.start()
    wecom.say("/approve 1")
    wecom.text_with("dreambot pair")
    assert bot.is_untouched()


def test_a_press_on_an_outdated_card_shows_the_present_state(bot, world, wecom):
    bot.offer(wecom.ops)
    bot.start()
    card = wecom.card_with("Approve")
    bot.has_sent_all()
    bot.stop()
    world.engine.review.reject("1", "terminal", "no")
    world.store.events.take()  # so that nothing refreshes the card

    bot.start()
    wecom.press(card, "Approve")
    eventually(lambda: "Rejected" in card.state)
    assert bot.is_untouched()


def test_a_press_on_a_deleted_skill_never_says_applied(bot, wecom):
    bot.offer(wecom.ops)
    bot.start()
    card = wecom.card_with("Approve")
    bot.skill.unlink()

    wecom.press(card, "Approve")
    wecom.text_with("patch-001 was not applied")
    eventually(lambda: "does not exist" in card.state)
    assert "Applied" not in card.state


def test_a_chat_that_refuses_cards_gets_commands_that_do_the_same(bot, wecom):
    wecom.refuse = lambda chat, body: 40008 if "template_card" in body else None
    bot.offer(wecom.ops)
    bot.start()
    commands = wecom.text_with("shows no buttons")
    assert "patch-001" in commands and LESSON in wecom.texts()[0]

    [approve] = [line.partition(": ")[2] for line in commands.splitlines() if "Approve" in line]
    wecom.say(approve)
    wecom.text_with("Applied")
    assert LESSON in bot.skill.read_text()


@pytest.mark.parametrize("typed", ["／ａｐｐｒｏｖｅ　＃１", "批准 1"])
def test_a_typed_decision_gets_one_line(bot, wecom, typed):
    bot.offer()
    bot.start()
    wecom.say(typed)
    assert wecom.text_with("Applied")
    assert LESSON in bot.skill.read_text()
    assert bot.has_sent_all() and len(wecom.messages) == 1


def test_a_long_chinese_diff_comes_whole_and_before_its_card(bot, wecom):
    lines = [f"第{n}步：先备份配置，再检查语法，最后重新加载并确认页面能打开。" for n in range(44)]
    bot.offer(wecom.ops, new="2. Write them up.\n" + "\n".join(lines))
    bot.start()
    card = wecom.card_with("Approve")

    assert [line[2:] for line in "\n".join(wecom.texts()).splitlines() if line.startswith("+ ")] == lines
    assert wecom.messages[-1] is card


def test_no_card_follows_a_diff_that_was_refused(bot, wecom, caplog):
    wecom.refuse_next(40058)
    bot.offer(wecom.ops)
    bot.queue(wecom.ops, text_post("next in line"))
    bot.start()
    wecom.text_with("next in line")

    assert "40058: the message was too large" in wecom.text_with("could not be sent")
    assert not wecom.cards() and bot.patch().shown is None
    assert "40058" in caplog.text


def test_an_outage_loses_nothing_and_keeps_the_order(bot, wecom):
    wecom.refuse = lambda chat, body: 45009
    bot.queue(wecom.ops, text_post("first"), text_post("second"))
    bot.start()
    assert "Posts will wait" in bot.trouble_with(wecom.channel, "45009")

    wecom.refuse_next()
    wecom.say("/help")
    wecom.text_with("/pending")
    assert wecom.texts()[:2] == ["first", "second"]
    eventually(lambda: bot.status()["channels"][wecom.channel] is None)


def test_a_file_arrives_byte_for_byte(bot, wecom, tmp_path):
    content = random.Random(3).randbytes(1_000_000)
    (page := tmp_path / "report.html").write_bytes(content)
    bot.queue(wecom.ops, Post(file=page))
    bot.start()
    assert wecom.file() == ("report.html", content)


@pytest.mark.parametrize("size", [0, 21 << 20])
def test_a_file_that_wecom_would_not_take_is_named_and_skipped(bot, wecom, tmp_path, size):
    with (page := tmp_path / "report.html").open("wb") as file:
        file.truncate(size)
    bot.queue(wecom.ops, Post(file=page), text_post("next in line"))
    bot.start()
    wecom.text_with("next in line")
    assert f"report.html has {size:,} bytes" in wecom.texts()[0]


def test_a_post_that_always_finds_wecom_busy_holds_back_no_other_and_is_kept(bot, wecom, short_waits):
    wecom.refuse = lambda chat, body: -1 if "first" in str(body) else None
    bot.queue(wecom.ops, text_post("first"), text_post("second"), text_post("third"))
    bot.start()
    wecom.text_with("third")
    wecom.refuse_next()
    wecom.text_with("first")
    assert wecom.texts() == ["second", "third", "first"]


def test_report_sends_a_digest_and_then_the_page_as_it_is_on_disk(bot, world, wecom):
    world.trouble()
    bot.start()
    wecom.say("/report")
    name, content = wecom.file()
    assert (name, content) == ("report.html", (world.state / "report.html").read_bytes())
    assert b"web_search" in content and "issue-001" in wecom.messages[-2].text


def test_a_lesson_is_taught_widened_connected_and_approved_in_chinese(bot, world, wecom):
    world.configure(language="zh")
    ops = world.profile("ops")
    bot.start()
    wecom.say("记住：回答不要用表格")
    wecom.press(wecom.card_with("所有 Profile"), "所有 Profile")
    card = wecom.card_with("只给 default")
    assert card.title == "patch-002 · 常驻经验"

    wecom.press(card, "接入")
    wecom.text_with("请重启一次 Hermes")
    eventually(lambda: not card.key("接入"))
    wecom.press(card, "批准")
    eventually(lambda: "已应用" in card.state)
    assert "回答不要用表格" in (ops.path / "skills/local-pitfalls/SKILL.md").read_text()


def test_an_approvers_own_chat_is_shown_a_memory_patch(bot, world, wecom):
    (memory := world.home.path / "memories/USER.md").parent.mkdir()
    memory.write_text("住在杭州")
    world.engine.review.propose(memory_entry(world.engine.profiles(), "住在杭州", "住在成都"))
    bot.start()
    wecom.say("/pending")
    wecom.press(wecom.card_with("Approve"), "Approve")
    assert "- 住在杭州\n+ 住在成都" in wecom.texts()[0]
    eventually(lambda: memory.read_text() == "住在成都")
