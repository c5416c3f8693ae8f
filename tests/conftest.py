import os
import socket

import pytest
from hypothesis import settings

from bot.demo.conversations import research
from reflection.wording import speak
from tests.standins.model import ScriptedModel
from tests.world import World

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

OWN_VARIABLES = ("HERMES", "CLAUDE", "CODEX", "OPENCLAW", "ANTHROPIC", "DREAMBOT", "XDG_", "LC_")
NOWHERE = "http://127.0.0.1:9"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the real home or reaches a real service, in this process or in a child."""
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_API_KEY")) or name.startswith(OWN_VARIABLES):
            monkeypatch.delenv(name)
    for name, value in {"HOME": tmp_path, "LANG": "C.UTF-8", "ALL_PROXY": NOWHERE, "HTTPS_PROXY": NOWHERE}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host in ("127.0.0.1", b"127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr("reflection.agents.hermes.runtime.SYSTEM_FOLDER", str(tmp_path / "no-system-hermes"))
    speak("en")


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def model(world):
    with ScriptedModel() as server:
        world.configure(model=server.settings)
        yield server


@pytest.fixture
def cured(world):
    """`web_search` failed four times, patch-001 was approved a day later, and twelve searches since went round it."""
    world.trouble()
    world.dream()
    world.wait(days=1)
    world.engine.review.approve("patch-001", by="ops")
    world.wait(days=2)
    world.say(*(research(world.home, f"later{n}") for n in range(12)))
    world.dream()
    return world
