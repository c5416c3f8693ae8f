"""What the programs of a shell line do: which of them does the work, and whether they only look."""

import re
from functools import lru_cache

from .shell import ShellCommand, commands_in

VIEWERS = set(
    "cat head tail less grep egrep fgrep rg ag sed awk cut sort uniq wc nl tr jq diff journalctl dmesg".split()
)
QUESTIONS = set("ls find tree stat file du df which type command whereis test [ [[ pgrep ps lsof printenv".split())
SCAFFOLDING = set("cd echo printf export set source . true false sleep pwd tee mkdir read exit".split())
NO_WORKERS = VIEWERS | QUESTIONS | SCAFFOLDING
FETCHERS = {"curl", "wget", "http", "https", "xh"}
MANAGERS = set("git docker podman kubectl pip pip3 uv conda npm pnpm apt brew systemctl pm2 gh".split())
VIEWING_SUBCOMMANDS = set("log logs diff show status list ls freeze blame ps grep describe is-active".split())
CHANGING_OPTIONS = {"sed": "-i", "find": "-delete"}

WRITES_A_FILE = re.compile(r"(?<!\S)>>? ?(?!/dev/null|&)[^\s>]")
IMPORT_CHECK = re.compile(r"""["'](?:import [\w, .]+|from [\w.]+ import [\w, ]+)(?:; ?print\([^;]*)?["']""")
URL_HOST = re.compile(r"https?://(?:[^\s/@]{1,200}@)?([\w.-]{1,253})")


@lru_cache(maxsize=32)
def programs_in(line: str) -> list[str]:
    return [command.program for command in commands_in(line)]


def wrappers_in(line: str) -> set[str]:
    return {word for command in commands_in(line) for word in command.before}


def main_program_in(line: str) -> str:
    """The last program that does work, or else the first that looks at something. Empty if the line has none."""
    programs = programs_in(line)
    if workers := list(filter(is_worker, programs)):
        return workers[-1]
    if lookers := [program for program in programs if program not in SCAFFOLDING]:
        return lookers[0]
    return programs[-1] if programs else ""


def is_worker(program: str) -> bool:
    """False for the programs that only show, ask, or hold a shell line together."""
    return program not in NO_WORKERS


def family(program: str) -> str:
    """The name without its version, since `python3.12` and `python` fail alike."""
    return program.rstrip("0123456789.") or program


def only_looks(line: str) -> bool:
    """Whether the line reads or asks, and changes nothing."""
    return all(shows(command) or _checks_presence(command) for command in commands_in(line))


def only_shows(line: str) -> bool:
    """Whether all that the line prints is text that was already there."""
    return all(map(shows, commands_in(line)))


def fetches(text: str, line: str) -> bool:
    """Whether a command or a piece of code asks the web for something. `line` is empty for code."""
    if "://" in text:
        return True
    return ("curl" in text or "wget" in text) and not FETCHERS.isdisjoint(programs_in(line))


def shows(command: ShellCommand) -> bool:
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
