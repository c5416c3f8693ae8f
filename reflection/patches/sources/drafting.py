"""From evidence, or from the owner's wish, to a patch that the model wrote and the guard has passed."""

from dataclasses import dataclass, replace
from functools import partial

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import markdown, standing
from reflection.lessons.publishing import is_for_the_plugin
from reflection.lessons.stop_trial import Candidate, StopTrial
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.owners import Owners
from reflection.patches import aiming
from reflection.patches.guard import sentences_from
from reflection.patches.provenance import Sources, unsourced
from reflection.patches.review import Review
from reflection.patches.sources.placing import proposed_scope, standing_patch
from reflection.patches.sources.stopping import with_stop
from reflection.patches.trust import sources_of, typed_by_the_owner
from reflection.portable import lists
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.patch import Patch, PatchStatus
from reflection.records.stop import Stop
from reflection.store import Store
from reflection.study.draft import Assignment, Draft, draft
from reflection.study.join import best_examples
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Logs, Passage
from reflection.wording import say

EXAMPLES = 4
LOADED_SKILLS = 2
REJECTIONS = 8
CONVERSATIONS_SEARCHED = 12  # for a command that worked, and for where an address came from
RECENT = 7 * DAY  # for so long, a tool that was missing in just one conversation counts as missing


class Declined(Exception):
    """The model saw no edit worth making. The text is its reason."""


class LeftToTheOwner(Declined):
    """The text is what they must do."""


Order = tuple[Assignment, list[Profile]]  # with the profiles that its lesson is for
Outcome = tuple[Patch, Draft] | Declined | Refused | NoAnswer


