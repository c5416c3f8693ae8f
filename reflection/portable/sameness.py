"""Which failures are the same. Paths, numbers, ids and names do not tell them apart; what is missing does."""

import re

from .error_lines import rule_named_in
from .programs import URL_HOST
from .signatures import known_cause, template

MIN_TELLING_WORDS = 3  # a shorter wording, such as "not found", is a cause only together with who said it

EXCEPTION = re.compile(r"(?:E +|Uncaught |Caused by: )?([\w.]{0,80}(?:Error|Exception|\.error))\b")
HOST_IN_ERROR = re.compile(r"(?:https?://|host(?:name)?[=: ]+'?|ENOTFOUND |connect to )([\w-]+(?:\.[\w-]+)+)")
PUBLIC_NAME = re.compile(r"[\w.-]+\.(?!(?:local|localhost|localdomain|lan|home|internal|corp|arpa)$)[a-z]{2,}")
FAKE_ADDRESS = re.compile(r"198(?<!\w198)\.1[89]\.\d+\.\d+")
UNSTARTED_PROGRAM = re.compile(r"in _execute_child\n.*\nFileNotFoundError: .*: '([\w.+-]+)'")

BY_NAME = ("command_missing", "module_missing", "tool_missing", "http")
BY_PROGRAM = ("broken_program", "denied", "blocked", "bad_arguments", "timeout", "permission")
BY_SERVICE = ("http", "rate_limited", "login_expired", "unreachable")


def cause_of(line: str, given: str | None, *, asked: str, output: str, is_code: bool) -> tuple[str, str]:
    """The cause of a failure, and the name of what is missing or failing.

    `given` is a cause that the line does not state. `asked` and `output` are the call's input and result.
    """
    cause, name = (given, "") if given else known_cause(line)
    if given == "http":
        name = line[:3]  # the status
    if (cause, name) == ("http", "429"):
        return "rate_limited", ""
    if _met_a_fake_address(cause, line, asked):
        return "fake_ip", ""
    if cause == "path_missing" and (started := UNSTARTED_PROGRAM.search(output[-3000:])):
        return "command_missing", started[1]
    if is_code and cause in ("not_configured", "other"):  # only a tool has a set-up
        return "exception" if exception_named_in(line) else "other", ""
    return cause, name


def distinctions(cause: str, name: str, line: str, program: str) -> list[str]:
    """What two failures with one cause must also share to be the same. `program` is the family of the one that failed.

    Where `depends_on_the_service`, that must be the same too.
    """
    if cause in BY_NAME:
        return [name]
    if cause in BY_PROGRAM:
        return [program]
    if cause == "package_missing":
        return [name.lower()]
    if cause == "path_missing":
        is_a_scripts_input = EXCEPTION.match(line)
        return [program, "input"] if is_a_scripts_input else [program]
    if cause == "exception":
        raised = exception_named_in(line)
        return [raised.rpartition(".")[2], template(line.partition(raised)[2])]
    if cause == "other":
        return ["rule", rule] if (rule := rule_named_in(line)) else _by_wording(line, program)
    return []


def depends_on_the_service(cause: str, name: str) -> bool:
    """403 and 404 come of how a page is fetched, as a bot check does, whichever site it is on."""
    return cause in BY_SERVICE and name not in ("403", "404")


def host_named_in(line: str) -> str:
    stated = HOST_IN_ERROR.search(line)
    return stated[1].lower() if stated else ""


def exception_named_in(line: str) -> str:
    raised = EXCEPTION.match(line)
    return raised[1] if raised and raised[1] != "Error" else ""


def is_pips_refusal(line: str) -> bool:
    """`tail` may leave either of its two lines."""
    return "PEP 668" in line or "externally-managed" in line


def _by_wording(line: str, program: str) -> list[str]:
    if is_pips_refusal(line):
        return ["", "externally managed environment"]
    wording = template(line).removeprefix("error ")
    is_telling = len(wording.split()) >= MIN_TELLING_WORDS
    return ["" if is_telling else program, wording]


def _met_a_fake_address(cause: str, line: str, asked: str) -> bool:
    """Some proxies give every public host a private address, which a safety rule then blocks."""
    if cause == "blocked" and "private" in line and "redirect" not in line:
        hosts = URL_HOST.findall(asked.lower())
        return bool(hosts) and all(map(PUBLIC_NAME.fullmatch, hosts))
    return bool(FAKE_ADDRESS.search(line))
