"""Compares the lessons in force with their files, which the owner and the agent may have edited. It changes nothing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import standing
from reflection.files.disk import read_file
from reflection.lessons.publishing import is_for_the_plugin
from reflection.portable import lists
from reflection.records.lesson import Lesson
from reflection.records.patch import DiffHunk, Target, TargetKind

SAME_BULLET, SAME_LINE = 0.6, 0.75  # how alike the edited text must be, from 0 to 1


class Lost(NamedTuple):
    lesson: Lesson
    copy: Target
    now: Target | None  # what it has been edited into, if it has not gone


class Unclaimed(NamedTuple):
    words: str
    place: Target


class Comparison:
    """Of one profile."""

    def __init__(self, profile: Profile, lessons: list[Lesson]) -> None:
        self.profile = profile
        self._copies = [(lesson, copy) for lesson in lessons for copy in lesson.copies]
        self._texts: dict[str, str | None] = {}
        self._lines: dict[str, set[str]] = {}
        self._whole: dict[str, set[str]] = {}

    def differences(self) -> tuple[list[Lost], list[Target]]:
        """The copies that no longer stand as they were written, and the bullets that belong to no lesson."""
        changed = [(lesson, copy) for lesson, copy in self._copies if self._has_changed(lesson, copy)]
        unclaimed = list(self._bullets_of_no_lesson([copy for _, copy in changed]))
        lost = []
        for lesson, copy in changed:
            if lesson.is_standing:
                now = _take_the_closest(lesson.patch.own_lines(copy), copy.path, unclaimed)
            else:
                now = self._edited_in_a_skill(lesson, copy)
            if now or lesson.is_standing or self._is_mostly_gone(lesson, copy):
                lost.append(Lost(lesson, copy, now))
        return lost, [each.place for each in unclaimed]

    def unreadable_lists(self) -> list[Path]:
        return [path for path in standing.lists_in(self.profile.skills) if self._text_of(str(path)) is None]

    def holds_unclaimed(self, path: Path, lines: list[str]) -> bool:
        """Whether the file has these lines, and no lesson in force accounts for them."""
        is_there = set(lines) <= self._lines_of(str(path))
        return bool(lines) and is_there and self._claimed.get(os.path.realpath(path), set()).isdisjoint(lines)

    def place(self, path: Path, lines: list[str], before: list[str] | None = None) -> Target:
        hunk = DiffHunk(old_start=1, new_start=1, removed=before or [], added=lines)
        kind: TargetKind = "standing" if standing.is_a_list(path) else "skill"
        return Target(kind=kind, profile=self.profile.name, path=str(path), status="applied", hunks=[hunk])

    def _has_changed(self, lesson: Lesson, copy: Target) -> bool:
        if copy.profile != self.profile.name or self._text_of(copy.path) is None:
            return False
        return bool(self._missing(lesson, copy)) or self._is_no_bullet_any_more(lesson, copy)

    def _is_no_bullet_any_more(self, lesson: Lesson, copy: Target) -> bool:
        """Its line is there, but has been commented out, or has had lines added under it."""
        if not (lesson.is_standing and standing.is_one_bullet(lesson.patch.written_lines(copy))):
            return False
        first = lesson.patch.own_lines(copy)[0]
        return first in self._lines_of(copy.path) and first not in self._in_whole_bullets(copy.path)

    def _in_whole_bullets(self, path: str) -> set[str]:
        """The lines of those bullets that lessons account for in full."""
        if path not in self._whole:
            claimed = self._claimed[os.path.realpath(path)]
            bullets = lists.bullets_in(self._text_of(path) or "")
            self._whole[path] = {line for each in bullets if claimed.issuperset(each.lines) for line in each.lines}
        return self._whole[path]

    def _missing(self, lesson: Lesson, copy: Target) -> list[str]:
        """A line that a later lesson has added words to is still there."""
        in_file = self._lines_of(copy.path)
        absent = [line for line in lesson.patch.own_lines(copy) if line not in in_file]
        later = in_file & self._claimed[os.path.realpath(copy.path)] if absent else set()
        return [line for line in absent if not any(line in other for other in later)]

    def _bullets_of_no_lesson(self, changed: list[Target]) -> Iterator[Unclaimed]:
        for path in standing.lists_in(self.profile.skills):
            real = os.path.realpath(path)
            released = {line.strip() for copy in changed if copy.path == str(path) for line in copy.added}
            claimed = self._claimed.get(real, set()) - released
            text = self._text_of(str(path)) or ""
            in_file = text.replace("\r\n", "\n").split("\n")
            for bullet in {tuple(each.lines): each for each in lists.bullets_in(text)}.values():
                if not claimed.issuperset(bullet.lines):
                    yield Unclaimed(bullet.words, self.place(path, [in_file[number] for number in bullet.span]))

    def _edited_in_a_skill(self, lesson: Lesson, copy: Target) -> Target | None:
        """None unless each line that is missing has left one much like it."""
        if not is_for_the_plugin(lesson.patch):
            return None
        claimed = self._claimed[os.path.realpath(copy.path)]
        others = sorted(self._lines_of(copy.path) - claimed - set(copy.removed))
        edits = {line: _closest(line, others, SAME_LINE) for line in self._missing(lesson, copy)}
        if not all(edits.values()):
            return None
        lines = [edits.get(line) or line for line in lesson.patch.own_lines(copy)]
        return self.place(Path(copy.path), lines, before=copy.removed)

    def _is_mostly_gone(self, lesson: Lesson, copy: Target) -> bool:
        """A rewrite of a skill often keeps a fence or a heading by chance."""
        own, text = set(lesson.patch.own_lines(copy)), self._text_of(copy.path) or ""
        return 2 * sum(len(line) for line in own if line in text) < sum(map(len, own))

    @cached_property
    def _claimed(self) -> dict[str, set[str]]:
        """The lessons' lines, by real path, since profiles can link to one file."""
        claimed: dict[str, set[str]] = {}
        for lesson, copy in self._copies:
            claimed.setdefault(os.path.realpath(copy.path), set()).update(lesson.patch.own_lines(copy))
        return claimed

    def _lines_of(self, path: str) -> set[str]:
        if path not in self._lines:
            self._lines[path] = {line.strip() for line in (self._text_of(path) or "").split("\n")}
        return self._lines[path]

    def _text_of(self, path: str) -> str | None:
        """None if it cannot be read, which is not the same as gone."""
        if path not in self._texts:
            self._texts[path] = None
            with suppress(OSError, Refused, UnicodeDecodeError):
                self._texts[path] = (read_file(Path(path)) or b"").decode("utf-8-sig")
        return self._texts[path]


def _take_the_closest(lines: list[str], path: str, unclaimed: list[Unclaimed]) -> Target | None:
    """Removes it from `unclaimed`. In another of the profile's lists, it must have the same words."""
    words = lists.bullet_of(lines).words
    found = next((each for each in unclaimed if each.words == words), None)
    if not found:
        beside = {each.words: each for each in unclaimed if each.place.path == path}
        found = beside.get(_closest(words, list(beside), SAME_BULLET) or "")
    if not found:
        return None
    unclaimed.remove(found)
    return found.place


def _closest(text: str, others: list[str], likeness: float) -> str | None:
    """The one that reads most like it, or else one that only adds to it."""
    longer = [other for other in others if text.rstrip(".。") in other]
    return next(iter(get_close_matches(text, others, 1, likeness) + longer), None)
