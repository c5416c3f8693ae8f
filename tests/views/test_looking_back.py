"""/lessons, /why with words, and what /status adds when there is something to tell."""

from bot.demo.home import agent, shell, user
from bot.views import digests
from reflection.files import standing
from reflection.patches import aiming


def learn(world, *lessons):
    review = world.engine.review
    for lesson in lessons:
        review.approve(review.propose(aiming.standing_lesson(world.engine.profiles(), lesson)).id, "root")


def test_lessons_lists_each_with_its_record_and_its_last_line_removes_one(world, bot):
    assert "/teach" in bot.start().reply_to("/lessons")
    learn(world, "No tables.", "Be brief.", "Cite sources.")
    for session, conduct in (("a", "kept"), ("b", "kept"), ("c", "broken")):
        episode = "default", session, world.engine.clock.day()
        world.store.lesson_uses.mark_reached("patch-001", episode)
        world.store.lesson_uses.mark_conduct("patch-001", episode, conduct, "")
    *lessons, hint = bot.reply_to("/lessons").split("\n\n")
    assert [each.split("\n")[1] for each in lessons] == ["Cite sources.", "Be brief.", "No tables."]
    assert lessons[2].endswith("reached the agent in 3 conversations; kept in 2 of 3, as judged by the model")
    assert hint == "To undo one: /undo 3"
    for words in ("/undo 1", "/undo 3"):
        assert "Undone" in bot.reply_to(words)
    assert standing.text_in(world.engine.profiles()[0].skills).endswith("\n\n- Be brief.")
    assert bot.reply_to("/lessons").count("patch-") == 1


def test_lessons_shows_a_new_skill_by_what_it_does_and_counts_what_it_leaves_out(world, bot):
    learn(world, *(f"Rule {number}." for number in range(digests.LESSONS_IN_CHAT)))
    skill = aiming.new_skill(world.engine.profiles(), "deploy", "Deploys.", "1. Go.", suggested_change="Deploy so.")
    world.engine.review.approve(world.engine.review.propose(skill).id, "root")
    listed = bot.start().reply_to("/lessons")
    assert listed.split("\n")[:2] == ["patch-016 · deploy · default", "Deploy so."]
    assert ("Rule 0." in listed, "1 older" in listed) == (False, True)


def test_why_finds_a_one_off_by_its_words_and_says_what_would_earn_a_patch(world, bot):
    world.say(user("go") + shell("convert a.png", "错误：磁盘已满（/dev/sda1）", 1))
    world.dream()
    bot.start()
    for words in ("/why 磁盘已满", "/why ＣＯＮＶＥＲＴ", "/why 已满（/dev/sda1） convert"):
        answer = bot.reply_to(words)
        assert "issue-001" in answer
        assert "It happened in one conversation" in answer
    assert "No issue or patch" in bot.reply_to("/why convert nginx")
    assert "Add an id or some words" in bot.reply_to("/why")


def test_why_prefers_the_patch_that_stands_and_names_the_others(world, bot):
    world.profile("ops")
    learn(world, "Back up nginx first.")
    world.run("teach", "Reload nginx last.")
    bot.start().say("/profiles 2 all")
    answer = bot.reply_to("/why nginx")
    assert answer.startswith("patch-003")
    assert answer.endswith("Also: patch-001, patch-002")
    assert "✅ Applied" in bot.reply_to("/why back up")


def test_summary_card_list_and_why_give_one_count_and_why_repeats_nothing(world, bot, telegram):
    failing = shell("python a.py", "bash: python: command not found", 127)
    world.say(*(user("go") + failing * 4 + shell("python3 a.py", "ok") for _ in range(3)))
    world.dream()
    assert "12 failed calls" in bot.start().card("issue-001").text
    assert "12×" in telegram.messages[0].text
    assert "12×" in bot.reply_to("/issues")
    why = bot.reply_to("/why 1")
    assert "12×" in why and "12 failed calls" in why
    assert why.count("✓ terminal: python3 a.py") == 1


def test_status_tells_of_a_backlog_only_while_there_is_one(world, model, bot):
    world.say(*[user("Hello.") + agent("Hi.") + user("Bye.")] * 3)
    model.intercept = lambda _: (400, {"error": {"message": "no"}})
    world.dream()
    assert "3 conversations, with 6 messages" in bot.start().reply_to("/status")
    model.intercept = lambda _: None
    world.dream()
    status = bot.reply_to("/status")
    assert "Still to be" not in status
    assert "Tokens:" in status
