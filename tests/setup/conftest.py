import os

import pytest

from tests.cli.conftest import cli, screen  # noqa: F401
from tests.setup.chats import Api, RobotGate


@pytest.fixture(autouse=True)
def systemd(tmp_path, monkeypatch):
    """Stand-ins for systemctl and loginctl, so that no test meets the real ones. They note each call."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("systemctl", "loginctl"):
        script = f'#!/bin/sh\necho {name} "$@" >> "{folder}/calls"\n[ ! -e "$0.fails" ] || ! echo "no bus" >&2\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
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
