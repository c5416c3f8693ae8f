"""Turns the skill edits that wait in Hermes's own queue into cards."""

from functools import partial
from pathlib import Path

from reflection.agents.hermes.files.queue import QueuedWrite, queued_writes
from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.files import skills
from reflection.files.editing import Document, edit_between
from reflection.files.writer import digest
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.records.patch import ASKED, Patch
from reflection.wording import say


def take_in(review: Review) -> int:
    """Offers each record as a patch, and returns how many are left to be decided in Hermes. It deletes none."""
    left = 0
    for profile in review.profiles():
        for queued in queued_writes(profile, partial(_text_of, profile)):
            try:
                has_card = _offer(review, profile, queued)
            except (Refused, OSError):
                has_card = False
            left += not has_card
    return left


def _text_of(profile: Profile, skill: str) -> str:
    return skills.text_of(path) if (path := skills.find_skill(profile, skill)) else ""


def _offer(review: Review, profile: Profile, queued: QueuedWrite) -> bool:
    """Returns whether a patch waits for this record."""
    earlier = review.store.patches.every()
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
    raw = skills.read_file(path)
    old, new = (text.replace("\r\n", "\n") for text in (queued.old, queued.new.removeprefix("\ufeff")))
    if queued.action == "edit":
        old, new = edit_between(Document(raw or b""), Document(new.encode(errors="surrogatepass")))
    kind = "create" if queued.action == "create" else "update"
    patch = aiming.patch_for([(profile, path)], old, new, type=kind, source="hermes", reason=queued.summary)
    patch.targets[0].pinned = digest(raw)
    return patch


def _skill(profile: Profile, queued: QueuedWrite) -> Path:
    if queued.action == "create" and skills.SKILL_NAME.fullmatch(queued.skill):
        return skills.locate(profile, str(Path("skills", queued.category, queued.skill, "SKILL.md")))
    if queued.action in ("patch", "edit") and (found := skills.find_skill(profile, queued.skill)):
        return skills.locate(profile, str(found))
    raise Refused(say("edit.no_file"))
