"""Finds one profile's skills as its agent does."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reflection.errors import Refused
from reflection.files import front_matter
from reflection.files.disk import text_of
from reflection.wording import say

SKIPPED = {
    *(".git", ".github", ".hub", ".archive", ".venv", "venv", "node_modules", "site-packages", "__pycache__"),
    *(".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
}
SUPPORT = {"references", "templates", "scripts", "assets"}
NOT_SKILLS = {"SOUL.md", "AGENTS.md", "MEMORY.md", "USER.md"}
SKILL_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
LISTED_CHARS = 60  # of a description, in the list from which the agent picks a skill


@dataclass(frozen=True)
class Skills:
    home: Path  # a patch names its skill by the path from here
    roots: list[Path]  # the folders in which the agent looks. New skills go in the first
    common_list: Path | None = None  # where the lessons for everyone are, if that list is not among the skills

    def __iter__(self) -> Iterator[Path]:
        """Each SKILL.md."""
        visited = set()
        for root in self.roots:
            for folder, inner, files in os.walk(root, followlinks=True):
                skipped = SKIPPED | SUPPORT if "SKILL.md" in files else SKIPPED
                real = os.path.realpath(folder)
                is_new = real not in visited  # links can form a ring
                visited.add(real)
                inner[:] = sorted(set(inner) - skipped) if is_new else []
                if is_new and "SKILL.md" in files:
                    yield Path(folder, "SKILL.md")

    def find(self, name: str) -> Path | None:
        """By its folder, or else by the name in its front matter. None unless exactly one fits."""
        skills = list(self)
        found = [path for path in skills if path.parent.as_posix().endswith(f"/{name}")]
        found = found or [path for path in skills if declared_name(path) == name]
        return found[0] if len(found) == 1 else None

    def locate(self, skill_name: str) -> Path:
        """The file that a patch names. Nothing but a SKILL.md under one of the roots passes."""
        if not skill_name.isprintable():
            raise Refused(say("guard.not_a_skill"))
        is_bare = skill_name and not skill_name.endswith(".md")
        path = (self.find(skill_name) if is_bare else None) or path_under(self.home, skill_name)
        real = Path(os.path.realpath(path))
        is_skill = path.name == "SKILL.md" and real.suffix == ".md" and real.name not in NOT_SKILLS
        if not (is_skill and any(_is_found_from(root, path.parent) for root in self.roots)):
            raise Refused(say("guard.not_a_skill"))
        return path

    def name_in_patch(self, path: Path) -> str:
        """The reverse of `locate`."""
        return str(path.relative_to(self.home) if path.is_relative_to(self.home) else path)

    def path_for_new(self, name: str) -> Path:
        return self.roots[0] / name / "SKILL.md"

    def names(self) -> set[str]:
        """Every name that one of them answers to."""
        return {name for path in self for name in (path.parent.name, declared_name(path))}


def declared_name(path: Path) -> str:
    name = front_matter.fields(text_of(path)).get("name")
    return name if name and isinstance(name, str) else path.parent.name


def path_under(home: Path, name: str) -> Path:
    """`name` may also be absolute, or begin with `~`."""
    return Path(os.path.normpath(home / os.path.expanduser(name)))  # noqa: PTH111 - Path's raises on "~x"


def _is_found_from(root: Path, folder: Path) -> bool:
    """Whether the agent's search for skills gets from the root down to this folder."""
    steps = [step for step in (folder, *folder.parents) if root in step.parents]
    return bool(steps) and not any(
        step.name in SKIPPED or (step.name in SUPPORT and step.with_name("SKILL.md").exists()) for step in steps
    )
