"""Finds the line of a program's output that states an error.

The patterns for lines begin with the line break, which lets the search skip from one line to the next.
"""

import re
from itertools import islice

from .programs import family, only_shows, programs_in, wrappers_in
from .shell import SHELLS, WRAPPERS, commands_in
from .signatures import is_known

MAX_LINE_CHARS = 2000
MAX_LINES = 200  # suspicious lines looked at in one result
LAST_LINES = 40  # where a failed run says what happened
MAX_BRIEF_CHARS = 500

TRACEBACK = "Traceback (most recent call last):"
EXCEPTION = (
    r"(?:E {2,9}|Uncaught |Caused by: )?[\w.]{1,99}+(?:(?<=Error)|(?<=Exception)|(?<=\.error))(?: \[\w{1,40}\])?: "
)
RAISED = re.compile(rf"\n({EXCEPTION}[^\n]*)")
END_OF_TRACEBACK = re.compile(r"\n([A-Za-z_][\w.]{0,200}+(?::[^\n]*|(?=\n|\Z)))")
VERDICT = re.compile(
    r"\n(?=\S)((?:"
    r"(?:fatal|FATAL|error|Error|ERROR|Failed|FAILED|FAILURE|panic|E|错误|失败)"
    r"(?:\[\w{1,9}\]| \d{1,5}[^\n:]{0,30})?[:：]"
    r"|Error (?:\w+ing|in|from|response)\b[^\n]{0,200}:|An (?:unexpected )?error occurred|Failed to \w"
    r"|Exception in thread|thread '[^'\n]{1,99}' panicked|Segmentation fault|Killed\b"
    r"|(?:--- FAIL|FAIL)(?:ED)?[:\s]\s?\S|ERROR \S{1,200}\.py|=+ \d+ (?:failed|errors?)\b"  # tests
    r"|[1-9]\d* failed(?:,| in )|Tests: +[1-9]\d* failed|test result: FAILED"
    r"|npm (?:ERR!|error)|make(?:\[\d\])?: \*\*\*|\[(?:ERROR|error)\] \S|BUILD FAILED|! LaTeX Error"  # builds
    r"|note: This error originates|hint: See PEP 668"  # all that `tail` leaves of pip's errors
    r"|(?=.*rror|.*xception)(?:"  # what follows may begin with any word, so most lines are spared it
    r"[^\s:]{1,200}+(?::\d{1,6}(?::\d{1,4})?)?(?::| -) (?:fatal )?error(?:[:\[]| TS\d)"  # compilers, argparse
    rf"|{EXCEPTION}))[^\n]*)"
)
# A linter's finding: a place, and the rule's name before the message (ruff, flake8, pylint) or in brackets after it.
FINDING = re.compile(
    r"(?m)^[^\s:]{1,200}\.\w{1,9}:\d{1,6}(?::\d{1,4})?: "
    r"(?:(?P<code>[A-Z]{1,5}\d{3,4})\b.*|.{1,300} [(\[](?P<name>[a-z@][\w/@-]{2,60})[)\]]$)"
)
# How a Unix program, or a subcommand of one, speaks for itself.
COMPLAINT = re.compile(r"\n(([A-Za-z./][\w./+-]{0,150}+)( [a-z-]{1,20}+)?: [^\n]*)", re.ASCII)
TROUBLE = re.compile(
    r"error|fail|fatal|not found|no such|no module|denied|cannot|can't|couldn't|could not|unable|invalid|refused"
    r"|unrecognized|unknown|unexpected|unmatched|unterminated|illegal|missing|not permitted|is a directory|not a "
    r"|timed out|bad |\(\d+\) |\[emerg\]|is required|no space|no matches found|unbound variable|expression #|extra "
    r"|错误|失败|无法|未找到|没有那个|不存在|拒绝|权限"
)
HARMLESS = re.compile(
    r"warn(?:ing)?\b|terminal process group|no job control|tcsetattr|setlocale|dependency resolver|broken pipe"
    r"|by signal 13|^debconf:|unable to resolve host|^\W*(?:errors?|failed|错误|失败)[:：] *(?:0|none|null|无)\b"
    r"|^\w*error: +-?\d*\.\d+(?:e-?\d+)?\b(?![.:])"  # a measured error
)
# How a tool that answers in plain text begins an error.
TOOL_ERROR = re.compile(
    rf"\s{{0,9}}(?:(?:\[?(?:Error|ERROR)\]?|error|错误|失败)(?:[:：]|(?<=\]) )|{EXCEPTION}|(?:API|Tool) [Ee]rror"
    r"|Error (?:while|\w+ing) |(?:Failed|Unable) to |Could not |Cannot |MCP (?:error|call failed)|E[A-Z]{4,11}: "
    r"|Permission denied|Request failed|HTTP (?:[Ee]rror )?[45]\d\d\b|Traceback \(most)"
)
BRIEF_TOOL_ERROR = re.compile(
    r"(?:Invalid|Unknown|Missing required|Unauthorized|Forbidden|Access denied|Rate limit)\b"
    r"|[A-Za-z][^\n:]{0,80}? (?:not found|does not exist|is not (?:installed|configured|connected)|timed out"
    r"|exceeds (?:the )?maximum|is unable to|failed(?::| to | with ))"
    r"|[\u4e00-\u9fff]{1,12}(?:失败|不存在|超时|已过期|已失效)(?:[:：，,。]|$)"
)

