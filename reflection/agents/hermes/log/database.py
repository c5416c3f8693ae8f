"""Opens `state.db` while Hermes writes it: read-only, and whichever version of Hermes made it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from reflection.agents.logs.sqlite import connect_read_only

FILE_NAME = "state.db"
# Hermes adds columns without raising its version. One that a log lacks is read as NULL.
OPTIONAL_COLUMNS = """billing_provider billing_base_url model cwd user_id chat_type origin_json
    active compacted observed display_kind message_uid
    input_tokens output_tokens actual_cost_usd estimated_cost_usd""".split()
OPTIONAL_USAGE_COLUMNS = ("task", "last_seen")

# SQLite lets a value of any type into any column, hence the casts.
SEAT_COLUMNS = """CAST(ifnull(source, '') AS TEXT), CAST(ifnull({user_id}, '') AS TEXT), {chat_type}, {origin_json}"""
# Newer Hermes retires a row when it copies it. The original is read, since it stands where the message was said.
HAS_LIVE_COPY = """ OR EXISTS (SELECT 1 FROM messages AS copy WHERE copy.session_id = messages.session_id
    AND copy.timestamp = messages.timestamp AND copy.message_uid = messages.message_uid
    AND ({active} IS NOT 0 OR {compacted}))"""


class Database:
    """A query may name in braces an optional column, `{seat}` for `seat_of`'s columns, and `{not_rewound}`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        columns = self._columns_of("sessions") | self._columns_of("messages")
        usage_columns = self._columns_of("session_model_usage")
        self.has_uids, self.has_model_usage = "message_uid" in columns, bool(usage_columns)
        parts = {name: name if name in columns else "NULL" for name in OPTIONAL_COLUMNS}
        parts |= {name: name if name in usage_columns else "NULL" for name in OPTIONAL_USAGE_COLUMNS}
        not_rewound = "{active} IS NOT 0 OR {compacted}" + (HAS_LIVE_COPY if self.has_uids else "")
        self._parts = parts | {"not_rewound": f"({not_rewound.format(**parts)})", "seat": SEAT_COLUMNS.format(**parts)}
        self._filled_in: dict[str, str] = {}

    def select(self, query: str, values: tuple[Any, ...] | dict[str, Any] = ()) -> sqlite3.Cursor:
        if query not in self._filled_in:
            self._filled_in[query] = query.format(**self._parts)
        return self._connection.execute(self._filled_in[query], values)

    def _columns_of(self, table: str) -> set[str]:
        return {row[1] for row in self._connection.execute(f"PRAGMA table_info({table})")}


def has_a_log(home: Path) -> bool:
    return (home / FILE_NAME).exists()


@contextmanager
def opened(home: Path) -> Iterator[Database]:
    """Raises sqlite3.Error or OSError if the log is missing or broken."""
    with closing(connect_read_only(home / FILE_NAME)) as connection:
        yield Database(connection)
