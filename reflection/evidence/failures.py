"""Whether a call did its job, and if not, the line that says why.

An exit code alone misleads both ways: grep exits 1 on a fine run, and a pipe hides a traceback behind 0.
"""

import re

from reflection.evidence import attempts
from reflection.evidence.causes import has_known_cause
from reflection.hermes.results import Result, declared_error, read_result
from reflection.hermes.transcript import Call, parse_json

MAX_LINE_CHARS = 4000
MAX_LINES = 200  # suspicious lines looked at in one result

TRACEBACK = "Traceback (most recent call last):"
EXCEPTION = r"(?:E {2,9}|Uncaught )?(?:[\w.]{0,80}(?:Error|Exception)|\w{1,30}\.error)(?: \[\w{1,40}\])?: "
# The patterns for lines begin with the line break, which lets the search skip from one line to the next.
VERDICT = re.compile(
    rf"\n(?:{EXCEPTION}|(?:fatal|FATAL|error|ERROR|Failed|FAILED|panic|E|错误|失败)(?:\[\w{{1,9}}\]"
    rf"| \d{{1,5}}[^\n:]{{0,30}})?[:：]"
    r"|FAILED \S|npm (?:ERR!|error)|make(?:\[\d\])?: \*\*\*|Exception in thread|Segmentation fault|Killed\b"
    r"|\S{1,200}:\d{1,6}(?::\d{1,4})?: (?:fatal )?error\b|=+ \d+ (?:failed|errors?)\b|\[(?:ERROR|INFO)\] BUILD FAILURE"
    r")[^\n]*"
)
COMPLAINT = re.compile(r"\n(?:/[\w./-]{0,99}/)?([\w.+-]{1,40}): [^\n]*")  # how a Unix program speaks for itself
TROUBLE = re.compile(
    r"(?i)error|fail|fatal|not found|no such|no module|denied|cannot|can't|couldn't|could not|unable|invalid|refused"
    r"|unrecognized|unknown|unexpected|unmatched|unterminated|illegal|missing|not permitted|is a directory|not a "
    r"|timed out|bad |\(\d+\) |错误|失败|无法|未找到|没有那个|不存在|拒绝"
)
HARMLESS = re.compile(
    r"(?i)\bwarn(?:ing)?\b|terminal process group|no job control|tcsetattr|setlocale|dependency resolver"
    r"|broken pipe|^debconf:|^\W*errors?: (?:0|none|null)\b|^failed: 0\b"
)
SHELLS = {"bash", "sh", "zsh", "dash"}
ANSWER_WITH_1 = set("grep egrep fgrep rg ag ack diff cmp test [ [[ which command type pgrep pkill lsof".split())
TOOL_REFUSAL = re.compile(
    r"\s{0,9}(?:\[hermes-agent:[^\n]*\s+)?(?:<tool_use_error>"
    r"|(?:\[?(?:Error|ERROR)\]?|error|错误|失败)(?:[:：]|(?<=\]) )"
    rf"|{EXCEPTION}|Error (?:executing|calling|while|\w+ing) |(?:Failed|Unable) to |Could not |Cannot "
    rf"|MCP (?:error|call failed)"
    r"|Tool '[^\n]{1,99}' does not exist|Unknown tool|(?:File|Path|Directory) (?:does not exist|not found)"
    r"|E[A-Z]{4,11}: "
    r"|Permission denied|Request failed|HTTP (?:[Ee]rror )?[45]\d\d\b|Traceback \(most|[^\n]{0,60} timed out\b)"
)
ANTIBOT = re.compile(
    r"(?i)<title>(?:just a moment|attention required|access denied|[^<]{0,20}(?:安全验证|验证码|captcha))"
    r"|cf-chl|_cf_chl|checking your browser|enable javascript and cookies|verify (?:that )?you are (?:a )?human"
    r"|unusual traffic from|are you a robot|captcha-delivery|px-captcha|acw_sc__v2|请完成(?:安全)?验证|环境异常"
    r"|访问过于频繁"
)
HTTP_ERROR = re.compile(
    r"(?im)^(?:< )?HTTP/[\d.]{1,3} [45]\d\d[^\n]*|<(?:title|h1)>\s{0,9}(?:error )?[45]\d\d\b[^<\n]{0,80}"
    r"|\A[45]\d\d:? (?:page )?(?:not found|forbidden|unauthorized|bad |too many|internal|service )[^\n]*"
)


def failure_of(call: Call) -> str | None:
    """The line that states why the call failed, or None if it did its job."""
    result = read_result(call.content)
    if result.excused:
        return None
    line = _judge_run(call, result) if attempts.runs_code(call.tool) else _judge_answer(call, result)
    return line.strip()[:MAX_LINE_CHARS] if line else None


def _judge_answer(call: Call, result: Result) -> str | None:
    if result.error:
        return _statement(result.error)
    if result.exit_code:
        return _judge_run(call, result)
    text = result.output
    if not result.is_data and TOOL_REFUSAL.match(text):
        # A file may begin with the word "Error"; a refusal to read one is short.
        is_content = attempts.only_looks(call) and text.count("\n") > 3 and "<tool_use_error>" not in text[:30]
        return None if is_content else _statement(re.sub(r"</?tool_use_error>|^\[hermes-agent:.*", "", text))
    is_page = len(text) < 3000 and attempts.fetches(call) and "search" not in call.tool.lower()
    return _bad_page(text) if is_page else None


