import os

import pytest

from tests.agents.others import homes


@pytest.fixture
def claude(world, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "CLAUDE_CODE_USE_"))]:
        monkeypatch.delenv(name)
    return homes.Claude(world, program=str(world.folder / "claude"))  # so that no real one is ever started


@pytest.fixture
def codex(world):
    return homes.Codex(world)


@pytest.fixture
def openclaw(world):
    return homes.OpenClaw(world)
