"""From an error line to its cause. Paths, numbers, ids and names do not tell causes apart; what is missing does."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

from reflection.detect import attempts
from reflection.hermes.transcript import Call

# Raise this when a change here regroups old errors. The store then maps the new fingerprints onto the old issues.
VERSION = 1
MAX_LINE_CHARS = 500
MIN_TELLING_WORDS = 3  # a shorter wording, such as "not found", is a cause only together with who said it

# Matched against the line in lower case; the first kind that fits wins. A group captures what is missing or failing.
KINDS = {
    kind: re.compile(pattern)
    for kind, pattern in {
        "denied": r"^blocked\b|user denied|denied by (?:the )?user|user rejected|^permission to use",
        "tool_missing": r"tool '([\w.:-]+)' does not exist|^tool '?([\w.:-]+)'? not found"
        r"|unknown tool:? '?([\w.:-]+)|no such tool(?: available)?:? '?([\w.:-]+)",
        "antibot": r"^anti-bot page|^bot detection",
        "command_missing": r"command not found: ([\w.+-]+)|command '([\w.+-]+)' not found|spawn ([\w.+-]+) enoent"
        r"|env: .([\w.+-]+).: no such file|sh: \d+: ([\w.+-]+): not found"
        r"|(?<![\w.+-])([\w.+-]++)(?:: |：)(?:command not found(?!:)|未找到命令)",
        "module_missing": r"no module named '?(\w+)|cannot find (?:module|package) '((?:@[\w-]+/)?\w[\w-]*)"
        r"|no package called .([\w.]+)",
        "package_missing": r"satisfies the requirement ([\w.-]+)|no matching distribution found for ([\w.-]+)"
        r"|unable to locate package ([\w.-]+)|no match for argument: ([\w.-]+)"
        r"|'([\w/@-]+?)@[^']*' is not in this registry",
        "broken_program": r"bad interpreter|cannot execute(?::| binary)|exec format error",
        "bad_arguments": r"inputvalidationerror|invalid json arguments|validation (?:errors?|failed) for tool"
        r"|invalid arguments for tool|required parameter|missing required (?:param|field|argument)",
        "http": r"http(?: ?error)?(?:/[\d.]+)?[:= ]{1,3}([45]\d\d)\b|status(?:[ _]code)?[:= ]{1,3}([45]\d\d)\b"
        r"|returned error: ([45]\d\d)\b|error code: ([45]\d\d)\b|failed \(([45]\d\d)\)"
        r"|([45]\d\d):? \(?(?:client error|server error|forbidden|not found|unauthorized|too many|bad gateway"
        r"|bad request|service unavailable|internal server|gateway time)",
        "not_configured": r"not configured|no \w[\w ]{0,30} configured|is not connected"
        r"|executable (?:not found|doesn't exist)|api[ _]?key\b[\w ]{0,25}(?:not set|missing|required)"
        r"|token\b[\w ]{0,25}not set|missing \w{0,20}[ _]?api[ _]?key|chrom(?:e|ium) (?:is )?not (?:found|inst)"
        r"|playwright (?:is )?not (?:found|inst)",
        "timeout": r"timed out|timeout (?:of )?\d|timeoute|etimedout|deadline exceeded|超时",
        "unreachable": r"could not resolve host|name or service not known|name resolution| enotfound\b"
        r"|name_not_resolved|connection[ _]refused|econnrefused|failed to connect|network is unreachable|no route to",
        "disk_full": r"no space left|enough free space|enospc\b|disk quota|没有空间",
        "permission": r"permission denied|operation not permitted|eacces\b|requires superuser|are you root|权限不够",
        "path_missing": r"no such file or directory|(?:file|path|directory) (?:not found|does not exist)|enoent\b"
        r"|没有那个文件|文件不存在",
    }.items()
}
EXCEPTION = re.compile(r"(?:E +|Uncaught |Caused by: )?([\w.]{0,80}(?:Error|Exception|\.error))\b")
SILENT_EXIT = re.compile(r"Exit code -?\d+")
NOISE = re.compile(
    r"""(?<!\w)(?:'[^']*'(?! object)|"[^"]*"|`[^`']*[`'])|‘[^’]*’|“[^”]*”|「[^」]*」"""  # quoted names
    r"|(?<![\w.~:@/\\-])[\w.~:@-]*+(?:[/\\][\w.~:@%?=&*+-]*+)++"  # paths and addresses
    r"|(?<![\w-])(?:[\w-]++(?:\.[a-z]\w{0,4}\b)++"  # file names
    r"|(?=[a-z-]*+[\d_])[a-z0-9_-]++"  # ids and variables: anything with a digit or an underscore
    r"|\w++(?= is not (?:defined|a function|iterable)))|\[redacted\]"
)
CODE_LIKE_ID = re.compile(r"\b(?=[A-Z]*\d)[A-Z0-9]{3,}\b|(?<=[a-z] )[A-Z]{6}\b")
END_OF_SENTENCE = re.compile(r"(?<=\w\w)[.?] |。|\(?did you mean")
# What follows these words is the name of a variable, key or record.
BEFORE_A_NAME = re.compile(
    r"(undefined(?: variable)?:|cannot find symbol|(?<=\w\w )not found:|no such (?:column|table):) .*"
)


class Cause(NamedTuple):
    kind: str
    name: str
    subject: str  # the sign of the thing that failed
    fingerprint: str


def has_known_cause(line: str) -> bool:
    return _kind(line[:MAX_LINE_CHARS])[0] != "other"


def cause_of(call: Call, line: str) -> Cause:
    """`line` is the redacted error, so that no secret decides a fingerprint."""
    kind, name = _kind(line[:MAX_LINE_CHARS])
    culprit = _culprit(call, line)
    family = attempts.family(culprit)
    subject = f"program:{culprit}" if attempts.runs_code(call.tool) else f"tool:{call.tool}"
    match kind:
        case "tool_missing":
            return _cause(kind, name, f"tool:{name}", name)
        case "command_missing":
            return _cause(kind, name, f"program:{name}", name)
        case "module_missing":
            return _cause(kind, name, f"module:{name}", name)
        case "package_missing":
            return _cause(kind, name, subject, name.lower())
        case "http" | "antibot" | "unreachable":
            host = next(iter(attempts.hosts(call)), "")
            where = family if kind == "antibot" else host or family
            if name in ("403", "404"):  # these come of how a page is fetched; the rest are about one service
                where = ""
            return _cause(kind, name or culprit, f"host:{host}" if host else subject, name, where)
        case "not_configured" if not attempts.runs_code(call.tool):
            return _cause(kind, call.tool, subject, "browser" if call.tool.startswith("browser_") else call.tool)
        case "bad_arguments":
            return _cause(kind, culprit, subject, family)
        case "disk_full":
            return _cause(kind, culprit, subject)
        case "path_missing" if EXCEPTION.match(line):  # a script's input, rather than the script
            return _cause(kind, culprit, subject, family, "input")
        case "broken_program" | "denied" | "timeout" | "permission" | "path_missing":
            return _cause(kind, culprit, subject, family)
    return _cause_by_wording(call, line, culprit, subject)


@lru_cache(maxsize=16)  # an agent that is stuck meets the same line again and again
def template(line: str) -> str:
    """The line's fixed wording: its first sentence, without whatever varies from one time to the next."""
    wording = NOISE.sub(" ", CODE_LIKE_ID.sub("0", line[:MAX_LINE_CHARS]).lower())
    wording = BEFORE_A_NAME.sub(r"\1", END_OF_SENTENCE.split(wording)[0])
    return " ".join(re.findall(r"[^\W\d]+", wording)[:12])


def fingerprint(*parts: str) -> str:
    return f"v{VERSION}:" + hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _cause_by_wording(call: Call, line: str, culprit: str, subject: str) -> Cause:
    if (raised := EXCEPTION.match(line)) and raised[1] != "Error" and attempts.runs_code(call.tool):
        module, dot, _ = raised[1].partition(".")
        if dot and f"module:{module}" in attempts.signs(call):
            subject = f"module:{module}"
        return _cause("exception", raised[1], subject, raised[1].rpartition(".")[2], template(line[raised.end() :]))
    if SILENT_EXIT.fullmatch(line):
        return _cause("other", culprit, subject, attempts.family(culprit), line)
    wording = template(line).removeprefix("error ")
    is_telling = len(wording.split()) >= MIN_TELLING_WORDS
    return _cause("other", culprit, subject, "" if is_telling else attempts.family(culprit), wording)


def _cause(kind: str, name: str, subject: str, *distinctions: str) -> Cause:
    return Cause(kind, name, subject, fingerprint(kind, *distinctions))


@lru_cache(maxsize=16)
def _kind(line: str) -> tuple[str, str]:
    lowered = line.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for kind, pattern in KINDS.items():
        if match := pattern.search(lowered):
            return kind, line[match.start(match.lastindex) : match.end(match.lastindex)] if match.lastindex else ""
    return "other", ""


def _culprit(call: Call, line: str) -> str:
    """The program that signs the error line, or else the one that does the call's work."""
    signers = [part.rpartition("/")[2] for part in line.split(": ")[:3]]
    return next((name for name in signers if name in attempts.programs(call)), None) or attempts.main_program(call)
