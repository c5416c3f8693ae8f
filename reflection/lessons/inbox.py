"""Turns the skill edits that wait in Hermes's own queue into cards."""

from pathlib import Path

from reflection import review
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.hermes.profiles import Profile
from reflection.hermes.queue import QueuedWrite, queued_writes
from reflection.lessons import aiming
from reflection.records import Patch
from reflection.skills import catalog, journal, writer
from reflection.skills.editing import Document, edit_between
from reflection.wording import say


def take_in(engine: Engine) -> int:
    """Returns how many records are left for the user to decide in Hermes. None is ever deleted here."""
    with journal.locked(engine):
        for patch in engine.store.patches("pending"):
            if patch.record and not Path(patch.record).exists():
                review.close(engine, patch, "superseded")
    known = {patch.record: patch for patch in engine.store.patches()}
    left = 0
    for profile in engine.profiles():
        for queued in queued_writes(profile):
            if str(queued.path) in known:
                left += known[str(queued.path)].status != "pending"
                continue
            try:
                _offer(engine, _patch(profile, queued))
            except (Refused, OSError):
                left += 1
    return left


def _offer(engine: Engine, patch: Patch) -> None:
    def gist(each: Patch) -> tuple[str, ...]:
        return each.targets[0].path, each.old_text_pattern, each.new_text

    if any(gist(other) == gist(patch) and other.status in ("pending", "rejected") for other in engine.store.patches()):
        raise Refused(say("edit.exists"))
    review.propose(engine, patch)


def _patch(profile: Profile, queued: QueuedWrite) -> Patch:
    if queued.action == "create":
        path = catalog.locate(profile, str(Path("skills", queued.category, queued.skill, "SKILL.md")))
    elif not (queued.action and (found := catalog.find_skill(profile, queued.skill))):
        raise Refused(say("edit.no_file"))
    else:
        path = found
    raw = catalog.read_skill(path)
    old, new = (text.replace("\r\n", "\n") for text in (queued.old, queued.new))
    if queued.action == "edit":
        old, new = edit_between(Document(raw or b""), Document(new.encode(errors="replace")))
    kind = "create" if queued.action == "create" else "update"
    fields = {"type": kind, "source": "hermes", "reason": queued.summary, "record": str(queued.path)}
    try:
        patch = aiming.patch_for([(profile, path)], old, new, **fields)
    except ValueError:  # text that is not valid Unicode
        raise Refused(say("guard.invisible")) from None
    patch.targets[0].pinned = writer.digest(raw)
    return patch
