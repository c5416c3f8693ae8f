"""Finds and reads skills as Hermes does, and says who owns them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import yaml

from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.json_text import parse_json
from reflection.wording import say

MAX_SKILL_BYTES = 1_000_000
SKIPPED = {
    *(".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages", "__pycache__"),
    *(".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
}
SUPPORT = {"references", "templates", "scripts", "assets"}
NOT_SKILLS = {"SOUL.md", "AGENTS.md", "MEMORY.md", "USER.md"}
SKILL_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.S)
LISTED_CHARS = 60  # of a description, in the list from which the agent picks a skill


def roots(profile: Profile) -> list[Path]:
    listed = profile.setting("skills.external_dirs") or []
    external = [profile.expand(entry) for entry in (listed if isinstance(listed, list) else [listed])]
    return [profile.home / "skills", *(_in_home(profile, entry) for entry in external if entry.strip())]


def skills_of(profile: Profile) -> Iterator[Path]:
    visited = set()
    for root in roots(profile):
        for folder, inner, files in os.walk(root, followlinks=True):
            skipped = SKIPPED | SUPPORT if "SKILL.md" in files else SKIPPED
            real = os.path.realpath(folder)
            is_new = real not in visited  # links can form a ring
            visited.add(real)
            inner[:] = sorted(set(inner) - skipped) if is_new else []
            if is_new and "SKILL.md" in files:
                yield Path(folder, "SKILL.md")


def find_skill(profile: Profile, name: str) -> Path | None:
    """By its folder, or else by the name in its front matter. None unless exactly one fits."""
    skills = list(skills_of(profile))
    found = [path for path in skills if path.parent.as_posix().endswith(f"/{name}")]
    found = found or [path for path in skills if declared_name(path) == name]
    return found[0] if len(found) == 1 else None


def locate(profile: Profile, skill_name: str) -> Path:
    """The file that a patch names. Nothing but a SKILL.md under one of the profile's skill roots passes."""
    if not skill_name.isprintable():
        raise Refused(say("guard.not_a_skill"))
    is_bare = skill_name and not skill_name.endswith(".md")
    path = (find_skill(profile, skill_name) if is_bare else None) or _in_home(profile, skill_name)
    real = Path(os.path.realpath(path))
    is_skill = path.name == "SKILL.md" and real.suffix == ".md" and real.name not in NOT_SKILLS
    if not (is_skill and any(_is_found_from(root, path.parent) for root in roots(profile))):
        raise Refused(say("guard.not_a_skill"))
    return path


def names_in(profile: Profile) -> set[str]:
    """Every name that one of its skills answers to."""
    return {name for path in skills_of(profile) for name in (path.parent.name, declared_name(path))}


def name_in(profile: Profile, path: Path) -> str:
    """The reverse of `locate`."""
    return str(path.relative_to(profile.home) if path.is_relative_to(profile.home) else path)


def read_file(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        if path.stat().st_size > MAX_SKILL_BYTES:
            raise Refused(say("input.too_large", path=path, limit=MAX_SKILL_BYTES))
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def text_of(path: Path) -> str:
    """For reading only: empty if it cannot be read."""
    with suppress(OSError, Refused):
        return (read_file(path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return ""


def split(text: str) -> tuple[str, str]:
    """The front matter, fences included, and the body."""
    match = FRONT_MATTER.match(text)
    return (match[0], text[match.end() :]) if match else ("", text)


def valid_front_matter(text: str) -> dict[str, Any]:
    """Empty unless it is a YAML mapping, which Hermes requires of the skills that it writes."""
    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):  # the last two for a wild `\U` escape
        if (match := FRONT_MATTER.match(text)) and isinstance(fields := yaml.load(match[1], yaml.BaseLoader), dict):
            return fields
    return {}


def front_matter(text: str) -> dict[str, Any]:
    """As Hermes's loader reads it: broken YAML is taken line by line, as `key: value`."""
    pairs = (line.partition(":") for line in split(text)[0].split("\n"))
    return valid_front_matter(text) or {key.strip(): value.strip().strip("\"'") for key, colon, value in pairs if colon}


def declared_name(path: Path) -> str:
    name = front_matter(text_of(path)).get("name")
    return name if name and isinstance(name, str) else path.parent.name


def owner_of(profile: Profile, path: Path) -> Literal["user", "bundled", "hub"]:
    root = profile.home / "skills"
    names = {path.parent.name, declared_name(path)} if path.is_relative_to(root) else set()
    lock = parse_json(text_of(root / ".hub" / "lock.json"))
    installed = lock.get("installed") if isinstance(lock, dict) else None
    if isinstance(installed, dict) and not names.isdisjoint(installed):
        return "hub"
    bundled = {line.partition(":")[0].strip() for line in text_of(root / ".bundled_manifest").splitlines()}
    return "user" if names.isdisjoint(bundled) else "bundled"


def _is_found_from(root: Path, folder: Path) -> bool:
    """Whether Hermes's search for skills gets from the root down to this folder."""
    steps = [step for step in (folder, *folder.parents) if root in step.parents]
    return bool(steps) and not any(
        step.name in SKIPPED or (step.name in SUPPORT and step.with_name("SKILL.md").exists()) for step in steps
    )


def _in_home(profile: Profile, name: str) -> Path:
    return Path(os.path.normpath(profile.home / os.path.expanduser(name)))  # noqa: PTH111 - Path's raises on "~x"
