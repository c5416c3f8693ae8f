"""A message, free of any platform's markup."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from reflection.records.base import Record
from reflection.report.quotes import Statement


class TextBlock(NamedTuple):
    """`title` and `text` are our own wording. What came from a log, a model or a file is a `quote` or a `diff`."""

    kind: Literal["title", "text", "quote", "diff"]
    text: str


class Button(NamedTuple):
    label: str
    command: str  # what a press sends; it can also be typed
    style: Literal["success", "danger"] | None = None
    short_label: str = ""  # for a platform that would cut the label


@dataclass(frozen=True)
class ButtonLimits:
    """What a channel allows on one post. A button that is left out can still be typed as a command."""

    count: int = sys.maxsize
    command_bytes: int = sys.maxsize

    def applied_to(self, rows: list[list[Button]]) -> list[list[Button]]:
        """The first buttons that fit, in their rows."""
        fitting = [button for row in rows for button in row if len(button.command.encode()) <= self.command_bytes]
        kept = fitting[: self.count]
        shortened = [[button for button in row if button in kept] for row in rows]
        return [row for row in shortened if row]


NO_LIMITS = ButtonLimits()


class Post(Record):
    blocks: list[TextBlock] = []
    footer: str = ""  # the part of a card that a decision changes
    buttons: list[list[Button]] = []
    verdicts: list[str] = []  # the lines of a summary that are still sent if a newer summary replaces it
    file: Path | None = None
    payload: dict[str, Any] | None = None  # for a program, in place of all the above

    @property
    def title(self) -> str:
        return self.blocks[0].text if self.blocks else ""

    @property
    def every_button(self) -> list[Button]:
        return [button for row in self.buttons for button in row]


def text(words: str) -> TextBlock:
    return TextBlock("text", words)


def quote(words: str) -> TextBlock:
    return TextBlock("quote", words)


def text_post(words: str, quoted: str = "") -> Post:
    """Our own words, and under them what is quoted, if anything."""
    return Post(blocks=[text(words), quote(quoted)] if quoted else [text(words)])


def blocks_of(statements: Iterable[Statement]) -> list[TextBlock]:
    blocks = []
    for words, quoted in statements:
        blocks += [text(words), quote(quoted)]
    return [block for block in blocks if block.text]
