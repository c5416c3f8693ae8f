"""Reading an agent's files, and creating them so that they survive a power cut and it can read them."""

import errno
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

from reflection.errors import Refused
from reflection.wording import say

MAX_FILE_BYTES = 1_000_000
# Not the numbered ones of `writer.py`: by those the journal tells how far a write got.
TEMPORARY = re.compile(r"\.dreambot-[0-9a-f]{32}\.tmp")


def read_file(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refused(say("input.too_large", path=path, limit=MAX_FILE_BYTES))
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def text_of(path: Path) -> str:
    """For reading only: empty if it cannot be read."""
    with suppress(OSError, Refused):
        return (read_file(path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return ""


def create(path: Path, raw: bytes, like: os.stat_result | None = None, *, private: bool = False) -> None:
    """Never overwrites. The file gets the owner and mode of `like`, or else its folder's owner and the umask."""
    for folder in reversed([folder for folder in path.parents if not folder.exists()]):
        folder.mkdir()
        hand_over(folder)
    mode = 0o600 if like or private else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(raw)
        file.flush()
        hand_over(path, like)
        if like:
            os.fchmod(file.fileno(), like.st_mode & 0o7777)
        os.fsync(file.fileno())


def replace_file(path: Path, raw: bytes) -> None:
    """Atomically, keeping the owner and mode of a file that exists."""
    temporary = path.with_name(f".dreambot-{uuid.uuid4().hex}.tmp")
    try:
        create(temporary, raw, path.stat() if path.exists() else None)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    sync(path.parent)


def remove_leftovers(folder: Path) -> None:
    """Removes the copies that a killed `replace_file` left. The caller holds the lock under which that is called."""
    for path in folder.glob(".dreambot-*.tmp"):
        if TEMPORARY.fullmatch(path.name):
            with suppress(OSError):  # it is no reason to stop, and the next call tries again
                path.unlink()


def expect_writable(path: Path) -> None:
    """Raises PermissionError for a read-only file, which a rename would replace without noticing."""
    if path.exists() and not path.stat().st_mode & 0o200:
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def hand_over(path: Path, like: os.stat_result | None = None) -> None:
    """Gives a new file or folder the owner of `like`, or else of the folder that holds it."""
    owner = like or path.parent.stat()
    with suppress(PermissionError):  # only root can give a file away, and only root needs to
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def back_up(raw: bytes, beside: Path) -> Path:
    """Keeps a private copy as `beside.N`, with the next free number, unless the last one is the same."""
    endings = (path.suffix[1:] for path in beside.parent.glob(f"{beside.name}.*"))
    number = max((int(ending) for ending in endings if ending.isdecimal()), default=0)
    last, new = (beside.with_name(f"{beside.name}.{each}") for each in (number, number + 1))
    if number and last.read_bytes() == raw:
        return last
    create(new, raw, private=True)
    return new
