"""The shapes that tool results come in: an agent's own, and those that MCP tools and plugins bring."""

import json
import re
from typing import Any

from reflection.json_text import parse_logged
from reflection.portable.blocks import STOPPED
from reflection.portable.json_errors import declared_error, first_text
from reflection.records.incident import Cause
from reflection.records.transcript import STOPPED_CALL, Result

NEVER_RAN = (
    *("[Tool execution cancelled", "[Tool execution skipped", "Skipped:", "Skipped due to", "[Orphan recovery"),
    *("[Request interrupted", "The user doesn't want to", "<tool_use_error>Cancelled", "<tool_use_error>Sibling tool"),
)
STOPPED_BY_US = f'{{"error": "{STOPPED}'
IN_BACKGROUND = ("Background process started", "Command running in background", "Command still running")
UNFINISHED = ("pending_approval", "approval_required", "approval-pending", "interrupted", "cancelled", "killed")
# What an agent's own machinery says when it cannot run a call, whatever the tool.
NOT_RUN = re.compile(
    r"<tool_use_error>|\[hermes-agent:|Error executing tool|Error: Invalid JSON|Validation failed for tool"
    r"|Tool '?[\w.:-]{1,99}'? (?:does not exist|not found)|Unknown tool|Permission to use \w+ (?:\S+ ){0,99}denied"
    r"|(?P<killed>The last command [\s\S]{0,20000}? timed out)"
)
FRAMING = re.compile(r"</?tool_use_error>|^\[hermes-agent:.*")
# A request for approval that nobody answered counts too. Any other "BLOCKED" is a safety rule's.
DENIAL = re.compile(
    r"(?i)user (?:denied|rejected)|denied by (?:the )?user|user-defined deny|without user response"
    r"|^blocked: command timed out|^permission to use"
)
WRAPPER = re.compile(
    r"<untrusted_tool_result[^>]{0,300}>.{0,1000}?\n\n|<persisted-output>.{0,1000}?Preview[^\n]{0,99}\n", re.S
)
SUFFIX = re.compile(r"\n(?:\n\[(?:Tool loop |Subdirectory context|OUT-OF-BAND)|</untrusted_tool_result>)")
CODE_FIRST = re.compile(
    r"(?:Error: )?Exit code:? (?P<code>-?\d{1,5})\b"
    r"|(?:<exception>(?P<raised>.{0,2000}?)</exception>\s*)?<returncode>(?P<tagged>-?\d{1,5})</returncode>",
    re.S,
)
CODE_LAST = re.compile(r"(?:exited with (?:code|status)|\n[Ee]xit code:?) (-?\d{1,5})[)\].]?\s*$")
OUTPUT_TAG = re.compile(r"</?output(?:_head|_tail)?>|<(warning|elided_chars)>[^<]*</\1>")
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[mK]")
ENVELOPE = {"error", "status", "success", "tool"}  # an object with no other fields is a verdict, not data
STREAMS = ("output", "output_preview", "stdout", "stderr")
MAX_NESTED_CHARS = 4000

_decode = json.JSONDecoder().raw_decode


def read_result(content: str) -> Result:
    if content.startswith(NEVER_RAN):
        return Result(unfinished=True)
    if content.startswith(STOPPED_BY_US):
        return Result(STOPPED_CALL, unfinished=True)
    if content.startswith("<") and (wrapper := WRAPPER.match(content)):
        content = content[wrapper.end() :]
    if content.startswith("{") and (split := leading_json(content)):
        fields, end = split
        if end == len(content) or SUFFIX.match(content, end) or not CODE_LAST.search(content[-50:]):
            return _from_fields(fields, content[:end])
    if content.endswith(("]", ">")):
        content = SUFFIX.split(content, maxsplit=1)[0]
    return _from_text(content)


def leading_json(content: str) -> tuple[dict[str, Any], int] | None:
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
            return ran(output.strip(), int(first["code"]))
        return ran(OUTPUT_TAG.sub("", output).strip(), int(first["tagged"]), first["raised"] or "")
    if "xit" in text[-50:] and (last := CODE_LAST.search(text[-50:])):
        return ran(text.rstrip().rpartition("\n")[0].strip(), int(last[1]))
    if not_run := NOT_RUN.match(text):
        return Result(cause=Cause.TIMEOUT) if not_run["killed"] else ran("", None, FRAMING.sub("", text))
    return ran(text, None)


def ran(output: str, code: int | None, error: str = "") -> Result:
    if "\x1b" in output:
        output = COLOUR.sub("", output)
    if code:
        before, _, last = output.rpartition("\n")
        if re.fullmatch(rf"\w+Error: {code}", last) and "Traceback" not in before[-200:]:
            output = before  # a sandbox that raises the exit code as an exception says nothing new
    unfinished = "[Command interrupted" in output[-60:] if code else output.startswith(IN_BACKGROUND)
    return Result(output, code, error, _denial(error), unfinished=unfinished)


def _from_fields(fields: dict[str, Any], content: str) -> Result:
    if _is_unfinished(fields):
        return Result(unfinished=True)
    if run := _as_a_run(fields):
        return run
    if warning := first_text(fields.get("bot_detection_warning")):
        return Result(content, error=warning, cause=Cause.ANTIBOT)
    error = declared_error(fields) or _error_of_all(fields.get("results"))
    inner = fields.get("result")  # how Hermes passes on an MCP server's answer
    if not error and isinstance(inner, str) and len(fields) <= 2 and len(inner) < MAX_NESTED_CHARS:
        return read_result(inner)
    is_data = not fields.keys() <= ENVELOPE
    return Result(content, error=error, cause=_denial(error), is_data=is_data)


def _is_unfinished(fields: dict[str, Any]) -> bool:
    status = fields.get("status")
    if status == "dispatched":
        return fields.get("mode") == "background"
    if "timeout_note" in fields:
        return True
    # In a larger answer, the status may be that of an order or a job that was asked about.
    return status in UNFINISHED and ("error" in fields or "output" in fields or len(fields) <= 3)


def _as_a_run(fields: dict[str, Any]) -> Result | None:
    """None unless it is the result of a command or of code."""
    code = fields.get("exit_code", fields.get("returncode", fields.get("exitCode")))
    if not isinstance(code, int) and not isinstance(fields.get("output"), str):
        return None
    output = "\n".join([fields[name] for name in STREAMS if isinstance(fields.get(name), str)])
    error = declared_error(fields) or first_text(fields.get("exception_info"))
    return ran(output, code if isinstance(code, int) else None, error)


def _denial(error: str) -> Cause | None:
    return Cause.DENIED if error and DENIAL.search(error, 0, 200) else None


def _error_of_all(parts: Any) -> str:
    """A call for several pages or tasks failed if each of them did."""
    if not isinstance(parts, list):
        return ""
    errors = [declared_error(part) if isinstance(part, dict) else "" for part in parts]
    return errors[0] if errors and all(errors) else ""
