"""A message, free of any platform's markup."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from reflection.records.base import Record
from reflection.report.quotes import Statement

BLOCK_OVERHEAD = 16  # room for a platform's markup around each block


class TextBlock(NamedTuple):
    """`title` and `text` are our own wording. What came from a log, a model or a file is a `quote` or a `diff`."""

    kind: Literal["title", "text", "quote", "diff"]
    text: str


class Button(NamedTuple):
    label: str
    command: str  # what a press sends; it can also be typed
    style: Literal["success", "danger"] | None = None
    short_label: str = ""  # for a platform that would cut the label


class Post(Record):
    blocks: list[TextBlock] = []
    footer: str = ""  # the part of a card that a decision changes
    buttons: list[list[Button]] = []
    verdicts: list[str] = []  # a summary's lines that must outlive it if it is replaced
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
    return Post(blocks=[text(words), quote(quoted)] if quoted else [text(words)])


def blocks_of(statements: Iterable[Statement]) -> list[TextBlock]:
    pairs = ((text(words), quote(quoted)) for words, quoted in statements)
    return [block for pair in pairs for block in pair if block.text]


def pages(blocks: list[TextBlock], limit: int, size: Callable[[str], int]) -> list[list[TextBlock]]:
    """Splits blocks into messages of at most `limit`, at line ends where it can. No character is dropped."""
    done: list[list[TextBlock]] = []
    room = 0
    for kind, whole in blocks:
        is_open = False
        for line in _lines(whole, limit - BLOCK_OVERHEAD - 1, size):
            needed = size(line) + 1
            if needed + (0 if is_open else BLOCK_OVERHEAD) > room:
                done.append([])
                room, is_open = limit, False
            if is_open:
                done[-1][-1] = TextBlock(kind, f"{done[-1][-1].text}\n{line}")
            else:
                done[-1].append(TextBlock(kind, line))
                room, is_open = room - BLOCK_OVERHEAD, True
            room -= needed
    return done


def _lines(whole: str, limit: int, size: Callable[[str], int]) -> Iterator[str]:
    for line in whole.split("\n"):
        while size(line) > limit:
            end = min(len(line), limit)
            while size(line[:end]) > limit:
                end = end * 9 // 10
            yield line[:end]
            line = line[end:]
        yield line
