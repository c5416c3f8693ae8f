from tests.cli.conftest import cli, screen

__all__ = ["cli", "screen"]
