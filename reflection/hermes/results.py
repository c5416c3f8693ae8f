"""The shapes that tool results come in: Hermes's own, and those that MCP tools and plugins bring."""

import json
import re
from dataclasses import dataclass
from typing import Any

from reflection.hermes.transcript import parse_logged

NEVER_RAN = (
    "[Tool execution cancelled",
    "[Tool execution skipped",
    "Skipped:",
    "Skipped due to",
    "[Request interrupted",
    "The user doesn't want to",
    "<tool_use_error>Cancelled",
    "<tool_use_error>Sibling tool call",
)
UNFINISHED = ("pending_approval", "approval_required", "approval-pending", "interrupted", "cancelled", "killed")
WRAPPER = re.compile(
    r"<untrusted_tool_result[^>]{0,300}>.{0,1000}?\n\n|<persisted-output>.{0,1000}?Preview[^\n]{0,99}\n", re.S
)
SUFFIX = re.compile(r"\n(?:\n\[(?:Tool loop |Subdirectory context|OUT-OF-BAND)|</untrusted_tool_result>)")
INTERJECTION = re.compile(r"\[OUT-OF-BAND USER MESSAGE[^\]]{0,200}\](.*)\[/OUT-OF-BAND USER MESSAGE\]", re.S)
CODE_FIRST = re.compile(
    r"(?:Error: )?Exit code:? (?P<code>-?\d{1,5})\b"
    r"|(?:<exception>(?P<raised>.{0,2000}?)</exception>\s*)?<returncode>(?P<tagged>-?\d{1,5})</returncode>",
    re.S,
)
CODE_LAST = re.compile(r"(?:exited with (?:code|status)|\n[Ee]xit code:?) (-?\d{1,5})[)\].]?\s*$")
OUTPUT_TAG = re.compile(r"</?output(?:_head|_tail)?>|<(warning|elided_chars)>[^<]*</\1>")
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[mK]")
BAD_STATUSES = ("error", "failed", "failure", "timeout", "timed_out", "blocked", "denied", "forbidden")
NO_ERROR = ("", "none", "null", "false", "ok", "success", "0", "成功")
ENVELOPE = {"error", "status", "success", "tool"}  # an object with no other fields is a verdict, not data
VERDICT_FIELDS = set("error errors success ok isError is_error status status_code statusCode errcode code".split())
MAX_NESTED_CHARS = 4000

_decode = json.JSONDecoder().raw_decode


@dataclass(slots=True)
class Result:
    output: str = ""
    exit_code: int | None = None
    error: str = ""  # what the result itself declares to have gone wrong
    is_data: bool = False  # a structured answer, whose strings are content and not verdicts
    excused: bool = False  # it never ran, was interrupted, or is still running


def read_result(content: str) -> Result:
    if content.startswith(NEVER_RAN):
        return Result(excused=True)
    if content.startswith("<") and (wrapper := WRAPPER.match(content)):
        content = content[wrapper.end() :]
    if content.startswith("{") and (split := _leading_json(content)):
        fields, end = split
        if end == len(content) or SUFFIX.match(content, end) or not CODE_LAST.search(content[-50:]):
            return _from_fields(fields, content[:end])
    if content.endswith(("]", ">")):
        content = SUFFIX.split(content, maxsplit=1)[0]
    return _from_text(content)


def interjection(content: str) -> str:
    """What the user said in mid-turn. It counts only after a closed result, where a tool's output cannot fake it."""
    if not content.endswith("[/OUT-OF-BAND USER MESSAGE]"):
        return ""
    if content.startswith("<untrusted_tool_result"):
        _, closed, rest = content.rpartition("</untrusted_tool_result>")
        rest = rest if closed else ""
    else:
        rest = content[split[1] :] if (split := _leading_json(content)) else ""
    match = INTERJECTION.match(rest, max(rest.rfind("[OUT-OF-BAND"), 0))
    return match[1].strip() if match else ""


def declared_error(fields: dict[str, Any]) -> str:
    """The error that a JSON object reports about the request that it answers, or nothing."""
    if VERDICT_FIELDS.isdisjoint(fields) or fields.get("success") is True:
        return ""
    error = _words(fields.get("error") or (not fields.get("data") and fields.get("errors")))
    if error.lower() not in NO_ERROR:
        return error
    message = _words(fields.get("message") or fields.get("errmsg") or fields.get("msg") or fields.get("detail"))
    for name in ("status_code", "statusCode", "status"):
        if isinstance(status := fields.get(name), int | str) and re.fullmatch(r"[45]\d\d", str(status)):
            return f"HTTP {status} {message}"
    if _says_it_failed(fields, message):
        return message or _words(fields.get("content") or fields.get("result") or fields.get("status")) or "failed"
    return ""


