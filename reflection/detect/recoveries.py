"""A recovery retries the same goal and gets past the error. A wrong one becomes a wrong lesson, so doubt means none."""

import re
from collections.abc import Iterator
from typing import Any

from reflection.detect import calls
from reflection.detect.causes import Failure
from reflection.detect.empty_answers import is_empty_answer
from reflection.detect.jobs import does_again, failed_command, job_of
from reflection.detect.substitutions import substitution
from reflection.detect.turns import Turn
from reflection.portable.programs import FETCHERS, VIEWERS, family, is_worker, wrappers_in
from reflection.portable.shell import ShellCommand, unquoted
from reflection.records.incident import Cause
from reflection.records.transcript import MAX_INPUT_CHARS, Call, Role

REACH = 8  # calls after the failure
ADVICE_REACH = 3  # calls after a correction
MIN_LIKENESS = 0.7
TOOL_AT_FAULT = {
    *(Cause.TOOL_MISSING, Cause.NOT_CONFIGURED, Cause.MCP_DOWN, Cause.BROWSER_DOWN, Cause.EMPTY_SEARCH),
    *(Cause.ANTIBOT, Cause.HTTP, Cause.RATE_LIMITED),
}
MAY_RENAME_THE_JOB = (Cause.PACKAGE_MISSING, Cause.PATH_MISSING, Cause.BROKEN_PROGRAM, Cause.PERMISSION)
# Ways to hide an error, or to leave out the part that fails.
HIDES_AN_ERROR = re.compile(
    r"2> ?/dev/null|\|\| ?(?:true|:|echo)|except[ :]|\| ?(?:wc|grep)\b| -[oOIk] "
    r"|--(?:dry-run|deselect|ignore|exclude|skip)|::test"
)
CHOICE_OF_TESTS = re.compile(r" (?:-run|--grep)[ =](\S+)")
LIST_IN_CODE = re.compile(r"\[([^\[\]]{1,2000})\]")
EVERYDAY_WORDS = {"file", "files", "get", "write", "code"}  # in a correction, these name no tool
FILE_NAME = re.compile(r"(?<![\w-])[\w-]++\.[A-Za-z]\w{0,4}\b")
WRITTEN_FILE = re.compile(r"(?:> ?|sed -i.* )(\S+)")
FOLDERS = re.compile(r"(?<![\w.~/-])(?:[\w.~-]*+/)++(?=[\w-]++\.\w)")
ADDRESS = re.compile(r"https?://[^\s'\"]+")
PATH_PART = re.compile(r"[\w@*-]+(?:\.[\w*-]+)*")
STRING_IN_CODE = re.compile(r"""(?<=['"])[^'"\n]{2,200}(?=['"][,)\]])""")
INSTALLABLE = (
    Cause.COMMAND_MISSING,
    Cause.MODULE_MISSING,
    Cause.BROKEN_PROGRAM,
    Cause.NOT_CONFIGURED,
    Cause.BROWSER_DOWN,
)
REMEDIES = {
    **dict.fromkeys(INSTALLABLE, re.compile(r" install\b")),
    Cause.PERMISSION: re.compile(r"\bch(?:mod|own) "),
    Cause.PATH_MISSING: re.compile(r"\b(?:mkdir|ln -s) "),
}


def find_recovery(turn: Turn, index: int) -> list[Call]:
    """For the failed call at `index`: the calls that mended the cause, if any, then the retry. Empty if none worked."""
    call = turn.calls[index]
    failure = turn.failures[call]
    mends: list[Call] = []
    has_edited = False
    for later in _good_calls_after(turn, index):
        if _same_goal(call, failure, later):
            has_recovered = mends or (_is_changed(call, failure, later) and not has_edited)
            is_dodged = _hides_the_error(call, later) or _leaves_out(call, failure, later)
            return [*mends[-2:], later] if has_recovered and not is_dodged else []
        if _mends(call, failure, later):
            mends.append(later)
        elif later.role is Role.EDIT and failure.cause in (Cause.OTHER, Cause.EXCEPTION):
            # A script or a build may read the edited file, so the edit may be what worked, and not the changed retry.
            failed = failed_command(call, failure.excerpt)
            has_edited = bool(failed and job_of(failed))
    return []


