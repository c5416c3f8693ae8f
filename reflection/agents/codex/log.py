"""Reads Codex's rollout files, in the legacy layout and the paginated one."""

import re
import shlex
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from reflection.agents.codex.results import process_in, result_of
from reflection.agents.logs.results import ran
from reflection.agents.logs.rows import Row, Rows, parse_row, part, rows_in, text_in, time_of, word
from reflection.agents.logs.sessions import (
    MAX_OPEN_CALLS,
    MAX_TEXT_CHARS,
    Found,
    OpenCalls,
    Project,
    Session,
    with_times,
)
from reflection.agents.logs.tools import call_of
from reflection.agents.logs.typed import AT_THE_TERMINAL, refused, without_injected
from reflection.records.transcript import Call, Message, Result, Route, SkillLoad

FILE_NAME = re.compile(r"rollout-[\d-]{10}T[\d-]{8}-([^_.]+)[^.]*\.jsonl(?:\.zst)?")
SKILL = re.compile(r"<skill>\s*<name>([^<]{1,200})</name>")
SKILL_FILE = re.compile(r"([\w.-]{1,100})/SKILL\.md")
AFTER_THE_EDITORS_NOTES = "## My request for Codex:"
COPYING_GAP = 2  # seconds; a fork writes its parent's history in one burst
TIMED_ID = re.compile(r"(?P<time>[0-9a-f]{8}-[0-9a-f]{4})-7")  # a UUID of version 7 begins with when it was made


def sessions_in(home: Path) -> list[Session]:
    """Of one thread's files the latest is read, and a plain one before its compressed twin."""
    paths = [*home.glob("sessions/**/rollout-*"), *home.glob("archived_sessions/**/rollout-*")]
    originals = set(paths) - {path.with_name(f"{path.name}.zst") for path in paths}
    sessions = {
        name[1]: Session(name[1], changed, partial(_read, path))
        for path, changed in sorted(with_times(originals), key=lambda each: (each[1], each[0]))
        if (name := FILE_NAME.fullmatch(path.name))
    }
    return sorted(sessions.values(), key=lambda session: session.changed)


def _read(path: Path, since: float) -> Iterator[Found]:
    reader = _Reader()
    for number, row in _without_copies(rows_in(path, since)):
        yield from reader.read(number, row)


def _without_copies(rows: Rows) -> Rows:
    """A fork has its parent's heading after its own, and then the parent's rows until its own first turn."""
    own_id, is_copying, latest = "", False, 0.0
    for number, row in rows:
        payload, at = part(row, "payload"), time_of(row)
        if row.get("type") == "session_meta":
            own_id = own_id or word(payload, "id")
            is_copying = word(payload, "id") != own_id
        elif is_copying and (at - latest > COPYING_GAP or _is_no_older(word(payload, "turn_id"), than=own_id)):
            is_copying = False
        latest = max(latest, at)
        if not is_copying:
            yield number, row


def _is_no_older(turn_id: str, than: str) -> bool:
    """False unless both ids tell their time."""
    turn, thread = TIMED_ID.match(turn_id), TIMED_ID.match(than)
    return bool(turn and thread and turn["time"] >= thread["time"])


