"""Names the work that a failed call attempted, and the work that a good call proves.

An issue is called fixed when its work is seen to succeed. So a name is narrow, and a doubtful success proves nothing.
"""

import posixpath
import re
import sys
from collections.abc import Iterator

from reflection.detect import calls, error_lines
from reflection.detect.pages import is_empty_answer
from reflection.detect.shell import KEYWORDS, SHELLS, ShellCommand, commands_in, unquoted
from reflection.records.transcript import Call

INTERPRETERS = SHELLS | set("python pypy node nodejs deno bun tsx ts-node ruby perl php Rscript lua pwsh java".split())
RUN_GIVEN_CODE = set("psql mysql mariadb sqlite redis-cli mongosh duckdb osascript eval yq".split())
# The operands of these say what is done: `npm run build`, `systemctl restart nginx`, `pytest tests/unit`.
OPERANDS_MATTER = calls.MANAGERS | set(
    "make just mise yarn go cargo mvn gradle gradlew apt-get yum dnf apk pipx poetry docker-compose service helm"
    " terraform aws gcloud az hermes ollama pytest unittest jest vitest tox ansible-playbook".split()
)
ONE_PURPOSE = set("cp mv rm rmdir ln touch chmod chown kill pkill killall rsync scp zip unzip ping mount".split())
NO_VALUE = re.compile(r"-[qyUgDvVerdsxitak]{1,2}|-j\d+|--(?:no-.*|user|upgrade|quiet|yes|rm|silent|break-.*)?|.*=.*")
OPERAND = re.compile(r"(?!\d)[\w.~/@][\w.~/@:+\[\]-]{0,79}")
SUBCOMMAND = re.compile(r"[a-z][a-z-]{0,19}")
BEFORE_A_SECRET = re.compile(r"log-?in|auth|pass(?:word|wd)?|token|key|secret")
SCRIPT = re.compile(r"\.(?:py|[cm]?[jt]s|sh|bash|rb|pl|php|R|lua|ps1|jar)$")
AT = " at="  # between a work and the host or project where it was done
IN_A_PROJECT = calls.BUILDERS | calls.CHECKERS | {"git", "docker-compose", "terraform"}
NAMES_A_HOST = re.compile(r"(?:\w://(?:[^\s/]+@)?| (?:-h|--host)[ =])['\"]?(\w[\w.-]*)")
REMOTE_PATH = re.compile(r" ['\"]?(?:[\w.-]+@)?([\w.-]+):(?!//)")
NAMES_A_PROJECT = re.compile(r" (?:-C|--prefix|--cwd|-f(?= \S+\.ya?ml))[ =](\S+)")

NO_REAL_RUN = re.compile(
    r"--(?:help|version|dry-?run|check|simulate|list|collect-only|co|just-print|noop|what-?if)(?:=.*)?|-V|help|-?version"
    r"|(?:-run|--deselect|--ignore|--grep)(?:=.*)?"  # only some of the tests
)
DRY_WITH_N = SHELLS | {"make", "rsync", "git", "just"}
DID_NOT_WORK = re.compile(r"(?i)usage:|用法|no syntax errors|.*(?:\bfailed|error|失败|出错)[:：] ?(?!none|null)[^\W\d]")
HIDES_ERRORS = re.compile(r"[2&]>(?!&1)|/dev/null 2>&1")
SAVES_THE_PAGE = re.compile(r"(?:^| )(?:-[A-Za-z]*[oO]\b|--output|--remote-name|>)")
CHECKS_THE_STATUS = re.compile(r"(?:^| )(?:-[A-Za-z]*f|--fail)")
CATCHES = re.compile(r"\b(?:try ?[:{]|suppress\(|\.catch\()")
IMPORT = re.compile(r"""(?m)(?:^|[;"'] ?)(?:import ([\w., ]+)|from (\w+)[\w.]* import)|require\(['"]([\w@/-]+)""")
GOES_ONLINE = re.compile(r"requests\.|httpx\.|urlopen|aiohttp|fetch\(|axios")
OWN_PATH = set("uv uvx npx bunx poetry pipenv pipx pnpm conda bundle mise".split())  # these bring what they run
BACKGROUND_OR_DRY = ("background", "run_in_background", "dry_run", "dryRun")


