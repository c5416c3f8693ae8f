"""Reads the conversations of one stretch of time, in short queries, at a cost that follows that window."""

import itertools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from reflection.agents.hermes.log.compression import Copies
from reflection.agents.hermes.log.database import Database
from reflection.agents.hermes.log.repeats import rows_written_again
from reflection.agents.hermes.log.senders import Seat, seat_of
from reflection.agents.hermes.log.steps import ROLE, Row, read_steps
from reflection.json_text import parse_logged
from reflection.records.transcript import Conversation, Route

EARLIER_ROWS = 5000  # before the window, searched for skills that were loaded
LAST_ROWS = 200  # of those, read whole: the last answer, calls still open, calls that the user refused
EARLIER_MESSAGES, EARLIER_BYTES = 5000, 2000  # of what the user said before the window
ROWS_PER_QUERY = 50

IN_WINDOW = "session_id = sessions.id AND timestamp > :since AND timestamp < :until"
AMONG_DESCENDANTS = """id IN (WITH RECURSIVE family(name) AS (SELECT value FROM json_each(:name)
    UNION SELECT child.id FROM sessions AS child JOIN family ON child.parent_session_id = name) SELECT * FROM family)"""
SELECT_SESSIONS = """
SELECT CAST(id AS TEXT), {seat}, CAST(ifnull({cwd}, '') AS TEXT),
    parent_session_id, CAST(ifnull(model_config, '') AS TEXT),
    ifnull(started_at + 0, 0), ifnull(ended_at + 0, 0), end_reason, CAST(ifnull({billing_provider}, '') AS TEXT),
    CAST(ifnull({billing_base_url}, '') AS TEXT), CAST(ifnull({model}, '') AS TEXT),
    (SELECT json_group_array(id) FROM messages
        WHERE session_id = sessions.id AND timestamp > :since AND timestamp < :until),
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
SELECT_KEYS = """
SELECT {message_uid}, CAST(tool_call_id AS TEXT), CAST(iif(role = 'tool', NULL, content) AS BLOB) FROM messages
WHERE session_id = ? AND timestamp <= ?"""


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


class WindowReader:
    """A *chain* is one conversation: a session, and those that continue it after compression."""

    def __init__(self, db: Database, since: float, until: float) -> None:
        self.db, self.since, self.until = db, since, until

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

    def _sessions(self, condition: str, name: str) -> list[Session]:
        query = f"{SELECT_SESSIONS} WHERE {condition} ORDER BY started_at"
        found = self.db.select(query, {"since": self.since, "until": self.until, "name": name})
        return [
            Session._make([*columns, sorted(parse_logged(rows)), first and FirstRow(*parse_logged(first))])
            for *columns, rows, first in found
        ]

    def _conversation(self, chain: list[Session]) -> Conversation:
        root = chain[0]
        firsts = [session.first_row for session in chain if session.first_row]
        rows = self._rows_in_the_window(chain)
        said_before: list[bytes] = []
        if any(first.at <= self.since for first in firsts):
            rows = itertools.chain(self._rows(self._rows_before(chain)), rows)
            said_before = self._said_before(chain)
        return Conversation(
            session=root.id,
            members=[session.id for session in chain],
            openings={first.row: first.at for first in firsts},
            routes=self._routes(chain),
            project=root.cwd,
            messages=sum(len(session.rows) for session in chain),
            steps=read_steps(self._written_once(rows, chain, said_before), _seat(root)),
            said_before=[words.decode(errors="replace") for words in said_before],
        )

    def _written_once(self, rows: Iterator[Row], chain: list[Session], said_before: list[bytes]) -> Iterator[Row]:
        """Copies are searched for only once a message has come twice, since that takes the whole session."""
        said = set(said_before)
        for row in rows:
            if row[ROLE] == b"user":
                _, at, _, content = row[:4]
                words = (content or b"")[:EARLIER_BYTES]
                if words in said and at > self.since:
                    copies = self._written_again(chain)
                    yield from (each for each in itertools.chain([row], rows) if each[0] not in copies)
                    return
                said.add(words)
            yield row

    def _written_again(self, chain: list[Session]) -> set[int]:
        outlines = (self.db.select(SELECT_OUTLINES, (session.id,)) for session in chain)
        return {copy for each in outlines for copy in rows_written_again(each)}

    def _routes(self, chain: list[Session]) -> list[Route]:
        routes: list[Route] = []
        for session in chain:
            used = self.db.select(SELECT_ROUTES, (session.id,)).fetchall() if self.db.has_model_usage else []
            first = Route(session.provider, session.base_url, session.model)  # all that its own columns keep
            if used:
                routes += map(Route._make, used)
            elif any(first):
                routes.append(first)
        return list(dict.fromkeys(routes))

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
        batches = (ids[start : start + ROWS_PER_QUERY] for start in range(0, len(ids), ROWS_PER_QUERY))
        return itertools.chain.from_iterable(sorted(self.db.select(SELECT_ROWS, (str(each),))) for each in batches)

    def _rows_in_the_window(self, chain: list[Session]) -> Iterator[Row]:
        root = chain[0]
        was_compressed = len(chain) > 1 or (root.first_row and root.first_row.compacted)
        return self._originals(chain) if was_compressed or self.db.has_uids else self._rows(root.rows)

    def _originals(self, chain: list[Session]) -> Iterator[Row]:
        """The rows, less the copies that a compression or a branch made."""
        recent = [session for session in chain if session.rows]
        starts = {session.id: self._starts_with_copies(session, chain[0]) for session in recent}
        copies = Copies(self._older(chain) if any(starts.values()) else set())
        for session in recent:
            copies.begin(copying=starts[session.id])
            yield from (row for row in self._rows(session.rows) if not copies.is_copy(row))

    def _starts_with_copies(self, session: Session, root: Session) -> bool:
        """Whether a compression happened since the last row before the window."""
        last = self._before(session, "{compacted}", 1, "{not_rewound}")
        return bool(last[0][0]) if last else session.id != root.id

    def _rows_before(self, chain: list[Session]) -> list[int]:
        """The ids of the rows before the window that bear on it."""
        ids = sorted(row for session in chain for (row,) in self._before(session, "id", EARLIER_ROWS))[-EARLIER_ROWS:]
        skill_rows = self.db.select(SELECT_SKILL_ROWS, (str(ids[:-LAST_ROWS]),))
        return sorted(row for (row,) in skill_rows) + ids[-LAST_ROWS:]

    def _said_before(self, chain: list[Session]) -> list[bytes]:
        start = f"substr(CAST(content AS BLOB), 1, {EARLIER_BYTES})"
        rows = (row for session in chain for row in self._before(session, start, EARLIER_MESSAGES, "role = 'user'"))
        return [words for (words,) in rows if words]

    def _before(self, session: Session, columns: str, limit: int, condition: str = "1") -> list[Any]:
        """The last rows before the window, the latest first."""
        query = (
            f"SELECT {columns} FROM messages WHERE session_id = ? AND timestamp <= ? AND {condition}"
            " ORDER BY timestamp DESC, id DESC LIMIT ?"
        )
        return self.db.select(query, (session.id, self.since, limit)).fetchall()

    def _older(self, chain: list[Session]) -> set[int]:
        """The hashes by which `Copies` knows the rows before the window."""
        rows = (row for session in chain for row in self.db.select(SELECT_KEYS, (session.id, self.since)))
        return {hash(uid or call_id or content) for uid, call_id, content in rows}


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
