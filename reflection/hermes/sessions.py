"""Reads `state.db` while Hermes writes it: read-only, in short queries, at a cost that follows the window."""

import math
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from reflection.hermes.results import interjection
from reflection.hermes.transcript import Call, Conversation, Speech, Step, parse_logged, user_speech

MAX_MESSAGE_BYTES = 1_000_000  # of a longer one, the two ends are read
MAX_NAME_CHARS = 1000
EARLIER_MESSAGES, EARLIER_BYTES = 5000, 2000  # of what the user said before the window
ROWS_PER_QUERY = 200
SUMMARY_PREFIXES = (b"[CONTEXT COMPACTION", b"[CONTEXT SUMMARY")

Row = tuple[int, float, bytes, bytes | None, str | None, bytes | None, str | None, int]  # as SELECT_ROWS lists them
Request = tuple[Any, str, Any]  # a call's id, tool and arguments


# SQLite lets a value of any type into any column, hence the casts.
SELECT_SESSIONS = """
SELECT CAST(id AS TEXT), source, parent_session_id, CAST(ifnull(model_config, '') AS TEXT),
    ifnull(started_at + 0, 0), ifnull(ended_at + 0, 0), end_reason,
    CAST(ifnull({billing_provider}, '') AS TEXT), CAST(ifnull({billing_base_url}, '') AS TEXT),
    (SELECT json_group_array(id) FROM messages WHERE {in_window}),
    (SELECT json_array(id, timestamp, {compacted} IS 1) FROM messages
        WHERE session_id = sessions.id AND timestamp BETWEEN 0 AND :until
        AND role IN ('user', 'assistant', 'tool') AND {not_rewound} ORDER BY timestamp, id LIMIT 1)
FROM sessions"""
SELECT_ROWS = """
SELECT id, timestamp, CAST(role AS BLOB), CAST(content AS BLOB), CAST(tool_call_id AS TEXT), CAST(tool_calls AS BLOB),
    CAST(tool_name AS TEXT), {compacted}
FROM messages WHERE id IN (SELECT value FROM json_each(?)) AND {not_rewound} ORDER BY id"""
IN_WINDOW = "session_id = sessions.id AND timestamp > :since AND timestamp < :until"


class Opening(NamedTuple):
    """A session's first row."""

    row: int
    at: float
    compacted: bool


class Session(NamedTuple):
    id: str
    source: str
    parent: str | None
    config: str
    started: float
    ended: float
    end_reason: str | None
    provider: str
    base_url: str
    rows: list[int]  # those in the window
    opening: Opening | None


def read_conversations(home: Path, since: float, until: float = math.inf) -> Iterator[Conversation]:
    """Every conversation with a message between the two times. Raises sqlite3.Error or OSError if the log is broken."""
    path = home / "state.db"
    if path.exists():
        with closing(_connect(path)) as db:
            yield from _Log(db, since, until).conversations()


def _connect(path: Path) -> sqlite3.Connection:
    # On a read-only mount with Hermes closed, SQLite cannot make its side files. With no WAL, nothing is missed.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable={int(frozen)}", uri=True, timeout=10)
    db.text_factory = partial(str, encoding="utf-8", errors="replace")
    db.execute("PRAGMA cache_size = 50")  # pages; each is read only once
    return db


