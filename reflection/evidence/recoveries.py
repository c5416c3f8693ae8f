"""A recovery retries the same goal and gets past the error. A wrong one becomes a wrong lesson, so doubt means none."""

import re
from typing import NamedTuple

from reflection.evidence import attempts
from reflection.evidence.turns import Try
from reflection.hermes.results import read_result
from reflection.hermes.transcript import Call
from reflection.records import Substitution

REACH = 8  # calls after the failure
MIN_LIKENESS = 0.7
TOOL_AT_FAULT = ("tool_missing", "not_configured", "antibot", "http")
MUFFLER = re.compile(r"2> ?/dev/null|\|\| ?(?:true|:|echo)|\bexcept\b")
EDITOR = re.compile(r"(?i)write|edit|patch|replace")
FILE_NAME = re.compile(r"(?<![\w-])[\w-]++\.[A-Za-z]\w{0,4}\b")
NAME = re.compile(r"-{0,2}[A-Za-z][\w.+-]{0,39}")


class Found(NamedTuple):
    calls: list[Call]  # any that mended the cause, then the retry
    detour: int  # other calls made on the way
    substitution: Substitution | None = None


def find_recovery(failed: Try, later: list[Try]) -> Found | None:
    """`later` are the tries that follow in the same turn."""
    for index, retry in enumerate(later[:REACH]):
        if any(attempt.cause and attempt.cause.kind == "denied" for attempt in (failed, retry)):
            return None  # what follows a refusal may be a way round it
        if not _succeeded(retry) or not _same_goal(failed, retry.call):
            continue
        between = later[:index]
        mends = [attempt.call for attempt in between if _succeeded(attempt) and _mends(failed, attempt.call)]
        changed = _input(failed.call) != _input(retry.call)
        if not (changed or mends) or _muffles(failed.call, retry.call):
            return None
        detour = sum(not attempt.error for attempt in between) - len(mends)
        return Found([*mends[-2:], retry.call], detour, None if mends else _substitution(failed.call, retry.call))
    return None


def follows_advice(advice: str, later: list[Try]) -> Found | None:
    """The call that worked after a correction, if it does what the user named."""
    named = {word for word in attempts.words_in(advice) if len(word) > 3}
    for attempt in later[:3]:
        if _succeeded(attempt) and named & attempts.words_in(f"{attempt.call.tool} {attempts.text_of(attempt.call)}"):
            return Found([attempt.call], 0)
    return None


def _succeeded(attempt: Try) -> bool:
    if attempt.error or attempt.looped:
        return False
    result = read_result(attempt.call.content)
    return not (result.excused or result.exit_code)


def _same_goal(failed: Try, retry: Call) -> bool:
    call, cause = failed.call, failed.cause
    assert cause
    before, after = (attempts.words_in(attempts.text_of(each)) for each in (call, retry))
    if attempts.only_looks(retry) and not attempts.only_looks(call):
        return False
    if call.tool != retry.tool and not (attempts.runs_code(call.tool) and attempts.runs_code(retry.tool)):
        return cause.kind in TOOL_AT_FAULT and _passes_on_the_input(call, retry)
    if cause.kind in ("http", "antibot") and _addresses(call) != _addresses(retry):
        return False  # another page is another goal
    if cause.kind == "path_missing" and not _stems(failed.error or "") <= after:
        return False
    if not attempts.runs_code(call.tool):
        return attempts.likeness(before, after) >= MIN_LIKENESS or (cause.kind == "bad_arguments" and before <= after)
    if cause.kind in ("http", "antibot") and _addresses(call):
        return True
    if cause.kind in ("module_missing", "package_missing") and attempts.only_looks(call):
        return cause.name.lower() in after and attempts.likeness(before, after) >= MIN_LIKENESS
    swap = _substitution(call, retry)
    same_program = _family(attempts.main_program(call)) == _family(attempts.main_program(retry))
    if swap and swap.kind == "program":
        return swap.old == cause.name or same_program
    return same_program and (attempts.likeness(before, after) >= MIN_LIKENESS or _reruns(call, retry))


