"""Turns the model's reply into a patch that the guard has passed."""

from contextlib import suppress
from dataclasses import dataclass

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import markdown, standing
from reflection.lessons.publishing import is_for_the_plugin
from reflection.patches import aiming
from reflection.patches.guard import sentences_from
from reflection.patches.provenance import Sources, unsourced
from reflection.patches.review import Review
from reflection.patches.sources.assigning import missing_tools
from reflection.patches.sources.placing import proposed_scope, standing_patch
from reflection.patches.sources.stopping import with_stop
from reflection.patches.trust import sources_of, typed_by_the_owner
from reflection.portable import lists
from reflection.privacy.redact import Redactor
from reflection.records.incident import Incident
from reflection.records.patch import Patch
from reflection.records.stop import Stop
from reflection.store import Store
from reflection.study.draft import Assignment, Draft
from reflection.study.passages import Logs
from reflection.wording import say


class Declined(Exception):
    """The model saw no edit worth making. The text is its reason."""


class LeftToTheOwner(Declined):
    """The text is what they must do."""


@dataclass(frozen=True)
class Vetter:
    store: Store
    clock: Clock
    redact: Redactor
    review: Review
    profiles: list[Profile]
    logs: Logs

    def vetted(self, reply: Draft, assignment: Assignment, profiles: list[Profile]) -> Patch:
        """Raises Declined or Refused. Its stop has yet to be tried."""
        if assignment.all_profiles and (assignment.wish or _rests_on_the_owners_words(reply, assignment)):
            profiles = [each for each in self.profiles if each.name in reply.profiles] or profiles
        transcripts = [found[0] for episode in assignment.seen_in if (found := self.logs.transcript(episode))]
        sources = sources_of(assignment, transcripts)
        if reply.action == "stop" and assignment.earlier and assignment.may_stop:
            return with_stop(assignment.earlier, self._stop_in(reply, sources))
        patch = self._aimed(_naming_its_guest(reply, assignment), assignment, profiles)
        typed_before = assignment.earlier.owners_sentences if assignment.earlier else []
        typed = [*typed_by_the_owner(assignment, transcripts), *typed_before]
        patch.owners_sentences = sentences_from(patch.addition, typed)
        added = lists.COMMENT.sub("", "\n".join(self.review.vet(patch).own_lines(patch.first_target)))
        self._expect_a_source(added, sources)
        if assignment.may_stop and is_for_the_plugin(patch):
            with suppress(Refused):  # the lesson goes on without it
                patch.stop = self._stop_in(reply, sources)
        if patch.stop and not assignment.wish and self._is_foreign_everywhere(patch):
            patch.stop.tools = []  # its words, and the rest of its stop, may still suit
        self.leave_out_profiles_without_its_tools(patch, assignment.examples, assignment.wish)
        if patch.kind == "memory":
            assignment.knowledge.profile.check_memory_entry(patch.new_text)
        patch.replaces = aiming.lessons_replaced_by(patch, self.store.patches.that_are("applied"))
        return patch

    def leave_out_profiles_without_its_tools(self, patch: Patch, examples: list[Incident], wish: str = "") -> None:
        """A lesson may name a missing tool only if it is about that tool's failure, or the owner wrote it so."""
        excused = " ".join([patch.old_text_pattern, wish, *(each.tool for each in examples)])
        lacking = {
            target.profile: tool
            for target in patch.targets
            for tool in missing_tools(self.store, self.clock, target.profile)
            if markdown.mentions(patch.addition, tool) and not markdown.mentions(excused, tool)
        }
        for profile in aiming.profiles_in(patch.targets, self.profiles):
            if not wish and (foreign := aiming.foreign_tools(patch, profile, self.profiles)):
                lacking[profile.name] = foreign[0]
        patch.targets = [target for target in patch.targets if target.profile not in lacking]
        if not patch.targets_that_are("pending"):
            raise Refused(say("guard.missing_tool", tools=sorted(set(lacking.values()))))

    def _is_foreign_everywhere(self, patch: Patch) -> bool:
        profiles = aiming.profiles_in(patch.targets, self.profiles)
        return all(aiming.foreign_tools(patch, each, self.profiles) for each in profiles)

    def _stop_in(self, reply: Draft, sources: Sources) -> Stop | None:
        """The agent is told to run what meets a stop, so that needs a source too. Raises Refused if it has none."""
        if not reply.stop:
            return None
        for command in reply.stop.unless_ran:
            self._expect_a_source(f"Run `{command}`", sources)
        return Stop(**reply.stop.model_dump())

    def _expect_a_source(self, text: str, sources: Sources) -> None:
        if stranger := unsourced(text, sources):
            raise Refused(say("guard.unsourced", text=self.redact.brief(stranger, 80)))

    def _aimed(self, reply: Draft, assignment: Assignment, profiles: list[Profile]) -> Patch:
        old, new = reply.old_text, reply.new_text
        fields = {
            "reason": reply.reason,
            "suggested_change": reply.summary,
            "acts_after_the_error": reply.after_the_error,
        }
        if reply.action == "standing" or (reply.action == "skill" and reply.skill == standing.NAME):
            return self._standing(reply, assignment, profiles).model_copy(update=fields)
        if reply.action in ("skill", "new_skill") and proposed_scope(reply, assignment).person:
            raise Refused(say("scope.must_stand"))
        if reply.action == "skill":
            holder = assignment.knowledge.holder_of(reply.skill)
            if holder in assignment.knowledge.neighbours and holder not in profiles:
                profiles = [holder]
            others = profiles if assignment.wish else self.profiles  # the owner has chosen the profiles
            return aiming.patch_for(aiming.copies_of_skill(reply.skill, profiles, others), old, new, "skill", **fields)
        if reply.action == "new_skill":
            return aiming.new_skill(profiles, reply.skill, reply.description, new, **fields)
        if reply.action == "memory" and (assignment.wish or _rests_on_the_owners_words(reply, assignment)):
            return aiming.memory_entry(profiles, old, new, **fields)
        raise (LeftToTheOwner if reply.for_owner else Declined)(self.redact.brief(reply.reason, 300))

    def _standing(self, reply: Draft, assignment: Assignment, profiles: list[Profile]) -> Patch:
        here = assignment.knowledge.profile.name
        lessons = [each for each in self.store.lessons.in_force() if each.is_standing and each.lines_in(here)]
        visible = [each for each in lessons if each.patch.scope.person in ("", assignment.person)]
        patch = standing_patch(reply, assignment, profiles, visible)
        patch.cues = [cue for cue in patch.cues if not self.redact.finds_secret(cue)]
        return patch


def _cited(reply: Draft, assignment: Assignment) -> list[Incident]:
    return list(assignment.examples_named(reply.examples).values()) or assignment.examples


def _rests_on_the_owners_words(reply: Draft, assignment: Assignment) -> bool:
    said = [each for each in _cited(reply, assignment) if each.said]
    return bool(said) and all(each.is_from_owner for each in said)


def _naming_its_guest(reply: Draft, assignment: Assignment) -> Draft:
    """The agent takes a lesson for its owner's word, so one that only others asked for must say who."""
    speakers = [each.speaker for each in _cited(reply, assignment) if each.said and each.speaker]
    if assignment.wish or not speakers or any(each.is_owner for each in speakers) or not reply.new_text.strip():
        return reply
    names = list(dict.fromkeys(each.label for each in speakers))
    if any(name in reply.new_text for name in names):
        return reply
    return reply.model_copy(update={"new_text": reply.new_text.rstrip() + say("draft.asked_by", names=names)})
