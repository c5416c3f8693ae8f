"""The tools, programs and modules that a call uses. One that was missing is fixed by any call in which it works."""

import re
from collections.abc import Iterator

from reflection.detect import calls
from reflection.detect.causes import Failure
from reflection.detect.places import Place
from reflection.detect.work import exactly, work_of
from reflection.portable.programs import family
from reflection.portable.shell import ASSIGNMENT, KEYWORDS, ShellCommand
from reflection.records.incident import Cause
from reflection.records.transcript import Call, Role

IMPORT = re.compile(r"""(?m)(?:^|[;"'] ?)(?:import ([\w., ]+)|from (\w+)[\w.]* import)|require\(['"]([\w@/-]+)""")
KEEP_THE_PATH = {"timeout", "time", "nice", "nohup", "xargs", "env", *KEYWORDS}  # unlike `sudo` or `uv run`
# A branch that may not have run, or a complaint that nobody would have seen.
LEAVES_DOUBT = re.compile(r"\|\||[2&]>(?!&1)|>[^>]*2>&1|(?<![&>])&(?![&>])|\b(?:if|for|while|case)\b")
QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
CATCHES = re.compile(r"\b(?:try ?[:{]|suppress\(|\.catch\()")


def things_in(call: Call, place: Place) -> dict[str, str]:
    """The work of each, by a name such as `program:jq`. It holds where the thing was looked for: a venv, say."""
    things = {name: exactly(name) for name in _tools(call)}
    set_up = sorted(place.set_up)
    for command in calls.commands(call):
        words = _way_to(command)
        for index, word in enumerate(words):
            things[f"program:{word}"] = exactly(*set_up, *words[:index], f"program:{word}")
    for interpreter, module in _modules(call):
        things[f"module:{module}"] = exactly(*set_up, place.folder, *interpreter, f"module:{module}")
    return things


def shown_to_work(call: Call, place: Place) -> set[str]:
    """The works of the things that surely ran in a call that succeeded."""
    line = QUOTED.sub("", call.command.partition("<<")[0])
    after_and = line.partition("&&")[2].strip()
    may_have_stopped_early = ";" in after_and or "\n" in after_and  # and the last command's exit code would hide that
    is_doubtful = may_have_stopped_early or LEAVES_DOUBT.search(line)
    if call.runs_code and (is_doubtful or CATCHES.search(calls.text_of(call))):
        return set(map(exactly, _tools(call)))
    return set(things_in(call, place).values())


def work_to_prove(call: Call, failure: Failure, place: Place) -> str:
    """What must be seen to succeed: the thing that was missing, or else the call."""
    if failure.cause in (Cause.DENIED, Cause.BLOCKED):
        return ""  # a refusal is no fault that could be mended
    if failure.missing.startswith(("program:", "module:")):  # if a script used it, only the script can show it
        return things_in(call, place).get(failure.missing) or work_of(call, place)
    return exactly(failure.missing) if failure.missing else work_of(call, place)


def work_of_the_way_round(retry: Call, stand_in: str, place: Place) -> str:
    """That of the tool or program that stood in for a missing one, or else that of the retry."""
    things = things_in(retry, place) if stand_in else {}
    return things.get(f"program:{stand_in}") or things.get(f"tool:{stand_in}") or work_of(retry, place)


def _tools(call: Call) -> Iterator[str]:
    yield f"tool:{call.tool}"
    if call.traits.server:
        yield f"server:{call.traits.server}"
    if call.role is Role.REMEMBER:  # only a new entry shows that there is room
        yield f"room:{call.subject}"


def _way_to(command: ShellCommand) -> list[str]:
    """The program, after whatever decides where it is looked for."""
    before = [word for word in command.before if word.startswith("PATH=") or not ASSIGNMENT.match(word)]
    return [*(word for word in before if word not in KEEP_THE_PATH), command.path]


def _modules(call: Call) -> Iterator[tuple[list[str], str]]:
    """Each module that the call's own code imports outside any block, or runs with `-m`, after its interpreter."""
    interpreters = [each for each in calls.commands(call) if family(each.program) in calls.INTERPRETERS]
    for each in interpreters:
        if each.arguments[:1] == ["-m"] and each.arguments[1:]:
            yield _way_to(each), each.arguments[1].partition(".")[0]
    if call.role is Role.COMMAND:
        runs_it = len(interpreters) == 1 and not calls.task_of(interpreters[0])
        interpreter = _way_to(interpreters[0]) if runs_it else []
    else:
        interpreter = [call.tool] if call.runs_code else []
    for groups in IMPORT.findall(calls.text_of(call)) if interpreter else []:
        for name in "".join(groups).split(","):
            yield interpreter, re.split(r"[. ]", name.strip())[0]
