"""Fills in the systemd units, and starts the user's."""

import os
import pwd
import re
import subprocess
import sys
from pathlib import Path

from reflection.errors import Refused
from reflection.wording import say

SHIPPED = Path(__file__).parent / "systemd"
USER_UNIT, SYSTEM_UNIT = "dreambot.service", "dreambot-system.service"
START = ("systemctl --user daemon-reload", "systemctl --user enable dreambot", "systemctl --user restart dreambot")


def service_command(config: Path) -> list[str]:
    return [sys.executable, "-P", "-m", "bot", f"--config={config}", "run"]


def filled_in(name: str, config: Path) -> str:
    program, *arguments = service_command(config)
    # systemd expands $NAME in a command's arguments, but not in its program.
    command = " ".join([_quoted(program), *(_quoted(word).replace("$", "$$") for word in arguments)])
    search_path = _quoted(f"PATH={os.environ.get('PATH', os.defpath)}")  # by which Hermes's own Python is found
    unit = (SHIPPED / name).read_text(encoding="utf-8")
    unit = re.sub(r"(?m)^ExecStart=.*", lambda _: f"ExecStart={command}\nEnvironment={search_path}", unit)
    return re.sub(r"(?m)^User=.*", lambda _: f"User={user_name()}", unit)


def user_name() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:  # a container's user may have no name
        return str(os.geteuid())


def user_unit_path() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user" / USER_UNIT


def start() -> None:
    """Enables and restarts the user unit. Raises Refused where systemd is absent or will not run user units."""
    for command in START:
        run(*command.split())


def linger() -> None:
    """Keeps the service running after logout."""
    run("loginctl", "--no-ask-password", "enable-linger")


def run(*command: str) -> None:
    """Raises Refused, naming the command and its complaint, if it fails."""
    try:
        subprocess.run(command, check=True, capture_output=True, errors="replace", timeout=120)
    except (OSError, subprocess.SubprocessError) as error:
        cause = str(getattr(error, "stderr", "") or error).strip()
        raise Refused(say("init.service_failed", command=" ".join(command), cause=cause)) from None


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return escaped if re.fullmatch(r"[\w/.=:-]+", word, re.A) else f'"{escaped}"'
