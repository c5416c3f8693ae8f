"""A proposed edit, and each write that it led to."""

from typing import Any, Literal

from reflection.records.base import Level, Record, number_in

PatchStatus = Literal["pending", "applied", "rejected", "undone", "stale", "expired", "superseded", "dropped", "gone"]


class Rehearsal(Record):
    outcome: Literal["passed", "inconclusive", "failed", "harmful", "skipped"]
    tries: int = 0
    old_repeats: int = 0
    new_repeats: int = 0
    why: str = ""  # it was skipped
    postponed: bool = False  # until the day that its card goes out


class Target(Record):
    """One real file that a patch changes."""

    profile: str
    path: str
    status: Literal["pending", "applied", "undone", "stale", "gone"] = "pending"
    owner: Literal["user", "bundled", "hub"] = "user"
    diff: str = ""
    problem: str = ""  # why the last write to it failed
    pinned: str | None = None  # a hash that the file must still have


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
    requires_approval: bool = True
    status: PatchStatus = "pending"
    source: Literal["dream", "import", "hermes", "revision", "removal", "restore"] = "dream"
    issue: str | None = None
    reverts: str | None = None
    replaced_by: str | None = None
    diff: str = ""
    ops: list[dict[str, Any]] = []
    rehearsal: Rehearsal | None = None
    targets: list[Target] = []
    lesson: Literal["preventive", "recovering"] = "preventive"
    preamble: str = ""  # what the file starts as, if it is the first lesson in `local-pitfalls`
    bypasses: list[str] = []  # protections that its text switches off
    needs_restart: bool = False
    record: str | None = None  # its file in Hermes's own queue
    created: float = 0
    shown: float | None = None
    decided: float | None = None
    decided_by: str | None = None  # None with `decided` set means dreambot itself
    rejected_for: str = ""

    @property
    def number(self) -> int:
        return number_in(self.id, "patch")

    @property
    def skill(self) -> str:
        return self.skill_name.split("/")[-2:][0]

    @property
    def added_lines(self) -> list[str]:
        """The lines that it adds, blank ones apart."""
        return [line[1:].strip() for line in self.diff.split("\n") if line.startswith("+") and line[1:].strip()]

    @property
    def addition(self) -> str:
        return self.new_text.removeprefix(self.preamble)

    def is_in(self, text: str) -> bool:
        return bool(self.added_lines) and all(line in text for line in self.added_lines)

    def target_at(self, path: str) -> Target:
        return next(target for target in self.targets if target.path == path)

    def targets_that_are(self, *statuses: str) -> list[Target]:
        return [target for target in self.targets if target.status in statuses]


class Write(Record):
    """One entry in the journal: a change to one file, recorded before it is made."""

    id: int = 0
    patch: str
    action: Literal["apply", "undo"]
    path: str
    by: str | None
    at: float
    before: str | None = None  # the file's hash, or None where there is no file
    after: str | None = None
    size_before: int = 0
    size_after: int = 0

    @property
    def growth(self) -> int:
        return self.size_after - self.size_before
