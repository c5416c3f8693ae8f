"""Whether a call did its job, and if not, the line that says why.

An exit code alone misleads both ways: grep exits 1 on a fine run, and a pipe hides a traceback behind 0.
"""

import re

from reflection.detect import calls, error_lines
from reflection.detect.error_lines import EXCEPTION, MAX_LINE_CHARS, TRACEBACK
from reflection.detect.pages import fault_of_page, is_empty_answer
from reflection.records.incident import Cause
from reflection.records.transcript import Call

TIMED_OUT, BROKEN_PIPE, XARGS_FAILED = 124, 141, 123
SILENT_CURL = {6: Cause.UNREACHABLE, 7: Cause.UNREACHABLE, 28: Cause.TIMEOUT}  # what `-s` keeps it from saying
MAX_BRIEF_CHARS = 500
MAX_TOOL_PAGE_CHARS = 3000

ANSWER_WITH_1 = set("grep egrep fgrep rg ag ack diff cmp test [ [[ which command type find pgrep pkill lsof".split())
ANSWERING_SUBCOMMANDS = {"git diff", "git grep", "npm outdated", "systemctl status", "systemctl is-active"}
REFUSAL = re.compile(
    rf"\s{{0,9}}(?:(?:\[?(?:Error|ERROR)\]?|error|错误|失败)(?:[:：]|(?<=\]) )|{EXCEPTION}|(?:API|Tool) [Ee]rror"
    r"|Error (?:while|\w+ing) |(?:Failed|Unable) to |Could not |Cannot |MCP (?:error|call failed)|E[A-Z]{4,11}: "
    r"|Permission denied|Request failed|HTTP (?:[Ee]rror )?[45]\d\d\b|Traceback \(most)"
)
BRIEF_REFUSAL = re.compile(
    r"(?:Invalid|Unknown|Missing required|Unauthorized|Forbidden|Access denied|Rate limit)\b"
    r"|[A-Za-z][^\n:]{0,80}? (?:not found|does not exist|is not (?:installed|configured|connected)|timed out"
    r"|exceeds (?:the )?maximum|is unable to|failed(?::| to | with ))"
    r"|[\u4e00-\u9fff]{1,12}(?:失败|不存在|超时|已过期|已失效)(?:[:：，,。]|$)"
)
LOG_FILE = re.compile(r"(?<![\w-])[\w-]++\.(?:log|out|err)\b")

# A line of the result, empty if it failed without a word, and the cause if the line does not state it.
ErrorLine = tuple[str, Cause | None]


def error_of(call: Call) -> ErrorLine | None:
    """The line that says why the call failed, or None if it did its job."""
    result = call.result
    if result.unfinished:
        return None
    if result.cause:
        error: ErrorLine | None = error_lines.statement(result.error), result.cause
    else:
        error = _judge_run(call) if calls.runs_code(call.tool) else _judge_answer(call)
    return error and (error[0].strip()[:MAX_LINE_CHARS], error[1])


def _judge_answer(call: Call) -> ErrorLine | None:
    result, text = call.result, call.result.output
    if result.error:
        return error_lines.declared(result.error), None
    if result.exit_code and not calls.only_looks(call):
        return _judge_run(call)
    if calls.is_web_search(call.tool) and is_empty_answer(text):
        return text, Cause.EMPTY_SEARCH
    if not result.is_data and _is_refusal(call, text):
        return error_lines.declared(text), None
    is_page = len(text) < MAX_TOOL_PAGE_CHARS and calls.is_web_tool(call.tool) and "search" not in call.tool.lower()
    return fault_of_page(text) if is_page else None


def _is_refusal(call: Call, text: str) -> bool:
    """A file may begin with the word "Error"; a refusal to read one is short."""
    if REFUSAL.match(text):
        return text.count("\n") <= 3 or not calls.only_looks(call)
    return len(text) < MAX_BRIEF_CHARS and text.count("\n") <= 2 and bool(BRIEF_REFUSAL.match(text))


def _judge_run(call: Call) -> ErrorLine | None:
    result, output, code = call.result, call.result.output, call.result.exit_code
    if result.error:
        if result.is_data and calls.only_shows(call):
            return None  # the command showed a JSON file; that is not the tool's own verdict
        return error_lines.exception_in(output) or error_lines.declared(result.error), None
    if code != 0:
        last_line = output[-200:].rstrip().rpartition("\n")[2]
        if last_line.startswith(("[Command timed out", "Command timed out", "Command aborted by")):
            return last_line, None
    if code == TIMED_OUT:
        return "", Cause.TIMEOUT
    if not code or code == BROKEN_PIPE or _is_an_answer(call, output, code):
        return _hidden_failure(call, output) if output else None
    line = error_lines.diagnosis(output, call)
    return line, SILENT_CURL.get(code) if not line and calls.main_program(call) == "curl" else None


def _is_an_answer(call: Call, output: str, code: int) -> bool:
    """Whether the exit code only says "no": no match, not there, not the same."""
    commands = calls.commands(call)
    if not commands or code not in (1, 2, 3, XARGS_FAILED):
        return False
    last = commands[-1]
    if calls.only_looks(call) and (not output.strip() or "2>/dev/null" in last.arguments):
        return True
    if " ".join([last.program, *last.arguments[:1]]) in ANSWERING_SUBCOMMANDS:
        return code != 2
    asking = [command.program in ANSWER_WITH_1 for command in commands]
    # In `grep -q x file && make`, an earlier question ends the line, and then nothing is printed.
    return code in (1, XARGS_FAILED) and any(asking) and (asking[-1] or calls.only_looks(call) or not output.strip())


def _hidden_failure(call: Call, output: str) -> ErrorLine | None:
    """A failure behind a good exit code. Text that the command merely displayed is none."""
    if complaint := error_lines.complaint_in(output, call):
        return error_lines.exception_in(output) or complaint, None
    if not calls.is_shell(call.tool) and f"{TRACEBACK}\\n" in output:  # a script printed a tool's result
        output = output.replace(TRACEBACK, f"\n{TRACEBACK}").replace("\\n", "\n")
    if (error_lines.exception_in(output) or error_lines.verdict_in(output)) and not _displays(call):
        return error_lines.diagnosis(output, call), None  # the same line as behind a bad exit code
    could_be_a_page = len(output) < 1000 or output[:200].lstrip().startswith(("<", "{", "HTTP", "*", "%"))
    return fault_of_page(output) if could_be_a_page and calls.fetches(call) and not _displays(call) else None


def _displays(call: Call) -> bool:
    """Whether errors in the output may come from a file that the command shows, rather than one it has just written."""
    text = calls.text_of(call)
    logs = LOG_FILE.findall(text)
    writes_it = len(logs) > len(set(logs))
    reads_it = (
        "open(" in text or "read_" in text or not {"cat", "tail", "head", "grep"}.isdisjoint(calls.programs(call))
    )
    return calls.only_shows(call) or (bool(logs) and reads_it and not writes_it and "tee " not in text)
