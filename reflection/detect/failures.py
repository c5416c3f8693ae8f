"""Whether a call did its job, and if not, the line that says why.

An exit code alone misleads both ways: grep exits 1 on a fine run, and a pipe hides a traceback behind 0.
"""

import re

from reflection.detect import attempts, error_lines
from reflection.detect.error_lines import EXCEPTION, MAX_LINE_CHARS, TRACEBACK
from reflection.detect.pages import fault_of_page
from reflection.hermes.results import Result, read_result
from reflection.hermes.transcript import Call

TIMED_OUT, BROKEN_PIPE, XARGS_FAILED = 124, 141, 123
MAX_BRIEF_CHARS = 500
MAX_TOOL_PAGE_CHARS = 3000

ANSWER_WITH_1 = set("grep egrep fgrep rg ag ack diff cmp test [ [[ which command type find pgrep pkill lsof".split())
ANSWERING_SUBCOMMANDS = {"git diff", "git grep", "npm outdated", "systemctl status", "systemctl is-active"}
# What an agent's own machinery says when it cannot run a call, whatever the tool.
NOT_RUN = re.compile(
    r"<tool_use_error>|\[hermes-agent:|Error executing tool|Error: Invalid JSON|Validation failed for tool"
    r"|Tool '?[\w.:-]{1,99}'? (?:does not exist|not found)|Unknown tool|Permission to use \w+ (?:\S+ ){0,99}denied"
    r"|The last command [\s\S]{0,20000}? timed out"
)
REFUSAL = re.compile(
    rf"\s{{0,9}}(?:(?:\[?(?:Error|ERROR)\]?|error|错误|失败)(?:[:：]|(?<=\]) )|{EXCEPTION}|(?:API|Tool) [Ee]rror"
    r"|Error (?:while|\w+ing) |(?:Failed|Unable) to |Could not |Cannot |MCP (?:error|call failed)|E[A-Z]{4,11}: "
    r"|Permission denied|Request failed|HTTP (?:[Ee]rror )?[45]\d\d\b|Traceback \(most)"
)
BRIEF_REFUSAL = re.compile(
    r"(?:Invalid|Unknown|Missing required|Unauthorized|Forbidden|Access denied|Rate limit)\b"
    r"|[A-Za-z][^\n:]{0,80}? (?:not found|does not exist|is not (?:installed|configured|connected)|timed out"
    r"|exceeds (?:the )?maximum|is unable to|failed(?::| to | with ))"
    r"|[\u4e00-\u9fff]{1,12}(?:失败|不存在|超时)(?:[:：，,。]|$)"
)
FRAMING = re.compile(r"</?tool_use_error>|^\[hermes-agent:.*")
LOG_FILE = re.compile(r"(?<![\w-])[\w-]++\.(?:log|out|err)\b")


def failure_of(call: Call) -> str | None:
    """The line that states why the call failed, or None if it did its job."""
    result = read_result(call.content)
    if result.excused:
        return None
    if result.exit_code is None and NOT_RUN.match(result.output):
        line: str | None = _why_not_run(result.output)
    elif attempts.runs_code(call.tool):
        line = _judge_run(call, result)
    else:
        line = _judge_answer(call, result)
    return line.strip()[:MAX_LINE_CHARS] if line else None


def _why_not_run(text: str) -> str:
    return "Command timed out" if text.startswith("The last command") else error_lines.declared(FRAMING.sub("", text))


def _judge_answer(call: Call, result: Result) -> str | None:
    if result.error:
        return error_lines.declared(result.error)
    text = result.output
    if result.exit_code and not attempts.only_looks(call):
        return _judge_run(call, result)
    if not result.is_data and _is_refusal(call, text):
        return error_lines.declared(text)
    is_page = len(text) < MAX_TOOL_PAGE_CHARS and attempts.is_web_tool(call.tool) and "search" not in call.tool.lower()
    return fault_of_page(text) if is_page else None


def _is_refusal(call: Call, text: str) -> bool:
    """A file may begin with the word "Error"; a refusal to read one is short."""
    if REFUSAL.match(text):
        return text.count("\n") <= 3 or not attempts.only_looks(call)
    return len(text) < MAX_BRIEF_CHARS and text.count("\n") <= 2 and bool(BRIEF_REFUSAL.match(text))


def _judge_run(call: Call, result: Result) -> str | None:
    output, code = result.output, result.exit_code
    if result.error:
        if result.is_data and attempts.only_shows(call):
            return None  # the command showed a JSON file; that is not the tool's own verdict
        return error_lines.exception_in(output) or error_lines.declared(result.error)
    last_line = output[-200:].rstrip().rpartition("\n")[2]
    if code != 0 and last_line.startswith(("[Command timed out", "Command timed out", "Command aborted by")):
        return last_line
    if code == TIMED_OUT:
        return "Command timed out"
    if not code or code == BROKEN_PIPE or _is_an_answer(call, output, code):
        return _hidden_failure(call, output) if output else None
    return error_lines.diagnosis(output, call) or f"Exit code {code}"


def _is_an_answer(call: Call, output: str, code: int) -> bool:
    """Whether the exit code only says "no": no match, not there, not the same."""
    commands = attempts.simple_commands(call)
    if not commands or code not in (1, 2, 3, XARGS_FAILED):
        return False
    if attempts.only_looks(call) and (not output.strip() or "2>/dev/null" in commands[-1]):
        return True
    if " ".join(commands[-1][:2]) in ANSWERING_SUBCOMMANDS:
        return code != 2
    asking = [words[0] in ANSWER_WITH_1 for words in commands]
    # In `grep -q x file && make`, an earlier question ends the line, and then nothing is printed.
    return code in (1, XARGS_FAILED) and any(asking) and (asking[-1] or attempts.only_looks(call) or not output.strip())


def _hidden_failure(call: Call, output: str) -> str | None:
    """A failure behind a good exit code. Text that the command merely displayed is none."""
    if complaint := error_lines.complaint_in(output, call):
        return error_lines.exception_in(output) or complaint
    if not attempts.is_shell(call.tool) and f"{TRACEBACK}\\n" in output:  # a script printed a tool's result
        output = output.replace(TRACEBACK, f"\n{TRACEBACK}").replace("\\n", "\n")
    if (line := error_lines.exception_in(output) or error_lines.verdict_in(output)) and not _displays(call):
        return line
    could_be_a_page = len(output) < 1000 or output[:200].lstrip().startswith(("<", "{", "HTTP", "*", "%"))
    return fault_of_page(output) if could_be_a_page and attempts.fetches(call) and not _displays(call) else None


def _displays(call: Call) -> bool:
    """Whether errors in the output may come from a file that the command shows, rather than one it has just written."""
    text = attempts.text_of(call)
    logs = LOG_FILE.findall(text)
    writes_it = len(logs) > len(set(logs))
    reads_it = (
        "open(" in text or "read_" in text or not {"cat", "tail", "head", "grep"}.isdisjoint(attempts.programs(call))
    )
    return attempts.only_shows(call) or (bool(logs) and reads_it and not writes_it and "tee " not in text)
