from tests.patches.conftest import skill  # noqa: F401
