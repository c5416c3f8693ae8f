"""The launchd job that runs the service on macOS."""

import os
import plistlib
import time
from contextlib import suppress
from pathlib import Path

from bot.setup.units import run, service_command
from reflection.errors import Refused

LABEL = "local.dreambot"
STOP_SECONDS = 20


def job_path() -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"


def log_path() -> Path:
    return Path.home() / "Library" / "Logs" / "dreambot.log"


def job_text(config: Path) -> str:
    job = {
        "Label": LABEL,
        "ProgramArguments": service_command(config),
        "EnvironmentVariables": {"PATH": os.environ.get("PATH", os.defpath)},  # by which Hermes's own Python is found
        "LimitLoadToSessionType": ["Aqua", "Background"],  # without the second, the user's domain refuses it
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "ExitTimeOut": STOP_SECONDS,
        "Umask": 0o077,
        "StandardErrorPath": str(log_path()),
    }
    return plistlib.dumps(job).decode()


def start() -> None:
    """Loads the job, in place of one that is loaded already. Raises Refused if launchctl will not."""
    desktop, background = f"gui/{os.getuid()}", f"user/{os.getuid()}"
    log_path().parent.mkdir(parents=True, exist_ok=True)
    _unload(desktop)
    _unload(background)
    try:
        _load(desktop)
    except Refused as first:  # over SSH, with nobody logged in at the screen, there is no such domain
        try:
            _load(background)
        except Refused as second:
            raise Refused(f"{first}\n{second}") from None


def _unload(domain: str) -> None:
    with suppress(Refused):  # each of these two fails once no such job is loaded
        run("launchctl", "bootout", f"{domain}/{LABEL}")
        for _ in range(STOP_SECONDS):  # bootout can return before the job has gone, and bootstrap would then fail
            run("launchctl", "print", f"{domain}/{LABEL}")
            time.sleep(1)


def _load(domain: str) -> None:
    run("launchctl", "enable", f"{domain}/{LABEL}")
    run("launchctl", "bootstrap", domain, str(job_path()))
