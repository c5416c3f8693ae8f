"""What a lesson for one issue may rest on, and which model may see it."""

from dataclasses import dataclass
from functools import cached_property

from reflection.engine import Engine
from reflection.files import catalog, markdown
from reflection.llm.client import Model
from reflection.llm.models import Models
from reflection.patches.guard import Sources
from reflection.patches.sources import aiming
from reflection.records.base import Level
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.study.draft import Brief
from reflection.study.prompting import best_for, examples

EXAMPLES = 3
ENOUGH_EPISODES = 3
REJECTIONS = 5
LESSON_CHARS = 200


@dataclass
class Grounds:
    engine: Engine
    models: Models
    issue: Issue

    @cached_property
    def incidents(self) -> list[Incident]:
        """Not those aimed at what the user denied: what worked there may be a way round it."""
        return [incident for incident in self.engine.store.incidents(self.issue) if not incident.denied]

    @cached_property
    def model(self) -> Model | None:
        """A lesson needs a source, so this is the one that saw what worked, or what the user said."""
        return best_for(self.models, (each for each in self.incidents if each.recovery or each.said))[0]

    @cached_property
    def evidence(self) -> list[Incident]:
        """The incidents that the model may read."""
        return [
            each
            for each in self.incidents
            if self.model and self.models.reader_of(each.profile, each.endpoint) is self.model
        ]

    @cached_property
    def examples(self) -> list[Incident]:
        return examples(self.evidence, EXAMPLES)

    @cached_property
    def skills(self) -> dict[str, aiming.Copies]:
        return aiming.loaded_skills(self.engine, self.issue, self.evidence)

    @cached_property
    def profiles(self) -> set[str]:
        """Those whose skills the model may read."""
        return {profile.name for profile in self.engine.profiles() if self.models.of(profile.name) is self.model}

    @property
    def is_enough(self) -> bool:
        """The user's word is. So is half of the episodes, to mend a skill that led to a fault. Otherwise three."""
        struck, worked = _episodes(self.evidence)
        needed = min(struck / 2, ENOUGH_EPISODES) if self.skills and self.issue.is_fault else ENOUGH_EPISODES
        return any(incident.said for incident in self.evidence) or worked >= needed

    @property
    def confidence(self) -> Level:
        struck, worked = _episodes(self.incidents)
        cure_is_doubtful = worked <= struck / 2 and not self.issue.corrections
        return "medium" if self.issue.confidence == "high" and cure_is_doubtful else self.issue.confidence

    def brief(self, tonight: list[Patch]) -> Brief:
        """`tonight` are the drafts that are not stored yet."""
        redact, issue = self.engine.redact, self.issue
        homes = [path for profile, path in aiming.pitfalls_of(self.engine, issue) if profile.name in self.profiles]
        others = [
            patch
            for patch in [*self.engine.store.patches(), *tonight]
            if all(target.profile in self.profiles for target in patch.targets)
        ]
        struck, worked = _episodes(self.evidence)
        return Brief(
            examples=self.examples,
            struck=struck,
            worked=worked if issue.is_fault else 0,
            skills={name: redact(catalog.text_of(copies[0][1])) for name, copies in self.skills.items()},
            pitfalls=redact(markdown.split(catalog.text_of(homes[0]))[1]) if homes else "",
            keywords=[issue.name, issue.tool, *(sign.partition(":")[2] for sign in issue.subjects)],
            waiting=[_gist(each) for each in others if each.status == "pending" and each.issue not in (None, issue.id)],
            rejections=[(_gist(each), each.rejected_for) for each in others if each.status == "rejected"][-REJECTIONS:],
        )

    def sources(self, brief: Brief) -> Sources:
        trusted, output = [brief.wish, *brief.skills.values(), brief.pitfalls or ""], []
        for incident in self.evidence:
            trusted += [incident.said, incident.request]
            output += [incident.excerpt, *(each.result for each in incident.earlier)]
            if incident.recovery:
                for call, _, result in (call.partition(" -> ") for call in incident.recovery.calls):
                    trusted.append(call)
                    output += [result, incident.recovery.result]
        return Sources("\n".join(trusted), "\n".join(output))


def _episodes(incidents: list[Incident]) -> tuple[int, int]:
    """How many were struck, and in how many of them something then worked."""
    return len({each.episode for each in incidents}), len({each.episode for each in incidents if each.recovery})


def _gist(patch: Patch) -> str:
    return patch.addition.removeprefix(patch.old_text_pattern).strip()[:LESSON_CHARS]
