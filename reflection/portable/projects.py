"""Whether work takes place in a project, which is given as a folder or only as a name."""

import os
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

REMEMBERED_SECONDS = 60  # a folder can become a worktree while the agent runs
MAX_DEPTH = 40
WORKTREE = re.compile(r"gitdir: *(.+?)(?:/\.git)?/worktrees/[^/\n]+/?\s*")


class Place(NamedTuple):
    spellings: tuple[str, ...]  # as given, without links, and as in the main checkout. Each ends in a slash
    is_in_a_repository: bool


def place_of(path: str) -> Place:
    with suppress(ValueError):  # a user's name with a null byte
        path = os.path.expanduser(path)  # noqa: PTH111 - Path's raises on "~x"
    return _place_of(os.path.normpath(path), time.time() // REMEMBERED_SECONDS)


def is_in(place: Place, project: str) -> bool:
    """A subfolder or a git worktree counts. A project that is no full path matches any folder of that name."""
    if project.startswith(("/", "~")):
        roots = place_of(project).spellings
        return any(spelling.startswith(roots) for spelling in place.spellings)
    name = f"/{project.strip('/').casefold()}/"
    return any(name in f"/{spelling.casefold()}" for spelling in place.spellings)


def is_named(project: str, folded_text: str) -> bool:
    name = project.rstrip("/").rpartition("/")[2].casefold()
    if not name or name not in folded_text:
        return False
    return bool(re.search(rf"(?<![a-z0-9_-]){re.escape(name)}(?![a-z0-9_-])", folded_text))


@lru_cache(maxsize=2048)
def _place_of(given: str, period: float) -> Place:
    spellings, root = [given], None
    with suppress(OSError, ValueError):  # a call can ask for any path, also one that cannot exist
        if given.startswith("/") and given.count("/") <= MAX_DEPTH:
            real = Path(os.path.realpath(given))
            spellings.append(str(real))
            if root := next((folder for folder in (real, *real.parents) if (folder / ".git").exists()), None):
                spellings.append(str(_main_checkout(root) / real.relative_to(root)))
    is_in_a_repository = root is not None and str(root) != os.path.expanduser("~")  # noqa: PTH111 - dotfiles
    return Place(tuple({each.rstrip("/") + "/" for each in spellings}), is_in_a_repository)


def _main_checkout(root: Path) -> Path:
    """In a worktree, `.git` is a file that points into the repository."""
    pointer = root / ".git"
    match = WORKTREE.fullmatch(pointer.read_text("utf-8", "replace")) if pointer.is_file() else None
    return Path(os.path.realpath(root / match[1])) if match else root
