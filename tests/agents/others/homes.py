"""Homes of Claude Code, Codex and OpenClaw, with invented rows in each one's layout."""

import json
import sqlite3
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime

import zstandard

from reflection.detect.incidents import examine
from reflection.records.transcript import Call, Message

KEYS = {"claude-code": "claude_code", "codex": "codex", "openclaw": "openclaw"}
DENIED = "The user doesn't want to proceed with this tool use. The tool use was rejected."
THREAD = "019d0000-0000-7000-8000-00000000000a"


def name(world, profile, **settings):
    home = world.folder / f".{profile}"
    home.mkdir(exist_ok=True)
    world.configure(**{KEYS[profile]: {"home": str(home), **settings}})
    return home


def stamped(rows, at=None):
    """Rows that have no time get one, a millisecond apart."""
    at = at or time.time() - 60
    times = (datetime.fromtimestamp(at + n / 1000, UTC).isoformat() for n in range(len(rows)))
    return [{"timestamp": moment} | row for row, moment in zip(rows, times, strict=True)]


def write(path, rows, at=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in stamped(rows, at))
    return path


def transcripts(world, profile):
    [chosen] = world.engine.profiles_named([profile])
    scanner = world.engine.scanner()
    found = list(scanner.transcripts(chosen, time.time() - 86400))
    assert not scanner.warnings
    return found


def steps(world, profile):
    return [step for transcript, _ in transcripts(world, profile) for step in transcript.steps]


def typed(world, profile):
    return [each.text for each in steps(world, profile) if isinstance(each, Message) and each.role == "person"]


def calls(world, profile):
    return [each for each in steps(world, profile) if isinstance(each, Call)]


def failures(world, profile):
    return [each for found in transcripts(world, profile) for each in examine(*found)[1] if each.kind == "failure"]


class Claude:
    def __init__(self, world, **settings):
        self.home = name(world, "claude-code", **settings)

    def log(self, rows, session="s1", at=None):
        return write(self.home / f"projects/-srv-shop/{session}.jsonl", rows, at)

    @staticmethod
    def user(content, **more):
        return [{"type": "user", "uuid": str(uuid.uuid4()), "cwd": "/srv/shop", "message": {"content": content}} | more]

    @staticmethod
    def answer(content, model="claude-test"):
        return [{"type": "assistant", "uuid": str(uuid.uuid4()), "message": {"model": model, "content": content}}]

    def call(self, tool, arguments, output, is_error=False):
        call_id = f"toolu_{uuid.uuid4().hex}"
        asked = self.answer([{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])
        return asked + self.user(
            [{"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": is_error}]
        )

    def shell(self, command, output="ok", code=0):
        return self.call("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))


class Codex:
    def __init__(self, world):
        self.home = name(world, "codex")

    def log(self, rows, thread=THREAD, **meta):
        heading = [self.heading(thread, **meta), {"type": "turn_context", "payload": {"model": "gpt-test"}}]
        return write(self.home / f"sessions/2030/01/02/rollout-2030-01-02T03-04-05-{thread}.jsonl", heading + rows)

    @staticmethod
    def heading(thread, **more):
        return {"type": "session_meta", "payload": {"id": thread, "cwd": "/srv/shop", "source": "cli"} | more}

    @staticmethod
    def event(kind, **fields):
        return [{"type": "event_msg", "payload": {"type": kind, **fields}}]

    @staticmethod
    def item(kind, **fields):
        return [{"type": "response_item", "payload": {"type": kind, **fields}}]

    def user(self, words):
        return self.item("message", role="user", content=[{"text": words}]) + self.event("user_message", message=words)

    def call(self, tool, arguments, output, call_id=None, between=()):
        call_id = call_id or uuid.uuid4().hex
        asked = self.item("function_call", name=tool, arguments=json.dumps(arguments), call_id=call_id)
        return [*asked, *between, *self.item("function_call_output", call_id=call_id, output=output)]

    def shell(self, command, output="ok", code=0, **more):
        return self.call(
            "exec_command", {"cmd": command}, f"Process exited with code {code}\nOutput:\n{output}", **more
        )


class OpenClaw:
    def __init__(self, world):
        self.home = name(world, "openclaw")

    def log(self, events, session="s1", key="agent:main:main", channel=None, agent="main", **header):
        """Every other event is compressed."""
        path = self.home / f"agents/{agent}/agent/openclaw-agent.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as db, db:
            db.executescript("""
                CREATE TABLE IF NOT EXISTS session_windows (session_id, session_key, channel);
                CREATE TABLE IF NOT EXISTS transcript_events (session_id, seq, event_json, event_zstd, created_at);
                CREATE TABLE IF NOT EXISTS auth_state (token)""")
            db.execute("INSERT INTO session_windows VALUES (?, ?, ?)", (session, key, channel))
            for seq, event in enumerate(stamped([{"type": "session", "cwd": "/srv/claw"} | header, *events])):
                text = json.dumps(event)
                stored = (None, zstandard.compress(text.encode())) if seq % 2 else (text, None)
                db.execute(
                    "INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)", (session, seq, *stored, time.time() * 1000)
                )
        return path

    @staticmethod
    def user(words, **more):
        return [{"type": "message", "message": {"role": "user", "content": words, **more}}]

    @staticmethod
    def call(tool, arguments, output, **details):
        block = {"type": "toolCall", "id": uuid.uuid4().hex, "name": tool, "arguments": arguments}
        result = {"role": "toolResult", "toolCallId": block["id"], "content": [{"type": "text", "text": output}]}
        asked = {"role": "assistant", "provider": "own", "model": "m", "content": [block]}
        return [
            {"type": "message", "message": each} for each in (asked, result | {"isError": False, "details": details})
        ]

    def shell(self, command, output="ok", code=0):
        return self.call("exec", {"command": command}, output, exitCode=code)
