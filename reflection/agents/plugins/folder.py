"""A plugin's folder: its code, the lessons that it is to say, and its record of what it did."""

import ast
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from reflection import portable
from reflection.agents.base import Occasion
from reflection.agents.plugins import entries
from reflection.files import disk
from reflection.portable import book, record
from reflection.records.base import DAY
from reflection.records.lesson import Arrival, LessonCopy, RuleBook
from reflection.records.stop import StopEvent
from reflection.wording import cut, say

# Each is written after those that it imports, since the agent may start at any moment.
PORTABLE_MODULES = """__init__ shell programs signatures sameness json_errors error_lines pages runs matching lists
    terms projects choosing phrases stops blocks book record telling""".split()
MAX_TIME = 2**34  # a later one in the record is damage, and may be no date at all


@dataclass(frozen=True)
class PluginFolder:
    path: Path  # two folders below the profile's home
    own_code: tuple[Path, ...]  # what this agent's plugin has besides `portable/`, in the order in which it is written

    @property
    def is_installed(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 - Path's raises if it may not look

    def is_in_reach(self, path: Path) -> bool:
        """False for a skill outside the profile's home, where the plugin does not read."""
        return path.resolve().is_relative_to(self._home.resolve())

    def install(self) -> None:
        if not (self.path / book.LESSONS_FILE).exists():
            _write(self.path / book.LESSONS_FILE, b"[]")
        disk.remove_leftovers(self.path / "portable")
        for name, source in self._code.items():
            _write(self.path / name, source.read_bytes())
        for unused in [path for path in self.path.glob("*.py") if path.name not in self._code]:
            unused.unlink()

    def publish(self, rules: RuleBook) -> None:
        """Brings its lessons and its code up to date. Raises OSError if it cannot write."""
        disk.remove_leftovers(self.path)
        # The released plugin says them in this order until its budget runs out.
        ranked = sorted(rules.lessons, key=lambda each: (not each.standing, -each.approved_at, each.id))
        paths = {path: self._within_home(path) for path in {each.path for each in ranked}}
        made = [entries.entry_of(each, path) for each in ranked if any(each.lines) and (path := paths[each.path])]
        made = entries.with_labels_of(self._entries(), made)
        personal = [entry for entry in made if book.scope_of(entry)["person"]]
        common = [entry for entry in made if not book.scope_of(entry)["person"]]
        settings = {
            "common_list": self._within_home(rules.common_list) if rules.common_list else None,
            "owners": sorted(rules.owners),
            "utc_offset": rules.utc_offset,
            "personal": personal,
        }
        _write(self.path / book.BOOK_FILE, json.dumps(settings, indent=1).encode(), private=bool(personal))
        _write(self.path / book.LESSONS_FILE, json.dumps(common, indent=1).encode())
        self.install()

    def published(self) -> list[LessonCopy]:
        return [entries.copy_of(entry, self._home) for entry in self._entries()]

    def occasion_of(self, copy: LessonCopy, replaces: list[str]) -> Occasion:
        """Asks the plugin's own code, with the lesson among those in force."""
        lesson = book.lesson_of(entries.entry_of(copy, self._within_home(copy.path) or copy.path.name))
        if lesson.waits_for_its_failure:
            return "with_failure"
        if not lesson.subject.project and self._is_always_said(lesson, {copy.id, *replaces}):
            return "next_turn"
        return "with_failure" if lesson.trigger else "with_subject"

    def arrivals(self, since: float) -> Iterator[Arrival]:
        """Each lesson at least once for each session and day that had it in its context."""
        for at, session, lessons, *_ in self._recorded(record.DELIVERED, since):
            yield from (Arrival(str(lesson), session, at) for lesson in lessons)

    def stop_events(self, since: float) -> Iterator[StopEvent]:
        for at, session, *stopped_and_overridden in self._recorded(record.STOPS, since):
            for is_override, lessons in zip((False, True), stopped_and_overridden, strict=False):
                yield from (StopEvent(str(lesson), session, at, is_override) for lesson in lessons)

    def error(self) -> str:
        """A damaged file, or what the plugin reported in the last day and since its lessons were written."""
        optional = [book.BOOK_FILE] if (self.path / book.BOOK_FILE).exists() else []
        for name in (book.LESSONS_FILE, *optional, *self._code):
            if not _parses(name, (self.path / name).read_bytes()):
                return say("plugin_state.damaged", name=name)
        reported = self.path / record.ERROR_FILE
        if modified(reported) <= max(time.time() - DAY, modified(self.path / book.LESSONS_FILE)):
            return ""
        return cut(" ".join(reported.read_text("utf-8", "replace").split()), 200)

    @property
    def _home(self) -> Path:
        return self.path.parents[1]

    @property
    def _code(self) -> dict[str, Path]:
        """Where each file comes from, by its name in the folder."""
        source = Path(portable.__file__).parent
        if not self.own_code:  # the agent runs none of ours, and the folder is only our record
            return {}
        shared = {f"portable/{name}.py": source / f"{name}.py" for name in PORTABLE_MODULES}
        return shared | {path.name: path for path in self.own_code}

    def _within_home(self, path: Path) -> str | None:
        """Relative, because the agent may see its home at another path."""
        return path.resolve().relative_to(self._home.resolve()).as_posix() if self.is_in_reach(path) else None

    def _entries(self) -> list[book.Entry]:
        """Empty if either file is damaged."""
        try:
            common = entries.in_lessons_file((self.path / book.LESSONS_FILE).read_bytes())
            has_book = (self.path / book.BOOK_FILE).exists()  # the first release wrote none
            return common + (entries.in_book_file((self.path / book.BOOK_FILE).read_bytes()) if has_book else [])
        except (OSError, ValueError, RecursionError):
            return []

    def _is_always_said(self, lesson: book.Lesson, replaced: set[str]) -> bool:
        try:
            rules = book.read(self.path)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):  # absent or damaged
            rules = book.Book([], [], 0, [])
        lessons = [lesson, *(each for each in rules.lessons if each.id not in replaced)]
        chooser = book.Book(lessons, rules.owners, rules.utc_offset, []).for_person(lesson.person).chooser
        return any(each.label == lesson.label for each in chooser.always([]))

    def _recorded(self, kind: str, since: float) -> Iterator[list[Any]]:
        """Each line is a time, a session, and one or more lists of lessons."""
        for path in sorted(self.path.glob(f"{kind}-*.jsonl")):
            if path.name >= record.file_name(kind, max(since, 0)):
                with suppress(FileNotFoundError):  # the plugin has just dropped its oldest day
                    for line in path.read_bytes().splitlines():
                        with suppress(ValueError, TypeError):  # a line torn by a crash
                            at, session, first, *others = fields = json.loads(line)
                            has_lists = all(isinstance(each, list) for each in (first, *others))
                            if isinstance(session, str) and has_lists and since <= at < MAX_TIME:
                                yield fields


def modified(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else 0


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


def _write(path: Path, raw: bytes, *, private: bool = False) -> None:
    if private:  # before the words are in it; the new file takes the mode of the old
        if not path.exists():
            disk.replace_file(path, json.dumps(book.NO_BOOK).encode())
        path.chmod(0o600)
    with suppress(FileNotFoundError):
        if path.read_bytes() == raw:
            return
    disk.replace_file(path, raw)
