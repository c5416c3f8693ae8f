"""Turns the skill edits that wait in an agent's own queue into cards."""

from pathlib import Path

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.files import skills
from reflection.files.disk import read_file
from reflection.files.editing import Document, edit_between
from reflection.files.writer import digest
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.records.patch import ASKED, Patch, QueuedWrite
from reflection.store import Store
from reflection.wording import say


def take_in(store: Store, review: Review, profiles: list[Profile]) -> int:
    """Offers each record as a patch, and returns how many are left to be decided there. It deletes none."""
    left = 0
    for profile in profiles:
        for queued in profile.queued_writes():
            try:
                has_card = _offer(store, review, profile, queued)
            except (Refused, OSError):
                has_card = False
            left += not has_card
    return left


def _offer(store: Store, review: Review, profile: Profile, queued: QueuedWrite) -> bool:
    """Returns whether a patch waits for this record."""
    earlier = store.patches.every()
    record = queued.path.relative_to(profile.home).as_posix()
    for known in earlier:
        if (known.queue_record, known.targets[0].profile) == (record, profile.name):
            if known.status == "stale" and known.shown is None:  # nobody has seen the file that it is pinned to
                known = review.reopen(known.id)
            return known.status == "pending"
    patch = _patch(profile, queued)
    if any(other.status in ASKED and _edit_of(other) == _edit_of(patch) for other in earlier):
        return False
    patch.queue_record = record
    review.propose(patch)
    return True


def _edit_of(patch: Patch) -> tuple[str, str, str]:
    return patch.targets[0].path, patch.old_text_pattern, patch.new_text


def _patch(profile: Profile, queued: QueuedWrite) -> Patch:
    path = _skill(profile, queued)
    raw = read_file(path)
    old, new = (text.replace("\r\n", "\n") for text in (queued.old, queued.new.removeprefix("\ufeff")))
    if queued.action == "edit":
        old, new = edit_between(Document(raw or b""), Document(new.encode(errors="surrogatepass")))
    kind = "create" if queued.action == "create" else "update"
    patch = aiming.patch_for([(profile, path)], old, new, type=kind, source="hermes", reason=queued.summary)
    patch.targets[0].pinned = digest(raw)
    return patch


def _skill(profile: Profile, queued: QueuedWrite) -> Path:
    if queued.action == "create" and skills.SKILL_NAME.fullmatch(queued.skill):
        return profile.skills.locate(str(profile.skills.path_for_new(str(Path(queued.category, queued.skill)))))
    if queued.action in ("patch", "edit") and (found := profile.skills.find(queued.skill)):
        return profile.skills.locate(str(found))
    raise Refused(say("edit.no_file"))
