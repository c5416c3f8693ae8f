"""Reads `state.db` while Hermes writes it: read-only, in short queries, at a cost that follows the window."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from reflection.hermes.results import interjection
from reflection.hermes.transcript import Call, Conversation, Speech, Step, parse_json, user_speech

MAX_MESSAGE_BYTES = 1_000_000  # of a longer one, the two ends are read
ROWS_PER_QUERY = 500
SUMMARY_PREFIXES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY")


class Session(NamedTuple):
    id: str
    source: str
    parent: str | None
    config: str
    started: float
    ended: float | None
    end_reason: str | None
    provider: str
    base_url: str


def read_conversations(home: Path, since: float) -> Iterator[Conversation]:
    """Every conversation with a message after `since`. Raises sqlite3.Error or OSError if the log is broken."""
    path = home / "state.db"
    if path.exists():
        with closing(_connect(path)) as db:
            yield from _Log(db, since).conversations()


def _connect(path: Path) -> sqlite3.Connection:
    # On a read-only mount with Hermes closed, SQLite cannot make its side files. With no WAL, nothing is missed.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable={int(frozen)}", uri=True, timeout=10)


class _Log:
    def __init__(self, db: sqlite3.Connection, since: float) -> None:
        self.db, self.since = db, since
        # Hermes adds columns without raising its version, so ask.
        have = {row[1] for table in ("sessions", "messages") for row in db.execute(f"PRAGMA table_info({table})")}
        billing = [f"ifnull({name}, '')" if name in have else "''" for name in ("billing_provider", "billing_base_url")]
        self.select_sessions = (
            "SELECT id, source, parent_session_id, ifnull(model_config, ''), started_at, ended_at, end_reason,"
            f" {', '.join(billing)} FROM sessions"
        )
        self.compacted = "compacted" if "compacted" in have else "0"
        self.not_rewound = f"(active IS NOT 0 OR {self.compacted})" if "active" in have else "1"

    def conversations(self) -> Iterator[Conversation]:
        recent = "WHERE EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id AND timestamp > ?)"
        chains: dict[str, dict[str, Session]] = {}
        for row in self.db.execute(f"{self.select_sessions} {recent} ORDER BY started_at", (self.since,)).fetchall():
            lineage = self._lineage(Session(*row))
            chains.setdefault(lineage[0].id, {}).update({session.id: session for session in lineage})
        for root, members in chains.items():
            chain = list(members.values())
            rows = [self._row_ids(session) for session in chain]
            first = "SELECT id FROM messages WHERE session_id = ? ORDER BY timestamp, id LIMIT 1"
            origin = self.db.execute(first, (root,)).fetchone() or (0,)
            endpoints = {(session.provider, session.base_url) for session in chain}
            yield Conversation(root, origin[0], endpoints, sum(map(len, rows)), self._steps(chain, rows))

    def _lineage(self, session: Session) -> list[Session]:
        """The session, after those whose messages it began with copies of."""
        lineage = [session]
        while (child := lineage[0]).parent and all(child.parent != member.id for member in lineage):
            row = self.db.execute(f"{self.select_sessions} WHERE id = ?", (child.parent,)).fetchone()
            if not row or not _continues(child, parent := Session(*row)):
                break
            lineage.insert(0, parent)
        return lineage

    def _row_ids(self, session: Session) -> list[int]:
        query = "SELECT id FROM messages WHERE session_id = ? AND timestamp > ?"
        return sorted(row for (row,) in self.db.execute(query, (session.id, self.since)))

    def _rows(self, ids: list[int]) -> Iterator[Any]:
        for start in range(0, len(ids), ROWS_PER_QUERY):
            yield from self.db.execute(
                "SELECT id, CAST(timestamp AS REAL), role, CAST(content AS BLOB), tool_call_id,"
                f" CAST(tool_calls AS BLOB), tool_name, {self.compacted} FROM messages"
                f" WHERE id IN (SELECT value FROM json_each(?)) AND {self.not_rewound} ORDER BY id",
                (str(ids[start : start + ROWS_PER_QUERY]),),
            ).fetchall()

    def _steps(self, chain: list[Session], rows: list[list[int]]) -> Iterator[Step]:
        root = chain[0]
        attended = root.source not in ("cron", "subagent") and (not root.parent or "_reset_from" in root.config)
        starts = [self._starts_with_copies(session, root) for session in chain]
        copies = _Copies(self._older(chain) if any(s and ids for s, ids in zip(starts, rows, strict=True)) else set())
        asked: list[tuple[Any, str, Any]] = []
        for ids, starts_with_copies in zip(rows, starts, strict=True):
            copies.copying = starts_with_copies
            for row, at, role, content, call_id, tool_calls, tool_name, compacted in self._rows(ids):
                text = _text(content) if content else ""
                copies.enter(bool(compacted), is_summary=role != "tool" and text.startswith(SUMMARY_PREFIXES))
                if role == "tool":
                    tool, arguments = _take(asked, call_id) or (tool_name or "unknown", {})
                    if not copies.has_call(call_id or str(row)):
                        yield Call(row, at, call_id or str(row), tool, arguments, text)
                        if words := interjection(text):
                            yield Speech(row, at, "person", words)
                elif role == "assistant":
                    asked = _requested(tool_calls) if tool_calls else asked
                    if text and not text.startswith(SUMMARY_PREFIXES) and not copies.has_speech(text):
                        yield Speech(row, at, "agent", text)
                elif role == "user" and text and not copies.has_speech(text):
                    yield from user_speech(row, at, text, attended=attended)

    def _starts_with_copies(self, session: Session, root: Session) -> bool:
        """Whether a compression happened since the last row before the window."""
        query = f"SELECT {self.compacted} FROM messages WHERE session_id = ? AND timestamp <= ? ORDER BY timestamp DESC"
        last = self.db.execute(f"{query} LIMIT 1", (session.id, self.since)).fetchone()
        return bool(last[0]) if last else session is not root

    def _older(self, chain: list[Session]) -> set[int]:
        query = (
            "SELECT tool_call_id, CAST(iif(role = 'tool', NULL, content) AS BLOB) FROM messages"
            " WHERE session_id = ? AND timestamp <= ?"
        )
        rows = (row for session in chain for row in self.db.execute(query, (session.id, self.since)))
        return {hash(call_id or _text(content or b"")) for call_id, content in rows}


class _Copies:
    """Tells a compression's copies, which get new ids and times, from real repeats.

    Identical retries can share a call id, so a repeat is a copy only from a compression to the first new call.
    """

    def __init__(self, seen: set[int]) -> None:
        self.seen = seen
        self.copying = self.compacted = False
        self.last_call = ""

    def enter(self, compacted: bool, *, is_summary: bool) -> None:
        self.copying = self.copying or is_summary or (self.compacted and not compacted)
        self.compacted = compacted

    def has_call(self, call_id: str) -> bool:
        # Nothing marks where an earlier compression's first copies begin among the compacted rows.
        is_copy = hash(call_id) in self.seen and (self.copying or (self.compacted and call_id != self.last_call))
        self.seen.add(hash(call_id))
        self.copying, self.last_call = self.copying and is_copy, call_id
        return is_copy

    def has_speech(self, text: str) -> bool:
        is_copy = (self.copying or self.compacted) and hash(text) in self.seen
        self.seen.add(hash(text))
        return is_copy


def _continues(child: Session, parent: Session) -> bool:
    if "_branched_from" in child.config:
        return True
    # Hermes 0.13 marks a subagent only by starting it while its parent is still open.
    is_subagent = child.source != parent.source or child.started < (parent.ended or 0) - 5
    return parent.end_reason == "compression" and not is_subagent


def _text(content: bytes) -> str:
    if content.startswith(b"\x00json:"):
        parts = parse_json(content[6:])
        parts = parts.get("content", [parts]) if isinstance(parts, dict) else parts
        texts = [part.get("text", "") for part in parts if isinstance(part, dict)] if isinstance(parts, list) else []
        content = "\n".join(map(str, texts)).encode(errors="replace")
    if len(content) > MAX_MESSAGE_BYTES:
        content = content[: MAX_MESSAGE_BYTES // 2] + b" " + content[-MAX_MESSAGE_BYTES // 2 :]
    return content.decode(errors="replace")


def _requested(tool_calls: bytes) -> list[tuple[Any, str, Any]]:
    """The id, tool and arguments of each call in an assistant row."""
    requested = []
    items = parse_json(tool_calls.decode(errors="replace"))
    for item in items if isinstance(items, list) else []:
        function = item.get("function", item) if isinstance(item, dict) else None
        if not isinstance(function, dict):
            continue
        if function.get("name") == "tool_call":  # tool search hides the real call inside a bridge
            inner = parse_json(function.get("arguments"))
            function = inner if isinstance(inner, dict) and "name" in inner else function
        requested.append((item.get("id"), str(function.get("name") or "unknown"), function.get("arguments")))
    return requested


def _take(asked: list[tuple[Any, str, Any]], call_id: str | None) -> tuple[str, Any] | None:
    for index, (asked_id, _, _) in enumerate(asked):
        if asked_id in (call_id, None):
            return asked.pop(index)[1:]
    return None
