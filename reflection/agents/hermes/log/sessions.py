"""Reads `state.db` while Hermes writes it: read-only, in short queries, at a cost that follows the window."""

import itertools
import json
import math
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from reflection.agents.hermes.log.repeats import rows_written_again
from reflection.agents.hermes.log.senders import UNATTENDED, Seat, seat_of
from reflection.agents.hermes.log.steps import Row, read_steps
from reflection.json_text import parse_logged
from reflection.records.speaker import Speaker
from reflection.records.transcript import Conversation, Route

KNOWN_SCHEMA = 33
EARLIER_ROWS = 5000  # before the window, searched for skills that were loaded
LAST_ROWS = 200  # of those, read whole: the last answer, calls still open, calls that the user refused
EARLIER_MESSAGES, EARLIER_BYTES = 5000, 2000  # of what the user said before the window
ROWS_PER_QUERY = 50
RECENT_ROWS = 2000  # searched for messages that got no answer
SUMMARY_PREFIXES = (b"[CONTEXT COMPACTION", b"[CONTEXT SUMMARY")
# Hermes adds columns without raising its version. One that a log lacks is read as NULL.
OPTIONAL_COLUMNS = """billing_provider billing_base_url model cwd user_id chat_type origin_json
    active compacted observed display_kind message_uid""".split()

# SQLite lets a value of any type into any column, hence the casts.
SEAT_COLUMNS = """CAST(ifnull(source, '') AS TEXT), CAST(ifnull({user_id}, '') AS TEXT), {chat_type}, {origin_json}"""
SELECT_SESSIONS = """
SELECT CAST(id AS TEXT), {seat}, CAST(ifnull({cwd}, '') AS TEXT),
    parent_session_id, CAST(ifnull(model_config, '') AS TEXT),
    ifnull(started_at + 0, 0), ifnull(ended_at + 0, 0), end_reason, CAST(ifnull({billing_provider}, '') AS TEXT),
    CAST(ifnull({billing_base_url}, '') AS TEXT), CAST(ifnull({model}, '') AS TEXT),
    (SELECT json_group_array(id) FROM messages WHERE {in_window}),
    (SELECT json_array(id, timestamp, {compacted} IS 1) FROM messages
        WHERE session_id = sessions.id AND timestamp BETWEEN 0 AND :until
        AND role IN ('user', 'assistant', 'tool') AND {not_rewound} ORDER BY timestamp, id LIMIT 1)
FROM sessions"""
SELECT_ROWS = """
SELECT messages.id, timestamp, CAST(role AS BLOB), CAST(content AS BLOB), CAST(tool_call_id AS TEXT),
    CAST(tool_calls AS BLOB), CAST(tool_name AS TEXT), iif({observed}, 'observed', {display_kind}), {message_uid},
    {compacted}
FROM json_each(?) AS wanted CROSS JOIN messages ON messages.id = wanted.value WHERE {not_rewound}"""
SELECT_OUTLINES = """
SELECT id, timestamp + 0, role, substr(CAST(content AS BLOB), 1, 500), CAST(tool_call_id AS TEXT) FROM messages
WHERE session_id = ? AND role IN ('user', 'assistant', 'tool') AND {not_rewound} ORDER BY id"""
SELECT_ROUTES = """
SELECT CAST(ifnull(billing_provider, '') AS TEXT), CAST(ifnull(billing_base_url, '') AS TEXT),
    CAST(ifnull(model, '') AS TEXT), ifnull({last_seen} + 0, 0)
FROM session_model_usage WHERE session_id = ? AND ifnull({task}, '') = ''"""
SELECT_SKILL_ROWS = """
SELECT id FROM messages WHERE id IN (SELECT value FROM json_each(?)) AND CASE role
    WHEN 'assistant' THEN instr(tool_calls, 'skill_view') WHEN 'user' THEN instr(content, '" skill')
    OR instr(content, 'skill bundle') ELSE instr(substr(content, 1, 200), '"name"') END"""
SELECT_DELETED = """
SELECT key FROM json_each(?) AS known
WHERE NOT EXISTS (SELECT 1 FROM messages WHERE session_id = known.key)
    AND NOT EXISTS (SELECT 1 FROM messages WHERE id = known.value)
    AND known.value <= (SELECT seq FROM sqlite_sequence WHERE name = 'messages')"""
