"""The engine's tables. Add a step to change them, or the JSON in a `record`; never edit a released one."""

from reflection.store.database import Migration
from reflection.store.migrations.format_2 import upgrade_to_format_2
from reflection.store.migrations.format_3 import upgrade_to_format_3

MIGRATIONS: list[Migration] = [
    """
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE episodes (
        profile TEXT, session TEXT, day TEXT, record TEXT NOT NULL, PRIMARY KEY (profile, session, day));
    CREATE TABLE marks (
        profile TEXT, session TEXT, day TEXT, origin INTEGER NOT NULL, marks TEXT NOT NULL,
        PRIMARY KEY (profile, session, day));
    CREATE TABLE issues (id INTEGER PRIMARY KEY AUTOINCREMENT, merged_into INTEGER, record TEXT);
    CREATE TABLE fingerprints (fingerprint TEXT PRIMARY KEY, issue INTEGER NOT NULL);
    CREATE TABLE incidents (
        key TEXT PRIMARY KEY, issue INTEGER NOT NULL, profile TEXT NOT NULL, session TEXT NOT NULL,
        day TEXT NOT NULL, at REAL NOT NULL, kind TEXT NOT NULL, probe INTEGER NOT NULL, wasted INTEGER NOT NULL,
        record TEXT);
    CREATE INDEX incidents_by_issue ON incidents (issue, at);
    CREATE TABLE findings (id INTEGER PRIMARY KEY, at REAL NOT NULL, record TEXT NOT NULL);
    CREATE TABLE patches (id INTEGER PRIMARY KEY AUTOINCREMENT, status TEXT NOT NULL, record TEXT);
    CREATE INDEX patches_by_status ON patches (status);
    CREATE TABLE writes (id INTEGER PRIMARY KEY AUTOINCREMENT, open INTEGER NOT NULL, record TEXT NOT NULL);
    CREATE TABLE dreams (id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, record TEXT NOT NULL, report TEXT);
    CREATE TABLE events (id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, record TEXT NOT NULL)
    """,
    upgrade_to_format_2,
    upgrade_to_format_3,
    """
    CREATE TABLE stops (
        profile TEXT, patch TEXT, session TEXT, at REAL, is_override INTEGER,
        PRIMARY KEY (patch, at, profile, session, is_override))
    """,
]
