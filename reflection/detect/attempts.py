"""What a call set out to do: its programs, modules and hosts, and whether it only looked."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_plus

from reflection.hermes.transcript import Call

MAX_ARGUMENT_CHARS = 20_000  # what is looked at; the start of a command says what it is

SHELL_TOOL = re.compile(r"(?i)(?:^|_)(?:terminal|bash|shell|exec|sh|command)(?:$|_)|^process$")
LOOKUP_TOOL = re.compile(r"(?i)(?:^|_)(?:read|view|list|search_files|glob|grep|ls|toolsearch|snapshot)(?:$|_)")
WEB_TOOL = re.compile(r"(?i)web|browse|fetch|http|scrape|crawl")
VIEWERS = set(
    "cat head tail less grep egrep fgrep rg ag sed awk cut sort uniq wc nl tr jq diff journalctl dmesg".split()
)
QUESTIONS = set("ls find tree stat file du df which type command whereis test [ [[ pgrep ps lsof printenv".split())
SCAFFOLDING = set("cd echo printf export set source . true false sleep pwd tee mkdir read exit".split())
FETCHERS = {"curl", "wget", "http", "https", "xh"}
PREFIXES = set("sudo env time nohup timeout xargs {} do then else if elif while until ! { exec".split())
ENDINGS = {"for", "done", "fi", "esac", "}"}
MANAGERS = set("git docker podman kubectl pip pip3 uv conda npm pnpm apt brew systemctl pm2 gh".split())
VIEWING_SUBCOMMANDS = set("log logs diff show status list ls freeze blame ps grep describe is-active".split())
CHANGING_OPTIONS = {"sed": "-i", "find": "-delete"}

HEREDOC = re.compile(r"<<-? ?['\"]?(\w{1,40})['\"]?([^\n]*+)(?:\n(?![ \t]*+\1\b)[^\n]*+)*+(?:\n[ \t]*+\1)?")
TOKEN = re.compile(
    r"""#[^\n]*|(?:[^\s;|&()'"\\<>]++|'[^']*'|"(?:[^"\\]++|\\.)*+"|\\.|[<>]&|[^\s;|&()])++|[;|&()\n]""", re.S
)
SEPARATORS = set(";|&()\n")
WRITES_A_FILE = re.compile(r"(?<!\S)>>? ?(?!/dev/null|&)[^\s>]")
IMPORT_CHECK = re.compile(r"""["'](?:import [\w, .]+|from [\w.]+ import [\w, ]+)(?:; ?print\([^;]*)?["']""")
URL_HOST = re.compile(r"https?://(?:[^\s/@]{1,200}@)?([\w.-]{1,253})")
IMPORT = re.compile(r"""(?:^|[;"'])[ \t]{0,40}(?:import|from) (\w+)|\s-m (\w+)|require\(['"]([\w@-]+)""", re.M)
HANZI = re.compile(r"[\u4e00-\u9fff]")
ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))

# A call is looked at from many sides, often retried as it is, and then never seen again.
for_recent_calls = lru_cache(maxsize=32)


@lru_cache(maxsize=1024)
def is_shell(tool: str) -> bool:
    return bool(SHELL_TOOL.search(tool))


@lru_cache(maxsize=1024)
def runs_code(tool: str) -> bool:
    return is_shell(tool) or any(word in tool.lower() for word in ("execute_code", "python", "run_code"))


@lru_cache(maxsize=1024)
def is_web_tool(tool: str) -> bool:
    return bool(WEB_TOOL.search(tool))


@lru_cache(maxsize=1024)
def _is_lookup_tool(tool: str) -> bool:
    return bool(LOOKUP_TOOL.search(tool))


@for_recent_calls
def command_of(call: Call) -> str:
    if not is_shell(call.tool):
        return ""
    return _flat(call.arguments.get("command") or call.arguments.get("cmd") or "")[:MAX_ARGUMENT_CHARS]


@for_recent_calls
def text_of(call: Call) -> str:
    """The call's input as one text: its command, its code, or else its arguments' values."""
    given = runs_code(call.tool) and (command_of(call) or call.arguments.get("code"))
    return _flat(given or call.arguments)[:MAX_ARGUMENT_CHARS]


def simple_commands(call: Call) -> list[list[str]]:
    """The words of each command in a shell line, program first, without `sudo`, assignments and the like."""
    return _split(command_of(call))


