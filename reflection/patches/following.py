"""The file is the truth: brings the record of lessons in line with what was edited, added or lost by hand."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.lessons.hand_edits import Comparison, Lost
from reflection.lessons.identity import record_wording
from reflection.lessons.publishing import RuleBooks
from reflection.patches.journal import Journal
from reflection.patches.planning import Planner
from reflection.patches.transitions import move
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.lesson import Lesson, LessonCopy
from reflection.records.patch import Patch, Target
from reflection.records.report import Event
from reflection.store import Store
from reflection.wording import say

KNOWN_PROFILES = "profiles whose lessons are followed"


@dataclass(frozen=True)
class FileFollower:
    store: Store
    clock: Clock
    redact: Redactor
    planner: Planner
    journal: Journal
    rule_books: RuleBooks
    profiles: Callable[[], list[Profile]]

    def follow_files(self) -> list[str]:
        """Then tells the plugins. Returns warnings."""
        profiles, warnings = self.profiles(), list[str]()
        with self.journal.locked():
            self._follow_moves()
            with self.store.transaction():
                known = self.store.fact(KNOWN_PROFILES, [profile.name for profile in profiles])
                found = sum(self._follow(profile, warnings, is_new=profile.name not in known) for profile in profiles)
                self.store.set_fact(KNOWN_PROFILES, sorted({*known, *(profile.name for profile in profiles)}))
                if found:
                    self.store.events.add(Event(kind="notice", text=say("notice.found", n=found)), self.clock.now())
            self._count_stops(profiles)
            return warnings + self.rule_books.publish(profiles)

    def _count_stops(self, profiles: list[Profile]) -> None:
        for profile in profiles:
            with suppress(OSError):  # the plugin's state says so
                since = min(self.store.stops.latest_in(profile.name), self.clock.now()) - DAY
                self.store.stops.add(profile.name, profile.stop_events(since))

    def _follow_moves(self) -> None:
        for lesson in self.store.lessons.in_force():
            if not all(Path(copy.path).exists() for copy in lesson.copies):
                self.planner.follow_moves(self.store.patches.get(lesson.patch.id))

    def _follow(self, profile: Profile, warnings: list[str], *, is_new: bool) -> int:
        """Returns how many lessons it found that were not known in any profile."""
        lessons = self.store.lessons.in_force()
        files = Comparison(profile, lessons)
        lost, unclaimed = files.differences()
        warnings += [say("notice.unreadable_list", path=path) for path in files.unreadable_lists()]
        for each in lost:
            self._note_loss(profile, each)
        if is_new:
            self._find_in_a_clone(profile, files, lessons)
        published = profile.published() if profile.has_plugin() else []
        in_skills = [each for each in published if not each.standing and files.holds_unclaimed(each.path, each.lines)]
        if not self.store.writes.last_id():  # the database was lost, and the plugin's list is all that is left of them
            unclaimed += [files.place(each.path, each.lines) for each in in_skills]
        storable = [place for place in unclaimed if not self._holds_a_secret(place)]
        if len(storable) < len(unclaimed):
            warnings.append(say("notice.secret_in_list", profile=profile.name))
        return self._take_in(profile, storable, published)

    def _note_loss(self, profile: Profile, lost: Lost) -> None:
        old = self.store.patches.get(lost.lesson.patch.id)
        next(place for place in old.places if place.path == lost.copy.path).status = "gone"
        is_over = not any(place.status == "applied" for place in old.places)
        if lost.now and not self._holds_a_secret(lost.now):
            new = self._new_wording(profile, lost.now, old)
            if is_over:
                move(old, "supersede", self.clock.now())
                old.replaced_by = new.id
        else:
            if is_over:
                move(old, "vanish", self._when_it_left(old, lost.copy))
            text = say("notice.gone", id=old.id, profiles=[profile.name])
            quoted = "" if lost.copy.person else old.skill_name
            self.store.events.add(Event(kind="notice", text=text, quoted=quoted), self.clock.now())
        if not is_over and not old.targets_that_are("applied"):  # only files that it never wrote are left to undo
            old.targets, old.kept, old.replaces = [*old.kept, *old.targets], [], []
        self.journal.save(old)

    def _when_it_left(self, patch: Patch, copy: Target) -> float:
        """When its file was last changed, as far as that is believable."""
        now = self.clock.now()
        last_dream = self.store.dreams.last(until=now)
        earliest = max(last_dream.at if last_dream else 0, (patch.decided or 0) + 1)
        with suppress(OSError):
            return min(max(Path(copy.path).stat().st_mtime, earliest), now)
        return now

    def _find_in_a_clone(self, profile: Profile, files: Comparison, lessons: list[Lesson]) -> None:
        """A new profile's skills may be copies of another's, lessons and all."""
        for lesson in lessons:
            if lesson.has_words and not lesson.is_standing and profile.name not in lesson.profiles:
                copy, path = lesson.copies[0], profile.skills.find(lesson.copies[0].file_name)
                lines = lesson.patch.own_lines(copy)
                if path and lesson.patch.type == "update" and files.holds_unclaimed(path, lines):
                    self._add_copy(lesson.patch.id, files.place(path, lines, before=copy.removed))

    def _take_in(self, profile: Profile, places: list[Target], published: list[LessonCopy]) -> int:
        """The same line in the same list of another profile is the same lesson."""
        lessons = self.store.lessons.in_force() if places else []
        known = {_identity(copy, each.patch): each.patch.id for each in lessons for copy in each.copies}
        as_published = {tuple(each.lines): each for each in published}
        new = [place for place in places if _identity(place) not in known]
        for place in places:
            if twin := known.get(_identity(place)):
                self._add_copy(twin, place)
        for place in new:
            patch = self._hand_patch(profile, place)
            if was := as_published.get(_identity(place)[1:]):
                patch.cues, patch.is_general, patch.stop = list(was.cues), was.is_general, was.stop
            self._store(patch)
        return len(new)

    def _new_wording(self, profile: Profile, place: Target, old: Patch) -> Patch:
        """The same edit in several profiles is one wording."""
        for lesson in self.store.lessons.wordings_in_force(old.lesson or ""):
            if any(_identity(copy, lesson.patch) == _identity(place) for copy in lesson.copies):
                return self._add_copy(lesson.patch.id, place)
        patch = self._hand_patch(profile, place)
        patch.rewords, patch.issue, patch.cues, patch.is_general = [old.id], old.issue, old.cues, old.is_general
        patch.acts_after_the_error, patch.is_private = old.acts_after_the_error, patch.is_private or old.is_private
        patch.stop = old.stop
        return self._store(patch)

    def _hand_patch(self, profile: Profile, place: Target) -> Patch:
        now = self.clock.now()
        return Patch(
            source="hand",
            status="applied",
            skill_name=profile.skills.name_in_patch(Path(place.path)),
            new_text="\n".join(place.added) + "\n",
            targets=[place],
            is_private=bool(place.person),
            created=now,
            decided=now,
            decided_by=say("card.by_hand"),
        )

    def _store(self, patch: Patch) -> Patch:
        self.store.patches.save(patch)  # which gives it the id that its lesson may take
        record_wording(self.store, patch)
        self.store.patches.save(patch)
        return patch

    def _add_copy(self, patch_id: str, place: Target) -> Patch:
        patch = self.store.patches.get(patch_id)
        patch.targets = [*(each for each in patch.targets if each.path != place.path), place]
        patch.kept = [each for each in patch.kept if each.path != place.path]
        self.store.patches.save(patch)
        return patch

    def _holds_a_secret(self, place: Target) -> bool:
        text = "\n".join(place.added)
        return self.redact.typed(text) != text


def _identity(place: Target, patch: Patch | None = None) -> tuple[str, ...]:
    lines = patch.own_lines(place) if patch else [line.strip() for line in place.added]
    return place.file_name, *lines
