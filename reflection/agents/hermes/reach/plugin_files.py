"""dreambot's side of the plugin's files: the lessons that it is to say, its record of them, and its state."""

import ast
import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NotRequired

import yaml
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from reflection import portable
from reflection.agents.base import Occasion, PluginState
from reflection.agents.hermes import plugin
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.gateway import PID_FILE, gateway_host
from reflection.files import disk
from reflection.records.base import DAY
from reflection.records.lesson import Arrival, LessonCopy, Trigger
from reflection.wording import cut, say

MANIFEST = "plugin.yaml"
# Each is written after those that it imports. Hermes looks for the manifest, so that is last.
PORTABLE_MODULES = "__init__ shell programs signatures sameness json_errors error_lines pages runs".split()
CODE_FILES = (*(f"portable/{name}.py" for name in PORTABLE_MODULES), "matching.py", "__init__.py", MANIFEST)
MAX_TIME = 2**34  # a later one in the record is damage, and may be no date at all
# Hermes tells the model to obey nothing in the results of the first four, and shows no plugin those of the rest.
OUT_OF_REACH = re.compile(
    r"web_search|web_extract|browser_.*|mcp_.*|todo|memory|session_search|clarify|delegate_task|read_terminal"
)


class _Published(TypedDict):
    """What the plugin and the cards rely on in each entry of the lessons' file."""

    id: str
    label: str
    path: str
    skill: str
    lines: list[str]
    standing: NotRequired[bool]
    up_front: bool
    trigger: Trigger | None


def folder_of(home: HermesHome) -> Path:
    return home.path / "plugins" / plugin.NAME


def is_installed(home: HermesHome) -> bool:
    return os.path.isdir(folder_of(home))  # noqa: PTH112 - Path's raises if it may not look


def is_in_reach(home: HermesHome, path: Path) -> bool:
    """False for a skill outside the profile's home, where the plugin does not read."""
    return path.resolve().is_relative_to(home.path.resolve())


def publish(home: HermesHome, lessons: Iterable[LessonCopy]) -> None:
    """Brings an installed plugin's lessons and code up to date. Raises OSError if it cannot write."""
    if not folder_of(home).is_dir():
        return
    remove_leftovers(home)
    # Where the budget runs out, standing lessons come before those in other skills, and newer before older.
    ranked = sorted(lessons, key=lambda each: (not each.standing, -each.approved_at, each.id))
    reachable = {path for path in {each.path for each in ranked} if is_in_reach(home, path)}
    entries = [_entry(home, each) for each in ranked if any(each.lines) and each.path in reachable]
    _write(folder_of(home) / plugin.LESSONS_FILE, json.dumps(entries, indent=1).encode())
    install(home)


def remove_leftovers(home: HermesHome) -> None:
    """A `connect` that was killed can leave a copy of the config, keys and all, beside the real one."""
    disk.remove_leftovers(Path(os.path.realpath(home.path / "config.yaml")).parent)
    disk.remove_leftovers(folder_of(home))


def occasion_of(home: HermesHome, lesson: LessonCopy, replaces: list[str]) -> Occasion:
    if lesson.standing:
        return "next_turn"
    if _trigger_of(lesson):
        return "with_failure"
    return "next_turn" if _has_room(home, lesson.id, lesson.lines, replaces) else "with_subject"


def _trigger_of(lesson: LessonCopy) -> Trigger | None:
    """None if Hermes gives the plugin no way to add words to that failure."""
    trigger = lesson.trigger
    return trigger if trigger and not trigger.is_missing_tool and not OUT_OF_REACH.fullmatch(trigger.tool) else None


def _has_room(home: HermesHome, lesson: str, lines: list[str], replaces: list[str]) -> bool:
    """Whether a skill's lesson is within the budget of a working plugin, or would be if it were approved now."""
    try:
        published = _published((folder_of(home) / plugin.LESSONS_FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    entries = [each for each in published if each["up_front"] and each["id"] not in replaces]
    if not any(each["id"] == lesson for each in entries):  # as the newest, it follows the standing lessons
        entries = [*(each for each in entries if each.get("standing")), {"id": lesson, "lines": lines}]
    return any(each["id"] == lesson for each in plugin.fitting(entries))


def install(home: HermesHome) -> None:
    folder = folder_of(home)
    if not (folder / plugin.LESSONS_FILE).exists():
        _write(folder / plugin.LESSONS_FILE, b"[]")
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
    for name in (plugin.LESSONS_FILE, *CODE_FILES):
        if not _parses(Path(name).suffix, (folder / name).read_bytes()):
            return say("plugin_state.damaged", name=name)
    is_current = _modified(folder / plugin.ERROR_FILE) > max(time.time() - DAY, _modified(folder / plugin.LESSONS_FILE))
    return (folder / plugin.ERROR_FILE).read_text("utf-8", "replace") if is_current else ""


@lru_cache(maxsize=16)  # each card asks this of every profile, and their copies are alike
def _parses(suffix: str, content: bytes) -> bool:
    try:
        if suffix == ".json":
            _published(content)
        elif suffix == ".py":
            ast.parse(content)
        else:
            yaml.safe_load(content)
    except (ValueError, SyntaxError, RecursionError, yaml.YAMLError):
        return False
    return True


def _published(content: bytes) -> list[plugin.Entry]:
    """Raises ValueError unless it is a list of lessons."""
    entries: list[plugin.Entry] = json.loads(content)
    _shape_of_lessons().validate_python(entries)
    return entries


@cache  # built on first use, since most commands never need it
def _shape_of_lessons() -> TypeAdapter[list[_Published]]:
    return TypeAdapter(list[_Published])


def _entry(home: HermesHome, lesson: LessonCopy) -> plugin.Entry:
    lines = [line.strip() for line in "\n".join(lesson.lines).splitlines() if line.strip()]
    trigger = _trigger_of(lesson)
    return {
        "id": lesson.id,
        "label": hashlib.sha256(json.dumps([lesson.id, lines]).encode()).hexdigest()[:8],  # new words, new label
        "path": lesson.path.resolve().relative_to(home.path.resolve()).as_posix(),
        "skill": re.sub(r"[^\w.-]", "-", lesson.path.parent.name),
        "lines": lines,
        "standing": lesson.standing,
        "up_front": lesson.standing or not trigger,  # said in every conversation, within `plugin.BUDGET_CHARS`
        "trigger": asdict(trigger) if trigger else None,
    }


def _modified(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else 0


def _write(path: Path, raw: bytes) -> None:
    with suppress(FileNotFoundError):
        if path.read_bytes() == raw:
            return
    disk.replace_file(path, raw)
