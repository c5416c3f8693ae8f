import threading

from tests.chatting import GROUP
from tests.standins.telegram import OWNER, STRANGER
from tests.world import eventually


def test_bad_input_is_named_and_changes_nothing(world, bot):
    bot.offer()
    bot.start()
    complaints = {
        "/approve": "by its number",
        "/approve 1.5": "by its number",
        "/approve 9": "no patch-009",
        "/approve 1 2": "no patch-002",
        "/approve 1 but later": "only ids",
        "/undo 1": "is waiting",
        "/mute 9": "no issue-009",
        "/dream 0": "from 1 to",
        "/dream soon": "from 1 to",
        "/reject 1 " + "x" * 4000: "longer than",
        "/aprove 1": "/help",
        "good day": "/help",
    }
    for words, complaint in complaints.items():
        assert complaint in bot.reply_to(words), words
    assert world.store.patches.get("1").status == "pending"


def test_what_was_not_said_to_us_just_now_by_a_person_is_not_acted_on(world, bot, telegram):
    bot.offer()
    bot.start(chats=[GROUP]).settle()
    telegram.edit_own("/approve 1")
    forwarded = {"type": "hidden_user", "date": 1, "sender_user_name": "someone"}
    assert not bot.say("/approve 1", forward_origin=forwarded)
    assert not bot.say("/approve 1", chat=GROUP, sender_chat={"id": GROUP, "type": "supergroup"})
    for words in ("/approve@hermes_bot 1", "／approve@hermes_bot 1", "/weather", "good morning"):
        assert not bot.say(words, chat=GROUP)
    assert "offline" in bot.reply_to("/approve 1", age=3600)
    assert world.store.patches.get("1").status == "pending"
    assert "Applied" in bot.reply_to("/approve@Our_Dream_Bot 1", chat=GROUP)


def test_help_names_every_command_and_tells_a_stranger_how_to_pair(bot):
    [message] = bot.start().say("/help")
    verbs = set(bot.service.commands.by_verb) - {"help", "start", "decide"}
    assert {f"/{verb}" for verb in verbs} == set(message.live)
    assert "dreambot pair" in bot.reply_to("/start", user=STRANGER)


def test_looking_back_with_nothing_to_see_says_so(bot):
    bot.start()
    assert "No dream yet" in bot.reply_to("/status")
    assert "No recurring issue" in bot.reply_to("/issues")
    assert "No skill has been changed" in bot.reply_to("/history")
    assert "No patch is waiting" in bot.reply_to("/pending")


def test_status_issues_and_history_tell_what_happened(world, bot):
    world.trouble()
    world.dream()
    status = bot.start().reply_to("/status")
    assert all(words in status for words in ("Last dream", "Next dream", "1 patch for you", "Telegram: ok"))
    assert "issue-001 web_search is not enabled" in bot.reply_to("/issues")
    bot.say("/approve 1")
    assert "patch-001 applied · Ada" in bot.reply_to("/history web-research")
    assert "No skill of that name" in bot.reply_to("/history other")


def test_report_sends_a_digest_and_then_the_page(world, bot):
    world.trouble()
    world.dream()
    digest, page = bot.start().say("/report", chat=GROUP, topic=7)
    assert "issue-001" in digest.text
    assert b"web_search" in page.file
    assert page.file == (world.state / "report.html").read_bytes()
    assert page.topic == 7


def test_history_in_chat_keeps_to_the_skills_changed_last(world, bot):
    for number in range(1, 11):
        bot.offer(f"skill{number}")
        world.engine.review.approve(str(number), "root")
    history = bot.start().reply_to("/history")
    assert history.startswith("skill10 ")
    assert "skill2 " not in history
    assert "2 more" in history


def test_dream_is_acknowledged_at_once_and_a_second_asker_joins_it(world, model, bot, telegram):
    world.trouble()
    release = threading.Event()
    model.intercept = lambda _: release.wait() and None
    skill = bot.offer()
    card = bot.start().card()
    try:
        telegram.type("/dream 24h")
        telegram.type("/dream", chat=GROUP)
        eventually(lambda: telegram.shown("Dreaming", OWNER) and telegram.shown("already under way", GROUP))
        eventually(lambda: model.requests)
        telegram.press(card, card.button("Approve"))
        eventually(lambda: "Name the sources" in skill.read_text())
    finally:
        release.set()
    bot.settle()
    assert len(world.nights()) == 1
    assert sorted(message.chat for message in telegram.shown(world.store.dreams.report().summary)) == [GROUP, OWNER]


def test_a_dream_that_a_restart_cut_short_is_still_answered(world, model, bot, telegram):
    world.trouble()
    release = threading.Event()
    model.intercept = lambda _: release.wait() and None
    bot.start()
    telegram.type("/dream")
    eventually(lambda: model.requests)
    bot.stop()
    release.set()
    bot.start()
    eventually(world.store.dreams.report)
    bot.settle()
    assert len(telegram.shown(world.store.dreams.report().summary)) == 1


def test_a_strangers_flood_leaves_little_behind_and_locks_nobody_out(world, bot, telegram):
    skill = bot.offer()
    card, approve = bot.start(chats=[GROUP]).card(), "/approve 1"
    for user in range(2000, 2400):
        telegram.type("/help", user, GROUP)
        telegram.type("/pair WRONG", user)
        telegram.press(card, approve, user)
    assert "Applied" in bot.send_press(card, approve)
    assert "Name the sources" in skill.read_text()
    assert card.button("Undo")
    assert len(telegram.messages) + len(telegram.toasts) <= 25  # ten a minute, and our own two
    assert world.store.value("SELECT seq FROM sqlite_sequence WHERE name = 'deliveries'") <= 30
    code = bot.service.router.people.new_code(summary_only=False)
    assert "Paired" in bot.say(f"/pair {code}", user=1002)[0].text


def test_an_approver_who_goes_too_fast_is_told_once(bot, telegram, monkeypatch):
    monkeypatch.setattr("bot.commands.handler.COMMANDS_PER_MINUTE", 2)
    bot.start()
    assert [len(bot.say("/issues")) for _ in range(5)] == [1, 1, 1, 0, 0]
    assert "Too many" in telegram.messages[-1].text
