"""A post as WeCom's text, markdown or card: within its limits, and with nothing that WeCom would act on."""

import re
import secrets

from bot.channels.pages import PageLimit, pages
from bot.channels.wecom.errors import Body
from bot.posts import Button, Post, TextBlock
from reflection.wording import cut, say

TEXT_BYTES, MARKDOWN_BYTES = 2048, 20480
TITLE_CHARS, DESCRIPTION_CHARS, SUBTITLE_CHARS, BUTTON_CHARS = 26, 30, 112, 10  # WeCom cuts the excess without a sign
STYLES = {"success": 1, "danger": 3, None: 2}
MARKDOWN = {"title": "**{}**", "text": "{}", "quote": "```\n{}\n```", "diff": "```diff\n{}\n```"}

BREAK = "\u200b"  # invisible, and enough to keep WeCom from recognising what it splits
LIVE_IN_PROSE = re.compile(
    r"""
      < (?= [@/!?a-z] )                    # a mention, or a tag such as <a href>
    | @ (?= \w )                           # @all
    | \] (?= [(:] )                        # a markdown link or image
    | ` (?= `` ) | ~ (?= ~~ )              # a code fence
    | : (?= // )                           # an address
    | (?<= www ) \.                        # and the forms of one that need no scheme:
    | (?<= \w ) \. (?= [a-z]{2,24} (?: :\d+ )? / )
    | (?<= \w ) \. (?= (?: com|net|org|edu|gov|info|io|ai|co|me|cc|cn|ru|app|dev|top|xyz|vip ) \b )
    | (?<= \d ) \. (?= \d{1,3} \. \d{1,3} \. \d )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Code is shown as it is. It must not close its fence, and stays harmless even in a client that ignores the fence.
LIVE_IN_CODE = re.compile(r"`(?=``)|<(?=@|a\s|img\s)|\](?=\()", re.IGNORECASE)


def text_messages(blocks: list[TextBlock]) -> list[Body]:
    """A `text` message has no way to quote, so a bar marks the lines that are not our own words."""
    barred = [_barred(block) if block.kind == "quote" else block for block in blocks]
    inert = [TextBlock(kind, _defused(words, LIVE_IN_PROSE)) for kind, words in barred]
    contents = ["\n".join(block.text for block in page) for page in _pages(inert, TEXT_BYTES)]
    return _messages("text", contents)


def markdown_messages(blocks: list[TextBlock]) -> list[Body]:
    inert = [
        TextBlock(kind, _defused(words, LIVE_IN_CODE if kind in ("quote", "diff") else LIVE_IN_PROSE))
        for kind, words in blocks
    ]
    contents = [
        "\n".join(MARKDOWN[kind].format(words) for kind, words in page) for page in _pages(inert, MARKDOWN_BYTES)
    ]
    return _messages("markdown", contents)


def fits_a_card(post: Post) -> bool:
    """Whether the card alone shows every word, so that no message need go before it."""
    _, words = _text_of_card(post)
    return len(post.title) <= TITLE_CHARS and len("\n".join([*filter(None, [post.footer]), words])) <= SUBTITLE_CHARS


def card(post: Post, task_id: str = "") -> Body:
    """Only an update repeats a task id. A card that held all its text keeps what still fits under the outcome."""
    description, words = _text_of_card(post)
    is_whole = fits_a_card(post.model_copy(update={"footer": ""}))
    lines = [_defused(post.footer, LIVE_IN_PROSE), words if is_whole else ""]
    return {
        "card_type": "button_interaction",
        "task_id": task_id or f"dream-{secrets.token_hex(12)}",
        "main_title": {"title": cut(post.title, TITLE_CHARS)}
        | ({"desc": description} if is_whole and description else {}),
        "sub_title_text": cut("\n".join(filter(None, lines)) or say("wecom.see_above"), SUBTITLE_CHARS),
        "button_list": [
            {"text": _label(button), "style": STYLES[button.style], "key": button.command}
            for button in post.every_button
        ],
    }


def words_on(button_card: Body) -> str:
    """Empty if they went in a message before it."""
    lines = [button_card["main_title"].get("desc"), button_card["sub_title_text"]]
    return "\n".join(line for line in lines if line and line != say("wecom.see_above"))


def typed_commands(button_card: Body) -> str:
    """The commands that the card's buttons send, for a chat that cannot show the card."""
    commands = [
        say("wecom.typed_command", label=button["text"], command=button["key"]) for button in button_card["button_list"]
    ]
    return "\n".join([button_card["main_title"]["title"], say("wecom.type_instead"), *commands])


def _text_of_card(post: Post) -> tuple[str, str]:
    """All but its title: a first short line of our own, and the rest."""
    blocks = [_barred(block) if block.kind == "quote" else block for block in post.blocks[1:]]
    texts = [_defused(block.text, LIVE_IN_PROSE) for block in blocks]
    is_brief = len(blocks) > 1 and blocks[0].kind == "text" and len(texts[0]) <= DESCRIPTION_CHARS
    return (texts[0], "\n".join(texts[1:])) if is_brief else ("", "\n".join(texts))


def _label(button: Button) -> str:
    return button.label if len(button.label) <= BUTTON_CHARS else cut(button.short_label or button.label, BUTTON_CHARS)


def _pages(blocks: list[TextBlock], max_bytes: int) -> list[list[TextBlock]]:
    return pages(blocks, PageLimit(max_bytes, lambda words: len(words.encode()), markup_per_block=16))


def _messages(msgtype: str, contents: list[str]) -> list[Body]:
    return [{"msgtype": msgtype, msgtype: {"content": content}} for content in contents if content.strip()]


def _barred(block: TextBlock) -> TextBlock:
    return block._replace(text="\n".join(f"│ {line}" for line in block.text.splitlines()))


def _defused(words: str, live: re.Pattern[str]) -> str:
    return live.sub(lambda match: match[0] + BREAK, words)
