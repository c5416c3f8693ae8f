"""The settings file that this run of the command uses, and what is opened from it."""

import argparse
import getpass
import os
from functools import cache
from pathlib import Path

from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.settings_file import read_settings

DEFAULT_FILE = "~/.config/dreambot/config.yaml"

_named: str | None = None


def choose_file(arguments: list[str]) -> None:
    global _named
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", nargs="?")
    _named = parser.parse_known_args(arguments)[0].config or os.environ.get("DREAMBOT_CONFIG")
    settings.cache_clear()


def expanded(path: str | Path) -> Path:
    """A shell leaves the `~` in `--out=~/x` alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's raises on "~x"


def file() -> Path:
    return expanded(_named or DEFAULT_FILE).absolute()


def file_in_use() -> Path | None:
    """None if no file was named and the default one is not there, so that the defaults serve."""
    return file() if _named or os.path.lexists(file()) else None


@cache
def settings() -> BotSettings:
    return read_settings(BotSettings, file_in_use())


def engine() -> Engine[BotSettings]:
    from bot.engine import open_engine

    return open_engine(settings())


def who() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "terminal"
