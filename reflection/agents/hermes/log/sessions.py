"""What the rest of dreambot asks of Hermes's log."""

import json
import math
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reflection.agents.hermes.log.database import has_a_log, opened
from reflection.agents.hermes.log.senders import UNATTENDED, seat_of
from reflection.agents.hermes.log.window import WindowReader
from reflection.records.speaker import Speaker
from reflection.records.transcript import Conversation

KNOWN_SCHEMA = 33
RECENT_ROWS = 2000  # searched for messages that got no answer

SELECT_SEATS = "SELECT {seat}, max(started_at) AS last FROM sessions GROUP BY 1, 2 ORDER BY last DESC"
SELECT_DELETED = """
SELECT key FROM json_each(?) AS known
WHERE NOT EXISTS (SELECT 1 FROM messages WHERE session_id = known.key)
    AND NOT EXISTS (SELECT 1 FROM messages WHERE id = known.value)
    AND known.value <= (SELECT seq FROM sqlite_sequence WHERE name = 'messages')"""
SELECT_HELD = """
SELECT key FROM json_each(?) AS known WHERE EXISTS (
    SELECT 1 FROM messages WHERE session_id = known.key
        AND timestamp BETWEEN known.value - 1e-3 AND known.value + 1e-3)"""
SELECT_UNANSWERED = """
WITH recent AS MATERIALIZED (
    SELECT messages.id, role, timestamp, source, ifnull({user_id}, '') AS person
    FROM messages CROSS JOIN sessions ON sessions.id = session_id
    WHERE messages.id > (SELECT max(id) FROM messages) - ?1 AND {not_rewound}
        AND (role = 'assistant' OR role = 'user' AND {observed} IS NOT 1 AND {display_kind} IS NULL)),
answers AS (SELECT source, person, max(iif(role = 'assistant', id, 0)) AS last FROM recent GROUP BY source, person)
SELECT source, count(*), max(timestamp) FROM recent JOIN answers USING (source, person)
WHERE id > last AND timestamp < ?2 GROUP BY source, person ORDER BY 3"""


def conversations_in(
    home: Path, since: float, until: float = math.inf, sessions: set[str] | None = None
) -> Iterator[Conversation]:
    """Every conversation with a message between the two times. Raises sqlite3.Error or OSError if the log is broken."""
    if has_a_log(home):
        with opened(home) as db:
            yield from WindowReader(db, since, until).conversations(sessions)


def people_in(home: Path) -> list[Speaker]:
    """Everyone whom a session names, the latest first. Raises sqlite3.Error or OSError if the log is broken."""
    if not has_a_log(home):
        return []
    with opened(home) as db:
        seats = [seat_of(*columns) for *columns, _ in db.select(SELECT_SEATS)]
    return [seat.opener for seat in seats if seat]


def deleted_from(home: Path, last_rows: dict[str, int]) -> set[str]:
    """Which of these sessions were deleted, given a row that each had. Raises sqlite3.Error or OSError.

    A log never uses a row's id twice. So if that id has not been reached, or is another row's, this is another log.
    """
    with opened(home) as db:
        return {session for (session,) in db.select(SELECT_DELETED, (json.dumps(last_rows),))}


def held_in(home: Path, moments: dict[str, float]) -> set[str]:
    """Which of these sessions have a message at the given time. Raises sqlite3.Error or OSError."""
    if not has_a_log(home):
        return set()
    with opened(home) as db:
        return {session for (session,) in db.select(SELECT_HELD, (json.dumps(moments),))}


def unanswered_in(home: Path, before: float) -> list[tuple[str, int, float]]:
    """For each person whose last messages got no answer: the source, how many, and when the last was sent."""
    if not has_a_log(home):
        return []
    with opened(home) as db:
        found = db.select(SELECT_UNANSWERED, (RECENT_ROWS, before))
        return [(source, count, at) for source, count, at in found if source not in UNATTENDED]


def newer_schema(home: Path) -> int | None:
    """The version of the log's format, if it is newer than any that this reader was written for."""
    with suppress(sqlite3.Error, OSError), opened(home) as db:
        version: int | None = db.select("SELECT max(CAST(version AS INTEGER)) FROM schema_version").fetchone()[0]
        return version if version and version > KNOWN_SCHEMA else None
    return None