def _passes_on_the_input(call: Call, retry: Call) -> bool:
    given = max((value for value in call.arguments.values() if isinstance(value, str)), key=len, default="")
    wanted = attempts.words_in(given)
    is_same_work = attempts.fetches(retry) or not attempts.fetches(call)
    return bool(wanted) and is_same_work and wanted <= attempts.words_in(attempts.text_of(retry))


def _reruns(call: Call, retry: Call) -> bool:
    """Whether the retry runs the very script that failed, whatever it does first."""
    program = attempts.main_program(call)
    before, after = (attempts.simple_commands(attempts.command_of(each)) for each in (call, retry))
    return any(
        words[0] == program and len(words) > 1 and FILE_NAME.search(words[1]) and words in after for words in before
    )


def _mends(failed: Try, call: Call) -> bool:
    """Whether a call between the failure and the retry changed something that the failure names."""
    if attempts.only_looks(call):
        return False
    text = attempts.text_of(call)
    if attempts.runs_code(call.tool) and re.search(r"\b(?:install|chmod|mkdir|ln -s)\b", text):
        return True
    files = set(FILE_NAME.findall(f"{attempts.text_of(failed.call)} {failed.error}"))
    path = str(call.arguments.get("path") or call.arguments.get("file_path") or "")
    if attempts.is_shell(call.tool):
        path = " ".join(re.findall(r"(?:> ?|sed -i.* )(\S+)", text.partition("\n")[0][:500]))
    elif not EDITOR.search(call.tool):
        return False
    return attempts.runs_code(failed.call.tool) and not files.isdisjoint(FILE_NAME.findall(path))


def _muffles(call: Call, retry: Call) -> bool:
    return len(MUFFLER.findall(attempts.text_of(retry))) > len(MUFFLER.findall(attempts.text_of(call)))


def _substitution(call: Call, retry: Call) -> Substitution | None:
    """The one thing that the retry changed, if code can name it."""
    if call.tool != retry.tool:
        changed_code = attempts.runs_code(call.tool) and attempts.text_of(call) != attempts.text_of(retry)
        if changed_code and not attempts.fetches(call):
            return None
        old = attempts.main_program(call) if attempts.is_shell(call.tool) else call.tool
        return _named("tool", old, attempts.main_program(retry) if attempts.is_shell(retry.tool) else retry.tool)
    if not attempts.is_shell(call.tool):
        gone, came = call.arguments.keys() - retry.arguments.keys(), retry.arguments.keys() - call.arguments.keys()
        rest_is_same = all(retry.arguments.get(key, value) == value for key, value in call.arguments.items())
        return _named("argument", "".join(gone), *came) if len(came) == 1 >= len(gone) and rest_is_same else None
    before, after = attempts.command_of(call).split(), attempts.command_of(retry).split()
    removed, added = [word for word in before if word not in after], [word for word in after if word not in before]
    if len(removed) == 1 and removed[0] in attempts.programs(call) and len(added) == 1:
        return _named("program", removed[0], added[0])
    if len(added) == 2 and added[1] == "-m" and not removed:  # `pip` becomes `python3 -m pip`
        program = after[after.index("-m") + 1 :][:1]
        return _named("program", program[0], f"{added[0]} -m {program[0]}") if program else None
    if len(added) == 1 >= len(removed) and all(word.startswith("-") for word in removed + added):
        return _named("flag", "".join(removed), added[0])
    return None


def _named(kind: str, old: str, new: str) -> Substitution | None:
    is_plain = all(NAME.fullmatch(word) for word in f"{old} {new}".split())
    return Substitution.model_validate({"kind": kind, "old": old, "new": new}) if is_plain else None


def _input(call: Call) -> object:
    return (call.tool, attempts.text_of(call).split()) if attempts.runs_code(call.tool) else (call.tool, call.arguments)


def _addresses(call: Call) -> set[str]:
    return set(re.findall(r"https?://[^\s'\"]+", attempts.text_of(call)))


def _stems(error: str) -> frozenset[str]:
    """The words of the missing file's own name, without its folder or extension."""
    paths = re.findall(r"[\w./*-]+", error[:500])
    path = max((path for path in paths if "/" in path or "." in path.strip(".")), key=len, default="")
    return attempts.words_in(path.rstrip("/").rpartition("/")[2].partition(".")[0])


def _family(program: str) -> str:
    return program.rstrip("0123456789.")