class _Reader:
    def __init__(self) -> None:
        self.number, self.at = 0, 0.0  # of the row at hand
        self.provider, self.is_a_subagent = "", False
        self.open = OpenCalls()
        self.running: dict[str, Call] = {}  # by the number of its process
        self.known = deque[str](maxlen=10 * MAX_OPEN_CALLS)  # the ids of calls, which events tell of a second time

    def read(self, number: int, row: Row) -> Iterator[Found]:
        self.number, self.at = number, time_of(row)
        kind, payload = row.get("type"), part(row, "payload")
        if kind == "session_meta":
            self.provider = word(payload, "model_provider")
            self.is_a_subagent = "subagent" in part(payload, "source")
            yield Project(word(payload, "cwd"))
        elif kind == "turn_context":
            yield Route(self.provider, "", word(payload, "model"))
        elif kind == "response_item":
            yield from self._response_item(payload)
        elif kind == "event_msg":
            yield from self._event(part(payload, "item") if payload.get("type") == "item_completed" else payload)

    def _response_item(self, item: Row) -> Iterator[Found]:
        """A user's item is not heard: it also carries what Codex injects, and an event has the person's words."""
        kind, call_id = item.get("type"), word(item, "call_id")
        if kind in ("function_call", "custom_tool_call") and call_id not in self.known:
            self.known.append(call_id)
            self.open.open(call_id, word(item, "name"), _arguments_of(item))
        elif kind in ("function_call_output", "custom_tool_call_output") and call_id in self.open:
            yield from self._answered(call_id, text_in(item.get("output")))
        elif kind == "message" and (text := text_in(item.get("content"))):
            if item.get("role") == "assistant":
                yield Message(self.number, self.at, "agent", text)
            elif skill := SKILL.match(text):
                yield SkillLoad(self.number, skill[1], text, self.at)

    def _event(self, event: Row) -> Iterator[Found]:
        kind = event.get("type")
        if kind in ("user_message", "UserMessage"):
            while self.running:  # they were left to run, and may never end
                yield self._dated_now(self.running.popitem()[1])
            text = word(event, "message") or text_in(event.get("content"))
            if words := without_injected(text.rpartition(AFTER_THE_EDITORS_NOTES)[2]):
                speaker = None if self.is_a_subagent else AT_THE_TERMINAL
                yield Message(self.number, self.at, "person" if speaker else "machine", words, speaker)
        elif kind in ("exec_command_end", "CommandExecution") and event.get("source") != "user_shell":
            yield from self._ended(word(event, "call_id") or word(event, "id"), event)

    def _answered(self, call_id: str, output: str) -> Iterator[Found]:
        tool, arguments = self.open.pop(call_id)
        result = result_of(output)
        if tool == "write_stdin":
            yield from self._polled(str(arguments.get("session_id")), result)
            return
        call = call_of(self.number, self.at, call_id, tool, arguments, result)
        if (process := process_in(output)) and len(self.running) < MAX_OPEN_CALLS:
            self.running[process] = call
            return
        yield call
        if result.exit_code == 0 and (skill := SKILL_FILE.search(call.command)) and result.output.startswith("---"):
            yield SkillLoad(self.number, skill[1], result.output, self.at)

    def _polled(self, process: str, result: Result) -> Iterator[Call]:
        """What a poll brings is the outcome of the command that began the process."""
        if call := self.running.get(process):
            output = f"{call.result.output}\n{result.output}".strip()[-MAX_TEXT_CHARS:]
            call.result = Result(output, result.exit_code, unfinished=result.exit_code is None)
            if result.exit_code is not None:
                yield self._dated_now(self.running.pop(process))

    def _ended(self, call_id: str, event: Row) -> Iterator[Call]:
        """Code mode runs commands inside a script, so that only this event tells of them."""
        code = event.get("exit_code")
        result = ran(word(event, "aggregated_output"), code) if isinstance(code, int) else Result(unfinished=True)
        result = refused() if event.get("status") == "declined" else result
        if process := next((name for name, call in self.running.items() if call.id == call_id), None):
            self.running[process].result = result
            yield self._dated_now(self.running.pop(process))
        elif call_id not in self.known:
            self.known.append(call_id)
            yield call_of(self.number, self.at, call_id, "exec_command", {"cmd": _line(event.get("command"))}, result)

    def _dated_now(self, call: Call) -> Call:
        return replace(call, row=self.number, at=self.at)


def _arguments_of(item: Row) -> dict[str, Any]:
    if "input" in item:
        return {"patch" if item.get("name") == "apply_patch" else "script": word(item, "input")}
    arguments = parse_row(word(item, "arguments")) or {}
    for setting in ("yield_time_ms", "max_output_tokens", "timeout_ms", "justification", "prefix_rule"):
        arguments.pop(setting, None)  # they differ from call to call, and change nothing that it does
    return arguments | ({"command": _line(arguments["command"])} if "command" in arguments else {})


def _line(command: Any) -> str:
    """`["bash", "-lc", LINE]` runs LINE."""
    if not isinstance(command, list):
        return str(command or "")
    words = list(map(str, command))
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)
