"""Opens an agent's database while the agent writes it."""

import os
import sqlite3
from operator import methodcaller
from pathlib import Path


def connect_read_only(path: Path) -> sqlite3.Connection:
    # On a read-only mount with the agent closed, SQLite cannot make its side files. With no WAL, nothing is missed.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable={int(frozen)}", uri=True, timeout=10)
    db.text_factory = methodcaller("decode", "utf-8", "replace")
    db.execute("PRAGMA cache_size = 50")  # pages; each is read only once
    return db
