"""dreambot's side of the plugin's files: the lessons that it is to say, its record of them, and its state."""

import ast
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import yaml

from reflection import portable
from reflection.agents.base import Occasion, PluginState
from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.plugin import book
from reflection.agents.hermes.reach import entries
from reflection.agents.hermes.reach.gateway import PID_FILE, gateway_host
from reflection.files import disk
from reflection.records.base import DAY
from reflection.records.lesson import Arrival, LessonCopy, RuleBook
from reflection.wording import cut, say

MANIFEST = "plugin.yaml"
# Each is written after those that it imports. Hermes looks for the manifest, so that is last.
PORTABLE_MODULES = (
    "__init__ shell programs signatures sameness json_errors error_lines pages runs lists terms projects choosing"
).split()
PLUGIN_MODULES = "matching blocks chats book __init__".split()
CODE_FILES = (
    *(f"portable/{name}.py" for name in PORTABLE_MODULES),
    *(f"{name}.py" for name in PLUGIN_MODULES),
    MANIFEST,
)
MAX_TIME = 2**34  # a later one in the record is damage, and may be no date at all


def folder_of(home: HermesHome) -> Path:
    return home.path / "plugins" / plugin.NAME


def is_installed(home: HermesHome) -> bool:
    return os.path.isdir(folder_of(home))  # noqa: PTH112 - Path's raises if it may not look


def is_in_reach(home: HermesHome, path: Path) -> bool:
    """False for a skill outside the profile's home, where the plugin does not read."""
    return path.resolve().is_relative_to(home.path.resolve())


def publish(home: HermesHome, rules: RuleBook) -> None:
    """Brings an installed plugin's lessons and code up to date. Raises OSError if it cannot write."""
    folder = folder_of(home)
    if not folder.is_dir():
        return
    remove_leftovers(home)
    # The released plugin says them in this order until its budget runs out.
    ranked = sorted(rules.lessons, key=lambda each: (not each.standing, -each.approved_at, each.id))
    paths = {path: _within(home, path) for path in {each.path for each in ranked}}
    made = [entries.entry_of(each, path) for each in ranked if any(each.lines) and (path := paths[each.path])]
    made = entries.with_labels_of(_entries_in(folder), made)
    personal = [entry for entry in made if book.scope_of(entry)["person"]]
    common = [entry for entry in made if not book.scope_of(entry)["person"]]
    settings = {
        "common_list": _within(home, rules.common_list) if rules.common_list else None,
        "owners": sorted(rules.owners),
        "utc_offset": rules.utc_offset,
        "personal": personal,
    }
    _write(folder / book.BOOK_FILE, json.dumps(settings, indent=1).encode(), private=bool(personal))
    _write(folder / book.LESSONS_FILE, json.dumps(common, indent=1).encode())
    install(home)


def published(home: HermesHome) -> list[LessonCopy]:
    return [entries.copy_of(entry, home.path) for entry in _entries_in(folder_of(home))]


def _entries_in(folder: Path) -> list[book.Entry]:
    """Empty if either file is damaged."""
    try:
        common = entries.in_lessons_file((folder / book.LESSONS_FILE).read_bytes())
        has_book = (folder / book.BOOK_FILE).exists()  # the first release wrote none
        return common + (entries.in_book_file((folder / book.BOOK_FILE).read_bytes()) if has_book else [])
    except (OSError, ValueError, RecursionError):
        return []


def _within(home: HermesHome, path: Path) -> str | None:
    """Relative, because Hermes may see its home at another path."""
    return path.resolve().relative_to(home.path.resolve()).as_posix() if is_in_reach(home, path) else None


def remove_leftovers(home: HermesHome) -> None:
    """A `connect` that was killed can leave a copy of the config, keys and all, beside the real one."""
    disk.remove_leftovers(Path(os.path.realpath(home.path / "config.yaml")).parent)
    disk.remove_leftovers(folder_of(home))


def occasion_of(home: HermesHome, copy: LessonCopy, replaces: list[str]) -> Occasion:
    """Asks the plugin's own code, with the lesson among those in force."""
    lesson = book.lesson_of(entries.entry_of(copy, _within(home, copy.path) or copy.path.name))
    if lesson.waits_for_its_failure:
        return "with_failure"
    if not lesson.subject.project and _is_always_said(home, lesson, {copy.id, *replaces}):
        return "next_turn"
    return "with_failure" if lesson.trigger else "with_subject"


