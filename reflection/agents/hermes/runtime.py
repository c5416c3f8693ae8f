"""Finds the Python that Hermes is installed in, and runs a script of ours there for one profile."""

import json
import os
import pwd
import re
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from types import ModuleType
from typing import Any

from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome, all_homes
from reflection.wording import can_say, say

SYSTEM_FOLDER = "/usr/local/bin"  # where an install by root puts `hermes`
PRINT_COMMAND = "--print-runtime-command"
# The program that a launcher hands over to, in its first line or with `exec`.
LAUNCHED = re.compile(r"""(?:^#!|\bexec'? +)["']?(/[^"'\n]*?/(?:python[\d.]*|hermes))["'\s]""")
# The script arrives on standard input, because the home's owner may not be allowed to read our files.
RUN_SCRIPT = """
import json, os, sys
source, given = json.load(sys.stdin)
from hermes_cli.env_loader import load_hermes_dotenv
load_hermes_dotenv()
exec(source, script := {"__name__": "dreambot_script"})
print("\\n" + json.dumps(script["main"](given)), flush=True)
os._exit(0)
"""


class HermesFailed(Exception):
    """A script gave no answer. The text is the last line that it printed, unredacted."""


@dataclass(frozen=True)
class Runtime:
    python: Path
    bootstrap: str = ""  # code that makes Hermes importable, where it has no virtual environment

    def run(self, script: ModuleType, home: HermesHome, given: Any, seconds: float) -> Any:
        """Returns what the script's `main(given)` returns, once the profile's `.env` is loaded. Both are JSON values.

        The script may import only Hermes and the standard library. To refuse, it calls `sys.exit` with the key of a
        sentence in locales/. Raises HermesFailed or TimeoutError.
        """
        source = Path(str(script.__file__)).read_text(encoding="utf-8")
        command = [str(self.python), "-EPB", "-c", self.bootstrap + RUN_SCRIPT]
        return _json_from(command, home.path, json.dumps([source, given]), seconds)


FindRuntime = Callable[[], Runtime | None]


def find_runtime(home: Path, python: Path | None) -> Runtime | None:
    """The Python that the settings name, or the one inside the home, or the one behind the `hermes` command."""
    root = all_homes(home)[0].path
    if python:
        return _runtime_behind(python, root)
    folders = [os.environ.get("PATH", ""), f"{root.parent}/.local/bin", f"{Path.home()}/.local/bin", SYSTEM_FOLDER]
    inside = [root / "hermes-agent" / name for name in (".hermes/bin/hermes", "venv/bin/python", ".venv/bin/python")]
    found = filter(None, [*map(shutil.which, inside), shutil.which("hermes", path=os.pathsep.join(folders))])
    return next(filter(None, (_runtime_behind(Path(program), root) for program in found)), None)


def _runtime_behind(program: Path, home: Path, hops: int = 4) -> Runtime | None:
    if program.name != "hermes":
        return Runtime(program)
    with suppress(OSError, HermesFailed, ValueError, TypeError):
        launcher = program.read_text("utf-8", "replace")
        if PRINT_COMMAND in launcher:
            python, *_, code = _json_from([str(program), PRINT_COMMAND], home, "", 30)
            return Runtime(Path(python), "".join(code.partition("import hermes_bootstrap")[:2]))
        if hops and (launched := LAUNCHED.search(launcher)):
            return _runtime_behind(Path(launched[1]), home, hops - 1)
        if (beside := program.resolve().with_name("python")).exists():
            return Runtime(beside)
    return None


def _json_from(command: list[str], home: Path, given: str, seconds: float) -> Any:
    """Runs a command on that home, and parses the last line that it prints."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("DREAMBOT_")}
    env |= {"HERMES_HOME": str(home), "HERMES_DISABLE_LAZY_INSTALLS": "1", plugin.ONLY_ASKED: "1"}
    with TemporaryFile() as output, TemporaryFile() as errors:  # a pipe stays open while any grandchild lives
        try:
            options: dict[str, Any] = _as_owner_of(home, env) | {"cwd": "/", "start_new_session": True}
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=errors, **options)
        except OSError as error:
            raise HermesFailed(f"{command[0]}: {error.strerror}") from None
        with process:
            try:
                process.communicate(given.encode(), seconds)
            except subprocess.TimeoutExpired:
                raise TimeoutError from None
            finally:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
        printed = errors if process.returncode else output
        printed.seek(0)
        last_line = printed.read().decode(errors="replace").strip().rpartition("\n")[2]
    if not process.returncode:
        with suppress(ValueError):
            return json.loads(last_line)
    raise HermesFailed(say(last_line) if can_say(last_line) else last_line or f"exit {process.returncode}")


def _as_owner_of(home: Path, env: dict[str, str]) -> dict[str, Any]:
    """Hermes writes to its home even when it is only asked a question, and could not open what root left there."""
    owner = home.stat()
    if os.geteuid() != 0 or owner.st_uid == 0:
        return {"env": env}
    try:
        folder = pwd.getpwuid(owner.st_uid).pw_dir
    except KeyError:  # a container's user
        folder = str(home)
    return {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": [], "env": env | {"HOME": folder}}
