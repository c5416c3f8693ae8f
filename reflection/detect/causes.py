"""From an error line to its cause. Paths, numbers, ids and names do not tell causes apart; what is missing does."""

import hashlib
import re
from collections.abc import Callable
from typing import NamedTuple

from reflection.detect import calls, error_lines, jobs
from reflection.detect.signatures import known_cause, template
from reflection.records.incident import Cause
from reflection.records.transcript import Call

# Raising this regroups all old errors: a stored issue then keeps its id only if one of its incidents is read again.
VERSION = 1
MIN_TELLING_WORDS = 3  # a shorter wording, such as "not found", is a cause only together with who said it

EXCEPTION = re.compile(r"(?:E +|Uncaught |Caused by: )?([\w.]{0,80}(?:Error|Exception|\.error))\b")
HOST_IN_ERROR = re.compile(r"(?:https?://|host(?:name)?[=: ]+'?|ENOTFOUND |connect to )([\w-]+(?:\.[\w-]+)+)")
PUBLIC_NAME = re.compile(r"[\w.-]+\.(?!(?:local|localhost|localdomain|lan|home|internal|corp|arpa)$)[a-z]{2,}")
FAKE_ADDRESS = re.compile(r"198(?<!\w198)\.1[89]\.\d+\.\d+")
UNSTARTED_PROGRAM = re.compile(r"in _execute_child\n.*\nFileNotFoundError: .*: '([\w.+-]+)'")


class Failure(NamedTuple):
    excerpt: str
    cause: Cause
    name: str
    fingerprint: str
    missing: str = ""  # the thing that is not there, as things.py names it


class Error(NamedTuple):
    """What a rule goes by."""

    call: Call
    line: str
    name: str  # what the line says is missing or failing
    culprit: str  # the program that failed, or else the tool

    @property
    def family(self) -> str:
        return calls.family(self.culprit)

    @property
    def toolset(self) -> str:
        return "browser" if self.call.tool.startswith("browser_") else ""


class Naming(NamedTuple):
    """What a rule gives."""

    name: str  # what the issue is shown to be about
    distinctions: list[str]  # two failures are one issue if they share these and the cause
    missing: str = ""


def classify(call: Call, excerpt: str, given: Cause | None) -> Failure:
    """Names a failed call's cause and what is at fault, and gives it the fingerprint that picks its issue.

    `excerpt` is the redacted error line, so that no secret decides a fingerprint. `given` is a cause already known.
    """
    cause, name = _cause_and_name(call, excerpt, given)
    culprit = error_lines.program_named_in(call, excerpt) or calls.main_program(call)
    naming = RULES[cause](Error(call, excerpt, name, culprit))
    return Failure(excerpt, cause, naming.name, fingerprint(cause, *naming.distinctions), naming.missing)


def fingerprint(*parts: str) -> str:
    return f"v{VERSION}:" + hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _by_program(error: Error) -> Naming:
    return Naming(error.culprit, [error.family])


def _by_service(error: Error) -> Naming:
    service = _service(error)
    is_about_fetching = error.name in ("403", "404")  # these come of how a page is fetched, as a bot check does
    return Naming(error.name or service, [error.name, "" if is_about_fetching else service])


def _service(error: Error) -> str:
    stated = HOST_IN_ERROR.search(error.line)
    host = stated[1].lower() if stated else next(iter(calls.hosts(error.call)), "")
    return calls.mcp_server(error.call) or host or jobs.failed_script(error.call, error.line) or error.family


def _missing_path(error: Error) -> Naming:
    is_a_scripts_input = EXCEPTION.match(error.line)
    return Naming(error.culprit, [error.family, "input"] if is_a_scripts_input else [error.family])


def _server_down(error: Error) -> Naming:
    server = calls.mcp_server(error.call)
    missing = f"server:{server}" if server else _its_tool(error)
    return Naming(error.name, [re.sub(r"\W", "_", error.name)], missing)


def _memory_full(error: Error) -> Naming:
    target = calls.memory_target(error.call)
    return Naming(f"{target.upper()}.md", [target], f"room:{target}")


def _missing_skill(error: Error) -> Naming:
    skill = error.call.arguments["name"]
    return Naming(skill, [skill], f"skill:{skill}")


def _by_exception(error: Error) -> Naming:
    raised = _exception_in(error.line)
    return Naming(raised, [raised.rpartition(".")[2], template(error.line.partition(raised)[2])])


def _by_wording(error: Error) -> Naming:
    if "PEP 668" in error.line or "externally-managed" in error.line:  # `tail` may leave either line of pip's refusal
        return Naming("pip", ["", "externally managed environment"])
    if not error.line:
        return Naming(error.culprit, [error.family, f"Exit code {error.call.result.exit_code}"])
    wording = template(error.line).removeprefix("error ")
    return Naming(error.culprit, ["" if len(wording.split()) >= MIN_TELLING_WORDS else error.family, wording])


def _its_tool(error: Error) -> str:
    """Not for a command: that the terminal works shows nothing."""
    return "" if calls.runs_code(error.call.tool) else f"tool:{error.call.tool}"


