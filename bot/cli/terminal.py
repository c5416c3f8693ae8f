"""Output for a terminal. Text from logs and files is never read as markup or as an escape sequence."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic_core import to_json

from bot.posts import Post
from reflection.evidence.redact import UNPRINTABLE

STYLES = {"title": "bold", "text": "", "quote": "cyan", "+": "green", "-": "red"}


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(to_json(value, indent=2) + b"\n")


def print_line(words: str, style: str = "") -> None:
    from rich.console import Console
    from rich.text import Text

    Console(soft_wrap=True).print(Text(UNPRINTABLE.sub("", words), style))


def warn(words: str) -> None:
    print(UNPRINTABLE.sub("", words), file=sys.stderr)


def print_post(post: Post) -> None:
    for kind, words in post.blocks:
        for line in words.split("\n"):
            style = STYLES.get(line[:1], "dim") if kind == "diff" else STYLES[kind]
            print_line(f"  {line}" if kind in ("quote", "diff") else line, style)
    if post.footer:
        print_line(post.footer, "bold")


def print_table(headings: str, rows: Sequence[Sequence[object]]) -> None:
    """`headings` are separated by `|`."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings.split("|")):
        table.add_column(heading, overflow="fold", no_wrap=index == 0)
    for row in rows:
        table.add_row(*(Text(UNPRINTABLE.sub("", str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 500).print(table)


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], object]]:
    """A spinner on standard error, if a person is there to see it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status(first) as status:
        yield status.update
