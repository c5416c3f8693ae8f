import pytest

from bot.demo.conversations import research
from reflection.patches import review


@pytest.fixture
def cured(world):
    """`web_search` failed four times, patch-001 was approved a day later, and twelve searches since went right."""
    world.trouble()
    world.dream()
    world.wait(days=1)
    review.approve(world.engine, "patch-001", by="ops")
    world.wait(days=2)
    world.say(*(research(world.home, f"later{n}") for n in range(12)))
    world.dream()
    return world