def _says_it_failed(fields: dict[str, Any], message: str) -> bool:
    if fields.get("success") is False or fields.get("ok") is False:
        return True
    if fields.get("isError") or fields.get("is_error") or fields.get("error") is True:
        return True
    if fields.get("status") in BAD_STATUSES:  # unless it is the status of a job or an order that was asked about
        return not any(name.endswith("id") for name in fields if name != "request_id")
    # Many Chinese services answer 200 and put a code of their own beside the message.
    code = fields.get("errcode", fields.get("code") if message and not fields.get("data") else 0)
    return isinstance(code, int) and code not in (0, 200) and message.lower() not in NO_ERROR[1:]


def _leading_json(content: str) -> tuple[dict[str, Any], int] | None:
    """The object that the text begins with, and where it ends."""
    if content.endswith("}") and isinstance(whole := parse_logged(content), dict):
        return whole, len(content)
    try:
        fields, end = _decode(content)
    except (ValueError, RecursionError):
        return None
    return (fields, end) if isinstance(fields, dict) else None


def _from_text(text: str) -> Result:
    if first := CODE_FIRST.match(text):
        output = text[first.end() :]
        if first["code"]:
            return _ran(output.strip(), int(first["code"]))
        return _ran(OUTPUT_TAG.sub("", output).strip(), int(first["tagged"]), first["raised"] or "")
    if "xit" in text[-50:] and (last := CODE_LAST.search(text[-50:])):
        return _ran(text.rstrip().rpartition("\n")[0].strip(), int(last[1]))
    return _ran(text, None)


def _ran(output: str, code: int | None, error: str = "") -> Result:
    if "\x1b" in output:
        output = COLOUR.sub("", output)
    if code:
        before, _, last = output.rpartition("\n")
        if re.fullmatch(rf"\w+Error: {code}", last) and "Traceback" not in before[-200:]:
            output = before  # a sandbox that raises the exit code as an exception says nothing new
    return Result(output, code, error, excused=bool(code) and "[Command interrupted" in output[-60:])


def _from_fields(fields: dict[str, Any], content: str) -> Result:
    status = fields.get("status")
    is_about_a_call = "error" in fields or "output" in fields or len(fields) <= 3
    is_still_running = status == "timeout" and "timeout_note" in fields  # only the wait for it ran out
    if is_still_running or (is_about_a_call and status in UNFINISHED):
        return Result(excused=True)
    error = declared_error(fields)
    code = fields.get("exit_code", fields.get("returncode", fields.get("exitCode")))
    if isinstance(code, int) or isinstance(fields.get("output"), str):
        streams = (fields.get(name) for name in ("output", "output_preview", "stdout", "stderr"))
        output = "\n".join(stream for stream in streams if isinstance(stream, str))
        return _ran(output, code if isinstance(code, int) else None, error or _words(fields.get("exception_info")))
    if warning := _words(fields.get("bot_detection_warning")):
        error = f"Bot detection: {warning}"
    error = error or _error_of_all(fields.get("results"))
    inner = fields.get("result")  # how Hermes passes on an MCP server's answer
    if not error and isinstance(inner, str) and len(fields) <= 2 and len(inner) < MAX_NESTED_CHARS:
        return read_result(inner)
    return Result(content, error=error, is_data=not fields.keys() <= ENVELOPE)


def _error_of_all(parts: Any) -> str:
    """A call for several pages or tasks failed if each of them did."""
    if not isinstance(parts, list):
        return ""
    errors = [declared_error(part) if isinstance(part, dict) else "" for part in parts]
    return errors[0] if errors and all(errors) else ""


def _words(value: Any, depth: int = 0) -> str:
    if isinstance(value, list) and value and depth < 4:
        return _words(value[0], depth + 1)
    if isinstance(value, dict) and value and depth < 4:
        texts = [item for item in value.values() if isinstance(item, str | dict | list)]
        return _words(value.get("message") or value.get("text") or texts, depth + 1)
    return value if isinstance(value, str) else ""
