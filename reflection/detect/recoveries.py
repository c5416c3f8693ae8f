"""A recovery retries the same goal and gets past the error. A wrong one becomes a wrong lesson, so doubt means none."""

import re
from typing import NamedTuple

from reflection.detect import attempts
from reflection.detect.causes import Cause
from reflection.detect.substitutions import substitution
from reflection.detect.turns import Try
from reflection.hermes.results import read_result
from reflection.hermes.transcript import Call
from reflection.records.incident import Substitution

REACH = 8  # calls after the failure
ADVICE_REACH = 3  # calls after a correction
MIN_LIKENESS = 0.7
TOOL_AT_FAULT = ("tool_missing", "not_configured", "antibot", "http")
# Ways to hide an error, or to leave out the part that fails.
MUFFLER = re.compile(
    r"2> ?/dev/null|\|\| ?(?:true|:|echo)|except[ :]|\| ?wc\b| -[oOIk] |--(?:dry-run|deselect|ignore)|::test"
)
EVERYDAY_WORDS = {"file", "files", "get", "write", "code"}  # in a correction, these name no tool
EDITOR = re.compile(r"(?i)write|edit|patch|replace")
FILE_NAME = re.compile(r"(?<![\w-])[\w-]++\.[A-Za-z]\w{0,4}\b")
WRITTEN_FILE = re.compile(r"(?:> ?|sed -i.* )(\S+)")
FOLDERS = re.compile(r"(?<![\w.~/-])(?:[\w.~-]*+/)++(?=[\w-]++\.\w)")
ADDRESS = re.compile(r"https?://[^\s'\"]+")
REMEDIES = {
    **dict.fromkeys(
        ("command_missing", "module_missing", "broken_program", "not_configured"), re.compile(r" install ")
    ),
    "permission": re.compile(r"\bch(?:mod|own) "),
    "path_missing": re.compile(r"\b(?:mkdir|ln -s) "),
}


class Found(NamedTuple):
    calls: list[Call]  # any that mended the cause, then the retry
    detour: int  # other calls made on the way
    substitution: Substitution | None = None


def find_recovery(failed: Try, later: list[Try]) -> Found | None:
    """`later` are the tries that follow in the same turn."""
    assert failed.cause
    call, cause = failed.call, failed.cause
    mends: list[Call] = []
    for index, attempt in enumerate(later):
        if "denied" in (cause.kind, attempt.cause and attempt.cause.kind):
            return None  # what follows a refusal may be a way round it
        if attempt.error:
            if attempt.call.tool == call.tool and _same_goal(failed, cause, attempt.call):
                return None  # whatever works next is the cure of that failure, not of this one
        elif attempt.looped:
            continue
        elif _same_goal(failed, cause, attempt.call) and _ran_to_its_end(attempt):
            if not (mends or _is_changed(call, cause, attempt.call)) or _muffles(call, attempt.call):
                return None
            detour = sum(not each.error for each in later[:index]) - len(mends)
            return Found([*mends[-2:], attempt.call], detour, None if mends else substitution(call, attempt.call))
        elif _mends(failed, cause, attempt.call) and _ran_to_its_end(attempt):
            mends.append(attempt.call)
    return None


def follows_advice(advice: str, corrected: list[Try], later: list[Try]) -> Found | None:
    """The call that worked after a correction, if it uses a new tool, program, flag or page that the user named."""
    named = {*re.findall(r"[a-z0-9-]{3,}", advice.lower()), *FILE_NAME.findall(advice)}
    named -= {means for attempt in corrected for means in _means(attempt.call)}
    for attempt in later[:ADVICE_REACH]:
        worked = not (attempt.error or attempt.looped or attempts.only_looks(attempt.call)) and _ran_to_its_end(attempt)
        if worked and named & _means(attempt.call):
            return Found([attempt.call], 0)
    return None


def _means(call: Call) -> set[str]:
    pages = set(FILE_NAME.findall(" ".join(_addresses(call)))) if attempts.fetches(call) else set()
    if attempts.is_shell(call.tool):
        return {*filter(attempts.is_worker, attempts.programs(call)), *attempts.flags(call), *pages}
    return pages | (set(call.tool.lower().split("_")) - EVERYDAY_WORDS)


def _ran_to_its_end(attempt: Try) -> bool:
    result = read_result(attempt.call.content)
    return not (result.excused or result.exit_code or result.output.startswith("Background process started"))


def _same_goal(failed: Try, cause: Cause, retry: Call) -> bool:
    call = failed.call
    if call.tool == retry.tool and attempts.text_of(call) == attempts.text_of(retry):
        return True
    both_run_code = attempts.runs_code(call.tool) and attempts.runs_code(retry.tool)
    if call.tool != retry.tool and not both_run_code:
        return cause.kind in TOOL_AT_FAULT and _passes_on_the_input(call, retry)
    if not attempts.only_looks(call) and attempts.only_looks(retry):
        return False
    if cause.kind in ("http", "antibot") and (addresses := _addresses(call)):
        return addresses == _addresses(retry)  # another page is another goal
    if cause.kind == "path_missing" and not _stems(failed.excerpt) & _goal(call) <= _goal(retry):
        return False  # and so is another file
    return _same_run(call, cause, retry) if both_run_code else _same_request(call, cause, retry)