# A line of the result, empty if it failed without a word, and the cause if the line does not state it.
ErrorLine = tuple[str, str | None]


def exception_in(output: str) -> str | None:
    """The line that ends the last Python traceback."""
    start = output.rfind(TRACEBACK)
    if start < 0 or output[start - 1 : start] not in ("", "\n", " "):
        return None
    last = END_OF_TRACEBACK.search(output, start)
    return statement(output[last.start(1) :]) if last else TRACEBACK  # `head` cut it off


def verdict_in(output: str) -> str | None:
    """The first line in which a test runner, compiler, package manager or script says that it failed."""
    lines = f"\n{output}"
    if verdict := _first_harmful(VERDICT, lines):
        return _first_harmful(RAISED, lines) or verdict
    return None


def complaint_in(output: str, command: str, *, is_shell: bool) -> str | None:
    """The first line in which the shell, or one of the command's programs, reports trouble."""
    complaints: list[tuple[str, str, str]] = COMPLAINT.findall(f"\n{output}") if ":" in output else []
    if not complaints:
        return None
    suspects = (
        (line, speaker)
        for line, path, subcommand in complaints
        if not subcommand or f"{path}{subcommand}" in command
        if (speaker := path.rpartition("/")[2]) in SHELLS or speaker == "fatal" or family(speaker) in command
    )
    for line, speaker in islice(suspects, MAX_LINES):
        if _is_troubled(line) and _is_own_complaint(line[:MAX_LINE_CHARS], speaker, command, is_shell):
            return line
    return None


def diagnosis(output: str, command: str, *, is_shell: bool) -> str:
    """The most telling line of a run that is known to have failed. Empty if it printed nothing."""
    if raised := exception_in(output) or _first_harmful(RAISED, f"\n{output}"):
        return raised
    lines = output.rstrip().splitlines()[-LAST_LINES:]
    troubled = list(filter(_is_troubled, dict.fromkeys(lines)))
    known = next((line for line in troubled if is_known(line)), None)
    if telling := known or complaint_in(output, command, is_shell=is_shell) or verdict_in(output):
        return telling
    if finding := next(filter(rule_named_in, lines), None):  # it says more than "lint failed"
        return finding
    return statement(output[output.find(troubled[0]) :]) if troubled else next(reversed(lines), "")


def rule_named_in(line: str) -> str:
    """Empty unless the line is a linter's finding."""
    finding = FINDING.match(line)
    return (finding["code"] or finding["name"]) if finding else ""


def declared(error: str) -> str:
    """The line that matters in an error which a tool reports."""
    return exception_in(error) or _first_harmful(RAISED, f"\n{error}") or statement(error)


def statement(text: str) -> str:
    """The first line, with the next if the first only announces it."""
    first, _, rest = text.strip().partition("\n")
    follows = rest.strip().partition("\n")[0] if first.rstrip().endswith(":") else ""
    return f"{first} {follows}".strip()


def program_named_in(line: str, command: str) -> str | None:
    """Which of the command's programs the line names as its source or its subject, as in `curl: (6) …`."""
    line = line.replace("fatal: ", "git: ", 1) if line.startswith("fatal: ") else line
    names = (part.rpartition("/")[2].partition(" ")[0] for part in line.split(": ", 3)[:-1])
    return next((name for name in names if name in programs_in(command)), None)


def reads_as_an_error(text: str, *, is_a_look_up: bool) -> bool:
    """For a tool's answer in plain text. A file may begin with the word "Error"; a refusal to read one is short."""
    if TOOL_ERROR.match(text):
        return text.count("\n") <= 3 or not is_a_look_up
    return len(text) < MAX_BRIEF_CHARS and text.count("\n") <= 2 and bool(BRIEF_TOOL_ERROR.match(text))


def _is_troubled(line: str) -> bool:
    lowered = line[:MAX_LINE_CHARS].lower()
    return bool(TROUBLE.search(lowered)) and not HARMLESS.search(lowered)


def _is_own_complaint(line: str, speaker: str, command: str, is_shell: bool) -> bool:
    if speaker in ("find", "du", "grep") and "Permission denied" in line:
        return False  # it went on to the folders that it may read
    runs_something = not (is_shell and only_shows(command))
    if speaker in SHELLS:  # a log that the command shows may quote a shell too
        named = [part.rpartition("/")[2] for part in line.split(": ")[1:]]
        words = {word.rpartition("/")[2] for each in commands_in(command) for word in (each.path, *each.arguments)}
        names_the_command = not (words | wrappers_in(command)).isdisjoint(named)
        return names_the_command or "syntax error" in line or runs_something
    if speaker == "fatal":
        return "git" in programs_in(command)
    is_script = speaker.endswith(".sh") and ": line " in line and runs_something
    return is_script or speaker in WRAPPERS or family(speaker) in map(family, programs_in(command))


def _first_harmful(pattern: re.Pattern[str], lines: str) -> str | None:
    for match in islice(pattern.finditer(lines), MAX_LINES):
        if not HARMLESS.search(match[1][:MAX_LINE_CHARS].lower()):
            return statement(lines[match.start(1) :])
    return None