class _Log:
    def __init__(self, db: sqlite3.Connection, since: float, until: float) -> None:
        self.db, self.since, self.until = db, since, until
        # Hermes adds columns without raising its version, so ask.
        have = {row[1] for table in ("sessions", "messages") for row in db.execute(f"PRAGMA table_info({table})")}
        self.compacted = "compacted" if "compacted" in have else "0"
        self.not_rewound = f"(active IS NOT 0 OR {self.compacted})" if "active" in have else "1"
        parts = {name: name if name in have else "NULL" for name in ("billing_provider", "billing_base_url")}
        parts |= {"compacted": self.compacted, "not_rewound": self.not_rewound, "in_window": IN_WINDOW}
        self.select_sessions, self.select_rows = SELECT_SESSIONS.format(**parts), SELECT_ROWS.format(**parts)

    def conversations(self) -> Iterator[Conversation]:
        chains: dict[str, dict[str, Session]] = {}
        for recent in self._sessions(f"EXISTS (SELECT 1 FROM messages WHERE {IN_WINDOW})"):
            lineage = self._lineage(recent)
            chains.setdefault(lineage[0].id, {}).update({session.id: session for session in lineage})
        for members in chains.values():
            yield self._conversation(list(members.values()))

    def _sessions(self, condition: str, name: str = "") -> list[Session]:
        query = f"{self.select_sessions} WHERE {condition} ORDER BY started_at"
        found = self.db.execute(query, {"since": self.since, "until": self.until, "name": name})
        return [
            Session._make([*columns, sorted(parse_logged(rows)), opening and Opening(*parse_logged(opening))])
            for *columns, rows, opening in found
        ]

    def _conversation(self, chain: list[Session]) -> Conversation:
        root = chain[0]
        openings = [session.opening for session in chain if session.opening]
        has_copies = len(chain) > 1 or any(opening.compacted for opening in openings)
        rows = self._originals(chain) if has_copies else self._rows(root.rows)
        is_cut = any(opening.at <= self.since for opening in openings)
        asked = self._asked_before_the_window(chain) if is_cut else []
        return Conversation(
            session=root.id,
            openings={opening.row: opening.at for opening in openings},
            endpoints={(session.provider, session.base_url) for session in chain},
            messages=sum(len(session.rows) for session in chain),
            steps=_steps(rows, asked, attended=_is_attended(root)),
            said_before=[words for session in chain for words in self._said_before(session)] if is_cut else [],
        )

    def _lineage(self, session: Session) -> list[Session]:
        """The session, after those whose messages it began with copies of."""
        lineage = {session.id: session}
        while session.parent:
            parent = next(iter(self._sessions("id = :name", session.parent)), None)
            if not parent or parent.id in lineage or not _continues(session, parent):
                break
            lineage[parent.id] = session = parent
        return list(reversed(lineage.values()))

    def _rows(self, ids: list[int]) -> Iterator[Row]:
        for start in range(0, len(ids), ROWS_PER_QUERY):
            yield from self.db.execute(self.select_rows, (str(ids[start : start + ROWS_PER_QUERY]),)).fetchall()

    def _originals(self, chain: list[Session]) -> Iterator[Row]:
        """The rows, less the copies that a compression or a branch made."""
        recent = [session for session in chain if session.rows]
        starts = {session.id: self._starts_with_copies(session, chain[0]) for session in recent}
        copies = _Copies(self._older(chain) if any(starts.values()) else set())
        for session in recent:
            copies.begin(copying=starts[session.id])
            yield from (row for row in self._rows(session.rows) if not copies.holds(row))

    def _starts_with_copies(self, session: Session, root: Session) -> bool:
        """Whether a compression happened since the last row before the window."""
        last = self._last_before_the_window(session, self.compacted, self.not_rewound)
        return bool(last[0]) if last else session.id != root.id

    def _asked_before_the_window(self, chain: list[Session]) -> list[Request]:
        """The window may begin between a call and its result."""
        rows = (
            self._last_before_the_window(session, "CAST(tool_calls AS BLOB)", "role = 'assistant'") for session in chain
        )
        return [request for row in rows if row and row[0] for request in _requested(row[0])]

    def _said_before(self, session: Session) -> list[str]:
        query = (
            "SELECT substr(CAST(content AS BLOB), 1, ?) FROM messages WHERE session_id = ? AND timestamp <= ?"
            " AND role = 'user' AND content NOTNULL ORDER BY timestamp DESC LIMIT ?"
        )
        rows = self.db.execute(query, (EARLIER_BYTES, session.id, self.since, EARLIER_MESSAGES))
        return [(words or b"").decode(errors="replace") for (words,) in rows]

    def _last_before_the_window(self, session: Session, column: str, condition: str) -> Any:
        query = (
            f"SELECT {column} FROM messages WHERE session_id = ? AND timestamp <= ? AND {condition}"
            " ORDER BY timestamp DESC, id DESC LIMIT 1"
        )
        return self.db.execute(query, (session.id, self.since)).fetchone()

    def _older(self, chain: list[Session]) -> set[int]:
        query = (
            "SELECT CAST(tool_call_id AS TEXT), CAST(iif(role = 'tool', NULL, content) AS BLOB) FROM messages"
            " WHERE session_id = ? AND timestamp <= ?"
        )
        rows = (row for session in chain for row in self.db.execute(query, (session.id, self.since)))
        return {hash(call_id or content) for call_id, content in rows}