RULES: dict[Cause, Callable[[Error], Naming]] = {
    Cause.TOOL_MISSING: lambda it: Naming(it.name, [it.toolset or it.name], f"tool:{it.name}"),
    Cause.NOT_CONFIGURED: lambda it: Naming(it.call.tool, [it.call.tool], _its_tool(it)),
    Cause.COMMAND_MISSING: lambda it: Naming(it.name, [it.name], f"program:{it.name}"),
    Cause.MODULE_MISSING: lambda it: Naming(it.name, [it.name], f"module:{it.name}"),
    Cause.BROKEN_PROGRAM: lambda it: Naming(it.culprit, [it.family], f"program:{it.culprit}"),
    Cause.BROWSER_DOWN: lambda it: Naming("browser", [], "tool:browser_navigate" if it.toolset else ""),
    Cause.EMPTY_SEARCH: lambda it: Naming(it.call.tool, [], _its_tool(it)),
    Cause.FAKE_IP: lambda it: Naming(it.culprit, [], _its_tool(it)),
    Cause.DISK_FULL: lambda it: Naming(it.culprit, []),
    Cause.PACKAGE_MISSING: lambda it: Naming(it.name, [it.name.lower()]),
    Cause.ANTIBOT: lambda it: Naming(it.culprit, [it.toolset]),
    Cause.UNREACHABLE: lambda it: _by_service(it)._replace(name=it.culprit),
    Cause.MCP_DOWN: _server_down,
    Cause.MEMORY_FULL: _memory_full,
    Cause.CRON_SKILL_MISSING: _missing_skill,
    Cause.HTTP: _by_service,
    Cause.RATE_LIMITED: _by_service,
    Cause.LOGIN_EXPIRED: _by_service,
    Cause.PATH_MISSING: _missing_path,
    Cause.DENIED: _by_program,
    Cause.BLOCKED: _by_program,
    Cause.BAD_ARGUMENTS: _by_program,
    Cause.TIMEOUT: _by_program,
    Cause.PERMISSION: _by_program,
    Cause.EXCEPTION: _by_exception,
    Cause.OTHER: _by_wording,
}


def _cause_and_name(call: Call, excerpt: str, given: Cause | None) -> tuple[Cause, str]:
    """What the line says, corrected by what the rest of the call shows."""
    cause, name = (given, "") if given else known_cause(excerpt)
    if given is Cause.HTTP:
        name = excerpt[:3]  # the status
    for correction in (_on_the_network, _in_a_server, _in_the_browser, _in_code):
        if corrected := correction(call, excerpt, cause, name):
            return corrected
    return cause, name


def _on_the_network(call: Call, excerpt: str, cause: Cause, name: str) -> tuple[Cause, str] | None:
    if name == "429" and cause is Cause.HTTP:
        return Cause.RATE_LIMITED, ""
    if cause is Cause.BLOCKED and "private" in excerpt and "redirect" not in excerpt:
        hosts = calls.URL_HOST.findall(calls.text_of(call).lower())
        return Cause.FAKE_IP if hosts and all(map(PUBLIC_NAME.fullmatch, hosts)) else cause, ""
    return (Cause.FAKE_IP, "") if FAKE_ADDRESS.search(excerpt) else None


def _in_a_server(call: Call, excerpt: str, cause: Cause, name: str) -> tuple[Cause, str] | None:
    server = calls.mcp_server(call)
    _, has_a_list, available = call.result.error.partition("Available tools")
    if cause is Cause.TOOL_MISSING and server and has_a_list and not re.search(rf"mcp__?{server}_", available):
        return Cause.MCP_DOWN, server  # a server that is down offers none of its tools
    return (cause, name or server or call.tool) if cause is Cause.MCP_DOWN else None


def _in_the_browser(call: Call, excerpt: str, cause: Cause, name: str) -> tuple[Cause, str] | None:
    error = call.result.error
    if not call.tool.startswith("browser_") or cause.is_refusal or cause is Cause.TOOL_MISSING:
        return None
    is_down = cause in (Cause.NOT_CONFIGURED, Cause.COMMAND_MISSING) or "shared librar" in error
    if is_down or any(known_cause(line)[0] is Cause.BROWSER_DOWN for line in error.splitlines()[1:20]):
        return (cause, name) if "may still be starting" in error else (Cause.BROWSER_DOWN, "")
    return None


def _in_code(call: Call, excerpt: str, cause: Cause, name: str) -> tuple[Cause, str] | None:
    result = call.result
    if cause is Cause.PATH_MISSING and (started := UNSTARTED_PROGRAM.search(f"{result.output}{result.error}"[-3000:])):
        return Cause.COMMAND_MISSING, started[1]
    if calls.runs_code(call.tool) and cause in (Cause.NOT_CONFIGURED, Cause.OTHER):  # only a tool has a set-up
        return Cause.EXCEPTION if _exception_in(excerpt) else Cause.OTHER, ""
    return None


def _exception_in(line: str) -> str:
    raised = EXCEPTION.match(line)
    return raised[1] if raised and raised[1] != "Error" else ""
