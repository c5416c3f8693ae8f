"""Gathers what the model is shown before it drafts a lesson."""

from dataclasses import dataclass, replace

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.files import standing
from reflection.lessons.stop_trial import evidence_of
from reflection.llm.client import Model
from reflection.llm.models import Models
from reflection.owners import Owners
from reflection.portable import lists
from reflection.records.base import DAY
from reflection.records.incident import Incident
from reflection.records.patch import Patch, PatchStatus
from reflection.store import Store
from reflection.study.draft import Assignment
from reflection.study.join import best_examples
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Logs

EXAMPLES = 4
LOADED_SKILLS = 2
REJECTIONS = 8
CONVERSATIONS_SEARCHED = 12  # for a command that worked, and for where an address came from
RECENT = 7 * DAY  # for so long, a tool that was missing in just one conversation counts as missing


@dataclass(frozen=True)
class Assigner:
    store: Store
    clock: Clock
    models: Models
    logs: Logs
    knowledge: dict[str, Knowledge]  # by profile
    owners: Owners

    def assignment(self, model: Model, profile: str, incidents: list[Incident], issue: str | None = None) -> Assignment:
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
            evidence=evidence_of(self.store, issue),
            skills=_skills_loaded_in(examples, knowledge),
            missing_tools=sorted(missing_tools(self.store, self.clock, profile)),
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


def missing_tools(store: Store, clock: Clock, profile: str) -> set[str]:
    return {
        issue.name
        for issue in store.issues.about_missing_tools(clock.now() - RECENT)
        if profile in issue.profiles and not (issue.verdict.seen_working or issue.done_at)
    }


def _skills_loaded_in(examples: list[Incident], knowledge: Knowledge) -> dict[str, str]:
    names = dict.fromkeys(name for each in reversed(examples) for name in each.skills if name != standing.NAME)
    texts = [(name, text) for name in names if (text := knowledge.text_of_skill(name))]
    return dict(texts[:LOADED_SKILLS])


def _in_brief(patch: Patch) -> str:
    """What it adds or, if it adds nothing, what it takes out."""
    lines = [line for line in patch.first_target.removed if line.strip() and line not in patch.preamble.split("\n")]
    return "\n".join(["Take out:", *lines]) if patch.is_removal or not patch.gist else patch.gist
