"""A profile's folder, and its settings as Hermes reads them. The root folder is the profile called "default"."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import StringIO
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import yaml
from dotenv import dotenv_values

from reflection.errors import BadSettings, Refused
from reflection.privacy.settings import named_values, secrets_in_settings
from reflection.wording import say


@dataclass(frozen=True)
class HermesHome:
    name: str
    path: Path

    @cached_property
    def env(self) -> dict[str, str]:
        """Empty if it cannot be read; `expect_readable` then keeps the profile's log from being read."""
        with suppress(OSError):
            given = dotenv_values(stream=StringIO(self._text(".env")), interpolate=False)
            return {name: value for name, value in given.items() if value}
        return {}

    @cached_property
    def config(self) -> dict[str, Any]:
        """Empty if it is missing or broken, as it then is to Hermes."""
        with suppress(OSError, yaml.YAMLError, ValueError):
            if isinstance(config := _parsed(self._text("config.yaml")), dict):
                return config
        return {}

    def expect_readable(self) -> None:
        """A log is safe to quote only if the secrets to take out of it are known."""
        try:
            for name in (".env", "config.yaml", "SOUL.md"):
                self._text(name)
        except OSError as error:
            raise Refused(f"{error.filename}: {error.strerror}") from None

    def variable(self, name: str) -> str:
        return self.env.get(name) or os.environ.get(name, "")

    def expand(self, value: Any) -> str:
        return re.sub(r"\$\{(\w+)\}", lambda match: self.variable(match[1]), str(value or ""))

    def setting(self, dotted: str) -> Any:
        value: Any = self.config
        for key in dotted.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def soul(self) -> str:
        with suppress(OSError):
            return self._text("SOUL.md")
        return ""

    def timezone(self) -> ZoneInfo | None:
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(self.variable("HERMES_TIMEZONE") or self.expand(self.setting("timezone")))
        return None

    def values(self) -> list[tuple[str, str]]:
        """Every name and value in its `.env` and its config."""
        return [*self.env.items(), *named_values(self.config)]

    def secrets(self) -> list[str]:
        return secrets_in_settings(self.values())

    def _text(self, name: str) -> str:
        try:
            return (self.path / name).read_text("utf-8-sig", "replace")
        except (FileNotFoundError, IsADirectoryError):  # Docker leaves a folder in place of a missing file
            return ""


def all_homes(given: Path) -> list[HermesHome]:
    """Every profile of the install, also if `given` is just one of them."""
    is_one_of_several = given.parent.name == "profiles" and given.is_dir()
    return _homes_in(given.parent.parent if is_one_of_several else given)


def chosen_homes(root: Path, names: list[str]) -> list[HermesHome]:
    homes = _homes_in(root)
    if names == ["all"]:
        return homes
    known = [home.name for home in homes]
    if unknown := [name for name in names if name not in known]:
        raise BadSettings(say("hermes.no_profile", unknown=unknown, known=known))
    return [home for home in homes if home.name in names]


def _homes_in(root: Path) -> list[HermesHome]:
    if not root.is_dir():
        raise BadSettings(say("hermes.no_home", path=root))
    others = [HermesHome(path.name, path) for path in sorted(root.glob("profiles/*/"))]
    return [HermesHome("default", root), *others]


@lru_cache(maxsize=64)  # profiles are looked up afresh for each file of each patch, and YAML is slow
def _parsed(config: str) -> Any:
    return yaml.safe_load(config)