@dataclass
class Drafter:
    store: Store
    clock: Clock
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models
    logs: Logs
    knowledge: dict[str, Knowledge]  # by profile
    owners: Owners

    def assignment(self, model: Model, profile: str, incidents: list[Incident]) -> Assignment:
        """What to show the model, which may read that profile and those incidents."""
        knowledge, examples = self.knowledge[profile], best_examples(incidents, EXAMPLES)
        rejected = [patch for patch in self._readable(model, "rejected") if patch.diff]
        person = self._person_behind(incidents)
        subject = " ".join(f"{each.said} {each.note} {each.excerpt}" for each in examples)
        folders = self._projects_of(examples)
        return Assignment(
            replace(knowledge, person=person, subject=subject),
            examples,
            episodes=len({incident.episode for incident in incidents}),
            seen_in=list(dict.fromkeys(each.episode for each in [*examples, *incidents]))[:CONVERSATIONS_SEARCHED],
            skills=_skills_loaded_in(examples, knowledge),
            missing_tools=sorted(self._missing_tools(profile)),
            waiting=self.waiting_edits(model),
            rejections=[(_in_brief(patch), patch.rejected_for) for patch in rejected[-REJECTIONS:]],
            all_profiles=list(self.knowledge),
            today=self.clock.day(),
            projects=folders,
            told=knowledge.instructions_about(subject, folders),
            person=person,
            may_stop=knowledge.profile.can_stop_calls,
        )

    def waiting_edits(self, model: Model) -> list[str]:
        return [_in_brief(patch) for patch in self._readable(model, "pending")]

    def focus(self, assignment: Assignment, person: str, subject: str) -> None:
        """For a lesson whose person and subject do not follow from its examples."""
        assignment.person = person
        assignment.knowledge = replace(assignment.knowledge, person=person, subject=subject)

    def show_other_skills(self, model: Model, assignment: Assignment, others: list[Profile]) -> None:
        """Adds the skills that only these profiles have, as far as the model may read them."""
        known = assignment.knowledge.skills.keys()
        with_more = [each for each in others if self.knowledge[each.name].skills.keys() - known]
        neighbours = tuple(each for each in with_more if self.models.of(each.name) is model)
        assignment.knowledge = replace(assignment.knowledge, neighbours=neighbours)

    def write(self, model: Model, assignment: Assignment, profiles: list[Profile]) -> tuple[Patch, Draft]:
        """Raises Declined, Refused or NoAnswer."""
        [outcome] = self.write_all(model, [(assignment, profiles)])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def write_all(self, model: Model, orders: list[Order]) -> list[Outcome]:
        """They are for one profile and one person. A draft that is refused gets a second try, with the reason."""
        passages_of = partial(self.passages_for, model)
        replies = draft(model, [assignment for assignment, _ in orders], passages_of)
        outcomes = [self._outcome(reply, *order) for reply, order in zip(replies, orders, strict=True)]
        outcomes = self._with_stops_tried(outcomes, orders)
        again = {
            index: _with_objection(orders[index][0], reply, outcome)
            for index, (reply, outcome) in enumerate(zip(replies, outcomes, strict=True))
            if isinstance(reply, Draft) and isinstance(outcome, Refused)
        }
        retried, replies = [orders[index] for index in again], draft(model, list(again.values()), passages_of)
        second = [self._outcome(reply, *order) for reply, order in zip(replies, retried, strict=True)]
        for index, outcome in zip(again, self._with_stops_tried(second, retried), strict=True):
            outcomes[index] = outcome
        return outcomes

    def passages_for(self, model: Model, episode: EpisodeKey) -> list[Passage]:
        """Returns no passages if the conversation has moved to another model since it was read."""
        reader = self.models.reader_of(episode[0], self.store.episodes.endpoint_of(episode))
        return (self.logs.passages(episode) or []) if reader is model else []

    def leave_out_profiles_without_its_tools(self, patch: Patch, examples: list[Incident], wish: str = "") -> None:
        """A lesson may name a missing tool only if it is about that tool's failure, or the owner wrote it so."""
        excused = " ".join([patch.old_text_pattern, wish, *(each.tool for each in examples)])
        lacking = {
            target.profile: tool
            for target in patch.targets
            for tool in self._missing_tools(target.profile)
            if markdown.mentions(patch.addition, tool) and not markdown.mentions(excused, tool)
        }
        for profile in aiming.profiles_in(patch.targets, self.profiles):
            if not wish and (foreign := aiming.foreign_tools(patch, profile, self.profiles)):
                lacking[profile.name] = foreign[0]
        patch.targets = [target for target in patch.targets if target.profile not in lacking]
        if not patch.targets_that_are("pending"):
            raise Refused(say("guard.missing_tool", tools=sorted(set(lacking.values()))))

    def _person_behind(self, incidents: list[Incident]) -> str:
        """Whose own lesson it is to be. Empty if it is for everyone."""
        people = {each.speaker.person for each in incidents if each.said and each.speaker}
        profiles = {each.profile for each in incidents}
        if any(each.is_personal for each in incidents) and any(map(self.owners.people_of, profiles)):
            return (people.pop() if len(people) == 1 else "") or lists.OWNER  # a stranger may write tomorrow
        has_other_grounds = any(each.recovery and not each.said for each in incidents)
        if len(people) != 1 or has_other_grounds or not any(map(self.owners.is_shared, profiles)):
            return ""
        return people.pop()

    def _projects_of(self, examples: list[Incident]) -> list[str]:
        found = filter(None, map(self.logs.transcript, dict.fromkeys(each.episode for each in examples)))
        return list(dict.fromkeys(redact.name(each.project) for each, redact in found if each.project))

    def _readable(self, model: Model, status: PatchStatus) -> list[Patch]:
        """The patches that this model may be shown."""
        patches = [patch for patch in self.store.patches.that_are(status) if patch.kind not in ("settings", "project")]
        return [patch for patch in patches if all(self.models.of(each.profile) is model for each in patch.targets)]

    def _outcome(self, reply: Draft | NoAnswer, assignment: Assignment, profiles: list[Profile]) -> Outcome:
        if isinstance(reply, NoAnswer):
            return reply
        assignment.is_about_memory |= reply.action == "memory"
        try:
            return self.vetted(reply, assignment, profiles), reply
        except (Declined, Refused) as reason:
            return reason

    def _with_stops_tried(self, outcomes: list[Outcome], orders: list[Order]) -> list[Outcome]:
        """A lesson whose stop fails its trial goes on without it. A rewording keeps the stop that it had."""
        patches = {n: outcome[0] for n, outcome in enumerate(outcomes) if isinstance(outcome, tuple)}
        candidates = {n: _candidate(patch, patch.stop, orders[n][0]) for n, patch in patches.items() if patch.stop}
        results = StopTrial(self.logs.scanner, self.profiles).try_all(list(candidates.values()))
        outcomes = list(outcomes)
        for n, result in zip(candidates, results, strict=True):
            patches[n].stop = None if isinstance(result, Refused) else result
            if isinstance(result, Refused) and _rests_on_its_stop(outcomes[n]):
                outcomes[n] = result
        for n, patch in patches.items():
            if (earlier := orders[n][0].earlier) and not _rests_on_its_stop(outcomes[n]):
                patch.stop = patch.stop or earlier.stop
        return outcomes

    def vetted(self, reply: Draft, assignment: Assignment, profiles: list[Profile]) -> Patch:
        """Raises Declined or Refused. Its stop has yet to be tried."""
        if assignment.all_profiles and (assignment.wish or _rests_on_the_owners_words(reply, assignment)):
            profiles = [each for each in self.profiles if each.name in reply.profiles] or profiles
        transcripts = [found[0] for episode in assignment.seen_in if (found := self.logs.transcript(episode))]
        sources = sources_of(assignment, transcripts)
        stop = _stop_in(reply, sources) if assignment.may_stop else None
        if reply.action == "stop" and assignment.earlier and assignment.may_stop:
            return with_stop(assignment.earlier, stop)
        patch = self._aimed(_naming_its_guest(reply, assignment), assignment, profiles)
        typed_before = assignment.earlier.owners_sentences if assignment.earlier else []
        typed = [*typed_by_the_owner(assignment, transcripts), *typed_before]
        patch.owners_sentences = sentences_from(patch.addition, typed)
        added = lists.COMMENT.sub("", "\n".join(self.review.vet(patch).own_lines(patch.first_target)))
        if stranger := unsourced(added, sources):
            raise Refused(say("guard.unsourced", text=self.redact.brief(stranger, 80)))
        self.leave_out_profiles_without_its_tools(patch, assignment.examples, assignment.wish)
        if patch.kind == "memory":
            assignment.knowledge.profile.check_memory_entry(patch.new_text)
        patch.replaces = aiming.lessons_replaced_by(patch, self.store.patches.that_are("applied"))
        patch.stop = stop if is_for_the_plugin(patch) else None
        return patch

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

    def _missing_tools(self, profile: str) -> set[str]:
        return {
            issue.name
            for issue in self.store.issues.about_missing_tools(self.clock.now() - RECENT)
            if profile in issue.profiles and not (issue.verdict.seen_working or issue.done_at)
        }


