"""Says what each call is. Outside `agents/`, nothing reads meaning into the names of tools and their arguments.

A log can hold tools of any name, from MCP servers and plugins, so most are known by the words in their names.
"""

import re
from functools import lru_cache
from typing import Any

from reflection.portable.shell import SHELL_TOOLS
from reflection.records.transcript import MAX_INPUT_CHARS, Call, Result, Role, Traits, flat_text

MAX_PATH_CHARS = 500

SEARCH_ENGINE = r"web|internet|brave|tavily|searx|serp|bing|baidu|duckduck|ddg|bocha|(?<![a-z])exa_"
# Matched against the name in lower case, as are the patterns below. The first role that fits wins.
ROLES = {
    Role.COMMAND: r"(?:^|_)(?:terminal|bash|shell|exec|sh|command)(?:$|_)|^process$",
    Role.CODE: r"execute_code|python|run_code",
    Role.WEB_SEARCH: rf"^(?=.*search).*(?:{SEARCH_ENGINE})",
    Role.LOOK_UP: r"(?:^|_)(?:read|view|list|search_files|glob|grep|ls|toolsearch|snapshot)(?:$|_)",
    Role.EDIT: r"(?<!todo)write(?!_stdin)|edit|patch|replace",
}
FETCHES = r"web|browse|fetch|http|scrape|crawl"
SEEKS = r"search|find|query|get|read|view|fetch|extract|navigate|list|grep|glob|click"
WAITS = r"sleep|wait|poll|watch|status|^process$"
TO_DO_LISTS = ("todo", "todowrite", "update_plan")
ROUTINE_TOOLS = ("patch", "write", "write_file", "edit", "edit_file", "multiedit", "apply_patch", *TO_DO_LISTS)
MCP_SERVER = re.compile(r"mcp__(\w+?)__|mcp_([^\W_]+)")
NOT_OPTIONS = {"command", "cmd", "code", "workdir", "timeout", "description"}


def call_of(row: int, at: float, call_id: str, tool: str, arguments: dict[str, Any], result: Result) -> Call:
    role, traits = _kind_of(tool)
    call = Call(row, at, call_id, tool, arguments, result, role, traits)
    path = arguments.get("path") or arguments.get("file_path")
    if isinstance(path, str):
        call.file = path[-MAX_PATH_CHARS:]
    call.in_background = arguments.get("background") is True or arguments.get("run_in_background") is True
    if call.runs_code:
        _read_run(call)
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
        is_the_terminal=tool in SHELL_TOOLS,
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
