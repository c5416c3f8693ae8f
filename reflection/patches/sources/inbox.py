"""Turns the skill edits that wait in Hermes's own queue into cards."""

from pathlib import Path

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import catalog, writer
from reflection.files.editing import Document, edit_between
from reflection.hermes.profiles import Profile
from reflection.hermes.queue import QueuedWrite, queued_writes
from reflection.patches import review
from reflection.patches.sources import aiming
from reflection.records.patch import Patch
from reflection.wording import say

ASKED = ("pending", "applied", "rejected", "undone", "expired")


def take_in(engine: Engine) -> int:
    """Returns how many records are left for the user to decide in Hermes. None is ever deleted here."""
    review.tidy(engine)
    known = {patch.record: patch for patch in engine.store.patches()}
    left = 0
    for profile in engine.profiles():
        for queued in queued_writes(profile):
            try:
                has_card = _offer(engine, profile, queued, known.get(str(queued.path)))
            except (Refused, OSError):
                has_card = False
            left += not has_card
    return left


def _offer(engine: Engine, profile: Profile, queued: QueuedWrite, known: Patch | None) -> bool:
    """Returns whether a patch waits for this record."""
    if known and known.status == "stale" and known.shown is None:  # nobody has seen the file that it is pinned to
        known = review.reopen(engine, known.id)
    if known:
        return known.status == "pending"
    patch = _patch(profile, queued)
    if any(other.status in ASKED and _gist(other) == _gist(patch) for other in engine.store.patches()):
        return False
    review.propose(engine, patch)
    return True


def _gist(patch: Patch) -> tuple[str, str, str]:
    return patch.targets[0].path, patch.old_text_pattern, patch.new_text


def _patch(profile: Profile, queued: QueuedWrite) -> Patch:
    path = _skill(profile, queued)
    raw = catalog.read_skill(path)
    old, new = (text.replace("\r\n", "\n") for text in (queued.old, queued.new.removeprefix("\ufeff")))
    if queued.action == "edit":
        old, new = edit_between(Document(raw or b""), Document(new.encode(errors="surrogatepass")))
    kind = "create" if queued.action == "create" else "update"
    fields = {"type": kind, "source": "hermes", "reason": queued.summary, "record": str(queued.path)}
    patch = aiming.patch_for([(profile, path)], old, new, **fields)
    patch.targets[0].pinned = writer.digest(raw)
    return patch


def _skill(profile: Profile, queued: QueuedWrite) -> Path:
    if queued.action == "create" and catalog.SKILL_NAME.fullmatch(queued.skill):
        return catalog.locate(profile, str(Path("skills", queued.category, queued.skill, "SKILL.md")))
    if queued.action in ("patch", "edit") and (found := catalog.find_skill(profile, queued.skill)):
        return catalog.locate(profile, str(found))
    raise Refused(say("edit.no_file"))