def attempted(call: Call, error: str) -> str:
    """The work of a call that failed with this error line. Empty if code cannot tell."""
    if not calls.runs_code(call.tool):
        return _action(call) or f"tool:{call.tool}"
    raised = error_lines.RAISED.match(f"\n{error}")
    workers = [pair for pair in runs(calls.commands(call)) if calls.is_worker(pair[0].program)]
    if culprit := error_lines.program_named_in(call, error):
        workers = [pair for pair in workers if culprit in (pair[0].program, *pair[0].before)]
    elif raised:
        workers = [pair for pair in workers if calls.family(pair[0].program) in INTERPRETERS] or workers
    works = {work for _, work in workers}
    if len(works) > 1:  # the one that the error speaks of
        evidence = re.split(r"[^\w.-]+", call.result.output[-3000:] if raised else error)
        works = {work for work in works if work and re.split("[ :/]", work)[-1] in evidence}
    work = works.pop() if len(works) == 1 else ""
    module = error.partition(".")[0]
    if not work and raised and module not in sys.stdlib_module_names and module in imports(call):
        return f"module:{module}"
    return next((_aimed(call, command, work) for command, each in workers if each == work), "")


def proven(call: Call) -> set[str]:
    """The work that a call which did not fail shows to succeed."""
    result, text = call.result, calls.text_of(call)
    if result.unfinished or result.exit_code or any(call.arguments.get(name) is True for name in BACKGROUND_OR_DRY):
        return set()
    seeks = calls.fetches(call) or "search" in call.tool.lower()
    if is_empty_answer(result.output) and (seeks or result.output.strip()):
        return set()
    found = {f"tool:{call.tool}"}
    if not calls.runs_code(call.tool):
        hosts = calls.hosts(call)  # of several pages, some may have failed
        return found | {_action(call), f"host:{hosts[0]}" if len(hosts) == 1 and "search" not in call.tool else ""}
    ran = list(_proven_runs(call))
    has_own_path = "/activate" in text or "PATH=" in text
    for command, work in ran:
        names = [word for word in (*command.before, command.path) if word not in KEYWORDS and "=" not in word]
        names = names[:1] if OWN_PATH.intersection(names) else names
        found |= {f"program:{name}" for name in names if "/" not in name and not has_own_path}
        if work and not DID_NOT_WORK.match(result.output[-300:].rstrip().rpartition("\n")[2]):
            found |= {work, _aimed(call, command, work)}
        if command.arguments[:1] == ["-m"]:
            found |= {f"module:{name.partition('.')[0]}" for name in command.arguments[1:2]}
        if calls.is_worker(command.program):
            addresses = (calls.URL_HOST.match(unquoted(word)) for word in command.arguments)
            found |= {f"host:{address[1].lower()}" for address in addresses if address}
    has_inline_code = any(calls.family(each.program) in INTERPRETERS and not work for each, work in ran)
    if (has_inline_code or not calls.is_shell(call.tool)) and not CATCHES.search(text):
        found |= {f"module:{name}" for name in imports(call)}
        found |= {f"host:{host}" for host in calls.hosts(call) if GOES_ONLINE.search(text)}
    return found


def brought_in(call: Call, retry: Call) -> str:
    """The program or tool that a retry used and the failed call did not, in the form that `proven` gives it."""
    if not calls.is_shell(retry.tool):
        return f"tool:{retry.tool}" if retry.tool != call.tool and not calls.runs_code(retry.tool) else ""
    used = {*calls.programs(call), *calls.wrappers(call)}
    main = [each for each in calls.commands(retry) if each.program == calls.main_program(retry)]
    new = [f"program:{name}" for each in main for name in (*each.before, each.program) if name not in used]
    return next((work for work in new if work in proven(retry)), "")