def _is_always_said(home: HermesHome, lesson: book.Lesson, replaced: set[str]) -> bool:
    try:
        rules = book.read(folder_of(home))
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):  # absent or damaged
        rules = book.Book([], [], 0, [])
    lessons = [lesson, *(each for each in rules.lessons if each.id not in replaced)]
    chooser = replace(rules, lessons=lessons).for_person(lesson.person).chooser
    return any(each.label == lesson.label for each in chooser.always([]))


def install(home: HermesHome) -> None:
    folder = folder_of(home)
    if not (folder / book.LESSONS_FILE).exists():
        _write(folder / book.LESSONS_FILE, b"[]")
    disk.remove_leftovers(folder / "portable")
    for name in CODE_FILES:
        source = Path(portable.__file__).parents[1] if name.startswith("portable/") else Path(plugin.__file__).parent
        _write(folder / name, (source / name).read_bytes())


def arrivals(home: HermesHome, since: float) -> Iterator[Arrival]:
    """What the plugin recorded: each lesson at least once for each session and day that had it in its context."""
    for path in sorted(folder_of(home).glob(plugin.RECORD_FILE.format("*"))):
        if path.name >= plugin.record_name(max(since, 0)):
            with suppress(FileNotFoundError):  # the plugin has just dropped its oldest day
                for line in path.read_bytes().splitlines():
                    with suppress(ValueError, TypeError):  # a line torn by a crash
                        at, session, lessons = json.loads(line)
                        if isinstance(session, str) and isinstance(lessons, list) and since <= at < MAX_TIME:
                            yield from (Arrival(str(lesson), session, at) for lesson in lessons)


def is_enabled(home: HermesHome) -> bool:
    home = HermesHome(home.name, home.path)  # the given one may have cached its config before `connect`
    enabled, disabled = (home.setting(f"plugins.{name}") for name in ("enabled", "disabled"))
    is_disabled = isinstance(disabled, list) and plugin.NAME in disabled
    return isinstance(enabled, list) and plugin.NAME in enabled and not is_disabled


def state_of(home: HermesHome) -> PluginState:
    folder = folder_of(home)
    try:
        if not folder.is_dir():
            return PluginState("absent")
        if not is_enabled(home):
            return PluginState("not_enabled")
        if error := _error_in(folder):
            return PluginState("failing", cut(" ".join(error.split()), 200))
        if plugin.sends_bare_messages(home.config):
            return PluginState("unheard", say("plugin_state.bare_messages"))
        host = gateway_host(home)
        if host != home and not (is_enabled(host) and _modified(folder_of(host) / MANIFEST)):
            return PluginState("unheard", say("plugin_state.other_gateway", host=host.name))
        return PluginState("live" if _is_loaded_in(host) else "needs_restart")
    except OSError as error:
        return PluginState("failing", f"{error.filename}: {error.strerror}")


def _is_loaded_in(host: HermesHome) -> bool:
    """Any `hermes` command loads plugins, so that alone does not show that a running gateway has."""
    gateway_is_older = 0 < _modified(host.path / PID_FILE) < _modified(folder_of(host) / MANIFEST)
    return bool(_modified(folder_of(host) / plugin.LOADED_FILE)) and not gateway_is_older


def _error_in(folder: Path) -> str:
    """A damaged file, or else what the plugin reported in the last day and since its lessons were written."""
    optional = [book.BOOK_FILE] if (folder / book.BOOK_FILE).exists() else []
    for name in (book.LESSONS_FILE, *optional, *CODE_FILES):
        if not _parses(name, (folder / name).read_bytes()):
            return say("plugin_state.damaged", name=name)
    is_current = _modified(folder / plugin.ERROR_FILE) > max(time.time() - DAY, _modified(folder / book.LESSONS_FILE))
    return (folder / plugin.ERROR_FILE).read_text("utf-8", "replace") if is_current else ""


@lru_cache(maxsize=64)  # each card asks this of every profile, and their copies are alike
def _parses(name: str, content: bytes) -> bool:
    try:
        if name == book.LESSONS_FILE:
            entries.in_lessons_file(content)
        elif name == book.BOOK_FILE:
            entries.in_book_file(content)
        elif name.endswith(".py"):
            ast.parse(content)
        else:
            yaml.safe_load(content)
    except (ValueError, SyntaxError, RecursionError, yaml.YAMLError):
        return False
    return True


def _modified(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else 0


def _write(path: Path, raw: bytes, *, private: bool = False) -> None:
    if private:  # before the words are in it; the new file takes the mode of the old
        if not path.exists():
            disk.replace_file(path, json.dumps(book.NO_BOOK).encode())
        path.chmod(0o600)
    with suppress(FileNotFoundError):
        if path.read_bytes() == raw:
            return
    disk.replace_file(path, raw)
