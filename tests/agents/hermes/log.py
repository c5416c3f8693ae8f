"""What Hermes does to its log besides adding to it."""

import sqlite3
from contextlib import closing

from bot.demo.home import shell

NEWER_COLUMNS = """
ALTER TABLE messages ADD active INTEGER DEFAULT 1;
ALTER TABLE messages ADD compacted INTEGER DEFAULT 0;
ALTER TABLE messages ADD message_uid TEXT;
ALTER TABLE sessions ADD billing_provider TEXT;
ALTER TABLE sessions ADD billing_base_url TEXT;
"""


def sql(world, statement, *values):
    with closing(sqlite3.connect(world.home.log)) as db, db:
        return db.execute(statement, values).fetchall()


def upgrade(world):
    with closing(sqlite3.connect(world.home.log)) as db:
        db.executescript(NEWER_COLUMNS)


def describe(world, session, **columns):
    sql(
        world,
        f"UPDATE sessions SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?",
        *columns.values(),
        session,
    )


def missing(program, call_id=None):
    """A failure that is known by its program's name."""
    request, result = shell(program, f"bash: {program}: command not found", 127)
    if call_id:
        request["tool_calls"][0]["id"] = result["tool_call_id"] = call_id
    return [request, result]
