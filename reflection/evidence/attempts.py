"""What a call set out to do: its programs, modules and hosts, and whether it only looked."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_plus

from reflection.hermes.transcript import Call

MAX_ARGUMENT_CHARS = 20_000  # what is looked at; the start of a command says what it is

SHELL_TOOL = re.compile(r"(?i)(?:^|_)(?:terminal|bash|shell|exec|sh|command|process)(?:$|_)")
LOOKUP_TOOL = re.compile(r"(?i)(?:^|_)(?:read|view|list|search_files|glob|grep|ls|toolsearch|snapshot)(?:$|_)")
WEB_TOOL = re.compile(r"(?i)web|browse|fetch|http|scrape|crawl")
VIEWERS = set("cat head tail less grep egrep fgrep rg ag sed awk cut sort uniq wc nl tr jq diff journalctl".split())
QUESTIONS = set("ls find tree stat file du df which type command whereis test [ [[ pgrep ps lsof env printenv".split())
SCAFFOLDING = set("cd echo printf export set source . true false sleep pwd xargs tee mkdir read exit".split())
FETCHERS = {"curl", "wget", "http", "https", "xh"}
PREFIXES = set("sudo time nohup timeout do then else if elif while until ! { exec".split())
ENDINGS = {"for", "done", "fi", "esac", "}"}
VIEWING_SUBCOMMANDS = {"log", "logs", "diff", "show", "status", "list", "freeze", "blame", "ps"}

HEREDOC = re.compile(r"<<-?[ ]?['\"]?(\w{1,40})['\"]?([^\n]*)\n.*?(?:\n[ \t]*\1\b|\Z)", re.S)
TOKEN = re.compile(r"""#[^\n]*|(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[<>]&|[^\s;|&()])+|[;|&()\n]""", re.S)
URL_HOST = re.compile(r"https?://(?:[^\s/@]{1,200}@)?([\w.-]{1,253})")
IMPORT = re.compile(r"""(?:^|[;"'])[ \t]{0,40}(?:import|from) (\w+)|\s-m (\w+)|require\(['"]([\w@-]+)""", re.M)
WORD = re.compile(r"[a-z0-9_]+|[\u4e00-\u9fff]")


def command_of(call: Call) -> str:
    command = call.arguments.get("command") or call.arguments.get("cmd") or ""
    return _flat(command)[:MAX_ARGUMENT_CHARS] if is_shell(call.tool) else ""


@lru_cache(maxsize=1024)
def is_shell(tool: str) -> bool:
    return bool(SHELL_TOOL.search(tool))


@lru_cache(maxsize=1024)
def runs_code(tool: str) -> bool:
    return is_shell(tool) or any(word in tool.lower() for word in ("execute_code", "python", "run_code"))


@lru_cache(maxsize=256)
def simple_commands(command: str) -> list[list[str]]:
    """The words of each command in a shell line, program first, without `sudo`, assignments and the like."""
    commands: list[list[str]] = [[]]
    for token in TOKEN.findall(HEREDOC.sub(r" \2", command) if "<<" in command else command):
        if token in ";|&()\n":
            commands.append([])
        elif token.startswith("#") or token == "\\\n":
            continue
        elif commands[-1]:
            commands[-1].append(token)
        elif not (token in PREFIXES or "=" in token or token[0] in "-$<>0123456789"):
            commands[-1].append(token.rpartition("/")[2] or token)
    return [words for words in commands if words and words[0] not in ENDINGS]


def programs(call: Call) -> list[str]:
    return [words[0] for words in simple_commands(command_of(call))]


def main_program(call: Call) -> str:
    """The program that does a command's work; for other calls, the tool."""
    if not is_shell(call.tool):
        return "python" if runs_code(call.tool) else call.tool
    named = [program for program in programs(call) if program not in SCAFFOLDING]
    workers = list(filter(is_worker, named))
    return (workers[-1:] or named[:1] or programs(call)[-1:] or [call.tool])[0]


def is_worker(program: str) -> bool:
    return program not in SCAFFOLDING and program not in VIEWERS and program not in QUESTIONS


def only_looks(call: Call) -> bool:
    """Whether the call reads or asks, and changes nothing."""
    if not is_shell(call.tool):
        return bool(LOOKUP_TOOL.search(call.tool))
    return all(_only_looks(words) for words in simple_commands(command_of(call)))


def fetches(call: Call) -> bool:
    if not runs_code(call.tool):
        return bool(WEB_TOOL.search(call.tool))
    return "://" in text_of(call) or not FETCHERS.isdisjoint(programs(call))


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
    words = (word for command in simple_commands(command_of(call)) for word in command[1:])
    return {word.partition("=")[0] for word in words if re.match(r"--?[A-Za-z]", word)}


def text_of(call: Call) -> str:
    """The call's input as one text: its command, its code, or else its arguments' values."""
    if runs_code(call.tool) and (text := command_of(call) or call.arguments.get("code")):
        return str(text)[:MAX_ARGUMENT_CHARS]
    return _flat(list(call.arguments.values()))[:MAX_ARGUMENT_CHARS]


def words_in(text: str) -> frozenset[str]:
    return frozenset(WORD.findall((unquote_plus(text) if "://" in text else text).lower()))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 for nothing in common to 1 for the same words."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


def _only_looks(words: list[str]) -> bool:
    program, rest = words[0], words[1:]
    if any(word.startswith(">") and word != ">/dev/null" for word in rest) or (program == "sed" and "-i" in rest):
        return False
    if program in VIEWERS or program in QUESTIONS or program in SCAFFOLDING:
        return program != "mkdir"
    asks_for_module = "-c" in rest and re.fullmatch(r"""["'](?:import [\w, .]+|from [\w.]+ import [\w, ]+)"""
                                                    r"""(?:; ?print\([^;]*)?["']""", rest[-1])  # fmt: skip
    return bool(asks_for_module or {"--version", "--help"} & {*rest} or VIEWING_SUBCOMMANDS & {*rest[:3]})


def _flat(value: Any, depth: int = 0) -> str:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return " ".join(_flat(item, depth + 1) for item in items) if depth < 8 else ""
    return str(value)
