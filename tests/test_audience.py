"""A private issue, and what comes of it, reaches only the owner."""

import asyncio

import pytest

from bot import mcp_server
from bot.page import render
from tests.chatting import GROUP, bot, telegram  # noqa: F401
from tests.scenes import approve, chat, explaining, noting, remember, standing, waiting
from tests.standins.telegram import OWNER
from tests.store.test_stored_states import Webhook

OLD, SAID = "User takes lithium daily.", "I stopped lithium in May"
MENDING = {"action": "memory", "old_text": OLD, "new_text": "User stopped lithium in May.", "examples": [1]}


@pytest.fixture(
    params=[({}, MENDING), ({"personal": True}, standing("Do not remind me of lithium."))],
    ids=["the drafter mends the memory", "the reader calls it personal"],
)
def private(world, model, request):
    remember(world.home, OLD)
    flags, draft = request.param
    model.script |= {"read": noting(SAID, **flags), "join": explaining(title="Thinks I take lithium"), "draft": draft}
    world.say(chat(SAID))
    world.dream()
    [patch] = waiting(world)
    return patch


def test_a_group_and_n8n_hear_no_word_of_it(world, bot, telegram, private):  # noqa: F811
    with Webhook() as n8n:
        world.configure(n8n={"webhook_url": n8n.url})
        bot.start(chats=[OWNER, GROUP])
        bot.tap(bot.card(private.id, chat=OWNER), "Approve")
        for command in ("/issues", "/lessons", "/why 1", "/why issue-1", "/why lithium", "/pending", "/undo 1"):
            bot.say(command, chat=GROUP)
        assert n8n.requests and "lithium" not in str([request.json for request in n8n.requests])
    heard = {chat: " ".join(each.text for each in telegram.messages if each.chat == chat) for chat in (OWNER, GROUP)}
    assert "lithium" in heard[OWNER] and private.id in heard[GROUP] and "lithium" not in heard[GROUP]


def test_the_page_and_mcp_show_no_word_of_it(world, private):
    async def ask(tool, **arguments):
        try:
            return str(await mcp_server.build(world.engine).call_tool(tool, arguments))
        except Exception as refusal:
            return str(refusal)

    assert "lithium" not in render(world.engine)
    approve(world, private)
    assert "lithium" not in render(world.engine)
    for tool in ("get_report", "list_issues", "list_patches"):
        assert "lithium" not in asyncio.run(ask(tool))
    for tool in ("get_issue", "get_patch"):
        assert "is private" in asyncio.run(ask(tool, id="1"))
