"""`patches.auto_apply`: the few edits safe enough to make unasked, and taking them back when they do harm."""

from contextlib import suppress

from reflection.errors import Refused
from reflection.patches.review import Review
from reflection.records.issue import ENOUGH_EPISODES, Tally
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.wording import say

PER_DAY = 3
MAX_CHARS = 500


def qualifies(patch: Patch) -> bool:
    """Every one of these is set by code; nothing that a file or a model wrote can grant it."""
    target, grounds, check = patch.first_target, patch.grounds, patch.check
    return (
        (patch.source, patch.status, patch.confidence, patch.type) == ("dream", "pending", "high", "update")
        and patch.kind in ("skill", "standing")
        and bool(check and check.outcome == "passed")
        and bool(grounds and grounds.kind == "cure" and grounds.episodes >= ENOUGH_EPISODES)
        and len("".join(target.added + target.removed)) <= MAX_CHARS
        and not (patch.changes_listing or patch.bypasses or patch.replaces)
        and all(each.owner == "user" and not each.creates_its_file for each in patch.targets)
    )


def apply_the_safest(review: Review, tonight: list[Patch]) -> None:
    today, writes = review.clock.start_of_day(), review.store.writes.finished()
    made = {write.patch for write in writes if write.by is None and write.action == "apply" and write.at >= today}
    for patch in list(filter(qualifies, tonight))[: max(PER_DAY - len(made), 0)]:
        with suppress(Refused):  # it stays a card like any other
            review.approve(patch.id, by=None)


def take_back_harm(review: Review) -> None:
    store = review.store
    for patch in store.patches.that_are("applied"):
        if patch.decided_by is None and patch.issue and (verdict := store.issues.get(patch.issue).verdict).is_worse:
            figures = {"id": patch.id, "before": verdict.before or Tally(), "after": verdict.after or Tally()}
            try:
                review.undo(patch.id, by=None)
                text = say("notice.taken_back", **figures)
            except Refused as refusal:
                if store.note(f"harm told {patch.id}"):
                    continue
                text = say("notice.harmful", cause=refusal, **figures)
                store.set_note(f"harm told {patch.id}", True)
            store.events.add(Event(kind="notice", text=text), review.clock.now())
