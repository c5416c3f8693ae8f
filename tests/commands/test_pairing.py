import pytest

from bot.demo.home import shell, user
from bot.setup.pairing import people_of
from reflection.errors import Refused
from tests.chatting import GROUP, TEAM
from tests.standins.telegram import OWNER, STRANGER

NEWCOMER = 1002


def code(world, *, summary_only=False):
    return people_of(world.engine).new_code(summary_only=summary_only)


def test_the_printed_line_makes_an_approver_once_and_shows_what_waits(world, bot):
    world.trouble()
    report = world.dream()
    bot.start(approvers=[])
    [line] = [line for line in world.run("pair").stdout.splitlines() if line.startswith("/pair ")]
    assert line.split()[1].encode() not in b"".join(path.read_bytes() for path in world.state.glob("*.db*"))
    welcome, summary, card, to_do = bot.say(line.lower(), NEWCOMER, age=20 * 60)
    assert "Paired" in welcome.text
    assert summary.text == report.summary
    assert to_do.button("Done")
    assert "Applied" in bot.tap(card, "Approve", user=NEWCOMER)
    assert "wrong, used" in bot.reply_to(line, user=STRANGER)


def test_a_code_expires(world, bot):
    old = code(world)
    world.wait(hours=0.51)
    assert "out of date" in bot.start().reply_to(f"/pair {old}", user=NEWCOMER)


def test_five_wrong_codes_lock_out_the_sender_and_nobody_else(world, bot):
    right = code(world)
    bot.start()
    for attempt in range(5):
        bot.say(f"/pair WRONG{attempt}", STRANGER)
    assert "Too many wrong" in bot.reply_to(f"/pair {right}", user=STRANGER)
    assert "Paired" in bot.say(f"/pair {right}", NEWCOMER)[0].text


def test_a_summary_chat_never_sees_a_card_or_evidence(world, bot, telegram):
    bot.start().say(f"/pair {code(world, summary_only=True)}", STRANGER, TEAM)
    assert "Only an approver" in bot.reply_to("/pending", user=STRANGER, chat=TEAM)
    world.trouble()
    bot.say("/dream", chat=TEAM)
    assert "Fails until it is set up: web_search" in telegram.shown(chat=TEAM)[-1].text
    for words in ("/pending", "/why 1", "/issues", "/approve 1", "/history", "/report", "/status"):
        assert "summaries only" in bot.reply_to(words, chat=TEAM, topic=7)
    assert not telegram.cards(chat=TEAM)
    assert not telegram.shown("does not exist", TEAM)
    assert telegram.cards("Approve", OWNER)


def test_an_approver_who_pairs_in_a_summary_chat_gets_the_cards_alone(world, bot, telegram):
    bot.start(approvers=[], summary_chats=[TEAM])
    assert "You are an approver" in bot.reply_to(f"/pair {code(world)}", user=NEWCOMER, chat=TEAM)
    bot.offer()
    assert bot.card().chat == NEWCOMER


def test_a_summary_chat_hears_only_of_its_profiles(world, bot, telegram):
    world.configure(summary_profiles=["work"])
    world.trouble()
    failing = user("go") + shell("pandoc notes.md -o notes.pdf", "bash: pandoc: command not found", 127)
    world.say(*[failing] * 4, home=world.profile("work"))
    world.dream()
    bot.start(summary_chats=[TEAM]).settle()
    [summary] = telegram.shown(chat=TEAM)
    assert "pandoc" in summary.text
    assert "web_search" not in summary.text


def test_a_removed_approver_neither_decides_nor_hears(world, bot, telegram):
    bot.offer()
    card = bot.start().say(f"/pair {code(world)}", NEWCOMER, GROUP)[-1]
    people_of(world.engine).remove(str(NEWCOMER))
    assert "Only an approver" in bot.tap(card, "Approve", user=NEWCOMER)
    world.dream()
    bot.settle()
    assert telegram.shown(chat=GROUP)[-1] is card


@pytest.mark.parametrize(("member", "complaint"), [(OWNER, "settings file"), (STRANGER, "no paired")])
def test_only_who_paired_can_be_removed(world, telegram, member, complaint):
    with pytest.raises(Refused, match=complaint):
        people_of(world.engine).remove(str(member))


def test_a_summary_that_is_no_longer_true_is_not_told_to_a_new_chat(world, bot):
    world.trouble()
    assert "1 patch" in world.dream().summary
    world.engine.review.approve("1", "root")
    said = bot.start(approvers=[]).say(f"/pair {code(world)}", NEWCOMER)
    assert "Paired" in said[0].text
    assert not [message for message in said if "1 patch" in message.text]


def test_a_code_made_while_the_clock_ran_ahead_does_not_last_until_then(world, bot):
    world.wait(days=365)
    early = code(world)
    world.wait(days=-365)
    assert "out of date" in bot.start().reply_to(f"/pair {early}", user=NEWCOMER)
    assert "Paired" in bot.say(f"/pair {code(world)}", NEWCOMER)[0].text
