"""Hermes's two memory files: entries joined by a line that holds only `§`."""

from pathlib import Path

from reflection.agents.hermes.files import memory_check
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.runtime import HermesFailed, Runtime
from reflection.errors import Refused
from reflection.files.disk import text_of
from reflection.wording import say

CHECK_SECONDS = 30
SEPARATOR = "\n§\n"
LIMITS = {"USER.md": ("memory.user_char_limit", 1375), "MEMORY.md": ("memory.memory_char_limit", 2200)}


def paths_in(home: HermesHome) -> list[Path]:
    return [home.path / "memories" / name for name in LIMITS]


def entries_of(home: HermesHome) -> list[tuple[Path, str]]:
    return [(path, entry) for path in paths_in(home) for entry in entries_in(text_of(path))]


def entries_in(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(SEPARATOR) if entry.strip()]


def limit_of(home: HermesHome, path: Path) -> int:
    """In characters, for the whole file."""
    setting, default = LIMITS[path.name]
    return given if isinstance(given := home.setting(setting), int) else default


def expect_unblocked(entry: str, home: HermesHome, runtime: Runtime) -> None:
    """Refuses an entry that Hermes would replace with `[BLOCKED…]` when it loads the file.

    This starts Hermes's Python, so hold no lock. Where Hermes cannot be asked, the entry passes.
    """
    try:
        patterns = runtime.run(memory_check, home, entry, CHECK_SECONDS)
    except (HermesFailed, TimeoutError):  # as with 0.13, which blocks nothing when it loads
        return
    if patterns:
        raise Refused(say("memory.blocked", patterns=patterns))
