"""Simple facts about a call: its programs, flags and hosts, and whether it only looks."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import Any
from urllib.parse import unquote_plus

from reflection.detect.shell import SHELLS, ShellCommand, commands_in, unquoted
from reflection.records.transcript import Call

MAX_ARGUMENT_CHARS = 20_000  # what is looked at; the start of a command says what it is

SHELL_TOOL = re.compile(r"(?i)(?:^|_)(?:terminal|bash|shell|exec|sh|command)(?:$|_)|^process$")
LOOKUP_TOOL = re.compile(r"(?i)(?:^|_)(?:read|view|list|search_files|glob|grep|ls|toolsearch|snapshot)(?:$|_)")
WEB_TOOL = re.compile(r"(?i)web|browse|fetch|http|scrape|crawl")
SEARCH_ENGINE = re.compile(r"(?i)web|internet|brave|tavily|searx|serp|bing|baidu|duckduck|ddg|bocha|(?<![a-z])exa_")
VIEWERS = set(
    "cat head tail less grep egrep fgrep rg ag sed awk cut sort uniq wc nl tr jq diff journalctl dmesg".split()
)
QUESTIONS = set("ls find tree stat file du df which type command whereis test [ [[ pgrep ps lsof printenv".split())
SCAFFOLDING = set("cd echo printf export set source . true false sleep pwd tee mkdir read exit".split())
NO_WORKERS = VIEWERS | QUESTIONS | SCAFFOLDING
INTERPRETERS = SHELLS | set("python pypy node nodejs deno bun tsx ts-node ruby perl php Rscript lua pwsh java".split())
FETCHERS = {"curl", "wget", "http", "https", "xh"}
MANAGERS = set("git docker podman kubectl pip pip3 uv conda npm pnpm apt brew systemctl pm2 gh".split())
VIEWING_SUBCOMMANDS = set("log logs diff show status list ls freeze blame ps grep describe is-active".split())
CHECKERS = set(
    "pytest unittest jest vitest tox rspec phpunit mypy pyright ruff flake8 eslint tsc golangci-lint".split()
)
BUILDERS = set("go cargo npm pnpm yarn bun deno make just mise mvn gradle gradlew dotnet swift mix".split())
CHECKING_TASK = re.compile(r"(?:test|build|lint|vet|check|typecheck|clippy|compile)(?:[:_-].*)?")
CHANGING_OPTIONS = {"sed": "-i", "find": "-delete"}

SCRIPT = re.compile(r"\.(?:py|[cm]?[jt]s|sh|bash|rb|pl|php|R|lua|ps1|jar)$")
SUBCOMMAND = re.compile(r"[a-z]+(?:[:_-][a-z]+)*")
GIVES_CODE = re.compile(r"-[a-z]*[ce]|-p?|--eval|--print|eval")
MCP_SERVER = re.compile(r"mcp__(\w+?)__|mcp_([^\W_]+)")
WRITES_A_FILE = re.compile(r"(?<!\S)>>? ?(?!/dev/null|&)[^\s>]")
IMPORT_CHECK = re.compile(r"""["'](?:import [\w, .]+|from [\w.]+ import [\w, ]+)(?:; ?print\([^;]*)?["']""")
URL_HOST = re.compile(r"https?://(?:[^\s/@]{1,200}@)?([\w.-]{1,253})")
HANZI = re.compile(r"[\u4e00-\u9fff]")
ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))

# A call is looked at from many sides, often retried as it is, and then never seen again.
cache_recent = lru_cache(maxsize=32)
cache_by_tool = lru_cache(maxsize=1024)


@cache_by_tool
def is_shell(tool: str) -> bool:
    return bool(SHELL_TOOL.search(tool))


@cache_by_tool
def runs_code(tool: str) -> bool:
    return is_shell(tool) or any(word in tool.lower() for word in ("execute_code", "python", "run_code"))


@cache_by_tool
def is_web_tool(tool: str) -> bool:
    return bool(WEB_TOOL.search(tool))


@cache_by_tool
def is_web_search(tool: str) -> bool:
    return "search" in tool.lower() and bool(SEARCH_ENGINE.search(tool))


@cache_by_tool
def _is_lookup_tool(tool: str) -> bool:
    return bool(LOOKUP_TOOL.search(tool))


