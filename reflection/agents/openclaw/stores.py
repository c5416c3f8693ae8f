"""Finds OpenClaw's transcripts: in its database, and in the files that earlier versions wrote."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import zstandard

from reflection.agents.logs.rows import MAX_LINE_BYTES, Rows, parse_row, rows_in
from reflection.agents.logs.sessions import Found, Session, with_times
from reflection.agents.logs.sqlite import connect_read_only
from reflection.agents.openclaw.log import read_events
from reflection.agents.openclaw.origins import Origin, origin_of
from reflection.errors import Refused

DATABASE = "agent/openclaw-agent.sqlite"
TRANSCRIPT_TABLES = ("transcript_events", "session_windows")
HEAD_ROWS, LOOK_BACK_ROWS = 50, 5000  # read before the window, as of a file

SELECT_SESSIONS = """
SELECT CAST(session_id AS TEXT), CAST(ifnull(session_key, '') AS TEXT), CAST(ifnull(channel, '') AS TEXT), (
    SELECT created_at / 1000.0 FROM transcript_events WHERE session_id = windows.session_id ORDER BY seq DESC LIMIT 1
) AS changed FROM session_windows AS windows WHERE changed NOTNULL"""
SELECT_LAST_BEFORE = (
    "SELECT seq FROM transcript_events WHERE session_id = ? AND created_at < ? ORDER BY seq DESC LIMIT 1"
)
SELECT_EVENTS = """
SELECT seq + 1, iif(length(event_json) <= {limit}, CAST(event_json AS BLOB), NULL), {compressed} FROM transcript_events
WHERE session_id = ? AND (seq < ? OR seq >= ?) ORDER BY seq"""


def sessions_in(home: Path) -> list[Session]:
    """A session that was moved into the database is read there. One whose file is marked as deleted is not read."""
    paths = [path for path in home.glob("sessions/*.jsonl*") if path.suffixes[0] == ".jsonl"]
    kept = [path for path in paths if {".deleted", ".lock", ".bak"}.isdisjoint(path.suffixes)]
    sessions = [
        Session(path.name.partition(".")[0], changed, partial(_read_file, path))
        for path, changed in sorted(with_times(kept), key=lambda each: each[1])
    ]
    if (home / DATABASE).exists():
        with _opened(home) as db:
            for name, key, channel, changed in db.execute(SELECT_SESSIONS):
                sessions.append(Session(name, changed, partial(_read_rows, home, name, Origin(key, channel))))
    return sorted({session.id: session for session in sessions}.values(), key=lambda session: session.changed)


def _read_file(path: Path, since: float) -> Iterator[Found]:
    return read_events(rows_in(path, since), origin_of(path))


def _read_rows(home: Path, session: str, origin: Origin, since: float) -> Iterator[Found]:
    return read_events(_events(home, session, since), origin)


def _events(home: Path, session: str, since: float) -> Rows:
    """If an event is damaged, it raises Refused after the others."""
    damage = ""
    with _opened(home) as db:
        columns = [column[0] for column in db.execute("SELECT * FROM transcript_events LIMIT 0").description]
        query = SELECT_EVENTS.format(
            limit=MAX_LINE_BYTES, compressed="event_zstd" if "event_zstd" in columns else "NULL"
        )
        [last_before] = db.execute(SELECT_LAST_BEFORE, (session, since * 1000)).fetchone() or [0]
        for number, plain, compressed in db.execute(query, (session, HEAD_ROWS, last_before - LOOK_BACK_ROWS)):
            try:
                event = parse_row(plain or _decompressed(compressed))
            except zstandard.ZstdError as error:
                event, damage = None, str(error)
            if event:
                yield number, event
    if damage:
        raise Refused(f"{home / DATABASE} ({session}): {damage}")


def _decompressed(compressed: bytes | None) -> bytes:
    return zstandard.ZstdDecompressor().stream_reader(compressed or b"").read(MAX_LINE_BYTES)


@contextmanager
def _opened(home: Path) -> Iterator[sqlite3.Connection]:
    """The file also holds logins, so SQLite itself is told to refuse every other table."""
    with closing(connect_read_only(home / DATABASE)) as db:
        db.set_authorizer(_only_transcripts)
        yield db


def _only_transcripts(action: int, table: str | None, *_: str | None) -> int:
    is_allowed = table in TRANSCRIPT_TABLES if action == sqlite3.SQLITE_READ else True
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY
