"""Turns the rows of Hermes's log into messages, calls and skill loads."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Final

from reflection.agents.hermes.log.senders import Seat
from reflection.agents.hermes.log.tools import read_call
from reflection.agents.hermes.log.user_rows import interjection, read_user_row
from reflection.agents.logs.results import read_result
from reflection.json_text import parse_logged
from reflection.records.base import DAY
from reflection.records.transcript import Call, Message, SkillLoad, Step

# Of a longer text the two ends are read. The limit drops once a day of one conversation holds MAX_DAY_CHARS.
MAX_TEXT_BYTES, SHORT_TEXT_BYTES, MAX_DAY_CHARS = 1_000_000, 8000, 20_000_000
MAX_NAME_CHARS = 1000
TYPED_KINDS = (None, "", "steer", "skill_invocation")  # the values of `display_kind` on rows that a person sent
# What our own plugin added, which must never be learnt from: a field of a JSON result, or text after any other.
LESSONS = re.compile(
    rb', "dreambot": "(?:\\n)*\[dreambot lessons\](?:[^"\\]|\\.)*+"'
    rb"|(?:\n\n|\\n\\n)?\[dreambot lessons\]"
    rb'(?:\n(?:(?!\[dreambot lessons\]).)*?|(?:(?!\[dreambot lessons\]|(?<!\\)", ").)*?)'  # in JSON, within one string
    rb"(?:\[/dreambot lessons\]|(?=\n\.\.\.\n</persisted-output>))",  # a preview may cut it off
    re.S,
)

# id, time, role, content, tool_call_id, tool_calls, tool_name, display_kind, message_uid, compacted
Row = tuple[int, float, bytes, bytes | None, str | None, bytes | None, str | None, str | None, str | None, int]
ROLE: Final = 2  # its place in a row
Request = tuple[Any, str, Any]  # a call's id, tool and arguments


def read_steps(rows: Iterable[Row], seat: Seat | None) -> Iterator[Step | SkillLoad]:
    """`seat` is None if no person writes the session's user rows."""
    asked: list[Request] = []
    day_ends, kept = 0.0, 0
    for row, at, role, content, call_id, tool_calls, tool_name, kind, _, _ in rows:
        if at >= day_ends:
            day_ends, kept = at + DAY, 0
        limit = MAX_TEXT_BYTES if kept < MAX_DAY_CHARS else SHORT_TEXT_BYTES
        text = _text(content, limit)
        kept += len(text)
        if role == b"tool":
            tool, arguments = _take(asked, call_id, tool_name)
            call_id = (call_id or str(row))[:MAX_NAME_CHARS]
            call = read_call(row, at, call_id, tool[:MAX_NAME_CHARS], _arguments(arguments, limit), read_result(text))
            if tool == "skill_view":
                yield from _skill_loaded_by(call)
            yield call
            if seat and (words := interjection(text)):
                yield from read_user_row(row, at, words, seat)
        elif role == b"assistant":
            if tool_calls:
                asked = _requested(tool_calls)
                kept += len(tool_calls)
            if text and kind != "hidden":
                yield Message(row, at, "agent", text)
        elif role == b"user":
            yield from read_user_row(row, at, text, seat if kind in TYPED_KINDS else None)


def _text(content: bytes | None, limit: int) -> str:
    if not content:
        return ""
    if content.startswith(b"\x00json:"):
        content = "\n".join(_text_parts(parse_logged(content[6:]))).encode(errors="replace")
    if content.find(b"[dreambot lessons]") >= 0:  # on bytes, `in` first tries to read it as a number, which is slow
        content = LESSONS.sub(b"", content)
    if len(content) > limit:
        # Neither cut may fall inside an escape, or a result in JSON would no longer parse.
        head, tail = content[: limit // 2], content[-limit // 2 :]
        head = head[:-6] + head[-6:].partition(b"\\")[0]
        content = head.rstrip(b"\\") + b" " + tail.lstrip(b'\\"')
    return content.decode("utf-8", "replace")


def _text_parts(parts: Any) -> list[str]:
    """The text of a message that also holds images."""
    if isinstance(parts, dict):
        parts = parts.get("content", [parts])
    if not isinstance(parts, list):
        return [parts] if isinstance(parts, str) else []
    return [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]


def _requested(tool_calls: bytes) -> list[Request]:
    requested = []
    items = parse_logged(tool_calls)
    for item in items if isinstance(items, list) else []:
        function = item.get("function", item) if isinstance(item, dict) else None
        if not isinstance(function, dict):
            continue
        if function.get("name") == "tool_call":
            function = _bridged(_arguments(function.get("arguments"))) or function
        name = function.get("name")
        tool = name if name and isinstance(name, str) else "unknown"
        requested.append((item.get("id"), tool, function.get("arguments")))
    return requested


def _bridged(arguments: dict[str, Any]) -> dict[str, Any] | None:
    """The real call inside tool search's bridge. Several calls share one result, so they stay the bridge's."""
    calls = arguments.get("calls", [arguments])
    calls = parse_logged(calls) if isinstance(calls, str) else calls
    inner = calls[0] if isinstance(calls, list) and len(calls) == 1 else calls
    return inner if isinstance(inner, dict) and "name" in inner else None


def _take(asked: list[Request], call_id: str | None, tool_name: str | None) -> tuple[str, Any]:
    """The tool and arguments of the request that a result answers. If that is lost, the result may name its tool."""
    for index, (request_id, tool, arguments) in enumerate(asked):
        if request_id == call_id or request_id is None:
            del asked[index]
            return tool, arguments
    return tool_name or "unknown", None


def _arguments(given: Any, limit: int = MAX_TEXT_BYTES) -> dict[str, Any]:
    if isinstance(given, str):
        is_plain = len(given) <= limit and "[dreambot" not in given
        given = parse_logged(given if is_plain else _text(given.encode(errors="replace"), limit))
    return given if isinstance(given, dict) else {}


def _skill_loaded_by(view: Call) -> Iterator[SkillLoad]:
    """Takes the skill's text out of the call, to keep it once. A repeated or oversized view comes without it."""
    result = view.result
    if result.error or result.unfinished or view.arguments.get("file_path") or not result.output.startswith("{"):
        return
    fields = _arguments(result.output)
    name, text = fields.get("name") or view.arguments.get("name"), fields.get("content")
    if isinstance(name, str):
        result.output = name
        yield SkillLoad(view.row, name, text if isinstance(text, str) else "", view.at)
