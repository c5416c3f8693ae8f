"""Says what each call is. This is the only module that reads meaning into the names of tools and their arguments.

A log can hold tools of any name, from MCP servers and plugins, so most are known by the words in their names.
"""

import re
from functools import lru_cache
from typing import Any

from reflection.json_text import parse_logged
from reflection.portable.signatures import known_cause
from reflection.records.incident import Cause
from reflection.records.transcript import MAX_INPUT_CHARS, Answer, Call, Result, Role, Traits, flat_text

MAX_PATH_CHARS = 500

SEARCH_ENGINE = r"web|internet|brave|tavily|searx|serp|bing|baidu|duckduck|ddg|bocha|(?<![a-z])exa_"
# Matched against the name in lower case, as are the patterns below. The first role that fits wins.
ROLES = {
    Role.COMMAND: r"(?:^|_)(?:terminal|bash|shell|exec|sh|command)(?:$|_)|^process$",
    Role.CODE: r"execute_code|python|run_code",
    Role.WEB_SEARCH: rf"^(?=.*search).*(?:{SEARCH_ENGINE})",
    Role.LOOK_UP: r"(?:^|_)(?:read|view|list|search_files|glob|grep|ls|toolsearch|snapshot)(?:$|_)",
    Role.EDIT: r"write|edit|patch|replace",
}
FETCHES = r"web|browse|fetch|http|scrape|crawl"
SEEKS = r"search|find|query|get|read|view|fetch|extract|navigate|list|grep|glob|click"
WAITS = r"sleep|wait|poll|watch|status|^process$"
ROUTINE_TOOLS = ("patch", "write", "write_file", "edit", "edit_file", "todo")
MCP_SERVER = re.compile(r"mcp__(\w+?)__|mcp_([^\W_]+)")
NOT_OPTIONS = {"command", "cmd", "code", "workdir", "timeout", "description"}


def read_call(row: int, at: float, call_id: str, tool: str, arguments: dict[str, Any], result: Result) -> Call:
    role, traits = _kind_of(tool)
    call = Call(row, at, call_id, tool, arguments, result, role, traits)
    path = arguments.get("path") or arguments.get("file_path")
    if isinstance(path, str):
        call.file = path[-MAX_PATH_CHARS:]
    call.in_background = arguments.get("background") is True
    if tool in OWN_TOOLS:
        OWN_TOOLS[tool](call)
    elif call.runs_code:
        _read_run(call)
    if traits.server and _server_is_down(traits.server, result.error):
        result.cause = Cause.MCP_DOWN
    return call


@lru_cache(maxsize=1024)
def _kind_of(tool: str) -> tuple[Role, Traits]:
    name = tool.lower()
    role = next((role for role, pattern in ROLES.items() if re.search(pattern, name)), Role.OTHER)
    may_seek = role in (Role.COMMAND, Role.CODE) or bool(re.search(SEEKS, name))
    server = MCP_SERVER.match(tool)
    return role, Traits(
        fetches=bool(re.search(FETCHES, name)),
        searches="search" in name,
        can_loop=may_seek and not re.search(WAITS, name),
        is_routine=name in ROUTINE_TOOLS,
        is_the_terminal=tool == "terminal",
        server=(server[1] or server[2]) if server else "",
        browser_opener="browser_navigate" if tool.startswith("browser_") else "",
    )


def _read_run(call: Call) -> None:
    arguments = call.arguments
    if call.role is Role.COMMAND:
        call.command = flat_text(arguments.get("command") or arguments.get("cmd") or "")[:MAX_INPUT_CHARS]
        call.folder = str(arguments.get("workdir") or "")
    if isinstance(code := arguments.get("code"), str):
        call.code = code
    if not NOT_OPTIONS.issuperset(arguments):
        call.options = {name: value for name, value in arguments.items() if value and name not in NOT_OPTIONS}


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