@cache_recent
def command_line(call: Call) -> str:
    if not is_shell(call.tool):
        return ""
    return _flat(call.arguments.get("command") or call.arguments.get("cmd") or "")[:MAX_ARGUMENT_CHARS]


@cache_recent
def text_of(call: Call) -> str:
    """The call's input as one text: its command, its code, or else its arguments' values."""
    given = runs_code(call.tool) and (command_line(call) or call.arguments.get("code"))
    return _flat(given or call.arguments)[:MAX_ARGUMENT_CHARS]


def commands(call: Call) -> list[ShellCommand]:
    return commands_in(command_line(call))


@cache_recent
def programs(call: Call) -> list[str]:
    return [command.program for command in commands(call)]


def wrappers(call: Call) -> set[str]:
    return {word for command in commands(call) for word in command.before}


@cache_recent
def main_program(call: Call) -> str:
    """The program that does a command's work; for other calls, the tool."""
    if not is_shell(call.tool):
        return "python" if runs_code(call.tool) else call.tool
    if workers := list(filter(is_worker, programs(call))):
        return workers[-1]
    lookers = [program for program in programs(call) if program not in SCAFFOLDING]
    return next(iter(lookers or programs(call)[-1:]), call.tool)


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


def is_worker(program: str) -> bool:
    """False for the programs that only show, ask, or hold a shell line together."""
    return program not in NO_WORKERS


def family(program: str) -> str:
    """The name without its version, since `python3.12` and `python` fail alike."""
    return program.rstrip("0123456789.") or program


@cache_recent
def only_looks(call: Call) -> bool:
    """Whether the call reads or asks, and changes nothing."""
    if not is_shell(call.tool):
        return _is_lookup_tool(call.tool)
    return all(_shows(command) or _checks_presence(command) for command in commands(call))


def checks_code(call: Call) -> bool:
    """Whether it runs tests, a build or a linter."""
    return any(
        each.program in CHECKERS
        or (each.arguments[:1] == ["-m"] and not CHECKERS.isdisjoint(each.arguments[1:2]))
        or (each.program in BUILDERS and any(map(CHECKING_TASK.fullmatch, each.arguments[:2])))
        for each in commands(call)
    )


def only_shows(call: Call) -> bool:
    """Whether all that the command prints is text that was already there."""
    return is_shell(call.tool) and all(map(_shows, commands(call)))


def fetches(call: Call) -> bool:
    if not runs_code(call.tool):
        return is_web_tool(call.tool)
    text = text_of(call)
    return "://" in text or (("curl" in text or "wget" in text) and not FETCHERS.isdisjoint(programs(call)))


def hosts(call: Call) -> list[str]:
    return list(dict.fromkeys(map(str.lower, URL_HOST.findall(text_of(call))))) if fetches(call) else []


def file_of(call: Call) -> str:
    path = call.arguments.get("path") or call.arguments.get("file_path")
    return path[-500:] if isinstance(path, str) else ""


def mcp_server(call: Call) -> str:
    match = MCP_SERVER.match(call.tool)
    return match[1] or match[2] if match else ""


def memory_target(call: Call) -> str:
    return "user" if call.arguments.get("target") == "user" else "memory"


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


def _shows(command: ShellCommand) -> bool:
    program, rest = command.program, command.arguments
    if rest[:2] == ["-m", "pip"]:
        program, rest = "pip", rest[2:]
    if program in MANAGERS:
        return not VIEWING_SUBCOMMANDS.isdisjoint(rest[:3])
    if is_worker(program) or program in ("mkdir", "tee", "source", "."):
        return False
    arguments = " ".join(rest)
    return CHANGING_OPTIONS.get(program) not in rest and not (">" in arguments and WRITES_A_FILE.search(arguments))


def _checks_presence(command: ShellCommand) -> bool:
    """Whether a command only checks that a program or a module is there."""
    rest = command.arguments
    if "--version" in rest or "--help" in rest:
        return True
    return len(rest) > 1 and rest[0] == "-c" and bool(IMPORT_CHECK.fullmatch(rest[1]))


def _flat(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return " ".join([_flat(item, depth + 1) for item in items]) if depth < 8 else ""
    return str(value)
