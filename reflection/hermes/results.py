"""The shapes that tool results come in: Hermes's own, and those that MCP tools and plugins bring."""

import json
import re
from dataclasses import dataclass
from typing import Any

NEVER_RAN = (
    "[Tool execution cancelled",
    "[Tool execution skipped",
    "Skipped:",
    "[Request interrupted",
    "The user doesn't want to",
    "<tool_use_error>Cancelled",
    "<tool_use_error>Sibling tool call",
)
WRAPPER = re.compile(
    r"<untrusted_tool_result[^>]{0,300}>.{0,1000}?\n\n|<persisted-output>.{0,1000}?Preview[^\n]{0,99}\n", re.S
)
SUFFIXES = ("\n\n[Tool loop ", "\n\n[Subdirectory context", "\n\n[OUT-OF-BAND", "\n</untrusted_tool_result>")
INTERJECTION = re.compile(r"\[OUT-OF-BAND USER MESSAGE[^\]]{0,200}\](.*)\[/OUT-OF-BAND USER MESSAGE\]", re.S)
CODE_FIRST = re.compile(r"(?:Error: )?Exit code:? (-?\d{1,5})\b|<returncode>(-?\d{1,5})</returncode>\s*(?:<output>)?")
CODE_LAST = re.compile(r"(?:exited with (?:code|status)|\nexit code:?) (-?\d{1,5})[)\].]?\s*$", re.I)
BAD_STATUSES = ("error", "timeout", "timed_out", "blocked", "denied", "forbidden")
NO_ERROR = ("", "none", "null", "false", "ok", "success", "0")

_decode = json.JSONDecoder().raw_decode


@dataclass(slots=True)
class Result:
    output: str = ""
    exit_code: int | None = None
    error: str = ""  # what the result itself declares to have gone wrong
    is_data: bool = False  # a structured answer, whose strings are content and not verdicts
    excused: bool = False  # it never ran, was interrupted, or its exit code means no error


def read_result(content: str) -> Result:
    if content.startswith(NEVER_RAN):
        return Result(excused=True)
    if wrapper := WRAPPER.match(content):
        content = content[wrapper.end() :]
    if content.startswith("{") and (split := _leading_json(content)):
        return _from_fields(split[0], content)
    for suffix in SUFFIXES:
        content = content.partition(suffix)[0]
    if code := CODE_FIRST.match(content):
        return Result(content[code.end() :].removesuffix("</output>").strip(), int(code[1] or code[2]))
    if code := CODE_LAST.search(content[-50:]):
        return Result(content.rstrip().rpartition("\n")[0].strip(), int(code[1]))
    return Result(content)


def interjection(content: str) -> str:
    """What the user said in mid-turn. It counts only after a closed result, where a tool's output cannot fake it."""
    if not content.endswith("[/OUT-OF-BAND USER MESSAGE]"):
        return ""
    if content.startswith("<untrusted_tool_result"):
        rest = content.rpartition("</untrusted_tool_result>")[2]
    else:
        rest = content[split[1] :] if (split := _leading_json(content)) else ""
    match = INTERJECTION.match(rest, max(rest.rfind("[OUT-OF-BAND"), 0))
    return match[1].strip() if match else ""


def declared_error(fields: dict[str, Any]) -> str:
    """The error that a JSON object reports about the request that it answers, or nothing."""
    status, code = fields.get("status"), fields.get("status_code") or fields.get("statusCode")
    error = _words(fields.get("error") or (not fields.get("data") and fields.get("errors")))
    if error.lower() not in NO_ERROR and fields.get("success") is not True:
        return error
    message = fields.get("message") or fields.get("errmsg") or fields.get("msg") or fields.get("detail")
    for number in (code, status):
        if str(number).isdecimal() and len(str(number)) == 3 and int(str(number)) >= 400:
            return f"HTTP {number} {_words(message)}"
    failed = (
        False in (fields.get("success") is not False, fields.get("ok") is not False)
        or True in (fields.get("isError"), fields.get("is_error"), fields.get("error"))
        or status in BAD_STATUSES
        or (status in ("failed", "failure") and not any(key.endswith("id") for key in fields))
        or fields.get("errcode") not in (None, 0, "0")
    )
    return _words(message or fields.get("content") or fields.get("result") or status or "failed") if failed else ""


def _leading_json(content: str) -> tuple[dict[str, Any], int] | None:
    try:
        fields, end = _decode(content)
    except (ValueError, RecursionError):
        return None
    return (fields, end) if isinstance(fields, dict) else None


def _from_fields(fields: dict[str, Any], content: str) -> Result:
    if fields.get("status") in ("pending_approval", "approval_required", "interrupted", "cancelled"):
        return Result(excused=True)
    error = declared_error(fields)
    code = fields.get("exit_code", fields.get("returncode", fields.get("exitCode")))
    if isinstance(code, int) or isinstance(fields.get("output"), str):
        streams = (fields.get(name) for name in ("output", "stdout", "stderr"))
        output = "\n".join(stream for stream in streams if isinstance(stream, str))
        meaning = str(fields.get("exit_code_meaning", ""))
        excused = "not an error" in meaning and not output or "[Command interrupted" in output[-60:]  # noqa: RUF021
        return Result(output, code if isinstance(code, int) else None, error, excused=excused)
    if warning := fields.get("bot_detection_warning"):
        error = f"Bot detection: {warning}"
    parts = fields.get("results")
    if not error and isinstance(parts, list) and parts and all(isinstance(part, dict) for part in parts):
        errors = [declared_error(part) for part in parts]
        error = errors[0] if all(errors) else ""
    if not error and isinstance(inner := fields.get("result"), str) and len(fields) <= 2 and len(inner) < 4000:
        return read_result(inner)  # how Hermes passes on an MCP server's answer
    return Result(content, error=error, is_data=True)


def _words(value: Any, depth: int = 0) -> str:
    if isinstance(value, list) and value and depth < 4:
        return _words(value[0], depth + 1)
    if isinstance(value, dict) and value and depth < 4:
        return _words(value.get("message") or value.get("text") or list(value.values()), depth + 1)
    return value if isinstance(value, str) else ""