SELECT_UNANSWERED = """
WITH recent AS MATERIALIZED (
    SELECT messages.id, role, timestamp, source, ifnull({user_id}, '') AS person
    FROM messages CROSS JOIN sessions ON sessions.id = session_id
    WHERE messages.id > (SELECT max(id) FROM messages) - ?1 AND {not_rewound}
        AND (role = 'assistant' OR role = 'user' AND {observed} IS NOT 1 AND {display_kind} IS NULL)),
answers AS (SELECT source, person, max(iif(role = 'assistant', id, 0)) AS last FROM recent GROUP BY source, person)
SELECT source, count(*), max(timestamp) FROM recent JOIN answers USING (source, person)
WHERE id > last AND timestamp < ?2 GROUP BY source, person ORDER BY 3"""
IN_WINDOW = "session_id = sessions.id AND timestamp > :since AND timestamp < :until"
AMONG_DESCENDANTS = """id IN (WITH RECURSIVE family(name) AS (SELECT value FROM json_each(:name)
    UNION SELECT child.id FROM sessions AS child JOIN family ON child.parent_session_id = name) SELECT * FROM family)"""
# Newer Hermes retires a row when it copies it. The original is read, since it stands where the message was said.
HAS_LIVE_COPY = """ OR EXISTS (SELECT 1 FROM messages AS copy WHERE copy.session_id = messages.session_id
    AND copy.timestamp = messages.timestamp AND copy.message_uid = messages.message_uid
    AND ({active} IS NOT 0 OR {compacted}))"""


class FirstRow(NamedTuple):
    row: int
    at: float
    compacted: bool


class Session(NamedTuple):
    id: str
    source: str
    user_id: str
    chat_type: str
    origin_json: str
    cwd: str
    parent: str | None
    config: str
    started: float
    ended: float
    end_reason: str | None
    provider: str
    base_url: str
    model: str
    rows: list[int]  # those in the window
    first_row: FirstRow | None


def conversations_in(
    home: Path, since: float, until: float = math.inf, sessions: set[str] | None = None
) -> Iterator[Conversation]:
    """Every conversation with a message between the two times. Raises sqlite3.Error or OSError if the log is broken."""
    path = home / "state.db"
    if path.exists():
        with closing(_connect(path)) as db:
            yield from _Log(db, since, until).conversations(sessions)


def people_in(home: Path) -> list[Speaker]:
    """Everyone whom a session names, the latest first. Raises sqlite3.Error or OSError if the log is broken."""
    path = home / "state.db"
    if not path.exists():
        return []
    with closing(_connect(path)) as db:
        return _Log(db, 0, math.inf).people()


def deleted_from(home: Path, last_rows: dict[str, int]) -> set[str]:
    """Which of these sessions were deleted, given a row that each had. Raises sqlite3.Error or OSError.

    A log never uses a row's id twice. So if that id has not been reached, or is another row's, this is another log.
    """
    with closing(_connect(home / "state.db")) as db:
        return {session for (session,) in db.execute(SELECT_DELETED, (json.dumps(last_rows),))}


def unanswered_in(home: Path, before: float) -> list[tuple[str, int, float]]:
    """For each person whose last messages got no answer: the source, how many, and when the last was sent."""
    path = home / "state.db"
    if not path.exists():
        return []
    with closing(_connect(path)) as db:
        found = db.execute(_Log(db, 0, math.inf).select_unanswered, (RECENT_ROWS, before))
        return [(source, count, at) for source, count, at in found if source not in UNATTENDED]


def newer_schema(home: Path) -> int | None:
    """The version of the log's format, if it is newer than any that this reader was written for."""
    with suppress(sqlite3.Error, OSError), closing(_connect(home / "state.db")) as db:
        version: int | None = db.execute("SELECT max(CAST(version AS INTEGER)) FROM schema_version").fetchone()[0]
        return version if version and version > KNOWN_SCHEMA else None
    return None


def _connect(path: Path) -> sqlite3.Connection:
    # On a read-only mount with Hermes closed, SQLite cannot make its side files. With no WAL, nothing is missed.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable={int(frozen)}", uri=True, timeout=10)
    db.text_factory = lambda data: data.decode("utf-8", "replace")
    db.execute("PRAGMA cache_size = 50")  # pages; each is read only once
    return db


