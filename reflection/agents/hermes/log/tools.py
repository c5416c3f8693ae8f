"""What the calls of Hermes's own tools mean."""

import re
from typing import Any

from reflection.agents.logs.tools import call_of
from reflection.json_text import parse_logged
from reflection.portable.signatures import known_cause
from reflection.records.incident import Cause
from reflection.records.transcript import Answer, Call, Result, Role


def read_call(row: int, at: float, call_id: str, tool: str, arguments: dict[str, Any], result: Result) -> Call:
    call = call_of(row, at, call_id, tool, arguments, result)
    if tool in OWN_TOOLS:
        OWN_TOOLS[tool](call)
    elif call.traits.server and _server_is_down(call.traits.server, result.error):
        result.cause = Cause.MCP_DOWN
    return call


def _read_memory(call: Call) -> None:
    call.subject = "user" if call.arguments.get("target") == "user" else "memory"
    if call.arguments.get("action") == "add":
        call.role = Role.REMEMBER


def _read_skill_view(call: Call) -> None:
    call.subject = str(call.arguments.get("name") or "")


def _read_clarify(call: Call) -> None:
    if isinstance(fields := parse_logged(call.result.output), dict):
        call.answer = Answer(str(call.arguments.get("question")), str(fields.get("user_response")))


OWN_TOOLS = {"memory": _read_memory, "skill_view": _read_skill_view, "clarify": _read_clarify}


def _server_is_down(server: str, error: str) -> bool:
    """Hermes answers an unknown tool with a list of those that it has, and a server that is down offers none."""
    complaint, has_a_list, available = error.partition("Available tools")
    if not has_a_list or known_cause(complaint)[0] != Cause.TOOL_MISSING:
        return False
    return not re.search(rf"mcp__?{server}_", available)