def follows_advice(advice: str, corrected: Turn, following: Turn) -> list[Call]:
    """The call that worked after a correction, if it uses a new tool, program, flag or page that the user named."""
    named = {*re.findall(r"[a-z0-9-]{3,}", advice.lower()), *FILE_NAME.findall(advice)}
    named -= {means for call in corrected.calls for means in _means(call)}
    for call in following.calls[:ADVICE_REACH]:
        went_wrong = call in following.failures or call in following.looped or not _ran_to_its_end(call)
        if not went_wrong and not calls.only_looks(call) and named & _means(call):
            return [call]
    return []


def shares_a_target(refused: Call, call: Call) -> bool:
    """Whether a call names a file, host, service or other thing that the refused call was aimed at."""
    names = ([part for part in PATH_PART.findall(word) if part != "*"] for word in _operands(refused))
    targets = {parts[-1] for parts in names if parts} or {calls.main_program(refused)}
    return not {*targets, *calls.hosts(refused)}.isdisjoint(PATH_PART.findall(calls.text_of(call)))


def _operands(call: Call) -> list[str]:
    """What a command is given apart from options, or the strings in a piece of code."""
    commands = [each for each in calls.commands(call) if each.program != "cd"]
    words = [unquoted(word) for each in commands for word in each.arguments if word[0] != "-" and ">&" not in word]
    if commands and calls.flags(call).isdisjoint({"-c", "-e"}):
        return words
    return STRING_IN_CODE.findall(calls.text_of(call)) or words or calls.text_of(call).split()


def _good_calls_after(turn: Turn, index: int) -> Iterator[Call]:
    """Those that could still be a recovery for the failed call at `index`."""
    call = turn.calls[index]
    for later in turn.calls[index + 1 : index + 1 + REACH]:
        if other := turn.failures.get(later):
            if other.cause.is_refusal and other.cause is not Cause.FAKE_IP:
                return  # what follows a refusal may be a way round it
            if later.tool == call.tool and _same_goal(call, turn.failures[call], later):
                return  # whatever works next recovers from that failure, not from this one
        elif later not in turn.looped and _ran_to_its_end(later) and not _brings_no_page(call, later):
            yield later


def _means(call: Call) -> set[str]:
    """The words by which a person could name how the call works: its programs, flags, pages or tool."""
    pages = set(FILE_NAME.findall(" ".join(_addresses(call)))) if calls.fetches(call) else set()
    if call.role is Role.COMMAND:
        return {*filter(is_worker, calls.programs(call)), *calls.flags(call), *pages}
    return pages | (set(call.tool.lower().split("_")) - EVERYDAY_WORDS)


def _ran_to_its_end(call: Call) -> bool:
    return not (call.result.unfinished or call.result.exit_code)


def _brings_no_page(call: Call, retry: Call) -> bool:
    """Where the error came in place of the page, an empty answer is no better."""
    return not call.result.exit_code and calls.fetches(retry) and is_empty_answer(retry.result.output)


def _same_goal(call: Call, failure: Failure, retry: Call) -> bool:
    if call.tool == retry.tool and calls.text_of(call) == calls.text_of(retry):
        return True
    both_run_code = call.runs_code and retry.runs_code
    if call.tool != retry.tool and not both_run_code:
        return failure.cause in TOOL_AT_FAULT and _passes_on_the_input(call, retry)
    if not calls.only_looks(call) and calls.only_looks(retry):
        return False
    if failure.cause in (Cause.HTTP, Cause.ANTIBOT, Cause.RATE_LIMITED) and (addresses := _addresses(call)):
        return addresses == _addresses(retry)  # another page is another goal
    if failure.cause is Cause.PATH_MISSING and not _names_the_missing_file(call, failure, retry):
        return False  # and so is another file
    return _same_run(call, failure, retry) if both_run_code else _same_request(call, failure, retry)


def _names_the_missing_file(call: Call, failure: Failure, retry: Call) -> bool:
    name_as_asked_for = _stems(failure.excerpt) & _goal(call)
    return name_as_asked_for <= _goal(retry)


def _same_request(call: Call, failure: Failure, retry: Call) -> bool:
    if call.file and retry.file and _stems(call.file) != _stems(retry.file):
        return False
    return _are_alike(call, retry) or (failure.cause is Cause.BAD_ARGUMENTS and _goal(call) <= _goal(retry))


