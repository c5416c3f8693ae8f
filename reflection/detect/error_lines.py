"""Finds the line of a program's output that states an error.

The patterns for lines begin with the line break, which lets the search skip from one line to the next.
"""

import re
from itertools import islice

from reflection.detect import calls
from reflection.detect.shell import SHELLS, WRAPPERS
from reflection.detect.signatures import known_cause
from reflection.records.incident import Cause
from reflection.records.transcript import Call

MAX_LINE_CHARS = 2000
MAX_LINES = 200  # suspicious lines looked at in one result
LAST_LINES = 40  # where a failed run says what happened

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


def complaint_in(output: str, call: Call) -> str | None:
    """The first line in which the shell, or one of the command's programs, reports trouble."""
    complaints: list[tuple[str, str, str]] = COMPLAINT.findall(f"\n{output}")
    if not complaints:
        return None
    command = calls.command_line(call)
    suspects = (
        (line, speaker)
        for line, path, subcommand in complaints
        if not subcommand or f"{path}{subcommand}" in command
        if (speaker := path.rpartition("/")[2]) in SHELLS or speaker == "fatal" or calls.family(speaker) in command
    )
    for line, speaker in islice(suspects, MAX_LINES):
        if _is_troubled(line) and _is_own_complaint(line[:MAX_LINE_CHARS], speaker, call):
            return line
    return None


def diagnosis(output: str, call: Call) -> str:
    """The most telling line of a run that is known to have failed. Empty if it printed nothing."""
    if raised := exception_in(output) or _first_harmful(RAISED, f"\n{output}"):
        return raised
    lines = output.rstrip().splitlines()[-LAST_LINES:]
    troubled = list(filter(_is_troubled, dict.fromkeys(lines)))
    known = next((line for line in troubled if known_cause(line)[0] is not Cause.OTHER), None)
    if telling := known or complaint_in(output, call) or verdict_in(output):
        return telling
    return statement(output[output.find(troubled[0]) :]) if troubled else next(reversed(lines), "")


def declared(error: str) -> str:
    """The line that matters in an error which a tool reports."""
    return exception_in(error) or _first_harmful(RAISED, f"\n{error}") or statement(error)


def statement(text: str) -> str:
    """The first line, with the next if the first only announces it."""
    first, _, rest = text.strip().partition("\n")
    follows = rest.strip().partition("\n")[0] if first.rstrip().endswith(":") else ""
    return f"{first} {follows}".strip()


def program_named_in(call: Call, line: str) -> str | None:
    """Which of the call's programs the line names as its source or its subject, as in `curl: (6) …`."""
    line = line.replace("fatal: ", "git: ", 1) if line.startswith("fatal: ") else line
    names = (part.rpartition("/")[2].partition(" ")[0] for part in line.split(": ", 3)[:-1])
    return next((name for name in names if name in calls.programs(call)), None)


def has_trouble(output: str) -> bool:
    return any(map(_is_troubled, output.splitlines()))


def _is_troubled(line: str) -> bool:
    lowered = line[:MAX_LINE_CHARS].lower()
    return bool(TROUBLE.search(lowered)) and not HARMLESS.search(lowered)


def _is_own_complaint(line: str, speaker: str, call: Call) -> bool:
    if speaker in ("find", "du", "grep") and "Permission denied" in line:
        return False  # it went on to the folders that it may read
    if speaker in SHELLS:  # a log that the command shows may quote a shell too
        named = [part.rpartition("/")[2] for part in line.split(": ")[1:]]
        words = {word.rpartition("/")[2] for each in calls.commands(call) for word in (each.path, *each.arguments)}
        names_the_command = not (words | calls.wrappers(call)).isdisjoint(named)
        return names_the_command or "syntax error" in line or not calls.only_shows(call)
    if speaker == "fatal":
        return "git" in calls.programs(call)
    is_script = speaker.endswith(".sh") and ": line " in line and not calls.only_shows(call)
    return is_script or speaker in WRAPPERS or calls.family(speaker) in map(calls.family, calls.programs(call))


def _first_harmful(pattern: re.Pattern[str], lines: str) -> str | None:
    for match in islice(pattern.finditer(lines), MAX_LINES):
        if not HARMLESS.search(match[1][:MAX_LINE_CHARS].lower()):
            return statement(lines[match.start(1) :])
    return None
