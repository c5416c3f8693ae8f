"""From a failed call to its cause, its name and the fingerprint that picks its issue.

`portable/sameness.py` says what the error line shows. This adds what only the call can: its tool, server and host.
"""

import hashlib
import re
from collections.abc import Callable
from typing import NamedTuple

from reflection.detect import calls, jobs
from reflection.portable import sameness
from reflection.portable.error_lines import program_named_in
from reflection.portable.programs import family
from reflection.portable.signatures import known_cause
from reflection.records.incident import Cause
from reflection.records.transcript import Call

# Raising this regroups all old errors: a stored issue then keeps its id only if one of its incidents is read again.
VERSION = 1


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
    cause: Cause
    name: str  # what the line says is missing or failing
    culprit: str  # the program that failed, or else the tool

    @property
    def toolset(self) -> str:
        return "browser" if self.call.traits.browser_opener else ""


class Naming(NamedTuple):
    """What a rule gives."""

    name: str  # what the issue is shown to be about
    missing: str = ""
    distinctions: list[str] | None = None  # in place of those of `sameness`, where the call tells more than the line


def classify(call: Call, excerpt: str, given: str | None) -> Failure:
    """`excerpt` is the redacted error line, so that no secret decides a fingerprint. `given` is a known cause."""
    cause, name = _cause_and_name(call, excerpt, given)
    culprit = program_named_in(excerpt, call.command) or calls.main_program(call)
    naming = RULES[cause](Error(call, excerpt, cause, name, culprit))
    distinctions = naming.distinctions or sameness.distinctions(cause, name, excerpt, family(culprit))
    return Failure(excerpt, cause, naming.name, fingerprint(cause, *distinctions), naming.missing)


def fingerprint(*parts: str) -> str:
    return f"v{VERSION}:" + hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _after_the_program(error: Error) -> Naming:
    return Naming(error.culprit)


def _after_the_service(error: Error) -> Naming:
    service = _service(error)
    matters = sameness.depends_on_the_service(error.cause, error.name)
    return Naming(error.name or service, distinctions=[error.name, service if matters else ""])


def _service(error: Error) -> str:
    call = error.call
    host = sameness.host_named_in(error.line) or next(iter(calls.hosts(call)), "")
    return call.traits.server or host or jobs.failed_script(call, error.line) or family(error.culprit)


def _browser_down(error: Error) -> Naming:
    opener = error.call.traits.browser_opener
    return Naming("browser", f"tool:{opener}" if opener else "")


def _server_down(error: Error) -> Naming:
    server = error.call.traits.server
    name = error.name or server or error.call.tool
    return Naming(name, f"server:{server}" if server else _its_tool(error), [re.sub(r"\W", "_", name)])


def _memory_full(error: Error) -> Naming:
    memory = error.call.subject or "memory"
    return Naming(f"{memory.upper()}.md", f"room:{memory}", [memory])


def _missing_skill(error: Error) -> Naming:
    skill = error.call.subject
    return Naming(skill, f"skill:{skill}", [skill])


def _unknown(error: Error) -> Naming:
    if not error.line:
        return Naming(error.culprit, distinctions=[family(error.culprit), f"Exit code {error.call.result.exit_code}"])
    return Naming("pip" if sameness.is_pips_refusal(error.line) else error.culprit)


def _its_tool(error: Error) -> str:
    """Not for a command: that the terminal works shows nothing."""
    return "" if error.call.runs_code else f"tool:{error.call.tool}"


RULES: dict[Cause, Callable[[Error], Naming]] = {
    Cause.TOOL_MISSING: lambda it: Naming(it.name, f"tool:{it.name}", [it.toolset or it.name]),
    Cause.NOT_CONFIGURED: lambda it: Naming(it.call.tool, _its_tool(it), [it.call.tool]),
    Cause.COMMAND_MISSING: lambda it: Naming(it.name, f"program:{it.name}"),
    Cause.MODULE_MISSING: lambda it: Naming(it.name, f"module:{it.name}"),
    Cause.BROKEN_PROGRAM: lambda it: Naming(it.culprit, f"program:{it.culprit}"),
    Cause.EMPTY_SEARCH: lambda it: Naming(it.call.tool, _its_tool(it)),
    Cause.FAKE_IP: lambda it: Naming(it.culprit, _its_tool(it)),
    Cause.PACKAGE_MISSING: lambda it: Naming(it.name),
    Cause.EXCEPTION: lambda it: Naming(sameness.exception_named_in(it.line)),
    Cause.ANTIBOT: lambda it: Naming(it.culprit, distinctions=[it.toolset]),
    Cause.UNREACHABLE: lambda it: _after_the_service(it)._replace(name=it.culprit),
    Cause.BROWSER_DOWN: _browser_down,
    Cause.MCP_DOWN: _server_down,
    Cause.MEMORY_FULL: _memory_full,
    Cause.CRON_SKILL_MISSING: _missing_skill,
    Cause.HTTP: _after_the_service,
    Cause.RATE_LIMITED: _after_the_service,
    Cause.LOGIN_EXPIRED: _after_the_service,
    Cause.DISK_FULL: _after_the_program,
    Cause.PATH_MISSING: _after_the_program,
    Cause.DENIED: _after_the_program,
    Cause.BLOCKED: _after_the_program,
    Cause.BAD_ARGUMENTS: _after_the_program,
    Cause.TIMEOUT: _after_the_program,
    Cause.PERMISSION: _after_the_program,
    Cause.OTHER: _unknown,
}


def _cause_and_name(call: Call, excerpt: str, given: str | None) -> tuple[Cause, str]:
    result = call.result
    stated, name = sameness.cause_of(
        excerpt, given, asked=calls.text_of(call), output=result.output + result.error, is_code=call.runs_code
    )
    cause = Cause(stated)
    if call.traits.browser_opener and _browser_is_down(cause, result.error):
        return Cause.BROWSER_DOWN, ""
    return cause, name


def _browser_is_down(cause: Cause, error: str) -> bool:
    if cause.is_refusal or cause in (Cause.TOOL_MISSING, Cause.MCP_DOWN) or "may still be starting" in error:
        return False
    if cause in (Cause.NOT_CONFIGURED, Cause.COMMAND_MISSING) or "shared librar" in error:
        return True
    return any(known_cause(line)[0] == Cause.BROWSER_DOWN for line in error.splitlines()[1:20])
