"""A morning's messages say each thing once, and say whether to act."""

from bot.channels.wecom.markup import card, fits_a_card, words_on
from bot.posts import TextBlock
from bot.views import digests
from bot.views.cards import card_for
from reflection.wording import speak
from tests.chatting import bot, telegram  # noqa: F401
from tests.scenes import chat, explaining, missing, nginx_trouble, night, noting, python3, standing, waiting
from tests.standins.wecom import Chats


def taught(world, words):
    patch = world.json("teach", words)["id"]
    return card_for(world.engine, patch)


def text_of(post):
    return "\n".join(block.text for block in post.blocks)


def test_a_first_lesson_is_said_once_with_no_front_matter_and_connect_is_explained_once(world):
    first, second = text_of(taught(world, "Be brief.")), text_of(taught(world, "Use no tables."))
    assert first.count("Be brief.") == 1
    assert "description:" not in first
    assert ["small plugin" in each for each in (first, second)] == [True, False]


def test_what_the_owner_said_comes_before_what_the_calls_showed(world, model):
    model.script |= {"read": noting("Always use yuan", kind="wish"), "join": explaining()}
    model.script["draft"] = lambda prompt: standing("Give prices in yuan." if 'yuan"' in prompt else "Use python3.")
    night(world, [python3()] * 6 + [chat("Always use yuan")])
    assert [patch.words for patch in waiting(world)] == ["Give prices in yuan.", "Use python3."]


def test_on_wecom_a_short_card_is_one_message_and_a_long_one_loses_no_word(world):
    taught(world, "先备份。")
    taught(world, "回答里不要用表格。")
    speak("zh")
    short = card_for(world.engine, "patch-002")
    assert fits_a_card(short)
    Chats().check_card(card(short))
    assert "回答里不要用表格。" in words_on(card(short))
    long = short.model_copy(update={"blocks": [*short.blocks, TextBlock("diff", "+ " + "长" * 120)]})
    assert not fits_a_card(long)
    assert not words_on(card(long))


def test_a_spent_budget_says_what_waits_and_that_nothing_need_be_done(world, model):
    world.configure(budget={"tokens_per_dream": 12000})
    summary = night(world, [chat(f"Topic {n}: " + "and more " * 200) for n in range(40)]).summary
    assert "⏳" in summary
    assert str(len(world.store.episodes.unread())) in summary


def test_a_cure_that_only_the_owner_can_carry_out_is_a_todo(world, model, bot):  # noqa: F811
    nginx_trouble(world)
    model.script["join"] = explaining()
    model.script["draft"] = {"action": "none", "for_owner": True, "reason": "Install GNU sed."}
    world.dream()
    assert any("Install GNU sed." in message.text for message in bot.start().say("/pending"))


def test_issues_leaves_out_what_was_rejected_unless_asked(world, model):
    model.script |= {"read": noting("Always use yuan", kind="wish"), "join": explaining()}
    model.script["draft"] = standing("Give prices in yuan.")
    night(world, [chat("Always use yuan"), *missing("pandoc")])
    [patch] = waiting(world)
    assert patch.issue in text_of(digests.issues(world.engine))
    rejected = world.engine.review.reject(patch.id, "me", "").issue
    assert rejected not in text_of(digests.issues(world.engine))
    assert "3×" in text_of(digests.issues(world.engine))
    assert rejected in text_of(digests.issues(world.engine, settled_too=True))
