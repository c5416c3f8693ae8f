"""Changes one file so that a crash at any point leaves it wholly old or wholly new, and the journal says which."""

import errno
import hashlib
import os
from contextlib import suppress
from pathlib import Path

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files.catalog import read_skill, roots
from reflection.records.patch import Write
from reflection.wording import say


def digest(raw: bytes | None) -> str | None:
    return None if raw is None else hashlib.sha256(raw).hexdigest()


def backup_of(engine: Engine, write: Write) -> Path:
    """Outside skills/, where Hermes would take a copy for a second skill."""
    return engine.settings.state_dir / "backups" / f"{write.id:05}-{write.patch}-{Path(write.path).parent.name}.md"


def backed_up(engine: Engine, write: Write) -> bytes | None:
    """The file as it was before the write, or None if there was none."""
    raw = read_skill(backup_of(engine, write)) if write.before else None
    if digest(raw) != write.before:
        raise Refused(say("write.bad_backup", number=write.id))
    return raw


def perform(engine: Engine, write: Write, before: bytes | None, after: bytes | None) -> None:
    """Leaves `write` open in the journal, for the caller to close together with the patch. Hold the lock."""
    real = _real(write)
    if before is not None and not real.stat().st_mode & 0o200:  # a rename would not notice
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), write.path)
    write.before, write.size_before = digest(before), len(before or b"")
    write.after, write.size_after = digest(after), len(after or b"")
    engine.store.open_write(write)
    if before is not None:
        _save(backup_of(engine, write), before, like=None)
        _sync(backup_of(engine, write).parent)
    if after is not None:
        _save(_temporary(write), after, like=None if before is None else real.stat())
    if read_skill(real) != before:  # Hermes takes no lock
        raise Refused(say("write.raced"))
    if after is None:
        real.unlink()
    else:
        _temporary(write).replace(real)
    _sync(real.parent)


def happened(engine: Engine, write: Write) -> bool | None:
    """Whether an open write reached the file. None if it may have, but someone else has changed the file since."""
    with suppress(OSError, Refused):
        if _temporary(write).exists():
            return False
        if (now := digest(read_skill(_real(write)))) in (write.before, write.after):
            return now == write.after
    try:
        backed_up(engine, write)
    except (OSError, Refused):  # it never got past the backup
        return False
    return None


def clear_up(engine: Engine, write: Write, *, happened: bool) -> None:
    """Removes what an open write left beside the skill, and a backup that nothing will need."""
    with suppress(OSError):
        _temporary(write).unlink()
    if not happened:
        with suppress(OSError):
            backup_of(engine, write).unlink()
    leaves_no_file = (write.after if happened else write.before) is None
    if leaves_no_file:
        _remove_empty_folders(engine, Path(write.path))


def _remove_empty_folders(engine: Engine, path: Path) -> None:
    """Those between a skill and its root: its own, and its category's."""
    known = {root for profile in engine.profiles() for root in roots(profile)}
    for folder in path.parents:
        if folder in known or known.isdisjoint(folder.parents):
            return
        with suppress(OSError):
            folder.rmdir()


def _real(write: Write) -> Path:
    return Path(os.path.realpath(write.path))


def _temporary(write: Write) -> Path:
    return _real(write).with_name(f".dreambot-{write.id}.tmp")


def _save(path: Path, raw: bytes, like: os.stat_result | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW, 0o600)) as file:
        file.write(raw)
        file.flush()
        if like:
            with suppress(PermissionError):  # only root can give a file away, and only root needs to
                os.fchown(file.fileno(), like.st_uid, like.st_gid)
            os.fchmod(file.fileno(), like.st_mode & 0o7777)
        os.fsync(file.fileno())


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
