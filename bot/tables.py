"""The bot's own tables, in the engine's database. Add a step to change them; never edit a released one."""

import json

from reflection.store.database import Database, Migration


def _mark_verdicts(db: Database) -> None:
    """A summary that waited in format 1 showed its verdicts only by their emoji."""
    for number, content in db.run("SELECT id, content FROM deliveries WHERE kind = 'summary'").fetchall():
        post = json.loads(content)
        post["verdicts"] = [line for line in post["blocks"][0][1].split("\n") if line.startswith(("🔁", "✅", "📉"))]
        db.run("UPDATE deliveries SET content = ? WHERE id = ?", json.dumps(post), number)


MIGRATIONS: list[Migration] = [
    """
    CREATE TABLE deliveries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, channel TEXT NOT NULL, chat TEXT NOT NULL, kind TEXT NOT NULL,
        content TEXT NOT NULL, asked INTEGER NOT NULL, parts_sent INTEGER NOT NULL DEFAULT 0, at REAL NOT NULL,
        tries INTEGER NOT NULL DEFAULT 0, rendered TEXT);
    CREATE TABLE cards (
        channel TEXT, chat TEXT, message TEXT, subject TEXT NOT NULL, PRIMARY KEY (channel, chat, message));
    CREATE INDEX cards_by_subject ON cards (subject);
    CREATE TABLE offers (
        channel TEXT, chat TEXT, subject TEXT, day TEXT NOT NULL, asked INTEGER NOT NULL,
        PRIMARY KEY (channel, chat, subject));
    CREATE TABLE members (
        channel TEXT, role TEXT, id TEXT, name TEXT NOT NULL, paired_by TEXT NOT NULL, PRIMARY KEY (channel, role, id));
    CREATE TABLE pairing_codes (digest TEXT PRIMARY KEY, summary_only INTEGER NOT NULL, expires REAL NOT NULL)
    """,
    _mark_verdicts,
]