def runs(commands: list[ShellCommand]) -> Iterator[tuple[ShellCommand, str]]:
    """Each command of a shell line, with its work."""
    folder = ""
    for command in commands:
        if command.program == "cd" and command.arguments:
            folder = posixpath.join(folder, unquoted(command.arguments[0]))
        if command.program in calls.FETCHERS:
            hosts = {host.lower() for host in calls.URL_HOST.findall(" ".join(command.arguments))}
            yield command, f"host:{hosts.pop()}" if len(hosts) == 1 else ""
        else:
            words = _run_words(command, folder) if calls.is_worker(command.program) else []
            yield command, f"run:{' '.join(words)}" if words else ""


def imports(call: Call) -> set[str]:
    """The modules that the call's own code imports, other than inside a block."""
    listed = ("".join(groups) for groups in IMPORT.findall(calls.text_of(call)))
    return {re.split(r"[. ]", name.strip())[0] for names in listed for name in names.split(",")}


def _aimed(call: Call, command: ShellCommand, work: str) -> str:
    """The work with the host or project that the call names. What failed there is not proven anywhere else."""
    if not work.startswith("run:"):
        return work
    program, line = command.program, " " + " ".join(command.arguments)
    aims = NAMES_A_HOST.findall(line)
    if program in ("rsync", "scp", "rclone", "git"):
        aims += REMOTE_PATH.findall(line) if work != "run:git commit" else []
    elif program in ("ping", "dig", "nslookup", "nc", "telnet"):
        aims += [word for word in command.arguments if word[0].isalpha() or word.count(".") == 3]
    if not aims:
        is_script = SCRIPT.search(program) or calls.family(program) in INTERPRETERS
        if program in IN_A_PROJECT or work.startswith("run:docker compose"):
            moves = [each.arguments[0] for each in calls.commands(call) if each.program == "cd" and each.arguments]
            aims = [str(call.arguments.get("workdir") or ""), *moves, *NAMES_A_PROJECT.findall(line)]
        elif is_script and " /" not in work and ":/" not in work:
            aims = [str(call.arguments.get("workdir") or "")]
    aims = [posixpath.normpath(unquoted(aim)) for aim in aims if aim]
    return work + AT + ",".join(dict.fromkeys(aims)) if aims else work


def _action(call: Call) -> str:
    """A tool that does several jobs is told which by its arguments."""
    if call.tool == "skill_view" and not call.arguments.get("file_path"):
        return f"skill:{call.arguments.get('name')}"
    given = (call.arguments.get(name) for name in ("action", "target"))
    words = [word.partition(":")[0] for word in given if isinstance(word, str)]
    words = [word for word in words if re.fullmatch(r"[a-z_]{1,20}", word)]
    does_several = "action" in call.arguments or call.tool == "send_message"
    return " ".join([f"run:{call.tool}", *words]) if words and does_several else ""


def _proven_runs(call: Call) -> Iterator[tuple[ShellCommand, str]]:
    """The commands that ran in earnest, and whose failure would have shown."""
    commands, output = calls.commands(call), call.result.output
    if any(each.then in ("||", "&") or "if" in each.before for each in commands):
        return
    looks_clean = bool(output.strip()) and not error_lines.has_trouble(output[-2000:])
    is_status_seen = is_output_seen = True  # true of the last command; from there we go backwards
    for index, (command, work) in enumerate(reversed(list(runs(commands)))):
        if index and command.then != "&&":
            is_status_seen = False
            is_output_seen = command.then != "|" or (is_output_seen and commands[-index].program in ("tail", "tee"))
        line = " ".join(command.arguments)
        is_dry = any(map(NO_REAL_RUN.fullmatch, command.arguments)) or command.arguments in (["-h"], ["-v"], ["-t"])
        is_dry = is_dry or (command.program in DRY_WITH_N and bool(re.search(r"(?:^| )-[a-z]*n[a-z]*(?: |$)", line)))
        is_seen = is_status_seen or (is_output_seen and looks_clean and ">" not in line.replace("2>&1", ""))
        if command.program == "curl" and SAVES_THE_PAGE.search(line) and not CHECKS_THE_STATUS.search(line):
            is_seen = False  # curl exits 0 on an error page
        if is_seen and not is_dry and not HIDES_ERRORS.search(line):
            yield command, work