def _same_request(call: Call, cause: Cause, retry: Call) -> bool:
    if _file_of(call) and _file_of(retry) and _stems(_file_of(call)) != _stems(_file_of(retry)):
        return False
    return _are_alike(call, retry) or (cause.kind == "bad_arguments" and _goal(call) <= _goal(retry))


def _same_run(call: Call, cause: Cause, retry: Call) -> bool:
    same_program = _workers(call) <= _workers(retry)  # a retry that leaves one out may leave out the one that failed
    if cause.kind == "package_missing":  # leaving the package out gets past the error, but not to the goal
        names_it = any(cause.name.lower() in word for word in attempts.command_of(retry).lower().split())
        return same_program and names_it and "install" in attempts.words_of(retry)
    if cause.kind == "module_missing" and attempts.only_looks(call) and cause.name not in attempts.text_of(retry):
        return False
    if same_program and (_reruns(call, retry) or _are_alike(call, retry)):
        return True
    if not (swap := substitution(call, retry)):
        return False
    if swap.kind == "flag":  # a short command is no longer alike once a long flag is added
        return same_program
    return swap.kind == "program" and swap.old == cause.name and cause.kind in ("command_missing", "broken_program")


@attempts.for_recent_calls
def _workers(call: Call) -> set[str]:
    programs = [attempts.main_program(call), *filter(attempts.is_worker, attempts.programs(call))]
    return set(map(attempts.family, programs))


def _are_alike(call: Call, retry: Call) -> bool:
    return attempts.likeness(_goal(call), _goal(retry)) >= MIN_LIKENESS


@attempts.for_recent_calls
def _goal(call: Call) -> frozenset[str]:
    """The words of a call without its folders, since a long path makes any two calls look alike."""
    text = attempts.text_of(call)
    return attempts.words_in(FOLDERS.sub("", text)) if "/" in text and "://" not in text else attempts.words_of(call)


def _passes_on_the_input(call: Call, retry: Call) -> bool:
    given = max((value for value in call.arguments.values() if isinstance(value, str)), key=len, default="")
    if attempts.runs_code(call.tool):
        given = " ".join(_addresses(call))
    wanted = attempts.words_in(given[: attempts.MAX_ARGUMENT_CHARS])
    is_same_work = attempts.fetches(retry) or not attempts.fetches(call)
    is_look_up = attempts.only_looks(retry) and not attempts.only_looks(call)
    return bool(wanted) and is_same_work and not is_look_up and wanted <= attempts.words_of(retry)


def _reruns(call: Call, retry: Call) -> bool:
    """Whether the retry runs the very script that failed, whatever it does first."""
    program = attempts.main_program(call)
    scripts = [words for words in attempts.simple_commands(call) if words[0] == program and len(words) > 1]
    return any(FILE_NAME.search(words[1]) and words in attempts.simple_commands(retry) for words in scripts[-3:])


def _mends(failed: Try, cause: Cause, call: Call) -> bool:
    """Whether a call between the failure and the retry supplied what was missing, or edited a file that failed."""
    if attempts.runs_code(call.tool) and cause.kind in REMEDIES and REMEDIES[cause.kind].search(attempts.text_of(call)):
        return not attempts.only_looks(call)
    if not attempts.runs_code(failed.call.tool) or attempts.main_program(failed.call) == "sed":
        return False  # only a program that reads the file can be mended by editing it
    if attempts.is_shell(call.tool):
        written = " ".join(WRITTEN_FILE.findall(attempts.command_of(call).partition("\n")[0][:500]))
    else:
        written = _file_of(call) if EDITOR.search(call.tool) else ""
    return any(name in attempts.text_of(failed.call) or name in failed.excerpt for name in FILE_NAME.findall(written))


def _is_changed(call: Call, cause: Cause, retry: Call) -> bool:
    if call.tool != retry.tool:
        return True
    if attempts.runs_code(call.tool) and cause.kind != "timeout":  # only then do a run's options matter
        return attempts.text_of(call).split() != attempts.text_of(retry).split()
    return call.arguments.keys() != retry.arguments.keys() or attempts.text_of(call) != attempts.text_of(retry)


def _muffles(call: Call, retry: Call) -> bool:
    before, after = attempts.text_of(call), attempts.text_of(retry)
    return (
        attempts.runs_code(retry.tool)
        and before != after
        and len(MUFFLER.findall(after)) > len(MUFFLER.findall(before))
    )


def _addresses(call: Call) -> set[str]:
    return set(ADDRESS.findall(attempts.text_of(call)))


def _file_of(call: Call) -> str:
    path = call.arguments.get("path") or call.arguments.get("file_path")
    return path[-500:] if isinstance(path, str) else ""


def _stems(text: str) -> frozenset[str]:
    """The words of the file name in a text, without its folder or extension."""
    paths = [path for path in re.findall(r"[\w./*-]+", text) if "/" in path or "." in path.strip(".")]
    name = max(paths, key=len, default="").rstrip("/").rpartition("/")[2]
    return attempts.words_in(name.lstrip(".").partition(".")[0])
