"""The one thing that a retry changed, if code can name it: a tool, a program, a flag or an argument."""

import re
from typing import Literal

from reflection.detect import attempts
from reflection.hermes.transcript import Call
from reflection.records.incident import Substitution

NAME = re.compile(r"-{0,2}[A-Za-z][\w.+-]{0,39}")


def substitution(call: Call, retry: Call) -> Substitution | None:
    if call.tool != retry.tool:
        return _other_tool(call, retry)
    return _other_word(call, retry) if attempts.is_shell(call.tool) else _other_argument(call, retry)


def _other_tool(call: Call, retry: Call) -> Substitution | None:
    changed_code = attempts.runs_code(call.tool) and attempts.text_of(call) != attempts.text_of(retry)
    if changed_code and not attempts.fetches(call):
        return None
    old, new = (attempts.main_program(each) if attempts.is_shell(each.tool) else each.tool for each in (call, retry))
    return _named("tool", old, new)


def _other_argument(call: Call, retry: Call) -> Substitution | None:
    removed, added = call.arguments.keys() - retry.arguments.keys(), retry.arguments.keys() - call.arguments.keys()
    kept = call.arguments.keys() - removed
    if len(added) != 1 or len(removed) > 1 or any(call.arguments[name] != retry.arguments[name] for name in kept):
        return None
    return _named("argument", "".join(removed), added.pop())


def _other_word(call: Call, retry: Call) -> Substitution | None:
    before, after = attempts.command_of(call).split(), attempts.command_of(retry).split()
    removed, added = sorted({*before} - {*after}), sorted({*after} - {*before})
    match removed, added:
        case [old], [new] if old in attempts.programs(call):
            return _named("program", old, new)
        case [], ["-m", python] if after[-1] != "-m":  # `pip` becomes `python3 -m pip`
            program = after[after.index("-m") + 1]
            return _named("program", program, f"{python} -m {program}")
        case [] | [_], [new] if all(word.startswith("-") for word in [*removed, new]):
            return _named("flag", "".join(removed), new)
    return None


def _named(kind: Literal["tool", "program", "flag", "argument"], old: str, new: str) -> Substitution | None:
    is_plain = all(NAME.fullmatch(word) for word in f"{old} {new}".split())
    return Substitution(kind=kind, old=old, new=new) if is_plain and new and old != new else None
