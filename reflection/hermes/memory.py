"""Hermes's two memory files: entries joined by a line that holds only `§`."""

from pathlib import Path

from reflection.hermes.profiles import Profile
from reflection.hermes.skills import text_of

SEPARATOR = "\n§\n"
LIMITS = {"USER.md": ("memory.user_char_limit", 1375), "MEMORY.md": ("memory.memory_char_limit", 2200)}


def paths_in(profile: Profile) -> list[Path]:
    return [profile.home / "memories" / name for name in LIMITS]


def entries_of(profile: Profile) -> list[tuple[Path, str]]:
    return [(path, entry) for path in paths_in(profile) for entry in entries_in(text_of(path))]


def entries_in(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(SEPARATOR) if entry.strip()]


def limit_of(profile: Profile, path: Path) -> int:
    """In characters, for the whole file."""
    setting, default = LIMITS[path.name]
    return given if isinstance(given := profile.setting(setting), int) else default