def _same_run(call: Call, failure: Failure, retry: Call) -> bool:
    if _leaves_out_the_job(call, failure, retry):
        return False
    same_program = _workers(call) <= _workers(retry)  # a retry that leaves one out may leave out the one that failed
    if failure.cause is Cause.PACKAGE_MISSING:  # leaving the package out gets past the error, but not to the goal
        names_it = failure.name.lower() in retry.command.lower()
        return same_program and names_it and "install" in calls.words_of(retry)
    if failure.cause is Cause.MODULE_MISSING and calls.only_looks(call) and failure.name not in calls.text_of(retry):
        return False
    if same_program and (_reruns(call, retry) or _are_alike(call, retry) or _changes_a_flag(call, retry)):
        return True
    return _replaces_the_program(call, failure, retry)


def _leaves_out_the_job(call: Call, failure: Failure, retry: Call) -> bool:
    if failure.missing in {f"program:{name}" for name in (*calls.programs(call), *wrappers_in(call.command))}:
        return False  # it never started, so another program may do its job
    failed = failed_command(call, failure.excerpt)
    if not failed:  # any of the steps may be the one that failed
        steps = list(filter(job_of, calls.commands(call)))
        return len(steps) > 1 and not all(_commands_up_to(step, retry) for step in steps)
    if failure.cause in MAY_RENAME_THE_JOB or not job_of(failed) or failed.program in FETCHERS:
        return False
    same_tests = CHOICE_OF_TESTS.findall(calls.text_of(call)) == CHOICE_OF_TESTS.findall(calls.text_of(retry))
    return not same_tests or (retry.role is Role.COMMAND and not _commands_up_to(failed, retry))


def _changes_a_flag(call: Call, retry: Call) -> bool:
    """A short command is no longer alike once a long flag is added."""
    changed = {*call.command.split()} ^ {*retry.command.split()}
    return 0 < len(changed) <= 2 and all(word.startswith("-") for word in changed)


def _replaces_the_program(call: Call, failure: Failure, retry: Call) -> bool:
    swap = substitution(call, retry) if failure.cause in (Cause.COMMAND_MISSING, Cause.BROKEN_PROGRAM) else None
    return bool(swap and swap.kind == "program" and swap.old == failure.name)


@calls.cache_recent
def _workers(call: Call) -> set[str]:
    programs = [calls.main_program(call), *filter(is_worker, calls.programs(call))]
    return set(map(family, programs))


def _are_alike(call: Call, retry: Call) -> bool:
    return calls.likeness(_goal(call), _goal(retry)) >= MIN_LIKENESS


@calls.cache_recent
def _goal(call: Call) -> frozenset[str]:
    """The words of a call without its folders, since a long path makes any two calls look alike."""
    text = calls.text_of(call)
    return calls.words_in(FOLDERS.sub("", text)) if "/" in text and "://" not in text else calls.words_of(call)


def _passes_on_the_input(call: Call, retry: Call) -> bool:
    given = max((value for value in call.arguments.values() if isinstance(value, str)), key=len, default="")
    if call.runs_code:
        given = " ".join(_addresses(call))
    wanted = calls.words_in(given[:MAX_INPUT_CHARS])
    is_same_work = calls.fetches(retry) or not calls.fetches(call)
    is_look_up = calls.only_looks(retry) and not calls.only_looks(call)
    return bool(wanted) and is_same_work and not is_look_up and wanted <= calls.words_of(retry)


def _reruns(call: Call, retry: Call) -> bool:
    """Whether the retry runs the very script that failed, whatever it does first."""
    program = calls.main_program(call)
    first = [each.arguments for each in calls.commands(call) if each.program == program]
    second = [each.arguments for each in calls.commands(retry) if each.program == program]
    return any(words and FILE_NAME.search(words[0]) and words in second for words in first[-3:])