def _stop_in(reply: Draft, sources: Sources) -> Stop | None:
    """The agent is told to run what meets a stop, so that needs a source as a lesson's own commands do."""
    if not reply.stop:
        return None
    is_sourced = not any(unsourced(f"Run `{each}`", sources) for each in reply.stop.unless_ran)
    return Stop(**reply.stop.model_dump()) if is_sourced else None


def _candidate(patch: Patch, stop: Stop, assignment: Assignment) -> Candidate:
    worded = assignment.earlier if patch.stop_for and assignment.earlier else patch
    candidate = Candidate(stop, [each.profile for each in worded.places], worded.scope, set(assignment.seen_in))
    candidate.is_a_precaution = not assignment.earlier and all(each.kind == "wish" for each in assignment.examples)
    return candidate


def _rests_on_its_stop(outcome: Outcome) -> bool:
    return isinstance(outcome, tuple) and outcome[1].action == "stop"


def _with_objection(assignment: Assignment, reply: Draft, refusal: Refused) -> Assignment:
    if reply.action == "stop":
        return replace(assignment, objection=f"Your stop was refused: {refusal}")
    earlier = Patch(skill_name=reply.skill or reply.action, old_text_pattern=reply.old_text, new_text=reply.new_text)
    return replace(assignment, earlier=earlier, objection=f"It was refused: {refusal}")


def _skills_loaded_in(examples: list[Incident], knowledge: Knowledge) -> dict[str, str]:
    names = dict.fromkeys(name for each in reversed(examples) for name in each.skills if name != standing.NAME)
    texts = [(name, text) for name in names if (text := knowledge.text_of_skill(name))]
    return dict(texts[:LOADED_SKILLS])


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


def _in_brief(patch: Patch) -> str:
    """What it adds or, if it adds nothing, what it takes out."""
    lines = [line for line in patch.first_target.removed if line.strip() and line not in patch.preamble.split("\n")]
    return "\n".join(["Take out:", *lines]) if patch.is_removal or not patch.gist else patch.gist
