"""From an error line to its cause. Paths, numbers, ids and names do not tell causes apart; what is missing does."""

import hashlib
import re
from typing import NamedTuple

from reflection.detect import calls, error_lines, work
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
MCP_SERVER = re.compile(r"mcp__(\w+?)__|mcp_([^\W_]+)")
UNSTARTED_PROGRAM = re.compile(r"in _execute_child\n.*\nFileNotFoundError: .*: '([\w.+-]+)'")


class Failure(NamedTuple):
    excerpt: str
    cause: Cause
    name: str
    work: str
    fingerprint: str


def classify(call: Call, excerpt: str, given: Cause | None) -> Failure:
    """Names a failed call's cause, what is at fault and its work, and gives it the fingerprint that picks its issue.

    `excerpt` is the redacted error line, so that no secret decides a fingerprint. `given` is a cause already known.
    """
    cause, name = _cause_and_name(call, excerpt, given)
    culprit = error_lines.program_named_in(call, excerpt) or calls.main_program(call)
    family = calls.family(culprit)
    attempted = work.attempted(call, excerpt)
    tool = f"tool:{call.tool}"
    is_code = calls.runs_code(call.tool)
    toolset = "browser" if call.tool.startswith("browser_") else ""

    def failure(name: str, work: str, *distinctions: str) -> Failure:
        """Two failures are one issue if they share the cause and all the distinctions."""
        return Failure(excerpt, cause, name, work, fingerprint(cause, *distinctions))

    match cause:
        case Cause.TOOL_MISSING:
            return failure(name, f"tool:{name}", toolset or name)
        case Cause.NOT_CONFIGURED if not is_code:
            return failure(call.tool, tool, call.tool)
        case Cause.COMMAND_MISSING:  # if a script ran it, only the script's success will show that it is there
            is_run_directly = name in calls.programs(call) or name in calls.wrappers(call)
            return failure(name, f"program:{name}" if is_run_directly or not attempted else attempted, name)
        case Cause.MODULE_MISSING:
            is_imported_directly = name in work.imports(call) or f"-m {name}" in calls.text_of(call)
            return failure(name, f"module:{name}" if is_imported_directly or not attempted else attempted, name)
        case Cause.BROKEN_PROGRAM:
            is_on_the_path = any(command.path == culprit for command in calls.commands(call))
            return failure(culprit, f"program:{culprit}" if is_on_the_path else attempted, family)
        case Cause.PACKAGE_MISSING:
            return failure(name, attempted, name.lower())
        case Cause.MCP_DOWN:
            return failure(name, tool, re.sub(r"\W", "_", name))
        case Cause.BROWSER_DOWN:
            return failure("browser", "tool:browser_navigate" if toolset else attempted)
        case Cause.CRON_SKILL_MISSING:
            return failure(call.arguments["name"], attempted, call.arguments["name"])
        case Cause.MEMORY_FULL:  # only an entry that is added shows that there is room
            target = "user" if call.arguments.get("target") == "user" else "memory"
            return failure(f"{target.upper()}.md", f"run:memory add {target}", target)
        case Cause.EMPTY_SEARCH:
            return failure(call.tool, tool)
        case Cause.FAKE_IP | Cause.DISK_FULL:
            return failure(culprit, attempted)
        case Cause.DENIED | Cause.BLOCKED:
            return failure(culprit, "", family)
        case Cause.HTTP | Cause.ANTIBOT | Cause.UNREACHABLE | Cause.RATE_LIMITED | Cause.LOGIN_EXPIRED:
            hosts, stated = calls.hosts(call), HOST_IN_ERROR.search(excerpt)
            host = stated[1].lower() if stated else next(iter(hosts), "")
            if host in hosts and (stated or len(hosts) == 1) and not attempted.startswith("run:"):
                attempted = f"host:{host}"
            script = next((word.rpartition("/")[2] for word in attempted.split() if work.SCRIPT.search(word)), "")
            service = _mcp_server(call) or host or script.removeprefix("run:") or family
            if cause is Cause.ANTIBOT:  # it comes of how a page is fetched, as do 403 and 404
                return failure(culprit, attempted, toolset)
            is_about_fetching = name in ("403", "404")
            shown = name or (culprit if cause is Cause.UNREACHABLE else service)
            return failure(shown, attempted, name, "" if is_about_fetching else service)
        case Cause.PATH_MISSING if EXCEPTION.match(excerpt):  # a script's input, rather than the script
            return failure(culprit, attempted, family, "input")
        case Cause.BAD_ARGUMENTS | Cause.TIMEOUT | Cause.PERMISSION | Cause.PATH_MISSING:
            return failure(culprit, attempted, family)
    if (raised := EXCEPTION.match(excerpt)) and raised[1] != "Error" and is_code:
        cause = Cause.EXCEPTION
        return failure(raised[1], attempted, raised[1].rpartition(".")[2], template(excerpt[raised.end() :]))
    cause = Cause.OTHER
    if attempted == tool and "search" not in call.tool and len(hosts := calls.hosts(call)) == 1:
        attempted = f"host:{hosts[0]}"  # another site's page says nothing of this one
    if "PEP 668" in excerpt or "externally-managed" in excerpt:  # `tail` may leave either line of pip's refusal
        return failure("pip", attempted, "", "externally managed environment")
    if not excerpt:
        return failure(culprit, attempted, family, f"Exit code {call.result.exit_code}")
    wording = template(excerpt).removeprefix("error ")
    return failure(culprit, attempted, "" if len(wording.split()) >= MIN_TELLING_WORDS else family, wording)


def fingerprint(*parts: str) -> str:
    return f"v{VERSION}:" + hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _cause_and_name(call: Call, excerpt: str, given: Cause | None) -> tuple[Cause, str]:
    """What the line says, corrected by what the rest of the call shows."""
    cause, name = (given, "") if given else known_cause(excerpt)
    if given is Cause.HTTP:
        name = excerpt[:3]  # the status
    error, server = call.result.error, _mcp_server(call)
    if name == "429" and cause is Cause.HTTP:
        return Cause.RATE_LIMITED, ""
    if cause is Cause.BLOCKED and "private" in excerpt and "redirect" not in excerpt:
        hosts = calls.URL_HOST.findall(calls.text_of(call).lower())
        return Cause.FAKE_IP if hosts and all(map(PUBLIC_NAME.fullmatch, hosts)) else cause, ""
    if FAKE_ADDRESS.search(excerpt):
        return Cause.FAKE_IP, ""
    if cause is Cause.TOOL_MISSING and server and "Available tools" in error:  # a server that is down offers none
        has_other_tools = re.search(rf"mcp__?{server}_", error.partition("Available tools")[2])
        return (cause, name) if has_other_tools else (Cause.MCP_DOWN, server)
    if cause is Cause.MCP_DOWN:
        return cause, name or server or call.tool
    if call.tool.startswith("browser_") and not cause.is_refusal and cause is not Cause.TOOL_MISSING:
        is_down = cause in (Cause.NOT_CONFIGURED, Cause.COMMAND_MISSING) or "shared librar" in error
        if is_down or any(known_cause(line)[0] is Cause.BROWSER_DOWN for line in error.splitlines()[1:20]):
            return (cause, name) if "may still be starting" in error else (Cause.BROWSER_DOWN, "")
    if cause is Cause.PATH_MISSING and (started := UNSTARTED_PROGRAM.search(f"{call.result.output}{error}"[-3000:])):
        return Cause.COMMAND_MISSING, started[1]
    return cause, name


def _mcp_server(call: Call) -> str:
    match = MCP_SERVER.match(call.tool)
    return match[1] or match[2] if match else ""
