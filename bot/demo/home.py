"""Writes a Hermes home: skills, and a log in the columns that every Hermes release has."""

import json
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, user_id TEXT, model_config TEXT,
    parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, end_reason TEXT);
CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL,
    content TEXT, tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL NOT NULL);
CREATE INDEX IF NOT EXISTS idx_messages_session ON messages (session_id, timestamp);
"""

Messages = list[dict[str, Any]]


def user(words: str) -> Messages:
    return [{"role": "user", "content": words}]


def agent(words: str) -> Messages:
    return [{"role": "assistant", "content": words}]


def call(tool: str, arguments: dict[str, Any], result: object) -> Messages:
    call_id, function = f"call_{uuid.uuid4().hex[:12]}", {"name": tool, "arguments": json.dumps(arguments)}
    content = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return [
        {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": call_id, "content": content},
    ]


def shell(command: str, output: str, exit_code: int = 0) -> Messages:
    return call("terminal", {"command": command}, {"output": output, "exit_code": exit_code, "error": None})


class Home:
    def __init__(self, path: Path) -> None:
        self.path, self.log = path, path / "state.db"
        (path / "skills").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.log)) as db:
            db.executescript(SCHEMA)

    def skill(self, name: str, body: str, description: str = "A sample skill.") -> Path:
        path = self.path / "skills" / name / "SKILL.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"---\nname: {name}\ndescription: {description}\n---\n\n# {name}\n\n{body}\n", encoding="utf-8")
        return path

    def load(self, name: str) -> Messages:
        """The agent reads the skill as it is now."""
        content = (self.path / "skills" / name / "SKILL.md").read_text(encoding="utf-8")
        return call("skill_view", {"name": name}, {"success": True, "name": name, "content": content})

    def add(self, messages: Messages, at: float, session: str = "") -> str:
        """Stores a conversation, or more of one that exists, and returns its id."""
        session = session or uuid.uuid4().hex[:8]
        rows = []
        for each in messages:
            calls = each.get("tool_calls") and json.dumps(each["tool_calls"])
            rows.append((session, each["role"], each.get("content"), each.get("tool_call_id"), calls, at))
        with closing(sqlite3.connect(self.log)) as db, db:
            db.execute("INSERT OR IGNORE INTO sessions (id, source, started_at) VALUES (?, 'cli', ?)", (session, at))
            columns = "session_id, role, content, tool_call_id, tool_calls, timestamp"
            db.executemany(f"INSERT INTO messages ({columns}) VALUES (?, ?, ?, ?, ?, ?)", rows)
        return session
