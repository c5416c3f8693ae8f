"""The one thing that a retry changed, if code can name it: a tool, a program, a flag or an argument."""

import re
from difflib import SequenceMatcher
from typing import Literal

from reflection.detect import calls
from reflection.detect.failures import error_of
from reflection.portable.signatures import known_cause
from reflection.records.incident import Cause, Substitution
from reflection.records.transcript import Call, Role

NAME = re.compile(r"-{0,2}[A-Za-z][\w.+-]{0,39}")
MIN_SAME_SPELLING = 0.85
MAX_NAME_WORDS = 3
NO_PART_OF_A_NAME = {"install", "add", "i", "sudo", "ssh", "man", "echo", "which", "show", "search"}


def substitution(call: Call, retry: Call) -> Substitution | None:
    if call.tool != retry.tool:
        return _other_tool(call, retry)
    return _other_word(call, retry) if call.role is Role.COMMAND else _other_argument(call, retry)


def _other_tool(call: Call, retry: Call) -> Substitution | None:
    changed_code = call.runs_code and calls.text_of(call) != calls.text_of(retry)
    if changed_code and not calls.fetches(call):
        return None
    old, new = (calls.main_program(each) if each.role is Role.COMMAND else each.tool for each in (call, retry))
    return _named("tool", old, new)


def _other_argument(call: Call, retry: Call) -> Substitution | None:
    removed, added = call.arguments.keys() - retry.arguments.keys(), retry.arguments.keys() - call.arguments.keys()
    kept = call.arguments.keys() - removed
    if len(added) != 1 or len(removed) > 1 or any(call.arguments[name] != retry.arguments[name] for name in kept):
        return None
    old, new = "".join(removed), added.pop()
    return _named("argument", old, new) if not old or call.arguments[old] == retry.arguments[new] else None


def _other_word(call: Call, retry: Call) -> Substitution | None:
    before, after = call.command.split(), retry.command.split()
    if renamed := _renamed(call, before, after):
        return renamed
    removed, added = sorted({*before} - {*after}), sorted({*after} - {*before})
    match removed, added:
        case [old], [new] if old in calls.programs(call):
            return _named("program", old, new)
        case [], [new] if new.startswith("-"):
            return _named("flag", "", new)
        case [old], [new] if old.startswith("-") and new.startswith("-") and _is_respelt(old, new):
            return _named("flag", old, new)
    return None


def _renamed(call: Call, before: list[str], after: list[str]) -> Substitution | None:
    """A program that is now called by several words: `docker compose`, `python3 -m pip`, `magick convert`."""
    added = len(after) - len(before)
    if not 0 < added < MAX_NAME_WORDS:
        return None
    for index, old in enumerate(before):
        new = after[index : index + added + 1]
        is_replaced = old in calls.programs(call) and after == [*before[:index], *new, *before[index + 1 :]]
        if is_replaced and _is_another_name(old, new, call):
            return _named("program", old, " ".join(new))
    return None


def _is_another_name(old: str, new: list[str], call: Call) -> bool:
    """It must end as the old one does, or any command with the same arguments would pass."""
    if new[-1] not in (old, old.rpartition("-")[2]) or not NO_PART_OF_A_NAME.isdisjoint(new):
        return False
    error = error_of(call)
    return "-m" in new or bool(error and known_cause(error[0]) == (Cause.COMMAND_MISSING, old))


def _is_respelt(old: str, new: str) -> bool:
    """Only the spelling shows that two flags do the same job: `--colour` and `--color`, but not `--stat`."""
    old, new = (re.sub("[-_]", "", flag) for flag in (old, new))
    is_opposite = old.removeprefix("no") == new.removeprefix("no") and old != new
    return not is_opposite and SequenceMatcher(None, old, new).ratio() >= MIN_SAME_SPELLING


def _named(kind: Literal["tool", "program", "flag", "argument"], old: str, new: str) -> Substitution | None:
    is_plain = all(NAME.fullmatch(word) for word in f"{old} {new}".split())
    return Substitution(kind=kind, old=old, new=new) if is_plain and new and old != new else None
