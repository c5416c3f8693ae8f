"""Which command of a line failed, and whether a later command tries the same job, with other options or not."""

import re
from itertools import pairwise
from typing import NamedTuple

from reflection.detect import calls
from reflection.portable import error_lines
from reflection.portable.programs import FETCHERS, MANAGERS, URL_HOST, family, is_worker
from reflection.portable.shell import ShellCommand, commands_in, unquoted
from reflection.records.transcript import Call

RUN_SCRIPTS = calls.INTERPRETERS | calls.BUILDERS | {"pytest", "jest", "vitest"}
TAKE_TARGETS = calls.CHECKERS | calls.BUILDERS | MANAGERS
TARGET = re.compile(r"(?!\d|.*://)[\w.~/@][\w.~/@:+-]*")


class Job(NamedTuple):
    program: str
    subjects: tuple[str, ...]  # the script, subcommands, targets or hosts

    @property
    def name(self) -> str:
        """What an error would call it."""
        return _without_folder(self.subjects[-1] if self.subjects else self.program)


def job_of(command: ShellCommand) -> Job | None:
    """None for a look-up, and for code that was written for this one call."""
    program, words, task = family(command.program), _words(command)[1:], calls.task_of(command)
    if not is_worker(program) or (program in calls.INTERPRETERS and not task):
        return None
    if program in calls.INTERPRETERS and words[0] == "-m":
        program, words = words[1], words[2:]
    if program in FETCHERS:
        return Job("fetch", tuple(URL_HOST.findall(" ".join(words))))
    return Job(
        program, tuple(word for previous, word in pairwise(["", *words]) if _is_subject(word, previous, program))
    )


def does_again(command: ShellCommand, earlier: ShellCommand) -> bool:
    job, other = job_of(earlier), job_of(command)
    if not job or not other or job.program != other.program:
        return False
    return _names(job.subjects) <= _names((*other.subjects, *_words(command)))


def failed_command(call: Call, error: str) -> ShellCommand | None:
    """The one that this error line comes from, if code can tell."""
    raised = error_lines.RAISED.match(f"\n{error}")
    by_job = {job_of(each): each for each in _suspects(call, error, bool(raised))}
    if len(by_job) > 1:  # the one that the error speaks of
        evidence = set(re.split(r"[^\w.-]+", call.result.output[-3000:] if raised else error))
        by_job = {job: each for job, each in by_job.items() if job and job.name in evidence}
    return by_job.popitem()[1] if len(by_job) == 1 else None


def failed_script(call: Call, error: str) -> str:
    """The name of the script that the failed command ran, be it on another machine or in a container."""
    command = failed_command(call, error)
    if not command or not job_of(command):
        return ""
    words = _words(command)[2:] if command.program == "ssh" else _words(command)
    programs = (family(word.rpartition("/")[2]) for word, then in pairwise(words) if then != "-m")
    may_be_run = words[:1] if RUN_SCRIPTS.isdisjoint(programs) else words
    return next((word.rpartition("/")[2] for word in may_be_run if calls.SCRIPT.search(word)), "")


def _suspects(call: Call, error: str, is_an_exception: bool) -> list[ShellCommand]:
    workers = [each for each in calls.commands(call) if is_worker(each.program)]
    if culprit := error_lines.program_named_in(error, call.command):
        return [each for each in workers if culprit in (each.program, *each.before)]
    interpreters = [each for each in workers if family(each.program) in calls.INTERPRETERS]
    return interpreters if is_an_exception and interpreters else workers


def _words(command: ShellCommand) -> list[str]:
    """Those of a command that `ssh` is given in quotes are among them."""
    words = [command.path, *map(unquoted, command.arguments)]
    if command.program == "ssh" and " " in words[-1]:
        return words[:-1] + [word for each in commands_in(words[-1]) for word in (each.path, *each.arguments)]
    return words


def _is_subject(word: str, previous: str, program: str) -> bool:
    if previous.endswith((">", "<")):
        return False
    if program in TAKE_TARGETS:
        return bool(TARGET.fullmatch(word))
    may_be_a_value = previous.startswith("-") and "=" not in previous
    return bool(calls.SCRIPT.search(word) or (calls.SUBCOMMAND.fullmatch(word) and not may_be_a_value))


def _names(words: tuple[str, ...]) -> set[str]:
    """Without their folders, since the recovery may be to give the right one."""
    return set(map(_without_folder, words))


def _without_folder(word: str) -> str:
    return word.rstrip("/").rpartition("/")[2]
