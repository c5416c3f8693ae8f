"""Talking to a terminal. Text from logs and files is never read as markup or as an escape sequence."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from getpass import getpass
from io import TextIOWrapper
from typing import Any

from pydantic_core import to_json

from bot.posts import Post
from reflection.privacy.redact import UNPRINTABLE
from reflection.wording import say

LEFT_RAW_BY_JSON = re.compile(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
STYLES = {"title": "bold", "text": "", "quote": "cyan", "+": "green", "-": "red"}


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def tolerate_any_encoding() -> None:
    """A character that the locale lacks becomes "?", and does not stop the command."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")


def ask(question: str, default: str = "", *, hidden: bool = False) -> str:
    prompt = UNPRINTABLE.sub("", f"{question} [{default}]: " if default else f"{question}: ")
    return (getpass(prompt) if hidden else input(prompt)).strip() or default


def choose(question: str, choices: Sequence[str], default: str) -> str:
    """Only an exact answer counts: "abort" must not be taken for "a"."""
    while (answer := unicodedata.normalize("NFKC", ask(question, default)).lower()) not in choices:
        warn(say("cli.answer_with", choices=list(choices)))
    return answer


def confirm(question: str) -> bool:
    return choose(f"{question} (y/n)", ("y", "n", "yes", "no"), "y") in ("y", "yes")


def print_json(value: Any) -> None:
    """UTF-8 whatever the locale, with what a terminal would act on written as \\uXXXX."""
    escaped = LEFT_RAW_BY_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", to_json(value, indent=2).decode())
    sys.stdout.buffer.write(escaped.encode() + b"\n")
    sys.stdout.buffer.flush()  # so that a closed pipe is met here, where typer ends quietly


def print_line(words: str, style: str = "") -> None:
    from rich.console import Console
    from rich.text import Text

    Console(soft_wrap=True).print(Text(UNPRINTABLE.sub("", words), style))


def warn(words: str) -> None:
    print(UNPRINTABLE.sub("", words), file=sys.stderr)


def print_outcome(done: Sequence[str], refused: Sequence[str]) -> None:
    for line in done:
        print_line(line)
    for line in refused:
        warn(line)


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
