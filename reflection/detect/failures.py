"""Whether a call did its job, and if not, the line that says why."""

from reflection.detect import calls
from reflection.detect.empty_answers import is_empty_answer
from reflection.portable import error_lines
from reflection.portable.error_lines import MAX_LINE_CHARS, ErrorLine
from reflection.portable.pages import fault_of_page
from reflection.portable.programs import only_shows
from reflection.portable.runs import Run, error_of_run
from reflection.records.incident import Cause
from reflection.records.transcript import Call, Role

MAX_TOOL_PAGE_CHARS = 3000


def error_of(call: Call) -> ErrorLine | None:
    """The line that says why the call failed, or None if it did its job."""
    result = call.result
    if result.unfinished:
        return None
    if result.cause:
        error: ErrorLine | None = error_lines.statement(result.error), result.cause
    else:
        error = _judge_run(call) if call.runs_code else _judge_answer(call)
    if not error:
        return None
    line, cause = error
    return line.strip()[:MAX_LINE_CHARS], cause


def _judge_run(call: Call) -> ErrorLine | None:
    result, is_shell = call.result, call.role is Role.COMMAND
    if result.error and result.is_data and is_shell and only_shows(call.command):
        return None  # the command showed a JSON file; that is not the tool's own verdict
    text = call.command or calls.text_of(call)
    return error_of_run(Run(is_shell, call.command, text, result.output, result.exit_code, result.error))


def _judge_answer(call: Call) -> ErrorLine | None:
    result, text, is_a_look_up = call.result, call.result.output, call.role is Role.LOOK_UP
    if result.error:
        return error_lines.declared(result.error), None
    if result.exit_code and not is_a_look_up:
        return _judge_run(call)
    if call.role is Role.WEB_SEARCH and is_empty_answer(text):
        return text, Cause.EMPTY_SEARCH
    if not result.is_data and error_lines.reads_as_an_error(text, is_a_look_up=is_a_look_up):
        return error_lines.declared(text), None
    is_page = call.traits.fetches and not call.traits.searches and len(text) < MAX_TOOL_PAGE_CHARS
    return fault_of_page(text) if is_page else None
