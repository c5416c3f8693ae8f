"""An agent rewrites and archives skills. Notices when a lesson's text has left a file, and says so once."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files.disk import read_file
from reflection.patches.journal import Journal
from reflection.patches.planning import Planner
from reflection.patches.transitions import move
from reflection.records.patch import Patch, Target
from reflection.records.report import Event
from reflection.store import Store
from reflection.wording import say


@dataclass(frozen=True)
class Lookout:
    store: Store
    clock: Clock
    planner: Planner
    journal: Journal

    def notice_vanished(self, last_dream: float) -> None:
        content_of = cache(_content_of)  # many lessons share one file
        for lesson in self.store.lessons.in_force():
            if any(_is_gone(lesson.patch, copy, content_of(copy.path)) for copy in lesson.copies):
                with self.journal.locked():
                    self._look_closely(self.store.patches.get(lesson.patch.id), last_dream)

    def _look_closely(self, patch: Patch, last_dream: float) -> None:
        self.planner.follow_moves(patch)
        lost = [each for each in patch.targets_that_are("applied") if _is_gone(patch, each, _content_of(each.path))]
        if not lost:
            return
        for target in lost:
            target.status = "gone"
        left = now = self.clock.now()
        with suppress(OSError):  # it left when the file was last changed, as far as that is believable
            earliest = max(last_dream, (patch.decided or 0) + 1)
            left = min(max(Path(lost[0].path).stat().st_mtime, earliest), now)
        if not patch.targets_that_are("applied"):
            move(patch, "vanish", left)
        text = say("notice.gone", id=patch.id, profiles=[target.profile for target in lost])
        with self.store.transaction():
            self.store.events.add(Event(kind="notice", text=text, quoted=patch.skill_name), now)
            self.journal.save(patch)


def _content_of(path: str) -> bytes | None:
    """None if it cannot be read, which is not the same as gone."""
    with suppress(OSError, Refused):
        return read_file(Path(path)) or b""
    return None


def _is_gone(patch: Patch, target: Target, content: bytes | None) -> bool:
    """Whether most of what the patch wrote is missing. A rewrite often keeps a fence or a heading by chance."""
    if content is None:
        return False
    own = set(patch.own_lines(target))
    still_there = [line for line in own if line.encode() in content]
    return 2 * sum(map(len, still_there)) < sum(map(len, own))
