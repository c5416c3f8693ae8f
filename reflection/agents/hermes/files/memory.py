"""Hermes's two memory files: entries joined by a line that holds only `§`."""

from pathlib import Path

from reflection.agents.hermes.files import memory_check
from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.runtime import HermesFailed, find_runtime
from reflection.errors import Refused
from reflection.files.skills import text_of
from reflection.settings import HermesSettings
from reflection.wording import say

CHECK_SECONDS = 30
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


def expect_unblocked(entry: str, profile: Profile, settings: HermesSettings) -> None:
    """Refuses an entry that Hermes would replace with `[BLOCKED…]` when it loads the file.

    This starts Hermes's Python, so hold no lock. Where Hermes cannot be asked, the entry passes.
    """
    if not entry or not (runtime := find_runtime(settings)):
        return
    try:
        patterns = runtime.run(memory_check, profile, entry, CHECK_SECONDS)
    except (HermesFailed, TimeoutError):  # as with 0.13, which blocks nothing when it loads
        return
    if patterns:
        raise Refused(say("memory.blocked", patterns=patterns))