def _judge_run(call: Call, result: Result) -> str | None:
    output, code = result.output, result.exit_code
    if result.is_data and result.error and '"status"' not in output and not attempts.fetches(call):
        return None  # the command printed some JSON; that is not the tool's own verdict
    if result.error:
        return _exception(output) or _statement(result.error)
    if code == 124 or "[Command timed out" in output[-60:]:
        return output.rstrip().rpartition("\n")[2] if "timed out" in output[-60:] else "Command timed out"
    if code is None and output.startswith(("<tool_use_error>", "Tool '", "Error executing tool", "[hermes-agent:")):
        return _judge_answer(call, result)
    if not code or code == 141 or (code == 1 and _ends_with_a_question(call, output)):
        return _hidden_failure(call, output)
    return _diagnosis(call, output) or f"Exit code {code}"


def _ends_with_a_question(call: Call, output: str) -> bool:
    """Whether exit code 1 is the answer "no"."""
    commands = attempts.simple_commands(attempts.command_of(call))
    asking = [words[0] in ANSWER_WITH_1 or words[:2] == ["git", "diff"] for words in commands]
    return any(asking) and (asking[-1] or attempts.only_looks(call) or not output.strip())


def _hidden_failure(call: Call, output: str) -> str | None:
    """A failure behind a good exit code. Text that the command merely displayed is none."""
    lines = f"\n{output}"
    if complaint := _complaint(call, lines):
        return _exception(output) or complaint
    if (TRACEBACK in output or VERDICT.search(lines)) and not _displays(call):
        return _exception(output) or _first_harmful(VERDICT.findall(lines))
    could_be_a_page = output[:200].lstrip()[:1] in ("<", "{", "H", "4", "5") or len(output) < 1000
    return _bad_page(output) if output and could_be_a_page and attempts.fetches(call) else None


def _displays(call: Call) -> bool:
    """Whether errors in the output may come from a file or a log that the command shows."""
    if not attempts.is_shell(call.tool):
        return False
    commands = attempts.simple_commands(attempts.command_of(call))
    shows_a_log = any(words[0] in ("cat", "tail") and words[-1].endswith(".log") for words in commands)
    return shows_a_log or (attempts.only_looks(call) and not any("-c" in words for words in commands))


def _complaint(call: Call, lines: str) -> str | None:
    """The first line in which the shell, or one of the command's programs, reports trouble."""
    speakers: set[str] | None = None
    for match in COMPLAINT.finditer(lines):
        speakers = speakers or {*attempts.programs(call), *SHELLS}
        line = match[0][1:MAX_LINE_CHARS]
        if match[1] in speakers and TROUBLE.search(line) and not HARMLESS.search(line):
            quoted = match[1] in SHELLS and attempts.only_looks(call) and not _names_a_program(call, line)
            if not quoted and not (match[1] in ("find", "du", "grep") and "Permission denied" in line):
                return line
    return None


def _names_a_program(call: Call, line: str) -> bool:
    return "syntax error" in line or not attempts.words_in(attempts.command_of(call)).isdisjoint(
        attempts.words_in(" ".join(line.split(": ")[1:-1][-1:]))
    )


def _diagnosis(call: Call, output: str) -> str | None:
    """The most telling line of a run that is known to have failed."""
    lines = f"\n{output}"
    if exception := _exception(output):
        return exception
    every = [line[:MAX_LINE_CHARS] for line in output.splitlines()[-MAX_LINES:] if line.strip()]
    troubled = [line for line in every if TROUBLE.search(line) and not HARMLESS.search(line)]
    return (
        next(filter(has_known_cause, troubled), None)
        or _complaint(call, lines)
        or _first_harmful(re.findall(rf"\n{EXCEPTION}[^\n]*", lines) + VERDICT.findall(lines))
        or next(iter(troubled or every[-1:]), None)
    )


def _exception(output: str) -> str | None:
    """The line that ends the last Python traceback."""
    start = output.rfind(TRACEBACK)
    if start < 0 or output[start - 1 : start] not in ("", "\n", " "):
        return None
    match = re.search(r"\n[A-Za-z_][\w.]{0,200}(?::[^\n]*|(?=\n|\Z))", output[start:])
    return match[0][1:] if match else None


def _first_harmful(lines: list[str]) -> str | None:
    return next((line for line in lines[:MAX_LINES] if not HARMLESS.search(line[1:MAX_LINE_CHARS])), None)


def _statement(error: str) -> str:
    """The first line of a declared error, with the next if the first only announces it."""
    first, _, rest = error.strip().partition("\n")
    follows = rest.strip().partition("\n")[0] if first.rstrip().endswith(":") else ""
    return _exception(error) or f"{first} {follows}".strip() or "Error"


def _bad_page(page: str) -> str | None:
    """An HTTP error or a bot check that came back as if it were the page."""
    head = page[:20_000].strip()
    is_short = len(re.sub(r"(?s)<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", "", head)) < 1500
    if is_short and (check := ANTIBOT.search(head)):
        return f"Anti-bot page instead of the content: {check[0].removeprefix('<title>')}"
    if is_short and "<script" in head and head.count("_0x") >= 3 and ("cookie" in head or "location" in head):
        return "Anti-bot page instead of the content: an obfuscated script"
    if (status := HTTP_ERROR.search(head)) and (is_short or "HTTP/" in status[0]) and status.start() < 2000:
        return "HTTP " + re.sub(r"(?i)^(?:<\w+>|< )?\s*(?:error |HTTP/[\d.]+ )?", "", status[0])
    fields = parse_json(head) if head.startswith("{") and len(head) < 2000 else None
    return declared_error(fields) or None if isinstance(fields, dict) else None
