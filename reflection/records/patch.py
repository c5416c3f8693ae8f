"""A patch: one proposed edit, the files that it changes, and each write that it led to."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from reflection.portable import lists
from reflection.records.base import Level, Record
from reflection.records.incident import Incident
from reflection.records.origins import ORIGINS, Origin, PatchSource
from reflection.records.scope import EVERYWHERE, Scope
from reflection.records.stop import Stop

PatchStatus = Literal["pending", "applied", "rejected", "undone", "stale", "expired", "superseded", "dropped", "gone"]
TargetKind = Literal["skill", "standing", "memory", "settings", "project"]  # each has a `FileKind`
SkillOwner = Literal["user", "bundled", "hub"]
SKILL_KINDS: tuple[TargetKind, ...] = ("skill", "standing")

# The owner has been asked about a patch with one of these, and is not asked the same again.
ASKED: tuple[PatchStatus, ...] = ("pending", "applied", "rejected", "undone", "expired")


class DiffHunk(Record):
    """One part of a diff as it is shown. Line numbers start at 1; 0 means that there is no file on that side."""

    old_start: int
    new_start: int
    context: list[str] = []
    removed: list[str] = []
    added: list[str] = []

    @property
    def header(self) -> str:
        old, new = len(self.context + self.removed), len(self.context + self.added)
        return f"@@ -{self.old_start},{old} +{self.new_start},{new} @@"

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each with its sign."""
        signed = {" ": self.context, "-": self.removed, "+": self.added}
        return [(sign, line) for sign, lines in signed.items() for line in lines]


class OwnEdit(Record):
    """What a patch does to one file, where it does different things to different files."""

    old_text_pattern: str = ""
    new_text: str = ""
    preamble: str = ""
    type: Literal["update", "create"] = "update"


class Target(Record):
    """One real file that a patch changes."""

    kind: TargetKind = "skill"
    profile: str
    path: str
    status: Literal["pending", "applied", "undone", "stale", "gone"] = "pending"
    owner: SkillOwner = "user"
    hunks: list[DiffHunk] = []
    problem: str = ""  # why the last write to it failed
    pinned: str | None = None  # a hash that the file must still have
    edit: OwnEdit | None = None

    @property
    def person(self) -> str:
        """Whose list of lessons it is. Empty for any other file."""
        return lists.person_of(Path(self.path).name) if _is_personal(self.path) else ""

    @property
    def file_name(self) -> str:
        return _file_name(self.kind, self.path)

    @property
    def added(self) -> list[str]:
        return [line for hunk in self.hunks for line in hunk.added]

    @property
    def removed(self) -> list[str]:
        return [line for hunk in self.hunks for line in hunk.removed]

    @property
    def creates_its_file(self) -> bool:
        return any(hunk.old_start == 0 for hunk in self.hunks)


class Grounds(Record):
    """What a lesson rests on: the person's words, a cure seen to work, a routine, or a cause seen again and again."""

    kind: Literal["said", "cure", "routine", "cause"]
    episodes: int  # that show it
    example: Incident


class Check(Record):
    """What a second request, with fresh context, made of a draft."""

    outcome: Literal["passed", "inconclusive", "failed", "harmful", "skipped"]
    why: str = ""
    tries: int = 0
    old_repeats: int = 0  # these two are documented fields, and are 0 in every new check
    new_repeats: int = 0


class Related(Record):
    """A lesson in force that the owner should see beside a new one."""

    patch: str
    how: Literal["conflicts", "close"]


class Edit(Record):
    """The published dream-mode format, less its id."""

    skill_name: str
    type: Literal["update", "create"] = "update"
    reason: str = ""
    suggested_change: str = ""
    old_text_pattern: str = ""
    new_text: str
    confidence: Level = "medium"


