"""Splits a shell line into its commands, and finds the program behind `sudo`, `timeout`, `uv run` and the like."""

import re
from functools import lru_cache
from typing import NamedTuple

SHELL_TOOLS = ("terminal", "Bash", "exec", "exec_command", "shell", "shell_command")  # as each agent names its own
SHELLS = {"bash", "sh", "zsh", "dash"}
TAKE_AN_OPERAND = ("gosu", "su-exec", "chroot")  # a user or a folder comes before the program
# Programs that run another, each with those of its options that take a value.
WRAPPERS = {
    **dict.fromkeys("nohup exec setsid busybox caffeinate xvfb-run torsocks bunx unbuffer".split(), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pipx run", "pnpm exec", "pnpm dlx", "bundle exec", "mise exec"), ""),
    **dict.fromkeys(("sudo", "doas", "runuser"), "-u -g -C -D -p -T -U --user --group --chdir"),
    **dict.fromkeys(("nice", "ionice", "watch", "taskset"), "-n -c --adjustment --interval"),
    **dict.fromkeys(("uv run", "uvx", "npx"), "-p --package --with --from --python --project --directory --extra"),
    **dict.fromkeys(("proxychains", "proxychains4", "time", "sshpass"), "-f -o -p"),
    **dict.fromkeys((*TAKE_AN_OPERAND, "strace"), "-e -o"),
    "conda run": "-n -p --name --prefix",
    "env": "-u -C --unset --chdir",
    "flock": "-w -E --timeout",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -s -E -a",
}
FIRST_WORDS = {wrapper.partition(" ")[0] for wrapper in WRAPPERS}
KEYWORDS = set("do then else if elif while until ! { {}".split())
NO_COMMAND = {"for", "done", "fi", "esac", "}"}
ASSIGNMENT = re.compile(r"\w+\+?=")
NO_PROGRAM = re.compile(r"[-$]|[\d&]?[<>]|[\d.]+[smhd]?$|\S+\.lock$")
JOINED_OPTIONS = re.compile(r"-[A-Za-z]{2,3}")
OPERATORS = {*";|&()\n", "&&", "||"}

HEREDOC = re.compile(r"(?<!<)<<-? ?['\"]?(?!\d)(\w{1,40})['\"]?([^\n]*+)(?:\n(?![ \t]*+\1\b)[^\n]*+)*+(?:\n[ \t]*+\1)?")
TOKEN = re.compile(
    r"""#[^\n]*|(?:[^\s;|&()'"\\<>]++|'[^']*'|"(?:[^"\\]++|\\.)*+"|\\.|[<>]&|&>|[^\s;|&()])++|&&|\|\||[;|&()\n]""", re.S
)


class ShellCommand(NamedTuple):
    program: str  # without its folder
    path: str  # the program as it was written
    arguments: list[str]
    before: list[str]  # the wrappers, keywords and assignments in front of it


@lru_cache(maxsize=32)
def commands_in(line: str) -> list[ShellCommand]:
    commands: list[ShellCommand] = []
    words: list[str] = []
    line = HEREDOC.sub(r" \2", line) if "<<" in line else line
    for token in TOKEN.findall(line.replace("\\\n", " ") + " \n"):
        if token not in OPERATORS:
            if token[0] != "#":
                words.append(token)
        elif words:
            commands += _unwrapped(words)
            words = []
    return commands


def unquoted(word: str) -> str:
    return word[1:-1] if word[0] in "'\"" and word[0] == word[-1] else word


def _unwrapped(words: list[str]) -> list[ShellCommand]:
    before: list[str] = []
    index, value_options = 0, [""]
    while index < len(words):
        word = words[index]
        program = word.rpartition("/")[2] or word
        index += 1
        if program in FIRST_WORDS and (wrapper := _wrapper(program, words[index : index + 1])):
            before.append(program)
            value_options = WRAPPERS[wrapper].split()
            index += _words_after(wrapper)
        elif word in KEYWORDS or ("=" in word and ASSIGNMENT.match(word)):
            before.append(word)
        elif NO_PROGRAM.match(word):
            if _last_option(word) in value_options:
                index += 1  # past its value
        elif word in NO_COMMAND:
            break
        else:
            command = ShellCommand(program.strip("'\""), unquoted(word), words[index:], before)
            return (_script_of(command) if program in SHELLS or program == "su" else []) or [command]
    return []


def _words_after(wrapper: str) -> int:
    """Those that belong to the wrapper, as in `uv run` and `chroot /mnt`."""
    return 1 if " " in wrapper or wrapper in TAKE_AN_OPERAND else 0


def _last_option(word: str) -> str:
    """In `sudo -iu deploy`, it is the last that takes the value."""
    return f"-{word[-1]}" if JOINED_OPTIONS.fullmatch(word) else word


def _wrapper(program: str, following: list[str]) -> str | None:
    return next((name for name in (program, " ".join([program, *following])) if name in WRAPPERS), None)


def _script_of(shell: ShellCommand) -> list[ShellCommand]:
    """The commands that `bash -c` or `su -c` is given."""
    pairs = zip(shell.arguments, shell.arguments[1:], strict=False)
    script = next((unquoted(word) for option, word in pairs if re.fullmatch(r"-[a-z]*c", option)), "")
    return [each._replace(before=[*shell.before, shell.program, *each.before]) for each in commands_in(script)]
