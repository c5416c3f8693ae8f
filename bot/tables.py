"""The bot's own tables, in the engine's database. Add a script to change them; never edit a released one."""

from collections.abc import Callable
from time import time

from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.files import journal

MIGRATIONS = [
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
]


def open_engine(settings: BotSettings, clock: Callable[[], float] = time) -> Engine[BotSettings]:
    """Returns the engine, after migrating the database and settling any write that a crash left open."""
    engine = Engine(settings, clock)
    engine.store.migrate("bot", MIGRATIONS)
    journal.settle(engine)
    return engine