class _Copies:
    """Tells a compression's copies, which get new ids and times, from real repeats.

    Calls can share an id, so a repeat is a copy only from a compression to the first new call or request.
    """

    def __init__(self, seen: set[int]) -> None:
        self.seen = seen
        self.copying = self.has_copied = self.compacted = False
        self.last_call: str | None = None

    def begin(self, *, copying: bool) -> None:
        self.copying, self.has_copied = copying, False

    def holds(self, row: Row) -> bool:
        _, _, role, content, call_id, tool_calls, _, compacted = row
        is_summary = role != b"tool" and (content or b"").startswith(SUMMARY_PREFIXES)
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


def _steps(rows: Iterable[Row], asked: list[Request], *, attended: bool) -> Iterator[Step]:
    for row, at, role, content, call_id, tool_calls, tool_name, _ in rows:
        text = _text(content) if content else ""
        if role == b"tool":
            tool, arguments = _take(asked, call_id) or (tool_name or "unknown", {})
            yield Call(row, at, (call_id or str(row))[:MAX_NAME_CHARS], tool[:MAX_NAME_CHARS], arguments, text)
            if words := interjection(text):
                yield Speech(row, at, "person", words)
        elif role == b"assistant":
            if tool_calls:
                asked = _requested(tool_calls)
            if text:
                yield Speech(row, at, "agent", text)
        elif role == b"user" and text:
            yield from user_speech(row, at, text, attended=attended)


def _is_attended(root: Session) -> bool:
    """Whether a person writes the user rows. Hermes 0.13 gives a subagent its parent's source."""
    return root.source not in ("cron", "subagent") and (not root.parent or "_reset_from" in root.config)


def _continues(child: Session, parent: Session) -> bool:
    if "_branched_from" in child.config:
        return True
    # Hermes 0.13 marks a subagent only by starting it while its parent is still open.
    is_subagent = child.source != parent.source or child.started < parent.ended - 5
    return parent.end_reason == "compression" and not is_subagent


def _text(content: bytes) -> str:
    if content.startswith(b"\x00json:"):
        content = "\n".join(_text_parts(parse_logged(content[6:]))).encode(errors="replace")
    if len(content) > MAX_MESSAGE_BYTES:
        # Neither cut may fall inside an escape, or a result in JSON would no longer parse.
        head, tail = content[: MAX_MESSAGE_BYTES // 2], content[-MAX_MESSAGE_BYTES // 2 :]
        head = head[:-6] + head[-6:].partition(b"\\")[0]
        content = head.rstrip(b"\\") + b" " + tail.lstrip(b'\\"')
    return content.decode("utf-8", "replace")


def _text_parts(parts: Any) -> list[str]:
    """The text of a message that also holds images."""
    if isinstance(parts, dict):
        parts = parts.get("content", [parts])
    if not isinstance(parts, list):
        return [parts] if isinstance(parts, str) else []
    return [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]


def _requested(tool_calls: bytes) -> list[Request]:
    requested = []
    items = parse_logged(tool_calls)
    for item in items if isinstance(items, list) else []:
        function = item.get("function", item) if isinstance(item, dict) else None
        if not isinstance(function, dict):
            continue
        if function.get("name") == "tool_call":  # tool search hides the real call inside a bridge
            inner = parse_logged(function.get("arguments"))
            function = inner if isinstance(inner, dict) and "name" in inner else function
        name = function.get("name")
        requested.append(
            (item.get("id"), name if name and isinstance(name, str) else "unknown", function.get("arguments"))
        )
    return requested


def _take(asked: list[Request], call_id: str | None) -> tuple[str, Any] | None:
    for index, request in enumerate(asked):
        if request[0] in (call_id, None):
            return asked.pop(index)[1:]
    return None
