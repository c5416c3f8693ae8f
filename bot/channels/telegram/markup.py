"""A post as Telegram's HTML messages."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from bot.channels.pages import PageLimit, pages
from bot.posts import Button, Post, TextBlock, text

MAX_UNITS = 4096
FOOTER_UNITS = 500  # kept free, so that a card still fits after its decision
BODY_UNITS = MAX_UNITS - FOOTER_UNITS - 1
MARKUP = {
    "title": "<b>{}</b>",
    "text": "{}",
    "quote": "<code>{}</code>",
    "diff": '<pre><code class="language-diff">{}</code></pre>',
}
# What our wording puts in backticks, and what Telegram would make a link of: even SKILL.md is a Moldovan address.
AS_CODE = re.compile(r"(`[^`\n]+`|(?<![\w.-])[\w.-]+(?:://\S+|\.[^\W\d]{2}[\w/-]*)|@\w+)")


class TelegramPart(NamedTuple):
    html: str
    keyboard: InlineKeyboardMarkup | None = None
    file: Path | None = None


def units(words: str) -> int:
    """Telegram counts in UTF-16, where an emoji is two."""
    return len(words.encode("utf-16-le")) // 2


PAGE = PageLimit(MAX_UNITS, units, markup_per_block=16)


def parts_of(post: Post) -> list[TelegramPart]:
    """Only a card's last message is edited later, so that one holds the title and as much of the end as fits."""
    if post.file:
        return [TelegramPart("", file=post.file)]
    if not post.buttons:
        return [TelegramPart(_html(page)) for page in pages(post.blocks, PAGE)]
    title, *rest = post.blocks
    earlier: list[TextBlock] = []
    while sum(units(block.text) + 1 for block in (title, *rest)) > BODY_UNITS:
        earlier.append(rest.pop(0))
    first_pages = pages([title, *earlier], PAGE) if earlier else []
    last = TelegramPart(_html([title, *rest, text(cut(post.footer, FOOTER_UNITS))]), _keyboard(post.buttons))
    return [*(TelegramPart(_html(page)) for page in first_pages), last]


def cut(words: str, limit: int) -> str:
    if units(words) <= limit:
        return words
    return words.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", errors="ignore") + "…"


def _keyboard(rows: list[list[Button]]) -> InlineKeyboardMarkup:
    def key(button: Button) -> InlineKeyboardButton:
        return InlineKeyboardButton(button.label, callback_data=button.command, style=button.style)

    return InlineKeyboardMarkup([[key(button) for button in row] for row in rows])


def _html(blocks: list[TextBlock]) -> str:
    return "\n".join(_marked_up(block) for block in blocks if block.text)


def _marked_up(block: TextBlock) -> str:
    if block.kind in ("quote", "diff"):
        return _tagged(block.kind, block.text)
    pieces = AS_CODE.split(block.text)  # prose and code take turns
    return "".join(
        _tagged("quote", piece.strip("`")) if index % 2 else _tagged(block.kind, piece)
        for index, piece in enumerate(pieces)
        if piece
    )


def _tagged(kind: str, words: str) -> str:
    return MARKUP[kind].format(html.escape(words, quote=False))
