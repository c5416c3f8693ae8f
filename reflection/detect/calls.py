"""Simple facts about a call: its programs, flags and hosts, and whether it only looks."""

import re
from functools import lru_cache
from itertools import takewhile
from urllib.parse import unquote_plus

from reflection.portable import programs as shell_line
from reflection.portable.programs import URL_HOST, family
from reflection.portable.shell import SHELLS, ShellCommand, commands_in, unquoted
from reflection.records.transcript import MAX_INPUT_CHARS, Call, Role, flat_text

INTERPRETERS = SHELLS | set("python pypy node nodejs deno bun tsx ts-node ruby perl php Rscript lua pwsh java".split())
CHECKERS = set(
    "pytest unittest jest vitest tox rspec phpunit mypy pyright ruff flake8 eslint tsc golangci-lint".split()
)
BUILDERS = set("go cargo npm pnpm yarn bun deno make just mise mvn gradle gradlew dotnet swift mix".split())
CHECKING_TASK = re.compile(r"(?:test|build|lint|vet|check|typecheck|clippy|compile)(?:[:_-].*)?")

SCRIPT = re.compile(r"\.(?:py|[cm]?[jt]s|sh|bash|rb|pl|php|R|lua|ps1|jar)$")
SUBCOMMAND = re.compile(r"[a-z]+(?:[:_-][a-z]+)*")
GIVES_CODE = re.compile(r"-[a-z]*[ce]|-p?|--eval|--print|eval")
HANZI = re.compile(r"[\u4e00-\u9fff]")
ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))

# A call is looked at from many sides, often retried as it is, and then never seen again.
cache_recent = lru_cache(maxsize=32)


@cache_recent
def text_of(call: Call) -> str:
    """The call's input as one text: its command, its code, or else its arguments' values."""
    return (call.command or call.code or flat_text(call.arguments))[:MAX_INPUT_CHARS]


def commands(call: Call) -> list[ShellCommand]:
    return commands_in(call.command)


def programs(call: Call) -> list[str]:
    return shell_line.programs_in(call.command)


def main_program(call: Call) -> str:
    """The program that does a command's work; for other calls, the tool."""
    if call.role is Role.CODE:
        return "python"
    return shell_line.main_program_in(call.command) or call.tool


def task_of(command: ShellCommand) -> list[str]:
    """The words that tell a program what to do: an interpreter's script or module, or else the subcommand."""
    words = [unquoted(word) for word in command.arguments]
    if SCRIPT.search(command.program):
        return []
    if family(command.program) not in INTERPRETERS:
        return _subcommand(command.arguments)
    if words[:1] == ["-m"]:
        return [*words[1:2], *_subcommand(words[2:])]
    before_any_code = takewhile(lambda word: not GIVES_CODE.fullmatch(word), words)
    return list(filter(SCRIPT.search, before_any_code))[:1]


@cache_recent
def only_looks(call: Call) -> bool:
    """Whether the call reads or asks, and changes nothing."""
    return shell_line.only_looks(call.command) if call.role is Role.COMMAND else call.role is Role.LOOK_UP


def checks_code(call: Call) -> bool:
    """Whether it runs tests, a build or a linter."""
    return any(
        each.program in CHECKERS
        or (each.arguments[:1] == ["-m"] and not CHECKERS.isdisjoint(each.arguments[1:2]))
        or (each.program in BUILDERS and any(map(CHECKING_TASK.fullmatch, each.arguments[:2])))
        for each in commands(call)
    )


def fetches(call: Call) -> bool:
    return shell_line.fetches(text_of(call), call.command) if call.runs_code else call.traits.fetches


def hosts(call: Call) -> list[str]:
    return list(dict.fromkeys(map(str.lower, URL_HOST.findall(text_of(call))))) if fetches(call) else []


def flags(call: Call) -> set[str]:
    words = (word for command in commands(call) for word in command.arguments)
    return {word.partition("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)}


def words_of(call: Call) -> frozenset[str]:
    return words_in(text_of(call))


@cache_recent
def words_in(text: str) -> frozenset[str]:
    """In lower case. Each Chinese character is a word."""
    text = (unquote_plus(text) if "://" in text else text).lower()
    words = text.encode("ascii", "replace").translate(ONLY_WORDS).decode().split()  # several times quicker than re
    return frozenset(words if text.isascii() else words + HANZI.findall(text))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 for nothing in common to 1 for the same words."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


def _subcommand(words: list[str]) -> list[str]:
    """In `npm run build` it is the second word that says what is done."""
    return words[:2] if words[:1] == ["run"] else list(filter(SUBCOMMAND.fullmatch, words[:1]))
