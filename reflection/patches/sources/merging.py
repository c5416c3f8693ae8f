"""When a profile's standing lessons near their limit, one card that merges or retires some."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import standing
from reflection.files.changes import Change
from reflection.files.disk import text_of
from reflection.files.writer import digest
from reflection.llm.client import NoAnswer
from reflection.llm.models import Models
from reflection.patches import aiming
from reflection.patches.provenance import Sources, unsourced
from reflection.patches.review import Review
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.lesson import Lesson
from reflection.records.patch import Patch, PatchStatus
from reflection.store import Store
from reflection.study.merge import Merge, Merges, StandingLine, merge
from reflection.wording import say

NEARLY_FULL = 0.8 * standing.MAX_CHARS
FULL = 0.95 * standing.MAX_CHARS
ROOMY = 0.72 * standing.MAX_CHARS  # near enough for the card to stay short


class ListedLine(NamedTuple):
    place: int  # among the file's lines
    text: str
    lesson: Lesson


def is_making_room(store: Store) -> bool:
    return bool(_merges(store, "pending"))


@dataclass(frozen=True)
class Merger:
    store: Store
    clock: Clock
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models

    def offer_merge(self) -> None:
        """Offered once for each state of the file, one at a time. After a no, it waits until room has run out."""
        if is_making_room(self.store):
            return
        answered = _merges(self.store, "applied", "rejected")
        limit = FULL if answered and answered[-1].status == "rejected" else NEARLY_FULL
        for profile in self.profiles:
            text = text_of(standing.path_in(profile.skills))
            version = digest(text.encode())
            if len(text) > limit and self.store.fact(f"merge offered {profile.name}") != version:
                copies = aiming.copies_of_skill(standing.NAME, [profile], self.profiles)
                with suppress(NoAnswer):  # the model is asked again tomorrow
                    with suppress(Refused):  # this version cannot be shortened
                        self.review.propose(self._merged(profile, copies, text))
                    for holder, _ in copies:
                        self.store.set_fact(f"merge offered {holder.name}", version)
                return

    def _merged(self, profile: Profile, copies: aiming.Copies, text: str) -> Patch:
        listed = self._lessons_in(profile, text)
        shown = [self._described(each) for each in listed]
        excess = int(len(text) - ROOMY)
        if shown and (model := self.models.of(profile.name)):
            with suppress(Refused):
                return self._patch(copies, text, listed, merge(model, shown, excess))
        return self._patch(copies, text, listed, _least_used(shown, excess))

    def _lessons_in(self, profile: Profile, text: str) -> list[ListedLine]:
        """The lines that the owner wrote by hand are not among them."""
        lessons = [lesson for lesson in self.store.lessons.in_force() if lesson.is_standing]
        by_line = {line: lesson for lesson in lessons for line in lesson.lines_in(profile.name)}
        lines = enumerate(text.split("\n"))
        return [ListedLine(place, line, by_line[line.strip()]) for place, line in lines if line.strip() in by_line]

    def _described(self, line: ListedLine) -> StandingLine:
        record = self.store.lesson_uses.track_record(line.lesson.wordings)
        age = self.clock.now() - line.lesson.worded_at
        return StandingLine(self.redact(line.text), days_old=int(age / DAY), applied=record.judged)

    def _patch(self, copies: aiming.Copies, text: str, listed: list[ListedLine], reply: Merges) -> Patch:
        shorter = _rewritten(text.split("\n"), [each.place for each in listed], reply.changes)
        if len(shorter) >= len(text) or unsourced(shorter, Sources(trusted=text)):
            raise Refused(say("guard.no_change"))
        edit = Change.to_text(text.encode(), shorter)
        patch = self.review.vet(aiming.patch_for(copies, edit.old, edit.new, source="merge", reason=reply.reason))
        removed, added = len(patch.first_target.removed), len(patch.first_target.added)
        patch.suggested_change = say("follow_up.merges" if added else "follow_up.retires", removed=removed, added=added)
        patch.replaces = aiming.lessons_replaced_by(patch, self.store.patches.that_are("applied"))
        merged = _merged_and_not_retired(listed, reply.changes)
        patch.rewords = [name for name in patch.replaces if name in merged]
        return patch


def _merges(store: Store, *statuses: PatchStatus) -> list[Patch]:
    return [patch for patch in store.patches.that_are(*statuses) if patch.source == "merge"]


def _merged_and_not_retired(listed: list[ListedLine], changes: list[Merge]) -> set[str]:
    numbers = {number for change in changes if change.new_text.strip() for number in change.lines}
    return {line.lesson.patch.id for number, line in enumerate(listed, 1) if number in numbers}


def _rewritten(lines: list[str], places: list[int], changes: list[Merge]) -> str:
    """A change's wording takes the place of its first line. A line is changed at most once."""
    result: list[str | None] = list(lines)
    unused = dict(enumerate(places, 1))
    for change in changes:
        words = " ".join(change.new_text.split()).removeprefix("- ")
        changed = [unused.pop(number) for number in change.lines if number in unused]
        for place in changed:
            result[place] = None
        if changed and words:
            result[changed[0]] = f"- {words}"
    return "\n".join(line for line in result if line is not None)


def _least_used(lines: list[StandingLine], excess: int) -> Merges:
    """Where no model has merged any lines, the oldest of those that came up least are offered for retirement."""
    retired = []
    for number, line in sorted(enumerate(lines, 1), key=lambda pair: (pair[1].applied, -pair[1].days_old)):
        if excess > 0:
            retired.append(number)
            excess -= len(line.text)
    return Merges(changes=[Merge(lines=retired)], reason=say("follow_up.oldest"))
