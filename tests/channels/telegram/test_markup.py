import pytest

from bot.demo.home import shell, user
from tests.scenes import explaining
from tests.standins.telegram import failure
from tests.world import STEPS, eventually

HOSTILE = "</code></pre><a href='x'>&amp; && <done> _a_ [b](c) `d` @everyone /undo evil.example 例子.中国 #tag"


def test_hostile_text_in_a_patch_stays_text_before_and_after_the_decision(bot, telegram):
    bot.offer(new=f"2. {HOSTILE}", reason=HOSTILE)
    card = bot.start().card()
    assert card.text.count(HOSTILE) == 2
    bot.tap(card, "Approve", name=HOSTILE[50:])
    bot.tap(card, "Why")
    assert card.text.count(HOSTILE) == 2
    assert "Applied" in card.text
    assert not any(message.live for message in telegram.messages)


@pytest.mark.parametrize("name", ["@everyone", "/undo 1", "pay.example/now", "例子.中国", "tg://user?id=1", "<b>#x"])
def test_no_name_or_reason_becomes_a_link_a_mention_or_a_command(world, bot, telegram, name):
    bot.offer(name.replace("/", ""))
    card = bot.start().card()
    bot.tap(card, "Approve", name=name)
    for words in ("/undo 1", "/reopen 1", f"/reject 1 {name}", "/history", f"/history {name}", f"/why {name}"):
        assert bot.say(words, name=name)
    assert world.store.patches.get("1").rejected_for == name
    assert not any(message.live for message in telegram.messages)


def test_nothing_from_a_log_or_a_model_becomes_live(world, model, bot, telegram):
    world.say(*[user("go") + shell("deploy", f"Error: {HOSTILE}", 1)] * 4)
    model.script["join"] = explaining(title=HOSTILE[50:], cause=HOSTILE)
    world.dream()
    assert HOSTILE in bot.start().reply_to("/why issue-1")
    assert "everyone" in bot.reply_to("/issues")
    assert not any(message.live for message in telegram.messages)


def test_file_names_in_our_own_wording_are_no_links(bot, telegram):
    bot.announce(kind="notice", text="Add this to SOUL.md, then run `dreambot doctor`.")
    bot.start().settle()
    [message] = telegram.messages
    assert (message.text, message.live) == ("Add this to SOUL.md, then run dreambot doctor.", [])


def long_patch(world, lines, **fields):
    old = [f"{n} < {'😀' * 20} & old" for n in range(lines)]
    skill = world.home.skill("long", "\n".join([STEPS, *(f"Kept line {n}. " * 9 for n in range(300)), *old]))
    world.propose(skill, "\n".join(old), "All in one line.", **fields)
    return [f"- {line}" for line in old] + ["+ All in one line."]


@pytest.mark.parametrize("lines", [55, 62, 66, 200])
def test_a_long_diff_is_shown_whole_also_after_the_decision(world, bot, telegram, lines):
    diff = long_patch(world, lines, reason="Because. " * 30)
    bot.start().say("/pending")
    bot.tap(bot.card(), "Approve", name="😀" * 60)
    shown = [line for message in telegram.messages for line in message.text.split("\n")]
    assert [line for line in shown if line.startswith(("- ", "+ "))] == diff
    assert "Applied" in bot.card().text


def test_a_card_that_changes_while_half_sent_loses_no_line(world, bot, telegram):
    diff = long_patch(world, 200)
    telegram.intercept = lambda method, _: method == "sendMessage" and telegram.messages and failure(502, "Bad Gateway")
    telegram.type("/pending")
    bot.start()
    eventually(lambda: len(telegram.calls("sendMessage")) > 1)
    bot.stop()
    world.store.patches.save(world.store.patches.get("1").model_copy(update={"reason": "A new reason. " * 20}))
    world.engine.review.reject("1", "root")
    telegram.intercept = lambda *_: None
    assert "Rejected" in bot.start().card().text
    shown = [line for message in telegram.messages for line in message.text.split("\n")]
    assert [line for line in shown if line.startswith(("- ", "+ "))] == diff
