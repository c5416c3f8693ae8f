"""From an error line to its cause. Paths, numbers, ids and names do not tell causes apart; what is missing does."""

import hashlib
import re
from typing import NamedTuple

from reflection.evidence import attempts
from reflection.hermes.transcript import Call

# Raise this when a change here regroups old errors. The store then maps the new fingerprints onto the old issues.
VERSION = 1

# The first kind that fits wins. A group captures the name of what is missing or failing.
KINDS = {
    kind: re.compile(pattern, re.I)
    for kind, pattern in {
        "denied": r"^BLOCKED\b|user denied|denied by (?:the )?user|user rejected",
        "tool_missing": r"Tool '([\w.:-]+)' does not exist|(?:Unknown tool|No such tool(?: available)?):? '?([\w.:-]+)",
        "antibot": r"^Anti-bot page|^Bot detection",
        "command_missing": r"command not found: ([\w.+-]+)|(?<![\w.+-])([\w.+-]+): (?:command not found|未找到命令)"
        r"|sh: \d+: ([\w.+-]+): not found|env: .([\w.+-]+).: No such file",
        "module_missing": r"No module named '?(\w+)|Cannot find (?:module|package) '(@?\w[\w-]*)",
        "package_missing": r"(?:satisfies the requirement|No matching distribution found for|Unable to locate package)"
        r" ([\w.-]+)",
        "broken_program": r"bad interpreter|cannot execute",
        "bad_arguments": r"InputValidationError|Invalid JSON arguments|validation (?:error|failed) for"
        r"|required parameter"
        r"|missing required (?:arg|param|field)",
        "http": r"\b(?:HTTP(?: ?Error)?(?:/[\d.]+)?|status(?:[ _]code)?|returned error|ERROR"
        r"|error code)[:= ]{1,3}([45]\d\d)\b"
        r"|\b([45]\d\d):? \(?(?:Client Error|Server Error|Forbidden|Not Found|Unauthorized|Too Many|Bad Gateway"
        r"|Bad Request|Service Unavailable|Internal Server)",
        "not_configured": r"not configured|no \w[\w ]{0,30} configured|is not connected"
        r"|executable (?:not found|doesn't exist)"
        r"|(?:API[ _]?KEY|TOKEN)\b[\w ]{0,25}(?:not set|missing|required)"
        r"|(?:chrome|chromium|playwright) (?:is )?not (?:found|inst)",
        "timeout": r"timed out|\btimeout (?:of )?\d|TimeoutE|ETIMEDOUT|超时",
        "unreachable": r"Could not resolve host|Name or service not known|name resolution|ENOTFOUND|NAME_NOT_RESOLVED"
        r"|Connection refused|ECONNREFUSED|Failed to connect|Network is unreachable",
        "disk_full": r"No space left|enough free space|ENOSPC|Disk quota",
        "permission": r"Permission denied|Operation not permitted|EACCES|superuser|are you root|权限不够",
        "path_missing": r"No such file or directory|(?:File|Path|Directory) (?:not found|does not exist)|ENOENT"
        r"|没有那个文件",
    }.items()
}
EXCEPTION = re.compile(r"(?:E +|Uncaught )?([\w.]{0,80}(?:Error|Exception|\.error))\b")
NOISE = re.compile(
    r"""(?<!\w)(?:'[^']*'(?! object)|"[^"]*"|`[^`']*[`'])|‘[^’]*’|“[^”]*”|「[^」]*」"""  # quoted names
    r"|(?<![\w.~:@/\\-])[\w.~:@-]*+(?:[/\\][\w.~:@%?=&*+-]*+)++"  # paths and addresses
    r"|(?<![\w-])[\w-]++(?:\.[a-z]\w{0,4}\b)++"  # file names
    r"|(?<![\w-])(?=[a-z_-]*+\d)[a-z0-9_-]++"  # anything with a digit in it
    r"|\b\w++(?= is not (?:defined|a function|iterable))|\[redacted\]"
)


class Cause(NamedTuple):
    kind: str
    name: str
    subject: str  # the sign of the thing that failed
    fingerprint: str


def has_known_cause(line: str) -> bool:
    return any(pattern.search(line) for pattern in KINDS.values())


def cause_of(call: Call, line: str) -> Cause:
    """`line` is the redacted error, so that no secret decides a fingerprint."""
    kind, name = _kind(line)
    culprit = _culprit(call, line)
    host = next(iter(attempts.hosts(call)), "")
    subject = f"program:{culprit}" if attempts.runs_code(call.tool) else f"tool:{call.tool}"
    family = re.sub(r"^(python|pip)[\d.]+$", r"\1", culprit)
    match kind:
        case "tool_missing":
            return _cause(kind, name, f"tool:{name}", name)
        case "command_missing":
            return _cause(kind, name, f"program:{name}", name)
        case "module_missing":
            return _cause(kind, name, f"module:{name}", name)
        case "package_missing":
            return _cause(kind, name, subject, name.lower())
        case "http":  # 403 and 404 come of how a page is fetched; the rest are about one service
            return _cause(kind, name, f"host:{host}" if host else subject, name, "" if name in ("403", "404") else host)
        case "antibot":
            return _cause(kind, culprit, f"host:{host}" if host else subject, family)
        case "unreachable":
            return _cause(kind, culprit, f"host:{host}" if host else subject, host or family)
        case "not_configured" if not attempts.runs_code(call.tool):
            return _cause(kind, call.tool, subject, "browser" if call.tool.startswith("browser_") else call.tool)
        case "bad_arguments":
            return _cause(kind, culprit, subject, call.tool)
        case "disk_full":
            return _cause(kind, culprit, subject)
        case "broken_program" | "denied" | "timeout" | "permission" | "path_missing":
            return _cause(kind, culprit, subject, family)
    if (raised := EXCEPTION.match(line)) and raised[1] != "Error" and attempts.runs_code(call.tool):
        module = f"module:{raised[1].partition('.')[0]}"
        subject = module if module in attempts.signs(call) else subject
        return _cause("exception", raised[1], subject, template(line[raised.start(1) :]))
    return _cause("other", culprit, subject, family, template(line))


def template(line: str) -> str:
    """The line's fixed wording: its first sentence, without whatever varies from one time to the next."""
    line = re.sub(r"\b(?=[A-Z]*\d)[A-Z0-9]{3,}\b|(?<=[a-z] )[A-Z]{6}\b", "0", line[:500]).lower()
    wording = re.split(r"(?<=\w\w)\. |。", NOISE.sub(" ", line))[0]
    return " ".join(re.findall(r"[^\W\d]+", wording)[:12])


def fingerprint(*parts: str) -> str:
    return f"v{VERSION}:" + hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:16]


def _cause(kind: str, name: str, subject: str, *distinctions: str) -> Cause:
    return Cause(kind, name[:60], subject, fingerprint(kind, *distinctions))


def _kind(line: str) -> tuple[str, str]:
    for kind, pattern in KINDS.items():
        if match := pattern.search(line):
            return kind, next(filter(None, match.groups()), "")
    return "other", ""


def _culprit(call: Call, line: str) -> str:
    """The program that signs the error line, or else the one that does the call's work."""
    signers = [part.rpartition("/")[2] for part in line.split(": ")[:3]]
    return next((name for name in signers if name in attempts.programs(call)), None) or attempts.main_program(call)
