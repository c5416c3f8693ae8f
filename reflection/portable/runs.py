"""Whether a command or a piece of code did its job, and if not, the line that says why.

An exit code alone misleads both ways: grep exits 1 on a fine run, and a pipe hides a traceback behind 0.
"""

import re
from typing import NamedTuple

from . import error_lines, programs
from .error_lines import TRACEBACK, ErrorLine
from .pages import fault_of_page
from .shell import commands_in

TIMED_OUT, BROKEN_PIPE, XARGS_FAILED = 124, 141, 123
SILENT_CURL = {6: "unreachable", 7: "unreachable", 28: "timeout"}  # what `-s` keeps it from saying

ANSWER_WITH_1 = set("grep egrep fgrep rg ag ack diff cmp test [ [[ which command type find pgrep pkill lsof".split())
ANSWERING_SUBCOMMANDS = {"git diff", "git grep", "npm outdated", "systemctl status", "systemctl is-active"}
LOG_FILE = re.compile(r"(?<![\w-])[\w-]++\.(?:log|out|err)\b")


class Run(NamedTuple):
    is_shell: bool
    command: str  # empty for code, and for a call that only tends to a running command
    text: str  # the command, or else the code
    output: str
    exit_code: int | None
    error: str  # what the tool itself declares to have gone wrong


def error_of_run(run: Run) -> ErrorLine | None:
    output, code = run.output, run.exit_code
    if run.error:
        return error_lines.exception_in(output) or error_lines.declared(run.error), None
    if code != 0:
        last_line = output[-200:].rstrip().rpartition("\n")[2]
        if last_line.startswith(("[Command timed out", "Command timed out", "Command aborted by")):
            return last_line, None
    if code == TIMED_OUT:
        return "", "timeout"
    if not code or code == BROKEN_PIPE or _is_an_answer(run):
        return _hidden_failure(run) if output else None
    line = error_lines.diagnosis(output, run.command, is_shell=run.is_shell)
    is_silent_curl = not line and programs.main_program_in(run.command) == "curl"
    return line, SILENT_CURL.get(code) if is_silent_curl else None


def _is_an_answer(run: Run) -> bool:
    """Whether the exit code only says "no": no match, not there, not the same."""
    commands, code = commands_in(run.command), run.exit_code
    if not commands or code not in (1, 2, 3, XARGS_FAILED):
        return False
    last = commands[-1]
    only_looks, is_silent = programs.only_looks(run.command), not run.output.strip()
    if only_looks and (is_silent or "2>/dev/null" in last.arguments):
        return True
    if " ".join([last.program, *last.arguments[:1]]) in ANSWERING_SUBCOMMANDS:
        return code != 2
    asking = [command.program in ANSWER_WITH_1 for command in commands]
    # In `grep -q x file && make`, an earlier question ends the line, and then nothing is printed.
    return code in (1, XARGS_FAILED) and any(asking) and (asking[-1] or only_looks or is_silent)


def _hidden_failure(run: Run) -> ErrorLine | None:
    """A failure behind a good exit code. Text that the command merely displayed is none."""
    output = run.output
    if complaint := error_lines.complaint_in(output, run.command, is_shell=run.is_shell):
        return error_lines.exception_in(output) or complaint, None
    if not run.is_shell and f"{TRACEBACK}\\n" in output:  # a script printed a tool's result
        output = output.replace(TRACEBACK, f"\n{TRACEBACK}").replace("\\n", "\n")
    if (error_lines.exception_in(output) or error_lines.verdict_in(output)) and not _displays(run):
        return error_lines.diagnosis(
            output, run.command, is_shell=run.is_shell
        ), None  # the same line as behind a bad exit code
    could_be_a_page = len(output) < 1000 or output[:200].lstrip().startswith(("<", "{", "HTTP", "*", "%"))
    if could_be_a_page and programs.fetches(run.text, run.command) and not _displays(run):
        return fault_of_page(output)
    return None


def _displays(run: Run) -> bool:
    """Whether errors in the output may come from a file that the command shows, rather than one it has just written."""
    if run.is_shell and programs.only_shows(run.command):
        return True
    logs = LOG_FILE.findall(run.text)
    writes_it = len(logs) > len(set(logs)) or "tee " in run.text
    uses_a_viewer = not {"cat", "tail", "head", "grep"}.isdisjoint(programs.programs_in(run.command))
    reads_it = uses_a_viewer or "open(" in run.text or "read_" in run.text
    return bool(logs) and reads_it and not writes_it
