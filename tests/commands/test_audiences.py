"""The agent's memory is for approvers only, and a summary-only group hears no word of a conversation."""

import pytest

from bot.demo.home import agent, user
from tests import scenes
from tests.chatting import GROUP, TEAM
from tests.standins.http import Server
from tests.standins.telegram import OWNER

ENTRY, MOVED = "Lives in Hangzhou.", "No, I moved to Chengdu last year."


@pytest.fixture
def memory(world, model):
    """A night that found a wrong entry, and offers patch-001 for issue-001. Returns the file."""
    (path := world.home.path / "memories/USER.md").parent.mkdir()
    path.write_text(f"{ENTRY}\n§\nLikes tea.")
    world.say(user("What is the weather?") + agent("It is sunny in Hangzhou.") + user(MOVED), hours_ago=1)
    model.script["read"] = scenes.noting(MOVED, kind="memory", note="They live in Chengdu.")
    model.script["join"] = scenes.explaining(title="Not in Hangzhou", cause="Says Hangzhou.", lesson="Say Chengdu.")
    model.script["draft"] = scenes.draft("Lives in Chengdu.", ENTRY, "", action="memory", summary="Chengdu it is.")
    world.dream()
    assert [world.store.patches.get("1").kind, world.store.issues.get("1").kind] == ["memory"] * 2
    return path


def tells(words):
    return "Hangzhou" in words or "Chengdu" in words


def test_an_approver_corrects_the_memory_from_its_card(bot, memory):
    card = bot.start().card()
    assert card.text.startswith("patch-001 · the agent's memory\nUSER.md")
    assert f"- {ENTRY}\n+ Lives in Chengdu." in card.text
    assert "keeps the old memory until /new" in card.text
    for words in ("/why 1", "/why issue-1", "/why hangzhou"):
        assert MOVED in bot.reply_to(words)
    bot.tap(card, "Approve")
    assert memory.read_text() == "Lives in Chengdu.\n§\nLikes tea."


def test_a_group_that_gets_cards_learns_nothing_of_it_even_if_an_approver_asks(world, bot, telegram, memory):
    bot.start(chats=[GROUP]).settle()
    [stub] = telegram.shown("patch-001", GROUP)
    assert ("approvers only" in stub.text, stub.buttons) == (True, {})
    assert world.store.patches.get("1").shown is None, "it must not expire before an approver has seen it"
    for words in ("/why 1", "/why issue-1", "/approve 1", "/revise 1 shorter", "/profiles 1 all"):
        assert "approvers only" in bot.reply_to(words, chat=GROUP)
    assert bot.reply_to("/why Hangzhou", chat=GROUP) == bot.reply_to("/why Shanghai", chat=GROUP)
    bot.say("/pending", chat=GROUP)
    bot.tap(bot.say("/pending")[0], "Approve")
    for words in ("/lessons", "/history", "/history USER.md", "/issues", "/status", "/report"):
        assert bot.say(words, chat=GROUP)
    seen = telegram.shown(chat=GROUP)
    assert seen[-1].file
    assert not [each.text for each in seen if tells(each.text + (each.file or b"").decode())]


def test_n8n_hears_nothing_of_it(world, bot, memory):
    with Server() as n8n:
        world.dream()
        world.configure(n8n={"webhook_url": n8n.url})
        bot.tap(bot.start().card(), "Approve")
    assert [request.json["event"] for request in n8n.requests] == ["dream", "dream"]
    assert not any(tells(request.raw.decode()) for request in n8n.requests)


@pytest.mark.parametrize("titles", [None, "full"])
def test_a_summary_group_hears_no_name_and_no_title_of_the_models_unless_that_is_set(
    world, model, bot, telegram, titles
):
    world.configure(summary_titles=titles)
    world.say(*scenes.missing("acme-payroll"))
    model.script["join"] = scenes.explaining(title="Acme's payroll run stops")
    world.dream()
    bot.start(summary_chats=[TEAM]).settle()
    [theirs] = telegram.shown(chat=TEAM)
    assert "Acme's payroll" in telegram.shown(chat=OWNER)[0].text
    assert "3×" in theirs.text
    assert ("acme" in theirs.text.lower()) == (titles == "full")
