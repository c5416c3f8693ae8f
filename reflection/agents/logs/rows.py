"""Streams a log that has one JSON object a line, while its agent may be writing it."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import zstandard

from reflection.errors import Refused
from reflection.json_text import parse_logged

MAX_LINE_BYTES = 12_000_000  # a longer row is skipped
HEAD_BYTES = 1_000_000  # always read, since a session says there what it is
LOOK_BACK_BYTES = 10_000_000  # at least this much before the window, for open calls and for passwords that were named
# An escaped backslash and a whole pair are matched only so as to be passed over.
LONE_SURROGATE = re.compile(r"(?i)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f]\w\w)")

Row = dict[str, Any]
Rows = Iterator[tuple[int, Row]]  # each with its place in the log, which is above 0 and never changes


def rows_in(path: Path, since: float = 0) -> Rows:
    """Of a long file, the middle is left out as far as it lies well before `since`. Raises OSError or Refused."""
    with suppress(FileNotFoundError), path.open("rb") as file:  # the agent may just have deleted or compressed it
        if path.suffix == ".zst":
            yield from _compressed_rows(file, path)
        elif (start := _start_of_look_back(file, since)) > HEAD_BYTES + MAX_LINE_BYTES:
            file.seek(0)
            yield from _rows(file, 0, HEAD_BYTES)
            yield from _rows(file, file.seek(start))
        else:
            yield from _rows(file, file.seek(0))


def parse_row(raw: str | bytes) -> Row | None:
    """None unless it is a JSON object. A broken character, as JavaScript writes when it cuts an emoji, is replaced."""
    row = parse_logged(raw)
    if row is None:
        text = raw if isinstance(raw, str) else raw.decode(errors="replace")
        row = parse_logged(LONE_SURROGATE.sub(lambda found: "\ufffd" if found["lone"] else found[0], text))
    return row if isinstance(row, dict) else None


def time_of(row: Row) -> float:
    """0 if it has none."""
    try:
        return datetime.fromisoformat(row["timestamp"]).timestamp()
    except (KeyError, TypeError, ValueError, OverflowError):
        return 0


def part(row: Row, name: str) -> Row:
    """The object under that name. Empty if anything else is there, as in a layout that we do not know."""
    value = row.get(name)
    return value if isinstance(value, dict) else {}


def word(row: Row, name: str) -> str:
    """The text under that name, likewise."""
    value = row.get(name)
    return value if isinstance(value, str) else ""


def blocks_in(content: Any) -> list[Row]:
    """A message's content is a text, or a list of blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_in(content: Any) -> str:
    return "\n".join(filter(None, (word(block, "text") for block in blocks_in(content))))


def _rows(file: BinaryIO, offset: int, stop: float = float("inf")) -> Rows:
    """A piece of a line is no JSON, so one that is half written or too long drops out by itself."""
    while offset < stop and (line := file.readline(MAX_LINE_BYTES)):
        if row := parse_row(line):
            yield offset + 1, row
        offset += len(line)


def _compressed_rows(file: BinaryIO, path: Path) -> Rows:
    try:
        stream: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        yield from _rows(io.BufferedReader(stream), 0)
    except zstandard.ZstdError as error:
        raise Refused(f"{path}: {error}") from None


def _start_of_look_back(file: BinaryIO, since: float) -> int:
    size = file.seek(0, io.SEEK_END)
    for offset in range(size - LOOK_BACK_BYTES, 0, -LOOK_BACK_BYTES) if since else ():
        times = (time_of(row) for _, row in _rows(file, file.seek(offset)))
        if next(filter(None, times), since) < since:
            return offset - LOOK_BACK_BYTES
    return 0
