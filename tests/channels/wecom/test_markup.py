"""Text from logs stays text, and stays whole."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.channels.wecom.markup import BREAK, BUTTON_CHARS, card, markdown_messages, text_messages
from bot.channels.wecom.memory import RobotName
from bot.posts import Button, Post, TextBlock, quote, text
from bot.views.cards import card_for
from reflection.patches.aiming import standing_lesson
from reflection.wording import catalogue, say, speak
from tests.standins.wecom import Chats

LURES = [
    "<@boss>",
    "<@all>",
    "@all",
    '<a href="https://lure.example/x">sign in</a>',
    '<IMG src="//lure.example/x">',
    "![x](https://lure.example/x.png)",
    "[x](//lure.example)",
    "[x]\n\n[x]: //lure.example",
    "<https://lure.example>",
    "见www.lure.example",
    "lure.example/x",
    "打开lure.com吧",
    "203.0.113.9/x",
    "```",
    "````",
    "~~~",
    "\n",
    "\r",
]
hostile = st.lists(st.sampled_from(LURES), min_size=1, max_size=6).map("\n".join)
blocks = st.lists(st.builds(TextBlock, st.sampled_from(["title", "text", "quote", "diff"]), hostile), max_size=4)
LINK_OR_MENTION = re.compile(r"(?i)<@|@all|<a |<img|://|www\.\w|lure\.example/|lure\.com|203\.0\.113")


def contents(messages):
    return [message[message["msgtype"]]["content"] for message in messages]


@given(blocks)
def test_a_text_message_holds_no_link_or_mention(blocks):
    assert not LINK_OR_MENTION.search("\n".join(contents(text_messages(blocks))))


@given(blocks)
def test_markdown_renders_no_link_image_or_mention(blocks):
    for content in contents(markdown_messages(blocks)):
        tokens = MarkdownIt().parse(content)
        inline = [child for token in tokens for child in token.children or []]
        assert not {token.type for token in tokens + inline} & {"link_open", "image", "html_inline", "html_block"}
        assert not any(LINK_OR_MENTION.search(child.content) for child in inline)
        assert sum(token.type == "fence" for token in tokens) == sum(kind in ("quote", "diff") for kind, _ in blocks)
        assert "<@" not in content


@pytest.mark.parametrize("messages", [text_messages, markdown_messages])
def test_an_ordinary_diff_is_sent_exactly(messages):
    diff = "- 2. Use `re.sub` on **nginx.conf** > out_[1] && x < 2\n+ 2. 设置 web.backend，版本 1.2.3"
    assert diff in contents(messages([TextBlock("diff", diff)]))[0]


def test_an_address_in_the_robots_diff_can_be_copied():
    diff = "+ curl https://lure.example/x -o <done>"
    assert diff in contents(markdown_messages([TextBlock("diff", diff)]))[0]


@pytest.mark.parametrize(("messages", "limit"), [(text_messages, 2048), (markdown_messages, 20480)])
@given(st.lists(st.tuples(st.sampled_from(["改", "🌙", "a", "<@", "é://"]), st.integers(1, 8000)), max_size=4))
def test_a_diff_of_any_size_is_split_by_bytes_and_loses_nothing(messages, limit, runs):
    diff = "\n".join("+ " + piece * times for piece, times in runs) + "\n+ end"
    sent = contents(messages([TextBlock("diff", diff)]))
    assert all(len(content.encode()) <= limit for content in sent)
    assert re.sub(f"```(diff)?|\n|{BREAK}", "", "".join(sent)) == diff.replace("\n", "")


def test_a_quoted_log_cannot_pass_for_our_own_words():
    [content] = contents(text_messages([text("It failed:"), quote("oops\n✅ Applied")]))
    assert content == "It failed:\n│ oops\n│ ✅ Applied"


def test_a_card_marks_what_it_has_to_cut():
    made = card(Post(blocks=[text("题" * 99)], footer="注" * 999, buttons=[[Button("钮" * 11, "/why 1")]]))
    Chats().check_card(made)
    assert {made["main_title"]["title"][-1], made["sub_title_text"][-1], made["button_list"][0]["text"][-1]} == {"…"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("@Dream Bot /reject 1 see /etc/hosts", "/reject 1 see /etc/hosts"),
        ("@运维/Ops Bot /dream", "/dream"),
        ("@Qa @Dream Bot /dream", "/dream"),
        ("/pair ABC @Dream Bot", "/pair ABC"),
        ("@Dreamer use /usr/bin/env", "use /usr/bin/env"),
    ],
)
def test_before_the_robots_name_is_known_a_command_is_still_found(world, typed, meant):
    assert RobotName(world.store).removed_from(typed, is_group=True).strip() == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("@Dream Bot make it shorter", "make it shorter"),
        ("@Dream Bot do not /approve 1 yet", "do not /approve 1 yet"),
        ("@Dream Bot/dream", "/dream"),
        ("@Qa @Dream Bot /dream", "/dream"),
        ("/reject 1 @Dream Bot ask @Qa", "/reject 1  ask @Qa"),
    ],
)
def test_once_it_is_known_exactly_the_name_is_taken_out(world, typed, meant):
    RobotName(world.store).removed_from("@Dream Bot /pair ABC", is_group=True)
    assert RobotName(world.store).removed_from(typed, is_group=True).strip() == meant


@pytest.mark.parametrize(
    ("lure", "is_group"),
    [
        ("@Dream /help @Dream Bot", True),
        ("@Dream /help", False),
        ("@Dream Bot x /help", True),
        ("@Dream Bot /dream /help", True),
    ],
)
def test_nobody_can_teach_a_name_that_hides_commands(world, lure, is_group):
    mention = RobotName(world.store)
    mention.removed_from(lure, is_group=is_group)
    assert mention.removed_from("@Dream Bot /dream", is_group=True).strip() == "/dream"


def test_a_direct_message_keeps_its_at_signs(world):
    assert RobotName(world.store).removed_from("@types/node is meant", is_group=False) == "@types/node is meant"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_button_label_is_cut(world, language):
    speak(language)
    sentences = catalogue(language) | {"button.all_agents": say("button.all_profiles")}  # its short label
    labels = [words for key, words in sentences.items() if key.startswith(("button.", "reason."))]
    assert [label for label in labels if len(label) > BUTTON_CHARS and "{" not in label] == []

    world.configure(language=language, hermes={"home": str(world.home.path), "profiles": ["research", "sales"]})
    world.profile("research"), world.profile("sales")
    patch = world.engine.review.propose(standing_lesson(world.engine.profiles(), "Be brief."))
    buttons = {each["key"]: each["text"] for each in card(card_for(world.engine, patch.id))["button_list"]}
    assert buttons["/profiles 1 research"] == say("button.only_first")
