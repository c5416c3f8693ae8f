"""`patches.auto_apply`: the few edits safe enough to make unasked, and taking them back when they do harm."""

from contextlib import suppress

from reflection.clock import Clock
from reflection.errors import Refused
from reflection.patches.review import Review
from reflection.records.issue import ENOUGH_EPISODES, Tally
from reflection.records.lesson import FollowUp
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.store import Store
from reflection.wording import say

PER_DAY = 3
MAX_CHARS = 500


def qualifies(patch: Patch) -> bool:
    """Whether the patch may be applied unasked."""
    return patch.origin.is_by_a_dream and patch.status == "pending" and _is_proven(patch) and _is_harmless(patch)


def _is_proven(patch: Patch) -> bool:
    grounds, check = patch.grounds, patch.check
    if not (grounds and check and check.outcome == "passed"):
        return False
    return patch.confidence == "high" and grounds.kind == "cure" and grounds.episodes >= ENOUGH_EPISODES


def _is_harmless(patch: Patch) -> bool:
    """A short change to the body of a skill that is the owner's own."""
    target = patch.first_target
    return (
        patch.teaches
        and patch.type == "update"
        and len("".join(target.added + target.removed)) <= MAX_CHARS
        and not (patch.changes_listing or patch.bypasses or patch.cautions or patch.replaces or patch.stop)
        and all(each.owner == "user" and not each.creates_its_file for each in patch.targets)
    )


def apply_the_safest(store: Store, clock: Clock, review: Review, new_patches: list[Patch]) -> None:
    today = clock.start_of_day()
    automatic = [write for write in store.writes.finished() if write.by is None and write.action == "apply"]
    applied_today = {write.patch for write in automatic if write.at >= today}
    room = max(PER_DAY - len(applied_today), 0)
    for patch in list(filter(qualifies, new_patches))[:room]:
        with suppress(Refused):  # it stays a card like any other
            review.approve(patch.id, by=None)


def take_back_harm(store: Store, clock: Clock, review: Review) -> None:
    """Undoes each automatic lesson whose issue has got worse. If that fails, the owner is told once."""
    for lesson in store.lessons.in_force():
        patch = lesson.patch
        if patch.decided_by is None and patch.issue and (verdict := store.issues.get(patch.issue).verdict).is_worse:
            figures = {"id": patch.id, "before": verdict.before or Tally(), "after": verdict.after or Tally()}
            try:
                review.undo(patch.id, by=None)
                text = say("notice.taken_back", **figures)
            except Refused as refusal:
                if lesson.last_follow_up("warning"):
                    continue
                text = say("notice.harmful", cause=refusal, **figures)
                store.lessons.add_follow_up(lesson, FollowUp(step="warning", wording=patch.id, outcome="notice"))
            store.events.add(Event(kind="notice", text=text), clock.now())