def _mends(failed: Call, failure: Failure, call: Call) -> bool:
    """Whether a call between the failure and the retry supplied what was missing, or edited a file that failed."""
    if call.runs_code and failure.cause in REMEDIES and REMEDIES[failure.cause].search(calls.text_of(call)):
        return not calls.only_looks(call)
    if not failed.runs_code or calls.main_program(failed) == "sed":
        return False  # only a program that reads the file can be mended by editing it
    if call.role is Role.COMMAND:
        written = " ".join(WRITTEN_FILE.findall(call.command.partition("\n")[0][:500]))
    else:
        written = call.file if call.role is Role.EDIT else ""
    return any(name in calls.text_of(failed) or name in failure.excerpt for name in FILE_NAME.findall(written))


def _is_changed(call: Call, failure: Failure, retry: Call) -> bool:
    if call.tool != retry.tool:
        return True
    if call.runs_code and failure.cause is not Cause.TIMEOUT:  # only then do a run's options matter
        failed = failed_command(call, failure.excerpt)
        if "<<" not in calls.text_of(retry) and (commands := _commands_up_to(failed, retry)):
            tried = [_essence(command) for command in calls.commands(call)]
            return any(_essence(command) not in tried for command in commands if command.program not in VIEWERS)
        return calls.text_of(call).split() != calls.text_of(retry).split()
    return call.arguments.keys() != retry.arguments.keys() or calls.text_of(call) != calls.text_of(retry)


def _commands_up_to(failed: ShellCommand | None, retry: Call) -> list[ShellCommand]:
    """The retry's commands up to the last that does the same job. What follows it, such as `tail`, mends nothing."""
    commands = calls.commands(retry)
    again = [number for number, each in enumerate(commands, 1) if failed and does_again(each, failed)]
    return commands[: max(again, default=0)]


def _essence(command: ShellCommand) -> list[str]:
    return [word for word in (*command.before, command.path, *command.arguments) if word not in ("2>&1", "-v")]


def _hides_the_error(call: Call, retry: Call) -> bool:
    before, after = calls.text_of(call), calls.text_of(retry)
    return retry.runs_code and len(HIDES_AN_ERROR.findall(after)) > len(HIDES_AN_ERROR.findall(before))


def _leaves_out(call: Call, failure: Failure, retry: Call) -> bool:
    """Whether the retry got past the error by dropping one of the things that were asked for."""
    if call.runs_code:
        lists_before, lists_after = (LIST_IN_CODE.findall(calls.text_of(one)) for one in (call, retry))
        if any(map(_has_fewer_items, lists_before, lists_after)):
            return True
    if call.role is Role.COMMAND:
        return _drops_an_operand(call, retry)
    dropped = (str(value) for name, value in call.arguments.items() if name not in retry.arguments)
    lost = [value for value in dropped if len(value) > 2 and value not in calls.text_of(retry)]
    is_named = any(value in failure.excerpt or FILE_NAME.search(value) for value in lost)  # such as an attachment
    return call.tool == retry.tool and (is_named or _has_fewer_items(call.arguments, retry.arguments))


def _drops_an_operand(call: Call, retry: Call) -> bool:
    before, after = ({word for each in calls.commands(one) for word in each.arguments} for one in (call, retry))
    only_adds_options = all(word.startswith("-") for word in after - before)
    gone = before - after
    return bool(gone) and only_adds_options and not any(word.startswith("-") or ">" in word for word in gone)


def _has_fewer_items(before: Any, after: Any) -> bool:
    if isinstance(before, dict) and isinstance(after, dict):
        is_renamed = not after.keys() <= before.keys()
        return any(_has_fewer_items(item, after.get(name, item if is_renamed else [])) for name, item in before.items())
    if isinstance(before, list) and isinstance(after, list):
        return len(after) < len(before) or any(map(_has_fewer_items, before, after))
    if isinstance(before, str) and isinstance(after, str):
        had, has = ({item.strip() for item in re.split("[,;，、]", text)} for text in (before, after))
        return has < had
    return False


def _addresses(call: Call) -> set[str]:
    return set(ADDRESS.findall(calls.text_of(call)))


def _stems(text: str) -> frozenset[str]:
    """The words of the file name in a text, without its folder or extension."""
    paths = [path for path in re.findall(r"[\w./*-]+", text) if "/" in path or "." in path.strip(".")]
    name = max(paths, key=len, default="").rstrip("/").rpartition("/")[2]
    return calls.words_in(name.lstrip(".").partition(".")[0])