class _Log:
    def __init__(self, db: sqlite3.Connection, since: float, until: float) -> None:
        self.db, self.since, self.until = db, since, until
        have, usage = self._columns("sessions") | self._columns("messages"), self._columns("session_model_usage")
        parts = {name: name if name in have else "NULL" for name in OPTIONAL_COLUMNS}
        parts |= {name: name if name in usage else "NULL" for name in ("task", "last_seen")}
        self.compacted, self.uid = parts["compacted"], parts["message_uid"]
        has_live_copy = HAS_LIVE_COPY.format(**parts) if "message_uid" in have else ""
        self.not_rewound = f"({parts['active']} IS NOT 0 OR {self.compacted}{has_live_copy})"
        self.seat_columns = SEAT_COLUMNS.format(**parts)
        parts |= {"not_rewound": self.not_rewound, "in_window": IN_WINDOW, "seat": self.seat_columns}
        self.select_outlines = SELECT_OUTLINES.format(**parts)
        self.select_unanswered = SELECT_UNANSWERED.format(**parts)
        self.select_sessions, self.select_rows = SELECT_SESSIONS.format(**parts), SELECT_ROWS.format(**parts)
        self.select_routes = SELECT_ROUTES.format(**parts) if usage else None

    def conversations(self, wanted: set[str] | None) -> Iterator[Conversation]:
        condition = f"EXISTS (SELECT 1 FROM messages WHERE {IN_WINDOW})"
        if wanted is not None:
            condition = f"{AMONG_DESCENDANTS} AND {condition}"
        chains: dict[str, dict[str, Session]] = {}
        for recent in self._sessions(condition, json.dumps(list(wanted or ()))):
            lineage = self._lineage(recent)
            chains.setdefault(lineage[0].id, {}).update({session.id: session for session in lineage})
        for root, members in chains.items():
            if wanted is None or root in wanted:
                yield self._conversation(list(members.values()))

    def people(self) -> list[Speaker]:
        query = f"SELECT {self.seat_columns}, max(started_at) AS last FROM sessions GROUP BY 1, 2 ORDER BY last DESC"
        seats = (seat_of(*columns) for *columns, _ in self.db.execute(query))
        return [seat.opener for seat in seats if seat]

    def _columns(self, table: str) -> set[str]:
        return {row[1] for row in self.db.execute(f"PRAGMA table_info({table})")}

    def _sessions(self, condition: str, name: str) -> list[Session]:
        query = f"{self.select_sessions} WHERE {condition} ORDER BY started_at"
        found = self.db.execute(query, {"since": self.since, "until": self.until, "name": name})
        return [
            Session._make([*columns, sorted(parse_logged(rows)), first and FirstRow(*parse_logged(first))])
            for *columns, rows, first in found
        ]

    def _conversation(self, chain: list[Session]) -> Conversation:
        root = chain[0]
        firsts = [session.first_row for session in chain if session.first_row]
        may_have_copies = len(chain) > 1 or self.uid != "NULL" or any(first.compacted for first in firsts)
        rows = self._originals(chain) if may_have_copies else self._rows(root.rows)
        if is_cut := any(first.at <= self.since for first in firsts):
            rows = itertools.chain(self._rows(self._rows_before(chain)), rows)
        said_before = [words for session in chain for words in self._said_before(session)] if is_cut else []
        return Conversation(
            session=root.id,
            members=[session.id for session in chain],
            openings={first.row: first.at for first in firsts},
            routes=list(dict.fromkeys(route for session in chain for route in self._routes(session))),
            project=root.cwd,
            messages=sum(len(session.rows) for session in chain),
            steps=read_steps(self._written_once(rows, chain, said_before), _seat(root)),
            said_before=[words.decode(errors="replace") for words in said_before],
        )

    def _written_once(self, rows: Iterator[Row], chain: list[Session], said_before: list[bytes]) -> Iterator[Row]:
        """Copies are searched for only once a message has come twice, since that takes the whole session."""
        said, copies = set(said_before), None
        for row in rows:
            if copies is None and row[2] == b"user":
                words = (row[3] or b"")[:EARLIER_BYTES]
                if words in said and row[1] > self.since:
                    outlines = (self.db.execute(self.select_outlines, (session.id,)) for session in chain)
                    copies = {copy for each in outlines for copy in rows_written_again(each)}
                said.add(words)
            if not (copies and row[0] in copies):
                yield row

    def _routes(self, session: Session) -> list[Route]:
        """The session's own columns keep only its first route."""
        used = self.db.execute(self.select_routes, (session.id,)).fetchall() if self.select_routes else []
        first = Route(session.provider, session.base_url, session.model)
        return [Route(*row) for row in used] or ([first] if any(first) else [])

    def _lineage(self, session: Session) -> list[Session]:
        """The sessions that this one continues, the oldest first, and then the session itself."""
        lineage = {session.id: session}
        while session.parent:
            parent = next(iter(self._sessions("id = :name", session.parent)), None)
            if not parent or parent.id in lineage or not _continues(session, parent):
                break
            lineage[parent.id] = parent
            session = parent
        return list(reversed(lineage.values()))

    def _rows(self, ids: list[int]) -> Iterator[Row]:
        for start in range(0, len(ids), ROWS_PER_QUERY):
            yield from sorted(self.db.execute(self.select_rows, (str(ids[start : start + ROWS_PER_QUERY]),)))

    def _originals(self, chain: list[Session]) -> Iterator[Row]:
        """The rows, less the copies that a compression or a branch made."""
        recent = [session for session in chain if session.rows]
        starts = {session.id: self._starts_with_copies(session, chain[0]) for session in recent}
        copies = _Copies(self._older(chain) if any(starts.values()) else set())
        for session in recent:
            copies.begin(copying=starts[session.id])
            yield from (row for row in self._rows(session.rows) if not copies.is_copy(row))

    def _starts_with_copies(self, session: Session, root: Session) -> bool:
        """Whether a compression happened since the last row before the window."""
        last = self._before(session, self.compacted, 1, self.not_rewound)
        return bool(last[0][0]) if last else session.id != root.id

    def _rows_before(self, chain: list[Session]) -> list[int]:
        """The ids of the rows before the window that bear on it."""
        ids = sorted(row for session in chain for (row,) in self._before(session, "id", EARLIER_ROWS))[-EARLIER_ROWS:]
        skill_rows = self.db.execute(SELECT_SKILL_ROWS, (str(ids[:-LAST_ROWS]),))
        return sorted(row for (row,) in skill_rows) + ids[-LAST_ROWS:]

    def _said_before(self, session: Session) -> list[bytes]:
        start = f"substr(CAST(content AS BLOB), 1, {EARLIER_BYTES})"
        rows = self._before(session, start, EARLIER_MESSAGES, "role = 'user'")
        return [words for (words,) in rows if words]

    def _before(self, session: Session, columns: str, limit: int, condition: str = "1") -> list[Any]:
        """The last rows before the window, the latest first."""
        query = (
            f"SELECT {columns} FROM messages WHERE session_id = ? AND timestamp <= ? AND {condition}"
            " ORDER BY timestamp DESC, id DESC LIMIT ?"
        )
        return self.db.execute(query, (session.id, self.since, limit)).fetchall()

    def _older(self, chain: list[Session]) -> set[int]:
        """The hashes by which `_Copies` knows the rows before the window."""
        query = (
            f"SELECT {self.uid}, CAST(tool_call_id AS TEXT), CAST(iif(role = 'tool', NULL, content) AS BLOB)"
            " FROM messages WHERE session_id = ? AND timestamp <= ?"
        )
        rows = (row for session in chain for row in self.db.execute(query, (session.id, self.since)))
        return {hash(uid or call_id or content) for uid, call_id, content in rows}


