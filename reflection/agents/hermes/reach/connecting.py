"""Puts the plugin into a profile, and takes it out again. Both are safe to repeat, and need the journal's lock."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach import plugin_files
from reflection.errors import Refused
from reflection.files import disk, yaml_edit
from reflection.portable import record
from reflection.wording import say

BACKUP = "config.yaml.before-dreambot-"  # and a number; it stays in the home, because the config may hold keys


def connect(home: HermesHome) -> Path | None:
    """Installs and enables the plugin, without lessons yet. Returns the config's backup, if it had to change."""
    with _explained(home) as config:
        plugin_files.remove_leftovers(home)
        before = _read(config)
        after = _enabled(before or "")
        if after != before:
            disk.expect_writable(config)
        plugin_files.files_of(home).install()
        folder = plugin_files.folder_of(home)
        (folder / record.ERROR_FILE).unlink(missing_ok=True)
        if after == before:
            return None
        (folder / record.LOADED_FILE).unlink(missing_ok=True)
        (folder / plugin_files.MANIFEST).touch()  # a gateway that started before this moment has not loaded it
        return _change(home, config, before, after)


def disconnect(home: HermesHome) -> None:
    """Gives the config its old bytes back if nothing else has changed in it, and otherwise removes only our entry."""
    with _explained(home) as config:
        plugin_files.remove_leftovers(home)
        now = _read(config) or ""
        without = yaml_edit.remove_item(now, "plugins.enabled", plugin.NAME)
        if plugin_files.is_enabled(home):
            disk.expect_writable(config)
            original = _read(_backup(home, _last_backup(home)), errors="replace")
            if not _was_connected_from(original or "", now):
                _change(home, config, now, without)
            elif original is None:
                config.unlink()
            else:
                disk.replace_file(config, original.encode())
        with suppress(FileNotFoundError):
            shutil.rmtree(plugin_files.folder_of(home))


def _enabled(config: str) -> str:
    allowed = yaml_edit.remove_item(config, "plugins.disabled", plugin.NAME)
    return yaml_edit.add_item(allowed, "plugins.enabled", plugin.NAME)


def _was_connected_from(original: str, now: str) -> bool:
    with suppress(Refused):
        return original != now == _enabled(original)
    return False


def _change(home: HermesHome, config: Path, before: str | None, after: str) -> Path | None:
    backup = None
    if before is not None:
        last = _last_backup(home)
        backup = _backup(home, last)
        if _read(backup, errors="replace") != before:
            backup = _backup(home, last + 1)
            disk.create(backup, before.encode(), private=True)
    if _read(config) != before:  # Hermes takes no lock
        raise Refused(say("connect.raced"))
    disk.replace_file(config, after.encode())
    return backup


def _backup(home: HermesHome, number: int) -> Path:
    return home.path / f"{BACKUP}{number}"


def _last_backup(home: HermesHome) -> int:
    numbers = (path.name.removeprefix(BACKUP) for path in home.path.glob(f"{BACKUP}*"))
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def _read(path: Path, errors: str = "strict") -> str | None:
    return path.read_bytes().decode(errors=errors) if path.exists() else None


@contextmanager
def _explained(home: HermesHome) -> Iterator[Path]:
    """Yields the real path of the config, and turns whatever goes wrong into a sentence that names the file."""
    config = home.path / "config.yaml"
    try:
        yield Path(os.path.realpath(config))
    except OSError as error:
        raise Refused(say("connect.failed", path=error.filename or config, cause=error.strerror or error)) from None
    except UnicodeDecodeError:
        raise Refused(say("connect.failed", path=config, cause=say("connect.not_utf8"))) from None
    except Refused as refusal:
        raise Refused(say("connect.failed", path=config, cause=refusal)) from None