class Patch(Edit):
    id: str = ""
    status: PatchStatus = "pending"
    source: PatchSource = "dream"
    targets: list[Target] = []
    kept: list[Target] = []  # the files in which the lesson that it continues stays as it is
    ops: list[dict[str, Any]] = []  # RFC 6902, for the first target
    preamble: str = ""  # what a list of lessons starts as, if this patch has to create it
    issue: str | None = None
    grounds: Grounds | None = None
    check: Check | None = None
    acts_after_the_error: bool = False  # it says how to recover, so it saves calls and not failures
    cues: list[str] = []  # words that show a standing lesson's subject to have come up
    is_general: bool | None = None  # whether it bears on every conversation, if the model has said
    stop: Stop | None = None
    stop_for: str | None = None  # the applied patch that is to have `stop` in place of its own, if that is all it does
    stop_before: Stop | None = None  # what that patch had
    related: list[Related] = []
    replaces: list[str] = []  # the applied patches whose text it takes out
    replaced_by: str | None = None
    rewords: list[str] = []  # those of them whose lessons it continues. A changed mind continues none
    lesson: str | None = None  # the id of the lesson that it words, from when it is first applied
    bypasses: list[str] = []  # protections that its text switches off
    owners_sentences: list[str] = []  # those of its text that the owner typed
    cautions: list[str] = []  # harms that the guard allows only because the owner typed the text
    is_private: bool = False  # see privacy/audience.py
    changes_listing: bool = False  # the agent's list of skills changes, which it reads only when it starts
    queue_record: str | None = None  # its file in the agent's own queue, relative to the profile's home
    created: float = 0
    shown: float | None = None
    decided: float | None = None
    decided_by: str | None = None  # None with `decided` set means dreambot itself
    rejected_for: str = ""

    @property
    def number(self) -> int:
        return int(self.id.removeprefix("patch-"))

    @property
    def kind(self) -> TargetKind:
        return self.targets[0].kind

    @property
    def origin(self) -> Origin:
        return ORIGINS[self.source]

    @property
    def teaches(self) -> bool:
        """Whether it words a lesson once it is applied."""
        return self.kind in SKILL_KINDS and self.origin.teaches

    @property
    def is_in_the_owners_words(self) -> bool:
        if self.grounds:
            return self.grounds.kind == "said" and self.grounds.example.is_from_owner
        return self.source in ("teach", "revision")

    @property
    def is_removal(self) -> bool:
        """It takes out the lesson that it `replaces`, and so counts as that lesson's undo."""
        return self.source == "removal"

    @property
    def is_restore(self) -> bool:
        return self.source == "restore"

    @property
    def addition(self) -> str:
        """Its new text without the preamble."""
        return self.new_text.removeprefix(self.preamble)

    @property
    def gist(self) -> str:
        """What it says that the quoted text did not, without the punctuation that joins the two."""
        added = self.addition.removeprefix(self.old_text_pattern)
        return re.sub(r"^(?:[.,;:] |[。，；：])", "", added).strip()

    @property
    def first_target(self) -> Target:
        """The first copy that the patch fits. Its diff stands for the patch's."""
        return next((target for target in self.targets if target.status != "stale"), self.targets[0])

    @property
    def diff(self) -> str:
        hunks = self.first_target.hunks
        return "\n".join(line for hunk in hunks for line in [hunk.header, *map("".join, hunk.lines)])

    def written_lines(self, target: Target) -> list[str]:
        """The lines that it adds to that file, without blank ones and the preamble."""
        preamble = (target.edit or self).preamble.split("\n")
        return [line for line in target.added if line.strip() and line not in preamble]

    def own_lines(self, target: Target) -> list[str]:
        """The same without their indentation."""
        return [line.strip() for line in self.written_lines(target)]

    @property
    def places(self) -> list[Target]:
        """The files that hold its words, or would, or did. One from which it only takes lines is not among them."""
        return [each for each in (*self.kept, *self.targets) if self.own_lines(each)]

    @property
    def words(self) -> str:
        """Its lines as a person would say them: a standing lesson's without the dash and the comment."""
        lines = next(map(self.own_lines, self.places), [])
        if self.kind != "standing":
            return "\n".join(lines).removeprefix("- ")
        return "\n".join(each.words for each in lists.bullets_in("\n".join(lines))) or "\n".join(lines)

    @property
    def scope(self) -> Scope:
        """As its file says it, since the file is the truth."""
        if self.kind != "standing" or not (places := self.places):
            return EVERYWHERE
        bullet = lists.bullet_of(self.own_lines(places[0]))
        return Scope(project=bullet.project, person=places[0].person, until=bullet.until)

    @property
    def moves_a_lesson(self) -> bool:
        """It does different things to different files, or leaves some as they are."""
        return bool(self.kept) or any(target.edit for target in self.targets)

    def for_target(self, target: Target) -> "Patch":
        """The patch as that file meets it."""
        return self.model_copy(update=dict(target.edit)) if target.edit else self

    def target_at(self, path: str) -> Target:
        return next(target for target in self.targets if target.path == path)

    def targets_that_are(self, *statuses: str) -> list[Target]:
        return [target for target in self.targets if target.status in statuses]


@dataclass(frozen=True)
class QueuedWrite:
    """An edit that waits in an agent's own approval queue."""

    path: Path  # its record there. To delete that settles it
    summary: str = ""
    action: str = ""  # patch, edit or create; empty for the kinds that only the agent can carry out
    skill: str = ""
    category: str = ""
    old: str = ""
    new: str = ""  # for edit and create, the whole file


class Write(Record):
    """One entry in the journal: a change to one file, recorded before it is made."""

    id: int = 0  # also the number of its backup
    patch: str
    action: Literal["apply", "undo"]
    kind: TargetKind = "skill"
    profile: str
    path: str
    by: str | None
    at: float
    backup: str = ""  # a name in the backups folder
    before: str | None = None  # the file's hash, or None where there is no file
    after: str | None = None
    size_before: int = 0
    size_after: int = 0

    @property
    def growth(self) -> int:
        return self.size_after - self.size_before

    @property
    def file_name(self) -> str:
        return _file_name(self.kind, self.path)

    @property
    def may_hold_keys(self) -> bool:
        return self.kind == "settings"

    @property
    def is_personal(self) -> bool:
        return _is_personal(self.path)


def _is_personal(path: str) -> bool:
    return Path(path).parent.name == lists.PERSONAL_FOLDER and Path(path).name != "SKILL.md"


def _file_name(kind: TargetKind, path: str) -> str:
    """What people call the file. A skill goes by its folder's name."""
    return Path(path).parent.name if kind in SKILL_KINDS and not _is_personal(path) else Path(path).name