class _Copies:
    """Tells a compression's copies, which get new ids and times, from real repeats.

    Newer rows have a `message_uid`, which settles it. Among older ones calls can share an id, so a repeat is a copy
    only from a compression to the first new call or request.
    """

    def __init__(self, seen: set[int]) -> None:
        self.seen = seen
        self.copying = self.has_copied = self.compacted = False
        self.last_call: str | None = None

    def begin(self, *, copying: bool) -> None:
        self.copying, self.has_copied = copying, False

    def is_copy(self, row: Row) -> bool:
        """Give it every row, in order. A summary that a compression wrote counts too, unless it is a user row."""
        _, _, role, content, call_id, tool_calls, _, _, uid, compacted = row
        is_summary = role != b"tool" and (content or b"").startswith(SUMMARY_PREFIXES)
        if uid:
            is_copy = hash(uid) in self.seen
            self.seen.add(hash(uid))
            return is_copy or (is_summary and role != b"user")
        if is_summary or (self.compacted and not compacted):
            self.begin(copying=True)
        self.compacted = bool(compacted)
        if tool_calls or not (key := call_id or content):
            return False  # a copied request does no harm once its result is dropped
        # Nothing marks where an earlier compression's first copies begin among the compacted rows.
        may_be_a_copy = self.copying or (self.compacted and (role != b"tool" or call_id != self.last_call))
        is_copy = may_be_a_copy and hash(key) in self.seen
        self.seen.add(hash(key))
        if role == b"tool":
            self.last_call = call_id
        is_request = role == b"user" and self.has_copied and not (content or b"").startswith(b"[")
        if is_copy:
            self.has_copied = True
        elif role == b"tool" or is_request:
            self.copying = False
        return is_copy or (is_summary and role != b"user")


def _seat(root: Session) -> Seat | None:
    """None if no person writes the user rows. Hermes 0.13 gives a subagent its parent's source."""
    is_subagent = root.parent and "_reset_from" not in root.config
    return None if is_subagent else seat_of(root.source, root.user_id, root.chat_type, root.origin_json)


def _continues(child: Session, parent: Session) -> bool:
    if "_branched_from" in child.config:
        return True
    # Hermes 0.13 marks a subagent only by starting it while its parent is still open.
    is_subagent = child.source != parent.source or child.started < parent.ended - 5
    return parent.end_reason == "compression" and not is_subagent
