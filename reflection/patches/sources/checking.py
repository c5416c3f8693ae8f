"""Drafts for several issues at once, each checked, and given its grounds and its confidence."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.llm.client import Model, NoAnswer
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.patches.sources.grounds import confidence_of, grounds_of
from reflection.privacy.redact import Redactor
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.patch import Check, Grounds, Patch
from reflection.study.check import Drafted, Objection, check
from reflection.study.draft import Assignment, Draft
from reflection.wording import say

OUTCOMES: dict[str, Literal["passed", "inconclusive", "failed", "harmful"]] = {
    "holds": "passed",
    "reword": "inconclusive",
    "refuted": "failed",
    "harmful": "harmful",
}

Result = Patch | Declined | Refused | NoAnswer


class Job(NamedTuple):
    issue: Issue
    model: Model
    incidents: list[Incident]  # those that the model may read
    assignment: Assignment
    profiles: list[Profile]
    outgrown: Patch | None = None  # the wording that it is to take the place of

    @property
    def company(self) -> tuple[object, ...]:
        """Only jobs that agree in this share a request, so that nobody's words get into another's lesson."""
        knowledge, issue = self.assignment.knowledge, self.issue
        others = frozenset(each.label for each in issue.speakers if not each.is_owner)
        return self.model, knowledge.profile.name, knowledge.person, issue.is_private, others


@dataclass(frozen=True)
class CheckedDrafter:
    drafter: Drafter
    redact: Redactor

    def write(self, jobs: list[Job]) -> list[Result]:
        """They are of one `company`. A draft that the check objects to, with no words of its own, is written again."""
        results = self._attempt(jobs, tries=1)
        again = {
            index: job._replace(assignment=replace(job.assignment, earlier=result, objection=result.check.why))
            for index, (job, result) in enumerate(zip(jobs, results, strict=True))
            if isinstance(result, Patch) and result.check and result.check.outcome == "inconclusive"
        }
        for job in again.values():
            job.assignment.is_in_force = job.assignment.was_outgrown = False
        for index, result in zip(again, self._attempt(list(again.values()), tries=2), strict=True):
            if not isinstance(result, Refused | NoAnswer):
                results[index] = result
        return results

    def _attempt(self, jobs: list[Job], tries: int) -> list[Result]:
        if not jobs:
            return []
        model = jobs[0].model
        outcomes = self.drafter.write_all(model, [(job.assignment, job.profiles) for job in jobs])
        pairs = list(zip(jobs, outcomes, strict=True))
        drafts = [Drafted(outcome[0], job.assignment) for job, outcome in pairs if isinstance(outcome, tuple)]
        objections = iter(check(model, drafts))
        return [
            self._weighed(job, *outcome, next(objections), tries) if isinstance(outcome, tuple) else outcome
            for job, outcome in pairs
        ]

    def _weighed(self, job: Job, patch: Patch, reply: Draft, objection: Objection | NoAnswer, tries: int) -> Result:
        cure_was_seen, is_sure, is_doubtful = reply.cure_was_seen, False, False
        if isinstance(objection, NoAnswer):
            patch.check = Check(outcome="skipped", why=say("draft.unchecked"))
        else:
            why = self.redact.brief(objection.why, 400)
            patch.check = Check(outcome=OUTCOMES[objection.verdict], why=why, tries=tries)
            if objection.verdict == "reword" and (reworded := self._in_the_checks_words(job, patch, reply, objection)):
                patch = reworded
                patch.check = Check(outcome="passed", tries=tries + 1)
            cure_was_seen &= objection.cure_was_seen
            is_sure = objection.verdict == "holds" and not objection.barely
            is_doubtful = objection.verdict == "holds" and objection.barely
        cited = list(job.assignment.examples_named(reply.examples).values())
        examples = cited or job.assignment.examples
        grounds = grounds_of(job.incidents, examples, cure_was_seen=cure_was_seen and bool(cited))
        if job.assignment.is_asked_for and not grounds:
            patch.confidence = "low"
            return patch
        if not grounds:
            return Declined(say("draft.no_grounds"))
        if is_doubtful and not job.assignment.is_asked_for and _should_have_convinced(grounds, examples):
            return Declined(say("draft.doubtful"))
        patch.grounds, patch.confidence = grounds, confidence_of(grounds, job.issue, job.incidents)
        if patch.confidence == "high" and not is_sure:
            patch.confidence = "medium"
        return patch

    def _in_the_checks_words(self, job: Job, patch: Patch, reply: Draft, objection: Objection) -> Patch | None:
        """They pass the same guard, and save a second draft and a second check."""
        if patch.kind == "standing" and objection.new_text.strip():
            with suppress(Declined, Refused):
                other = reply.model_copy(update={"new_text": objection.new_text, "summary": ""})
                return self.drafter.vetted(other, job.assignment, job.profiles).model_copy(update={"stop": patch.stop})
        return None


def _should_have_convinced(grounds: Grounds, examples: list[Incident]) -> bool:
    """Doubt about one remark may mean thin evidence. About several, it means that they make no rule."""
    is_a_stated_wish = any(each.kind in ("wish", "memory") for each in examples)
    return grounds.kind == "said" and grounds.episodes > 1 and not is_a_stated_wish