def _run_words(command: ShellCommand, folder: str) -> list[str]:
    program, arguments = calls.family(command.program), command.arguments
    if SCRIPT.search(command.program) or (command.path.startswith("./") and program not in OPERANDS_MATTER):
        return [posixpath.normpath(posixpath.join(folder, command.path)), *_subcommands(arguments)]
    if program in INTERPRETERS:
        return _interpreted(program, arguments, folder)
    if program == "ssh" or (program in ("docker", "podman", "kubectl") and "exec" in arguments[:2]):
        return _remote(program, [word for word in arguments if word not in ("exec", "compose")])
    if program in OPERANDS_MATTER:
        operands = [word for word in _operands(arguments) if OPERAND.fullmatch(word)]
        count = 4
        if program == "git":
            count = 2 if operands[:1] in (["stash"], ["remote"], ["submodule"], ["worktree"]) else 1
            count += operands[:1] in (["push"], ["pull"], ["fetch"]) and "origin" not in arguments
        return [program, *_before_any_secret(operands[:count])]
    if program in RUN_GIVEN_CODE or not OPERAND.fullmatch(f"/{program}"):
        return []
    return [command.program, *([] if program in ONE_PURPOSE else _subcommands(arguments))]


def _interpreted(interpreter: str, arguments: list[str], folder: str) -> list[str]:
    for index, word in enumerate(map(unquoted, arguments)):
        rest = arguments[index + 1 :]
        if word == "-m" and rest:
            inner = _run_words(ShellCommand(rest[0], rest[0], rest[1:], [], ""), folder)
            return inner if rest[0] in OPERANDS_MATTER else inner and [interpreter, "-m", *inner]
        if re.fullmatch(r"-[a-z]*[ce]|-p?|--eval|--print|eval", word):
            break
        if SCRIPT.search(word) and OPERAND.fullmatch(f"/{word}"):
            return [interpreter, posixpath.normpath(posixpath.join(folder, word)), *_subcommands(rest)]
    return []


def _remote(program: str, arguments: list[str]) -> list[str]:
    """The machine or container, and the one piece of work done in it."""
    place = next(_operands(arguments), "")
    rest = arguments[[*map(unquoted, arguments)].index(place) + 1 :] if place else []
    inner = commands_in(" ".join(map(unquoted, rest)) if len(rest) == 1 else " ".join(rest))
    works = [work for each, work in runs(inner[:9]) if calls.is_worker(each.program) and each.program != program]
    return [program, place, works[0].partition(":")[2]] if len(works) == 1 and works[0] else []


def _operands(arguments: list[str]) -> Iterator[str]:
    """The words that are neither an option, nor its value, nor a redirection."""
    for previous, word in zip(["", *arguments], arguments, strict=False):
        is_value = previous.endswith((">", "<")) or (previous.startswith("-") and not NO_VALUE.fullmatch(previous))
        if not is_value and not word.startswith("-"):
            yield re.split("[=<>]=", unquoted(word))[0]


def _subcommands(arguments: list[str]) -> list[str]:
    """For a program that we do not know: up to two plain words that directly follow it."""
    count = next((index for index, word in enumerate(arguments[:2]) if not SUBCOMMAND.fullmatch(word)), 2)
    return _before_any_secret(arguments[:count])


def _before_any_secret(words: list[str]) -> list[str]:
    for index, word in enumerate(words):
        if BEFORE_A_SECRET.fullmatch(word):
            return words[: index + 1]
    return words
