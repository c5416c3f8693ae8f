"""The SQLite file itself: connections, transactions and migrations."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from reflection.errors import Refused
from reflection.records.base import Record
from reflection.records.work import fits
from reflection.wording import say

FILE_NAME = "dreambot.db"
BUSY_SECONDS = 60

R = TypeVar("R", bound=Record)
Migration = str | Callable[["Database"], None]


class Database:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
        self.path = folder / FILE_NAME
        self._threads = threading.local()

    @property
    def connection(self) -> sqlite3.Connection:
        """One for each thread, so that a transaction belongs to the thread that began it."""
        if not hasattr(self._threads, "connection"):
            self._threads.connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None)
            self._threads.connection.create_function("fits", 2, fits, deterministic=True)
            self._threads.next_to_write = FileLock(self.path.with_name("next-to-write.lock"))
        return self._threads.connection  # type: ignore[no-any-return]

    def close(self) -> None:
        """Closes this thread's connection. The next use opens another."""
        self.connection.close()
        del self._threads.connection

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        if self.connection.in_transaction or sql.lstrip().startswith("SELECT"):
            return self.connection.execute(sql, values)
        # SQLite keeps no queue of writers, so a tap would wait out a whole run of a dream's short transactions.
        with self._threads.next_to_write.acquire(poll_interval=0.001):
            return self.connection.execute(sql, values)

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Joins the transaction under way, if there is one."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def records(self, kind: type[R], sql: str, *values: Any) -> list[R]:
        return [kind.model_validate_json(text) for text in self.column(sql, *values)]

    def migrate(self, part: str, migrations: Sequence[Migration]) -> None:
        """Runs the steps that this part of the file has not had yet: all of them, or none."""
        if self._version(part) == len(migrations):
            return
        with FileLock(self.path.with_suffix(".lock")):  # SQLite does not wait its turn to switch to WAL
            if (version := self._version(part)) > len(migrations):
                raise Refused(say("store.newer", path=self.path, found=version, known=len(migrations)))
            self.run("PRAGMA journal_mode = WAL")
            with self.transaction():
                self.run("CREATE TABLE IF NOT EXISTS versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL)")
                for migration in migrations[version:]:
                    if isinstance(migration, str):
                        self.run_script(migration)
                    else:
                        migration(self)
                self.run("REPLACE INTO versions VALUES (?, ?)", part, len(migrations))

    def run_script(self, script: str) -> None:
        """Each statement must end its line with `;`. sqlite3's own `executescript` would commit the transaction."""
        for statement in script.split(";\n"):
            self.run(statement)

    def plan_wiping(self) -> None:
        """Call this in a transaction that erases text. It is then wiped even if this process is killed."""
        self.set_fact("needs wiping", True)

    def wipe_erased_text(self) -> None:
        """Erased text stays in the file's free pages and in its write-ahead log until both are written anew."""
        if self.fact("needs wiping"):
            self.run("VACUUM")
            is_busy = self.run("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            self.set_fact("needs wiping", bool(is_busy))

    def fact(self, name: str, default: Any = None) -> Any:
        """A small fact kept by name, such as how far a profile has been read. Their table is called `notes`."""
        found = self.value("SELECT value FROM notes WHERE name = ?", name)
        return default if found is None else json.loads(found)

    def set_fact(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def _version(self, part: str) -> int:
        is_set_up = self.value("SELECT 1 FROM sqlite_master WHERE name = 'versions'")
        return (is_set_up and self.value("SELECT version FROM versions WHERE part = ?", part)) or 0


class Table:
    def __init__(self, db: Database) -> None:
        self.db = db