@for_recent_calls
def _split(line: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for token in TOKEN.findall(HEREDOC.sub(r" \2", line) if "<<" in line else line):
        if token in SEPARATORS:
            commands.append([])
        elif token[0] == "#" or token == "\\\n":
            continue
        elif commands[-1]:
            commands[-1].append(token)
        elif not (token in PREFIXES or "=" in token or token[0] in "-$<>0123456789"):
            commands[-1].append(token.rpartition("/")[2] or token)
    return [words for words in commands if words and words[0] not in ENDINGS]


@for_recent_calls
def programs(call: Call) -> list[str]:
    return [words[0] for words in simple_commands(call)]


@for_recent_calls
def main_program(call: Call) -> str:
    """The program that does a command's work; for other calls, the tool."""
    if not is_shell(call.tool):
        return "python" if runs_code(call.tool) else call.tool
    if workers := list(filter(is_worker, programs(call))):
        return workers[-1]
    lookers = [program for program in programs(call) if program not in SCAFFOLDING]
    return next(iter(lookers or programs(call)[-1:]), call.tool)


def is_worker(program: str) -> bool:
    return program not in SCAFFOLDING and program not in VIEWERS and program not in QUESTIONS


def family(program: str) -> str:
    """`python3.12` and `python` fail alike."""
    return program.rstrip("0123456789.") or program


def only_looks(call: Call) -> bool:
    """Whether the call reads or asks, and changes nothing."""
    if not is_shell(call.tool):
        return _is_lookup_tool(call.tool)
    return _only_looks(command_of(call))


def only_shows(call: Call) -> bool:
    """Whether all that the command prints is text that was already there."""
    return is_shell(call.tool) and all(map(_shows, simple_commands(call)))


def fetches(call: Call) -> bool:
    if not runs_code(call.tool):
        return is_web_tool(call.tool)
    text = command_of(call) or text_of(call)
    return "://" in text or (("curl" in text or "wget" in text) and not FETCHERS.isdisjoint(programs(call)))


def hosts(call: Call) -> list[str]:
    return [host.lower() for host in URL_HOST.findall(text_of(call))] if fetches(call) else []


def signs(call: Call) -> set[str]:
    """What the call attempted, in the form that episodes are stored and compared in."""
    found = {f"tool:{call.tool}", *(f"host:{host}" for host in hosts(call))}
    if runs_code(call.tool):
        names = programs(call) if is_shell(call.tool) else ["python"]
        found |= {f"program:{name}" for name in names if re.fullmatch(r"[\w.+-]{1,40}", name)}
        found |= {f"module:{''.join(groups)}" for groups in IMPORT.findall(text_of(call))}
    return found


def flags(call: Call) -> set[str]:
    words = (word for command in simple_commands(call) for word in command[1:])
    return {word.partition("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)}


def words_of(call: Call) -> frozenset[str]:
    return words_in(text_of(call))


@for_recent_calls
def words_in(text: str) -> frozenset[str]:
    """In lower case. Each Chinese character is a word."""
    text = (unquote_plus(text) if "://" in text else text).lower()
    words = text.encode("ascii", "replace").translate(ONLY_WORDS).decode().split()  # several times quicker than re
    return frozenset(words if text.isascii() else words + HANZI.findall(text))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 for nothing in common to 1 for the same words."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


@for_recent_calls
def _only_looks(line: str) -> bool:
    return all(_shows(words) or _asks(words) for words in _split(line))


def _shows(words: list[str]) -> bool:
    program, rest = words[0], words[1:]
    if rest[:2] == ["-m", "pip"]:
        program, rest = "pip", rest[2:]
    if program in MANAGERS:
        return not VIEWING_SUBCOMMANDS.isdisjoint(rest[:3])
    if is_worker(program) or program in ("mkdir", "tee", "source", "."):
        return False
    arguments = " ".join(rest)
    return CHANGING_OPTIONS.get(program) not in rest and not (">" in arguments and WRITES_A_FILE.search(arguments))


def _asks(words: list[str]) -> bool:
    """Whether a command only checks that a program or a module is there."""
    if "--version" in words or "--help" in words:
        return True
    return words[1:2] == ["-c"] and len(words) > 2 and bool(IMPORT_CHECK.fullmatch(words[2]))


def _flat(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return " ".join([_flat(item, depth + 1) for item in items]) if depth < 8 else ""
    return str(value)
