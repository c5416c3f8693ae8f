"""Fills in the systemd units, and installs the user's."""

import getpass
import os
import re
import subprocess
import sys
from pathlib import Path

from reflection.errors import Refused
from reflection.wording import say

SHIPPED = Path(__file__).parent / "systemd"
USER_UNIT, SYSTEM_UNIT = "dreambot.service", "dreambot-system.service"
COMMANDS = (
    "systemctl --user daemon-reload",
    "systemctl --user enable dreambot",
    "systemctl --user restart dreambot",
    "loginctl enable-linger",  # or the service would stop at logout
)


def filled_in(name: str, config: Path) -> str:
    command = " ".join(
        _quoted(word).replace("$", "$$") for word in (sys.executable, "-P", "-m", "bot", f"--config={config}", "run")
    )
    search_path = _quoted(f"PATH={os.environ.get('PATH', os.defpath)}")  # by which Hermes's own Python is found
    unit = (SHIPPED / name).read_text(encoding="utf-8")
    unit = re.sub(r"(?m)^ExecStart=.*", lambda _: f"ExecStart={command}\nEnvironment={search_path}", unit)
    return re.sub(r"(?m)^User=.*", lambda _: f"User={getpass.getuser()}", unit)


def install(config: Path) -> None:
    """Raises Refused, naming the step, where systemd is absent or will not run user units."""
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / USER_UNIT).write_text(filled_in(USER_UNIT, config), encoding="utf-8")
    for command in COMMANDS:
        try:
            subprocess.run(command.split(), check=True, capture_output=True, text=True, timeout=120)
        except (OSError, subprocess.SubprocessError) as error:
            cause = str(getattr(error, "stderr", "") or error).strip()
            raise Refused(say("init.service_failed", command=command, cause=cause)) from None


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return escaped if re.fullmatch(r"[\w/.=:-]+", word, re.A) else f'"{escaped}"'
