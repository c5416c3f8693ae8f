"""A fork begins with copies of another session's rows. Each row is read once, in the session that wrote it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from reflection.agents.base import UNREADABLE
from reflection.agents.logs.rows import Row, Rows, rows_in, time_of, word
from reflection.agents.logs.sessions import with_times

TALK = ("user", "assistant", "attachment")
MAX_REMEMBERED = 200_000
HEAD_ROWS = 200


def own_rows(path: Path, since: float) -> Rows:
    seen = {hash(row.get("uuid")) for other in _earlier_twins(path, since) for _, row in _unmarked_talk(other, since)}
    for number, row in _unmarked(path, since):
        if _is_talk(row):
            if hash(row["uuid"]) in seen:
                continue
            if len(seen) > MAX_REMEMBERED:
                seen.clear()
            seen.add(hash(row["uuid"]))
        yield number, row


def _unmarked(path: Path, since: float) -> Rows:
    """Less the rows that show by themselves that they are copies."""
    began, has_talked = 0.0, False
    for number, row in rows_in(path, since):
        if row.get("type") == "queue-operation" and not has_talked:  # this session's first prompt
            began = began or time_of(row)
        has_talked |= _is_talk(row)
        if not (_is_talk(row) and ("forkedFrom" in row or time_of(row) < began or _is_anothers(row, path))):
            yield number, row


def _unmarked_talk(path: Path, since: float) -> Rows:
    return ((number, row) for number, row in _unmarked(path, since) if _is_talk(row))


def _is_talk(row: Row) -> bool:
    return row.get("type") in TALK and bool(word(row, "uuid"))


def _is_anothers(row: Row, path: Path) -> bool:
    session = word(row, "sessionId")
    if row.get("isSidechain") or session == path.stem or not session.replace("-", "").isalnum():
        return False
    return path.with_name(f"{session[:100]}.jsonl").exists()


def _earlier_twins(path: Path, since: float) -> Iterator[Path]:
    """The sessions beside it that begin with the same row, and were last written before it."""
    recent = sorted((changed, other) for other, changed in with_times(path.parent.glob("*.jsonl")) if changed > since)
    own = next((_first_uuid(other, changed) for changed, other in recent if other == path), "")
    for changed, other in recent:
        if other == path or not own:
            return
        with suppress(*UNREADABLE):  # it is named when its own turn comes
            if _first_uuid(other, changed) == own:
                yield other


@lru_cache(maxsize=4096)
def _first_uuid(path: Path, changed: float) -> str:
    return next((word(row, "uuid") for _, row in islice(rows_in(path), HEAD_ROWS) if _is_talk(row)), "")
