import pytest

from bot.demo.home import shell
from bot.service import runner
from reflection.issues.decisions import set_muted
from reflection.patches.review import Review
from reflection.records.base import HOUR
from tests.chatting import SELDOM, TEAM
from tests.scenes import missing
from tests.standins.telegram import OWNER, failure
from tests.world import STEPS, eventually


def titles(messages):
    return [message.text.split()[0] for message in messages]


@pytest.fixture(autouse=True)
def three_in_the_morning(world, telegram):
    """Of a day that is over, so that no test straddles midnight."""
    world.skipped = world.engine.clock.start_of_day() - 21 * HOUR - world.now()


def test_each_day_brings_only_the_best_few_and_pending_brings_the_rest(world, bot, telegram):
    world.configure(patches={"cards_per_day": 2})
    for number, confidence in enumerate(["low", "medium", "high", "low", "high"]):
        bot.offer(f"skill{number}", confidence=confidence)
    bot.start().settle()
    bot.offer("late", confidence="high")
    bot.settle()
    assert titles(telegram.messages) == ["patch-003", "patch-005"]
    world.wait(days=1)
    bot.announce(kind="offer")
    bot.settle()
    assert titles(telegram.messages[2:]) == ["patch-006", "patch-002"]
    assert len(bot.say("/pending")) == 6


def test_pending_sends_ten_cards_and_counts_the_rest(world, bot):
    for number in range(12):
        world.propose(world.home.skill(f"skill{number}", STEPS))
    *cards, rest = bot.start().say("/pending")
    assert len(cards) == 10
    assert rest.text.startswith("2 more")


def test_quiet_hours_hold_the_night_back_but_not_an_answer(world, bot, telegram):
    world.configure(schedule=SELDOM | {"quiet_hours": "23:00-08:00"})
    world.trouble()
    world.dream()
    assert "Next dream" in bot.start().reply_to("/status")
    assert len(telegram.messages) == 1
    world.wait(hours=5)
    bot.settle()
    assert titles(telegram.messages[1:]) == ["🌙", "patch-001", "🔧"]


def test_dream_ignores_quiet_hours_and_the_card_limit_for_the_asker_alone(world, bot, telegram):
    world.configure(schedule=SELDOM | {"quiet_hours": "23:00-08:00"}, patches={"cards_per_day": 0})
    world.trouble()
    said = bot.start(chats=[OWNER, TEAM]).say("/dream")
    assert titles(said) == ["🌙", "🌙", "patch-001", "🔧"]
    assert not telegram.shown(chat=TEAM)


def test_after_a_backlog_only_the_newest_summary_comes_and_it_comes_first(world, bot, telegram):
    telegram.intercept = lambda method, _: method == "sendMessage" and failure(502, "Bad Gateway")
    for number in range(5):
        bot.offer(f"skill{number}")
    bot.start()
    eventually(lambda: telegram.calls("sendMessage"))
    for _ in range(3):
        world.wait(days=1)
        report = world.dream()
        eventually(lambda: not world.store.value("SELECT 1 FROM events"))
    bot.stop()
    telegram.intercept = lambda *_: None
    bot.start().settle()
    assert telegram.messages[0].text == report.summary
    assert titles(telegram.messages[1:]) == ["patch-001", "patch-002", "patch-003"]


def test_a_card_whose_matter_was_settled_while_it_waited_is_not_sent(world, bot, telegram):
    telegram.intercept = lambda method, _: method == "sendMessage" and failure(502, "Bad Gateway")
    world.trouble()
    world.dream()
    world.store.events.take()  # with no summary ahead of them, the cards are queued at once
    bot.announce(kind="offer")
    bot.start()
    eventually(lambda: telegram.calls("sendMessage"))
    bot.stop()
    world.engine.review.reject("1", "root")
    set_muted(world.store, "1", world.now(), muted=True)
    telegram.intercept = lambda *_: None
    bot.start().settle()
    assert not telegram.cards()


def test_thirty_nights_without_a_tap_stay_calm(world, bot, telegram):
    bot.start(summary_chats=[TEAM]).service.senders[
        "telegram"
    ].sent.seconds = 0  # a month does not fit a minute's allowance
    for number in range(12):
        world.propose(world.home.skill(f"skill{number}", STEPS))
    for _ in range(30):
        before = len(telegram.cards())
        world.dream()
        bot.settle()
        assert len(telegram.cards()) - before <= 3
        world.wait(days=1)
    assert sorted(titles(telegram.shown("Expired"))) == sorted(titles(telegram.cards()))
    assert len(telegram.cards()) == 12
    assert len(telegram.shown("12 patches to review", OWNER)) >= 14
    assert titles(telegram.shown(chat=TEAM)) == ["🌙"] * 30, "a week with nothing to tell has no card"


def test_the_scorecard_stays_out_of_a_chat_that_may_not_hear_of_every_profile(world, bot, telegram):
    world.configure(summary_profiles=["default"])
    world.dream()
    world.wait(days=7)
    world.dream()
    bot.start(summary_chats=[TEAM]).settle()
    assert titles(telegram.shown(chat=OWNER)) == ["🌙", "📊"]
    assert titles(telegram.shown(chat=TEAM)) == ["🌙"]


def test_a_verdict_outlives_the_summary_that_a_newer_one_replaces(world, bot, telegram):
    for output, status in (("rsync: connection closed", 12), ("sent", 0)):
        world.say(*[shell("rsync -a a b", output, status)] * 12)
        world.dream()
        world.wait(hours=1)
    world.dream()
    bot.start().settle()
    newest, verdict = (message.text for message in telegram.messages)
    assert "Fixed" not in newest
    assert verdict == "✅ Fixed: rsync fails, failing 100% → 0% in 12 tries"


def test_muting_in_the_terminal_shows_on_the_to_do_card(world, bot):
    world.trouble()
    world.dream()
    bot.start().settle()
    world.run("mute", "1")
    assert "Muted" in bot.card("issue-001").text


def test_a_to_do_that_happens_again_after_done_gets_a_new_card(world, bot, telegram):
    world.say(*missing("pandoc"), hours_ago=1)
    world.dream()
    first = bot.start().card("issue-001")
    bot.tap(first, "Done")
    for conversations, cards in (([], 1), (missing("pandoc", 1), 2), (missing("pandoc", 1), 2)):
        world.wait(days=1)
        world.say(*conversations, hours_ago=1)
        world.dream()
        bot.settle()
        assert len(telegram.cards()) == cards
    assert all(card.button("Done") for card in telegram.cards())


def test_a_tap_is_served_while_pending_looks_over_the_waiting_patches(world, bot, telegram, monkeypatch):
    for name in ("first", "second", "third"):
        bot.offer(name)
    card, tidy_one, seen = bot.start().card("patch-003"), Review.tidy_one, []

    def slowly(review, name):
        if not seen:
            telegram.press(card, card.button("Approve"))
            eventually(lambda: len(handled) == 2)
        seen.append(world.store.patches.get("patch-003").status)
        tidy_one(review, name)

    handled, in_worker = [], runner.in_worker

    def watched(function, *arguments, **options):
        if function == bot.service.commands.handle:
            handled.append(arguments)
        return in_worker(function, *arguments, **options)

    monkeypatch.setattr(runner, "in_worker", watched)
    monkeypatch.setattr(Review, "tidy_one", slowly)
    assert len(bot.say("/pending")) == 2
    assert seen == ["pending", "applied", "applied"]
