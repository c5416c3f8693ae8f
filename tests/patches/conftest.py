import pytest

from tests.world import STEPS


@pytest.fixture
def skill(world):
    return world.home.skill("notes", STEPS)
