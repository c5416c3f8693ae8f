"""Keeps skills from only ever growing: notices lessons that vanished, and offers to remove those that earn nothing."""

from contextlib import suppress
from pathlib import Path

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import catalog, journal, writer
from reflection.files.changes import changed_lines
from reflection.files.editing import Document, edit_between
from reflection.issues.verdicts import MIN_CLEAN_CHANCES
from reflection.patches import review, targets
from reflection.patches.sources import aiming
from reflection.records.issue import Issue, Tally
from reflection.records.patch import Patch, Target
from reflection.records.report import Event
from reflection.wording import say

WORKAROUNDS = ("tool_missing", "not_configured", "command_missing", "module_missing", "broken_program")
ENOUGH_GAIN = 0.75  # a lesson that cuts failures, or wasted calls, by a quarter stays


def notice_gone(engine: Engine) -> None:
    """Hermes rewrites and archives skills. Says once for each copy when a patch's text has left it."""
    with journal.locked(engine):
        for patch in engine.store.patches("applied"):
            lost = [target for target in patch.targets_that_are("applied") if _is_gone(patch, target)]
            if patch.reverts or not lost:
                continue
            for target in lost:
                target.status = "gone"
            if not patch.targets_that_are("applied"):
                patch.status, patch.decided = "gone", engine.clock.now()
            text = say("notice.gone", id=patch.id, profiles=[target.profile for target in lost])
            with engine.store.transaction():
                engine.store.announce(Event(kind="notice", text=text, quoted=patch.skill_name), engine.clock.now())
                journal.save(engine, patch)


def offer_removals(engine: Engine) -> list[Patch]:
    """Each lesson is offered for removal once."""
    patches = engine.store.patches()
    asked = {patch.reverts for patch in patches if patch.status != "stale"}
    busy = {patch.issue for patch in patches if patch.status == "pending"}
    removals = []
    for lesson in patches:
        if lesson.status != "applied" or lesson.reverts or lesson.id in asked:
            continue
        if lesson.issue and lesson.issue not in busy and (why := _why_remove(lesson, engine.store.issue(lesson.issue))):
            with suppress(Refused, OSError):  # its lines were edited since, so they are the user's now
                removals.append(review.propose(engine, _removal(engine, lesson, why)))
                busy.add(lesson.issue)
    return removals


def restore(engine: Engine, number: int) -> Patch:
    """Proposes to put a skill back as the backup of that number has it."""
    write = next((write for write in engine.store.writes() if write.id == number), None)
    if not write or (backup := writer.backed_up(engine, write)) is None:
        raise Refused(say("restore.no_backup", number=number))
    target = engine.store.patch(write.patch).target_at(write.path)
    if (today := targets.read(engine, target)) is None:
        kind, old, new = "create", "", Document(backup).text
    else:
        kind, (old, new) = "update", edit_between(Document(today), Document(backup))
    reason = say("restore.reason", number=number, date=engine.clock.day(write.at))
    for patch in engine.store.patches("pending"):
        if (patch.source, patch.reason, patch.old_text_pattern, patch.new_text) == ("restore", reason, old, new):
            return patch
    copies = aiming.copies_of(engine, [target])
    return review.propose(engine, aiming.patch_for(copies, old, new, type=kind, source="restore", reason=reason))


def _is_gone(patch: Patch, target: Target) -> bool:
    """Whether most of what the patch wrote is missing. A rewrite often keeps a fence or a heading by chance."""
    try:
        raw = catalog.read_skill(Path(target.path)) or b""
    except (OSError, Refused):  # unreadable is not gone
        return False
    added = {line[1:].strip() for line in changed_lines(target.diff) if line.startswith("+")}
    own = added - set(patch.preamble.split("\n"))
    return 2 * sum(len(line) for line in own if line.encode() in raw) < sum(map(len, own))


def _why_remove(lesson: Patch, issue: Issue) -> str | None:
    if issue.muted:
        return None
    if issue.cause in WORKAROUNDS and issue.worked_since >= MIN_CLEAN_CHANCES:
        return say("removal.cause_gone", name=issue.name, episodes=issue.worked_since)
    before, held = issue.before or Tally(), issue.with_lesson or Tally()
    if held.chances < MIN_CLEAN_CHANCES or not before.chances or issue.status in ("fixed", "improved"):
        return None
    fails_less = held.failures / held.chances < ENOUGH_GAIN * before.failures / before.chances
    wastes_less = lesson.lesson == "recovering" and issue.wasted_after < ENOUGH_GAIN * issue.wasted_before
    return None if fails_less or wastes_less else say("removal.useless", before=before, after=held)


def _removal(engine: Engine, lesson: Patch, reason: str) -> Patch:
    """What an undo would do to the lesson's first copy, as a patch for them all."""
    holding = lesson.targets_that_are("applied")
    today = targets.read(engine, holding[0])
    without = targets.without(engine, lesson, holding[0], today)
    after = Document(lesson.preamble.encode() if without is None else without)
    old, new = edit_between(Document(today or b""), after)
    return aiming.patch_for(
        aiming.copies_of(engine, holding),
        old,
        new,
        source="removal",
        reverts=lesson.id,
        issue=lesson.issue,
        preamble=lesson.preamble,
        reason=reason,
        suggested_change=say("removal.summary", id=lesson.id),
    )
