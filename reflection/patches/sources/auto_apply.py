"""`patches.auto_apply`: the few edits safe enough to make unasked, and taking them back when they do harm."""

from contextlib import suppress
from pathlib import Path

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import catalog, markdown
from reflection.files.changes import changed_lines
from reflection.patches import review
from reflection.records.patch import Patch, Target
from reflection.records.report import Event
from reflection.wording import say

PER_DAY = 3
MAX_CHARS = 500


def qualifies(patch: Patch) -> bool:
    """Every one of these is set by code; nothing that a file or a model wrote can grant it."""
    return (
        (patch.source, patch.status, patch.confidence, patch.type) == ("dream", "pending", "high", "update")
        and patch.rehearsal is not None
        and patch.rehearsal.outcome == "passed"
        and len("".join(changed_lines(patch.diff))) <= MAX_CHARS
        and not (patch.needs_restart or patch.bypasses)
        and all(target.owner == "user" and _is_in_the_body(patch, target) for target in patch.targets)
    )


def apply_the_safest(engine: Engine, tonight: list[Patch]) -> None:
    today = engine.clock.start_of_day()
    made = {w.patch for w in engine.store.writes() if w.by is None and w.action == "apply" and w.at >= today}
    for patch in list(filter(qualifies, tonight))[: max(PER_DAY - len(made), 0)]:
        with suppress(Refused):  # it stays a card like any other
            review.approve(engine, patch.id, by=None)


def take_back_harm(engine: Engine) -> None:
    for patch in engine.store.patches("applied"):
        if patch.decided_by is None and patch.issue and (issue := engine.store.issue(patch.issue)).harmed:
            try:
                review.undo(engine, patch.id, by=None)
                text = say("notice.taken_back", id=patch.id, before=issue.before, after=issue.after)
            except Refused as refusal:
                if engine.store.note(f"harm told {patch.id}"):
                    continue
                text = say("notice.harmful", id=patch.id, before=issue.before, after=issue.after, cause=refusal)
                engine.store.set_note(f"harm told {patch.id}", True)
            engine.store.announce(Event(kind="notice", text=text), engine.clock.now())


def _is_in_the_body(patch: Patch, target: Target) -> bool:
    _, body = markdown.split(catalog.text_of(Path(target.path)))
    return bool(body) and patch.old_text_pattern in body
