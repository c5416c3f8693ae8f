"""Hermes's profiles: each is a full home, and the root is the one called "default"."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import yaml
from dotenv import dotenv_values

from reflection.errors import BadSettings
from reflection.settings import HermesSettings
from reflection.wording import say

SECRET_NAME = re.compile(r"(?i)(key|token|secret|pass|pwd|credential|cookie|auth|webhook|dsn|private)")
NAMES_A_SECRET = re.compile(r"(?i)(_env|_file|_path|_dir|tokens|_mode|_type|_method|_enabled|_port|_key_name)$")


@dataclass(frozen=True)
class Profile:
    name: str
    home: Path

    @cached_property
    def env(self) -> dict[str, str]:
        path = self.home / ".env"
        if not path.is_file():
            return {}
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            return {name: value for name, value in dotenv_values(stream=stream, interpolate=False).items() if value}

    @cached_property
    def config(self) -> dict[str, Any]:
        """Empty if it is missing or broken, as it then is to Hermes."""
        with suppress(OSError, yaml.YAMLError, ValueError):
            if isinstance(config := yaml.safe_load((self.home / "config.yaml").read_bytes()), dict):
                return config
        return {}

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
        path = self.home / "SOUL.md"
        return path.read_text("utf-8-sig", "replace") if path.is_file() else ""

    def timezone(self) -> ZoneInfo | None:
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(self.variable("HERMES_TIMEZONE") or self.expand(self.setting("timezone")))
        return None

    def values(self) -> list[tuple[str, str]]:
        """Every name and value in its `.env` and its config."""
        return [*self.env.items(), *_leaves("", self.config)]

    def secrets(self) -> list[str]:
        return [value for name, value in self.values() if _is_secret(name, value)]


def all_profiles(root: Path) -> list[Profile]:
    if not root.is_dir():
        raise BadSettings(say("hermes.no_home", path=root))
    return [Profile("default", root), *(Profile(home.name, home) for home in sorted(root.glob("profiles/*/")))]


def chosen_profiles(settings: HermesSettings) -> list[Profile]:
    profiles = all_profiles(settings.home)
    if settings.profiles == ["all"]:
        return profiles
    names = [profile.name for profile in profiles]
    if unknown := [name for name in settings.profiles if name not in names]:
        raise BadSettings(say("hermes.no_profile", unknown=unknown, known=names))
    return [profile for profile in profiles if profile.name in settings.profiles]


def _is_secret(name: str, value: str) -> bool:
    if SECRET_NAME.search(name) and not NAMES_A_SECRET.search(name):
        return True
    is_one_token = re.fullmatch(r"[A-Za-z0-9_+=]{20,}", value)  # under a name that gives no hint
    return bool(is_one_token and re.search(r"\d", value) and re.search(r"[A-Za-z]", value))


def _leaves(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(str(key), item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(name, item)
    elif isinstance(value, str):
        yield name, value
