"""`share`: a project's lessons as one patch to its own instructions file, so that a team can commit them."""

from dataclasses import dataclass
from pathlib import Path

from reflection.agents.base import Profile
from reflection.errors import BadSettings, Refused
from reflection.files.disk import text_of
from reflection.patches import aiming
from reflection.patches.guard import MAX_ADDED_CHARS
from reflection.patches.review import Review
from reflection.patches.sources.scoping import does_the_same
from reflection.portable import projects
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.wording import say


@dataclass(frozen=True)
class Sharer:
    store: Store
    review: Review
    profiles: list[Profile]

    def share(self, folder: Path, file_name: str = "") -> Patch:
        if not folder.is_dir():
            raise BadSettings(say("share.no_folder", path=folder))
        path = folder / (file_name or _file_that_is_read_in(folder))
        text = text_of(path)
        lessons = [each for each in self.store.lessons.in_force() if _is_for_the_team(each, folder)]
        lines = list(dict.fromkeys(f"- {each.patch.words}\n" for each in lessons if each.patch.words not in text))
        if not lines:
            raise Refused(say("share.nothing", path=folder))
        heading = f"## {say('share.heading')}\n\n"
        is_under_it = text.rpartition("\n#")[2].lstrip("#").startswith(heading.lstrip("#"))
        start = "" if is_under_it else ("\n" if text else "") + heading
        fitting = list(lines)
        while len(start + "".join(fitting)) > MAX_ADDED_CHARS and len(fitting) > 1:
            fitting.pop()
        patch = aiming.patch_for(
            [(self.profiles[0], path)],
            "",
            start + "".join(fitting),
            "project",
            type="update" if path.exists() else "create",
            source="share",
            suggested_change=say("share.summary", n=len(fitting), path=path),
            reason=say("share.more", n=len(lines) - len(fitting)) if fitting != lines else "",
            owners_sentences=[sentence for each in lessons for sentence in each.patch.owners_sentences],
        )
        self.review.vet(patch)
        same = next((other for other in self.review.waiting() if does_the_same(other, patch)), None)
        return same or self.review.propose(patch)


def _file_that_is_read_in(folder: Path) -> str:
    """A new CLAUDE.md would hide an AGENTS.md from Claude Code, so none is made unasked."""
    return "CLAUDE.md" if (folder / "CLAUDE.md").exists() and not (folder / "AGENTS.md").exists() else "AGENTS.md"


def _is_for_the_team(lesson: Lesson, folder: Path) -> bool:
    scope = lesson.patch.scope
    is_here = bool(scope.project) and projects.is_in(projects.place_of(str(folder)), scope.project)
    return is_here and not (scope.person or scope.until or lesson.patch.is_private)
