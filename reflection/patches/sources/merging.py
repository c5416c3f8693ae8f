"""When a profile's standing lessons near their limit, one card that merges or retires some."""

from contextlib import suppress

from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.files import skills, standing
from reflection.files.changes import Change
from reflection.files.writer import digest
from reflection.llm.client import NoAnswer
from reflection.llm.models import Models
from reflection.patches import aiming
from reflection.patches.provenance import Sources, unsourced
from reflection.patches.review import Review
from reflection.records.base import DAY
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.study.merge import Merge, Merges, StandingLine, merge
from reflection.wording import say

NEARLY_FULL = 0.8 * standing.MAX_CHARS
FULL = 0.95 * standing.MAX_CHARS
ROOMY = 0.72 * standing.MAX_CHARS  # near enough for the card to stay short


def is_making_room(store: Store) -> bool:
    return any(patch.source == "merge" for patch in store.patches.that_are("pending"))


def offer_merge(review: Review, models: Models) -> None:
    """Offered once for each state of the file, one at a time. After a no, it waits until room has run out."""
    if is_making_room(review.store):
        return
    answered = [patch for patch in review.store.patches.that_are("applied", "rejected") if patch.source == "merge"]
    limit = FULL if answered and answered[-1].status == "rejected" else NEARLY_FULL
    for profile in review.profiles():
        text = skills.text_of(standing.path_in(profile))
        version = digest(text.encode())
        if len(text) > limit and review.store.fact(f"merge offered {profile.name}") != version:
            with suppress(NoAnswer):  # the model is asked again tomorrow
                with suppress(Refused):  # this version cannot be shortened
                    review.propose(_merged(review, models, profile, text))
                for holder, _ in aiming.copies_of_skill(standing.NAME, [profile], review.profiles()):
                    review.store.set_fact(f"merge offered {holder.name}", version)
            return


def _merged(review: Review, models: Models, profile: Profile, text: str) -> Patch:
    applied = [patch for patch in review.store.patches.that_are("applied") if patch.kind == "standing"]
    lessons = {line: patch for patch in applied for line in patch.lesson_in(profile.name).split("\n")}
    lines = text.split("\n")
    places = [index for index, line in enumerate(lines) if line and line.strip() in lessons]  # not the owner's own
    shown = [_described(review, lines[index], lessons[lines[index].strip()]) for index in places]
    excess = int(len(text) - ROOMY)

    def as_patch(reply: Merges) -> Patch:
        shorter = _rewritten(lines, places, reply.changes)
        if len(shorter) >= len(text) or unsourced(shorter, Sources(trusted=text)):
            raise Refused(say("guard.no_change"))
        edit = Change.to_text(text.encode(), shorter)
        copies = aiming.copies_of_skill(standing.NAME, [profile], review.profiles())
        patch = review.vet(aiming.patch_for(copies, edit.old, edit.new, source="merge", reason=reply.reason))
        removed, added = len(patch.first_target.removed), len(patch.first_target.added)
        patch.suggested_change = say("follow_up.merges" if added else "follow_up.retires", removed=removed, added=added)
        patch.replaces = aiming.lessons_replaced_by(patch, applied)
        return patch

    if shown and (model := models.of(profile.name)):
        with suppress(Refused):
            return as_patch(merge(model, shown, excess))
    return as_patch(_least_used(shown, excess))


def _rewritten(lines: list[str], places: list[int], changes: list[Merge]) -> str:
    """A change's wording takes the place of its first line. A line is changed at most once."""
    result: list[str | None] = list(lines)
    unused = dict(enumerate(places, 1))
    for change in changes:
        wording = " ".join(change.new_text.split()).removeprefix("- ")
        for order, place in enumerate(unused.pop(number) for number in change.lines if number in unused):
            result[place] = f"- {wording}" if wording and not order else None
    return "\n".join(line for line in result if line is not None)


def _described(review: Review, line: str, lesson: Patch) -> StandingLine:
    record, age = review.store.lesson_uses.record_of(lesson), review.clock.now() - (lesson.decided or 0)
    return StandingLine(review.redact(line), days_old=int(age / DAY), applied=record.judged)


def _least_used(lines: list[StandingLine], excess: int) -> Merges:
    """Where no model has merged any lines, the oldest of those that came up least are offered for retirement."""
    retired = []
    for number, line in sorted(enumerate(lines, 1), key=lambda pair: (pair[1].applied, -pair[1].days_old)):
        if excess > 0:
            retired.append(number)
            excess -= len(line.text)
    return Merges(changes=[Merge(lines=retired)], reason=say("follow_up.oldest"))
