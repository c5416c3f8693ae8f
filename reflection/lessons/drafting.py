"""From an issue to a patch that has passed the guard."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from reflection import review
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.lessons import aiming, rules
from reflection.llm.client import Model
from reflection.llm.draft import Brief, Draft, ask_for_draft
from reflection.llm.models import Models
from reflection.llm.prompting import examples
from reflection.records import Incident, Issue, Patch
from reflection.skills import catalog, markdown, pitfalls
from reflection.skills.guard import Sources
from reflection.wording import say

EXAMPLES = 3
ENOUGH_RECOVERIES = 3
REJECTIONS = 5
WAITING_CHARS = 200


def deserves_a_draft(issue: Issue, patches: list[Patch]) -> bool:
    """One open patch an issue, and nothing is asked twice."""
    if not issue.notable or issue.muted or issue.stopped:
        return False
    if issue.done and issue.last_seen <= issue.pivot:
        return False
    own = [patch for patch in patches if patch.issue == issue.id]
    return all(patch.status in ("stale", "superseded", "dropped", "gone") for patch in own) and all(
        issue.last_seen > (patch.decided or 0) for patch in own if patch.status in ("gone", "dropped")
    )


@dataclass
class Drafter:
    engine: Engine
    models: Models
    issue: Issue
    others: list[tuple["Drafter", Patch]] = field(default_factory=list)  # what waits already, and who drafted it
    refusal: str = ""  # the guard's reason, if it refused the last draft

    @cached_property
    def incidents(self) -> list[Incident]:
        """Not those from an episode in which the user denied a command: what worked there may be a way round it."""
        store = self.engine.store
        denials = {
            strike.episode for issue in store.issues() if issue.cause == "denied" for strike in store.strikes(issue)
        }
        return [incident for incident in store.incidents(self.issue) if incident.episode not in denials]

    @cached_property
    def readable(self) -> tuple[Model | None, list[Incident]]:
        """A lesson needs a source, so the model is the one that saw what worked, or what the user said."""
        model, _ = self.models.best_for(incident for incident in self.incidents if incident.recovery or incident.said)
        return model, [each for each in self.incidents if model and self.models.that_saw(each.endpoint) is model]

    @cached_property
    def examples(self) -> list[Incident]:
        return examples(self.readable[1], EXAMPLES)

    @cached_property
    def skills(self) -> dict[str, aiming.Copies]:
        return aiming.loaded_skills(self.engine, self.issue, self.readable[1])

    def draft(self) -> Patch | None:
        """The model's patch, or code's own if the model could not give one. None if there is nothing to teach."""
        if patch := self._vetted(rules.better_description(self.engine, self.issue, self.incidents)):
            return patch
        if self.readable[0] and self._is_well_founded():
            if self.issue.episodes < 2 * self.issue.fruitless_at:
                return None
            patch, has_declined = self.ask()
            if has_declined or self.refusal:
                self.give_it_a_rest()
            if patch or has_declined:
                return patch
        return self._vetted(rules.rule_for(self.engine, self.issue, self.incidents))

    def ask(self, earlier: Patch | None = None, objection: str = "") -> tuple[Patch | None, bool]:
        """The model's patch, and whether it found nothing to teach. A refused draft gets a second try."""
        model, brief = self.readable[0], replace(self.brief(), earlier=earlier, objection=objection)
        for _ in range(2):
            if not (draft := model and ask_for_draft(model, brief)):
                break
            if not draft.skill:
                return None, True
            patch = self._aimed(draft)
            if self._vetted(patch, self._sources(brief, objection)):
                return patch, False
            brief = replace(brief, earlier=patch, objection=f"{objection}\nIt was refused: {self.refusal}".strip())
        return None, False

    def give_it_a_rest(self) -> None:
        """The model is not asked again until the issue has struck twice as many episodes."""
        with self.engine.store.editing(self.issue.id) as issue:
            issue.fruitless_at = issue.episodes

    def brief(self) -> Brief:
        redact, seen = self.engine.redact, {incident.profile for incident in self.readable[1]}
        homes = [path for profile, path in aiming.pitfalls_of(self.engine, self.issue) if profile.name in seen]
        reasons = [patch.rejected_for for patch in self.engine.store.patches("rejected") if patch.rejected_for]
        struck, worked = _episodes(self.readable[1])
        return Brief(
            struck=struck,
            worked=worked,
            examples=self.examples,
            skills={name: redact(catalog.text_of(copies[0][1])) for name, copies in self.skills.items()},
            pitfalls=redact(markdown.split(catalog.text_of(homes[0]))[1]) if homes else "",
            keywords=[self.issue.name, self.issue.tool, *(sign.partition(":")[2] for sign in self.issue.subjects)],
            waiting=[
                patch.addition.strip()[:WAITING_CHARS]
                for drafter, patch in self.others
                if drafter.readable[0] is self.readable[0]
            ],
            rejections=list(dict.fromkeys(reversed(reasons)))[:REJECTIONS],
        )

    def _is_well_founded(self) -> bool:
        """The user's word is enough. Otherwise a line in `local-pitfalls`, which every task reads, asks the most."""
        struck, worked = _episodes(self.readable[1])
        needed = min(struck / 2, ENOUGH_RECOVERIES) if self.skills else ENOUGH_RECOVERIES
        return any(incident.said for incident in self.readable[1]) or worked >= needed

    def _aimed(self, draft: Draft) -> Patch:
        fields = {"reason": draft.reason, "suggested_change": draft.summary, "lesson": draft.lesson}
        if draft.skill in self.skills:
            return aiming.patch_for(self.skills[draft.skill], draft.old_text, draft.new_text, **fields)
        copies = aiming.pitfalls_of(self.engine, self.issue)
        if draft.old_text:
            return aiming.patch_for(copies, draft.old_text, draft.new_text, preamble=pitfalls.preamble(), **fields)
        return aiming.pitfall_for(copies, draft.new_text, **fields)

    def _vetted(self, patch: Patch | None, sources: Sources | None = None) -> Patch | None:
        if not patch:
            return None
        patch.issue, patch.confidence = self.issue.id, self.issue.confidence
        struck, worked = _episodes(self.incidents)
        if patch.confidence == "high" and worked <= struck / 2 and not self.issue.corrections:
            patch.confidence = "medium"  # the fault is certain, but the cure is not
        try:
            if not patch.addition.strip("- \n"):
                raise Refused(say("guard.no_change"))
            review.vet(self.engine, patch, sources)
        except Refused as refusal:
            self.refusal = str(refusal)
            return None
        self.refusal = ""
        return patch

    def _sources(self, brief: Brief, wish: str) -> Sources:
        trusted, output = [wish, *brief.skills.values(), brief.pitfalls or ""], []
        for incident in self.readable[1]:
            trusted += [incident.said, incident.moment.request if incident.moment else ""]
            output += [incident.excerpt, incident.moment.result if incident.moment else ""]
            if incident.recovery:
                for call, _, result in (call.partition(" -> ") for call in incident.recovery.calls):
                    trusted.append(call)
                    output += [result, incident.recovery.result]
        return Sources("\n".join(trusted), "\n".join(output))


def _episodes(incidents: list[Incident]) -> tuple[int, int]:
    """How many were struck, and in how many of them something then worked."""
    return len({each.episode for each in incidents}), len({each.episode for each in incidents if each.recovery})
