"""Every way in which a patch's status can change. Nothing else sets it."""

from typing import Literal, NamedTuple

from reflection.errors import Refused
from reflection.records.patch import Patch, PatchStatus
from reflection.wording import say

Decision = Literal["approve", "undo", "reject", "reopen", "revise"]  # what a person can ask for
Action = Decision | Literal["expire", "go_stale", "drop", "vanish", "supersede", "bring_back"]


class Transition(NamedTuple):
    allowed_from: tuple[PatchStatus, ...]
    result: PatchStatus


CLOSED: tuple[PatchStatus, ...] = ("rejected", "undone", "expired", "stale", "dropped", "gone")
TRANSITIONS: dict[Action, Transition] = {
    "approve": Transition(("pending", "applied"), "applied"),  # again, for the copies that could not be written
    "undo": Transition(("applied",), "undone"),
    "reject": Transition(("pending", "stale"), "rejected"),
    "reopen": Transition(CLOSED, "pending"),
    "revise": Transition(("pending", *CLOSED), "superseded"),
    "expire": Transition(("pending",), "expired"),
    "go_stale": Transition(("pending",), "stale"),
    "drop": Transition(("pending",), "dropped"),  # the check refuted it
    "vanish": Transition(("applied",), "gone"),  # someone else took its text out
    "supersede": Transition(("pending", "applied"), "superseded"),  # decided elsewhere, or rewritten by another patch
    "bring_back": Transition(("undone", "superseded"), "applied"),  # the patch that took its text out was undone
}


def allows(patch: Patch, action: Action) -> bool:
    if action == "approve" and not patch.targets_that_are("pending"):
        return False
    return patch.status in TRANSITIONS[action].allowed_from


def expect(patch: Patch, action: Action) -> None:
    """Refuses, naming the patch's status, unless the action is allowed."""
    if patch.status == "superseded" and patch.replaced_by:
        raise Refused(say("review.superseded", id=patch.id, by=patch.replaced_by))
    if not allows(patch, action):
        raise Refused(say("review.already", id=patch.id, status=say(f"status.{patch.status}")))


def move(patch: Patch, action: Action, at: float | None, by: str | None = None) -> None:
    """Does nothing to a patch that the action does not apply to."""
    if patch.status in TRANSITIONS[action].allowed_from:
        patch.status, patch.decided, patch.decided_by = TRANSITIONS[action].result, at, by
