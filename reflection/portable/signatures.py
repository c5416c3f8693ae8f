"""Recognises the known kinds of error by their wording, and reduces any other to its fixed words."""

import re
from functools import lru_cache

MAX_LINE_CHARS = 500

# Matched against the line in lower case; the first that fits wins. A group captures what is missing or failing.
PATTERNS = {
    "denied": r"^permission to use ",
    "blocked": r"^(?:blocked(?::| \(| by | \w+:)|command denied|write denied|refusing to write to)",
    "tool_missing": r"tool '([\w.:-]+)' does not exist|^tool '?([\w.:-]+)'? not found"
    r"|unknown tool:? '?([\w.:-]+)|no such tool(?: available)?:? '?([\w.:-]+)",
    "memory_full": r"memory (?:would be )?at [\d,]+/[\d,]+ chars|memory consolidation failed",
    "mcp_down": r"mcp server '([^']+)' (?:is not connected|is unreachable|transport is down)|mcp call failed: "
    r"(?:(?:closed|broken)resource|connect(?!timeout)|remoteprotocol|endofstream|.*(?:connection|session) \w*ed\b)",
    "browser_down": r"agent-browser cli not found|chrom(?:e|ium)[\w ]{0,20}(?:missing|not found|not inst|exited)"
    r"|requires chromium|failed to launch (?:the )?(?:browser|chrom)|(?:auto-|sandbox |browser )launch failed"
    r"|browsertype\.launch|no usable sandbox|playwright (?:is )?not (?:found|inst)|executable doesn't exist at"
    r"|missing dependencies to run browsers",
    "login_expired": r"(?:token|session|login|cookie|credential)s?"
    r"(?:[\w ]{0,30} (?:has|have|is))?(?: been)?[ _]?expired"
    r"|expired[ _]?(?:access )?token|invalid_grant|re-?authenticat|(?:log|sign) ?in again|not (?:logged|signed) in"
    r"|\b(?:run|use):? +\W?(?:[\w-]+ ){1,2}login\b"
    r"|(?:登录|令牌|token|凭证|授权)(?:状态|信息)? ?已?(?:过期|失效)|重新登录",
    "command_missing": r"command not found: ([\w.+-]+)|command '([\w.+-]+)' not found|spawn ([\w.+-]+) enoent"
    r"|(?:env:|xargs:|failed to run command) \W?([\w.+-]+)\W?: no such file|sh: (?:\d+: )?([\w.+-]+): not found"
    r"|fish: unknown command:? '?([\w.+-]+)|'([\w.+-]+)' (?:is not recognized as|不是内部或外部命令)"
    r"|exec: .([\w.+-]+).: executable file not found"
    r"|(?<![\w.+-])([\w.+-]++)(?:: |：)(?:command not found(?!:)|未找到命令|找不到命令)",
    "module_missing": r"no module named '?(\w+)|cannot find (?:module|package) '((?:@[\w-]+/)?\w[\w-]*)"
    r"|no package called .([\w.]+)",
    "package_missing": r"satisfies the requirement ([\w.-]+)|no matching distribution found for ([\w.-]+)"
    r"|unable to locate package ([\w.-]+)|no match for argument: ([\w.-]+)"
    r"|'([\w/@-]+?)@[^']*' is not in this registry",
    "broken_program": r"bad interpreter|cannot execute(?::| binary)|exec format error",
    "bad_arguments": r"inputvalidationerror|invalid json arguments|validation (?:errors?|failed) for tool"
    r"|invalid arguments for tool|required parameter|missing required (?:param|field|argument)",
    "rate_limited": r"rate[ _-]?limit(?:ed| exceeded| reached|error)|too many requests|过于频繁|限流",
    "http": r"http(?: ?error)?(?:/[\d.]+)?[:= ]{1,3}([45]\d\d)\b|status(?:[ _]code)?[:= ]{1,3}([45]\d\d)\b"
    r"|returned error: ([45]\d\d)\b|error code: ([45]\d\d)\b|failed \(([45]\d\d)\)"
    r"|([45]\d\d):? \(?(?:client error|server error|forbidden|not found|unauthorized|bad gateway"
    r"|bad request|service unavailable|internal server|gateway time)",
    "not_configured": r"not configured|no \w[\w ]{0,30} configured|is not connected|executable not found"
    r"|api[ _]?key\b[\w ]{0,25}(?:not set|missing|required)|token\b[\w ]{0,25}not set|missing \w{0,20}[ _]?api[ _]?key",
    "unreachable": r"could not resolve host|name or service not known|name ?resolution| enotfound\b|econnrefused"
    r"|name_not_resolved|connection[ _](?:refused|reset|timed.out)|connecttimeout|failed to connect"
    r"|network is unreachable|no route to",
    "timeout": r"timed out|timeout (?:of )?\d|timeoute|etimedout|deadline exceeded|^timeout$|超时",
    "disk_full": r"no space left|enough free space|enospc\b|disk quota|disk is full|没有空间",
    "permission": r"permission denied|operation not permitted|eacces\b|requires superuser|are you root|权限不够",
    "path_missing": r"no such file or directory|(?:file|path|directory) (?:not found|does not exist)|enoent\b"
    r"|没有那个文件|文件不存在",
}
KNOWN_ERRORS = {cause: re.compile(pattern) for cause, pattern in PATTERNS.items()}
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


@lru_cache(maxsize=1024)  # an agent meets the same lines again and again
def known_cause(line: str) -> tuple[str, str]:
    """The cause that the line states, or "other", and the name in it."""
    lowered = line[:MAX_LINE_CHARS].replace("İ", "I").lower()  # the one letter whose lower case is longer
    for cause, pattern in KNOWN_ERRORS.items():
        if match := pattern.search(lowered):
            if not match.lastindex:
                return cause, ""
            start, end = match.span(match.lastindex)
            return cause, line[start:end]  # in its own case
    return "other", ""


def is_known(line: str) -> bool:
    return known_cause(line)[0] != "other"


@lru_cache(maxsize=1024)
def template(line: str) -> str:
    """The line's fixed wording: its first sentence, without whatever varies from one time to the next."""
    wording = NOISE.sub(" ", CODE_LIKE_ID.sub("0", line[:MAX_LINE_CHARS]).lower())
    wording = BEFORE_A_NAME.sub(r"\1", END_OF_SENTENCE.split(wording)[0])
    return " ".join(re.findall(r"[^\W\d]+", wording)[:12])
