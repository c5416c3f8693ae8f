import os

import pytest

from tests.cli.conftest import cli, screen  # noqa: F401
from tests.setup.chats import Api, RobotGate

# A job that is booted out stays loaded until it has been looked at once more, and a loaded job cannot be bootstrapped.
LAUNCHCTL = """#!/bin/sh
cd "$(dirname "$0")"
echo launchctl "$@" >> calls
case "$2" in gui/*) [ ! -e no-desktop ] || { echo "error 125" >&2; exit 1; } ;; esac
case $1 in
  bootout) mv loaded leaving ;;
  print) [ -e loaded ] || rm leaving ;;
  bootstrap) [ ! -e loaded -a ! -e leaving -a ! -e launchctl.fails ] && cp "$3" loaded || ! echo "error 5" >&2 ;;
esac
"""


@pytest.fixture(autouse=True)
def systemd(tmp_path, monkeypatch):
    """Stand-ins for systemctl, loginctl and launchctl, so that no test meets the real ones. They note each call."""
    monkeypatch.setattr("platform.system", lambda: "Linux")
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("systemctl", "loginctl"):
        script = f'#!/bin/sh\necho {name} "$@" >> "{folder}/calls"\n[ ! -e "$0.fails" ] || ! echo "no bus" >&2\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    (folder / "launchctl").write_text(LAUNCHCTL)
    (folder / "launchctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


@pytest.fixture
def api():
    with Api() as server:
        yield server


@pytest.fixture
def robot():
    with RobotGate() as server:
        yield server
