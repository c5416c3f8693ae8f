"""Keeps skills from only ever growing: notices lessons that vanished, and offers to remove those that earn nothing."""

from contextlib import suppress
from pathlib import Path

from reflection import review
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.evidence.verdicts import MIN_CLEAN_CHANCES
from reflection.lessons import aiming
from reflection.records import Event, Issue, Patch, Tally
from reflection.skills import catalog, journal, writer
from reflection.skills.editing import Document, edit_between
from reflection.wording import say

WORKAROUNDS = ("tool_missing", "not_configured", "command_missing", "module_missing", "broken_program")
ENOUGH_GAIN = 0.75  # a lesson that cuts failures, or wasted calls, by a quarter stays


def notice_gone(engine: Engine) -> None:
    """Hermes rewrites and archives skills. Says once when none of a patch's lines is left."""
    with journal.locked(engine):
        for patch in engine.store.patches("applied"):
            if patch.reverts or not patch.added_lines:
                continue
            for target in patch.targets_that_are("applied"):
                with suppress(OSError, Refused):  # unreadable is not gone
                    raw = catalog.read_skill(Path(target.path)) or b""
                    if not any(line.encode() in raw for line in patch.added_lines):
                        target.status = "gone"
            with engine.store.transaction():
                if not patch.targets_that_are("applied"):
                    patch.status, patch.decided = "gone", engine.clock()
                if patch != engine.store.patch(patch.id):
                    profiles = [target.profile for target in patch.targets_that_are("gone")]
                    text = say("notice.gone", id=patch.id, profiles=profiles)
                    engine.store.announce(Event(kind="notice", text=text, quoted=patch.skill_name), engine.clock())
                journal.save(engine, patch)


def offer_removals(engine: Engine) -> list[Patch]:
    """Each lesson is offered for removal once."""
    patches = engine.store.patches()
    asked = {patch.reverts for patch in patches if patch.status != "stale"}
    busy = {patch.issue for patch in patches if patch.status == "pending"}
    removals = []
    for lesson in patches:
        is_open_to_it = lesson.status == "applied" and not lesson.reverts and lesson.id not in asked
        if is_open_to_it and lesson.issue and lesson.issue not in busy:
            reason = _why_remove(lesson, engine.store.issue(lesson.issue))
            with suppress(Refused):  # its lines were edited since, so they are the user's now
                removals += [review.propose(engine, _removal(engine, lesson, reason))] if reason else []
    return removals


def restore(engine: Engine, number: int) -> Patch:
    """Proposes to put a skill back as the backup of that number has it."""
    write = next((write for write in engine.store.writes() if write.id == number and write.before), None)
    if not write or (backup := catalog.read_skill(writer.backup_of(engine, write))) is None:
        raise Refused(say("restore.no_backup", number=number))
    targets = [target for target in engine.store.patch(write.patch).targets if target.path == write.path]
    if not (copies := aiming.copies_of(engine, targets)):
        raise Refused(say("guard.not_a_skill"))
    today = catalog.read_skill(Path(write.path))
    old, new = edit_between(Document(today), Document(backup)) if today else ("", Document(backup).text)
    reason = say("restore.reason", number=number, date=engine.day(write.at))
    kind = "create" if today is None else "update"
    return review.propose(engine, aiming.patch_for(copies, old, new, type=kind, source="restore", reason=reason))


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
    if not (copies := aiming.copies_of(engine, lesson.targets_that_are("applied"))):
        raise Refused(say("guard.not_a_skill"))
    old = lesson.new_text if lesson.old_text_pattern else "\n" + lesson.addition.removesuffix("\n")
    return aiming.patch_for(
        copies,
        old,
        lesson.old_text_pattern,
        source="removal",
        reverts=lesson.id,
        issue=lesson.issue,
        preamble=lesson.preamble,
        reason=reason,
        suggested_change=say("removal.summary", id=lesson.id),
    )
