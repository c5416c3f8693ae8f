"""Finds the turns that Hermes wrote twice. A flush can write a session's earlier messages again, with new times."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from reflection.records.base import HOUR

BURST_SECONDS = 1  # no person holds two turns in this time, and a flush writes many
RECENT = 12 * HOUR
# Some providers number their calls. Where one gives no id, Hermes derives twelve hex digits from the call itself.
UNIQUE_ID = re.compile(r"(?!call_[0-9a-f]{12}$).*(?=[A-Za-z]*\d)[A-Za-z0-9]{8}.*")

Outline = tuple[int, float, str, bytes | None, str | None]  # a row's id, time, role, start and tool_call_id


@dataclass
class _Turn:
    at: float
    rows: list[int] = field(default_factory=list)
    content: list[tuple[bytes | None, str | None]] = field(default_factory=list)
    first_written: float | None = None  # if the same turn stands earlier in the session

    @property
    def has_a_unique_call(self) -> bool:
        return any(UNIQUE_ID.fullmatch(call or "") for _, call in self.content)


def rows_written_again(outlines: Iterable[Outline]) -> set[int]:
    """The ids of the copies among one session's rows. A person who says the same thing again makes no copy."""
    turns = _turns(outlines)
    written: dict[object, float] = {}
    for turn in turns:
        turn.first_written = written.get(tuple(turn.content))
        written.setdefault(tuple(turn.content), turn.at)
    copies = [turn for burst in _bursts(turns) for turn in _copies_in(burst)]
    return {row for turn in copies for row in turn.rows}


def _copies_in(burst: list[_Turn]) -> Iterator[_Turn]:
    repeats = [turn for turn in burst if turn.first_written is not None]
    is_recent = any(turn.at - (turn.first_written or 0) < RECENT for turn in repeats)
    brings_news = len(repeats) < len(burst)
    is_a_flush = len(burst) > 1 and (brings_news or is_recent)
    if is_a_flush or any(turn.has_a_unique_call for turn in repeats):
        yield from repeats
    for turn, following in pairwise(burst):
        if turn.content == following.content[:1]:  # the message alone, and then again with its answer
            yield turn


def _turns(outlines: Iterable[Outline]) -> list[_Turn]:
    turns: list[_Turn] = []
    for row, at, role, start, call_id in outlines:
        if role == "user" or not turns:
            turns.append(_Turn(at))
        turns[-1].rows.append(row)
        turns[-1].content.append((start, call_id))
    return turns


def _bursts(turns: list[_Turn]) -> list[list[_Turn]]:
    bursts: list[list[_Turn]] = []
    for turn in turns:
        if bursts and abs(turn.at - bursts[-1][-1].at) < BURST_SECONDS:
            bursts[-1].append(turn)
        else:
            bursts.append([turn])
    return bursts
