"""Where each call ran. A terminal keeps its folder and its variables from one call to the next."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from reflection.detect import calls
from reflection.portable.shell import ShellCommand, unquoted
from reflection.records.transcript import Call, Transcript

IN_A_SUBSHELL = re.compile(r"\(\s*cd ")
SETS_UP = ("export", "unset", "source", ".", "alias")


class Place(NamedTuple):
    folder: str  # relative to where the agent starts, if its log does not say where that is
    set_up: frozenset[str] = frozenset()  # the commands so far that set variables, as activating a venv does


def places_of(transcript: Transcript) -> Iterator[tuple[Call, Place]]:
    """Each call, with the folder that it started in."""
    folder, set_up = moved("", transcript.project), frozenset[str]()
    for call in transcript.steps:
        if not isinstance(call, Call):
            continue
        if call.command:
            commands = calls.commands(call)
            folder = moved(folder, call.folder)
            set_up |= {" ".join(each.arguments) for each in commands if _sets_up(each)}
            yield call, Place(folder, set_up)
            folder = _folder_after(call, folder)
        else:
            yield call, Place(folder if _names_a_file(call) else moved("", transcript.project))


def moved(folder: str, to: str) -> str:
    to = to.replace("$HOME", "~", 1)
    return posixpath.normpath(to if to.startswith("~") else posixpath.join(folder, to))


def _folder_after(call: Call, folder: str) -> str:
    if call.result.unfinished or "cd: " in call.result.output[:500] or IN_A_SUBSHELL.search(call.command):
        return folder
    for command in calls.commands(call):
        if command.program in ("cd", "pushd") and not command.before:
            folder = moved(folder, unquoted(command.arguments[0]) if command.arguments else "~")
        elif command.program == "popd":
            folder = moved(folder, "-")  # as after `cd -`, a name that no other folder has
    return folder


def _sets_up(command: ShellCommand) -> bool:
    return command.program in SETS_UP or command.arguments[:1] == ["activate"]


def _names_a_file(call: Call) -> bool:
    """File tools and code look for a relative path in the terminal's folder."""
    return call.runs_code or bool(call.file and not call.file.startswith(("/", "~")))
