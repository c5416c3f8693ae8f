"""A night's lessons: a draft for each issue that has grounds, a check of each draft, and a card for what holds."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.issues.filing import make_private
from reflection.issues.joining import best_reader, explanation_for
from reflection.llm.budget import Budget
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.patches.review import Review
from reflection.patches.sources import rules
from reflection.patches.sources.checking import CheckedDrafter, Job, Result
from reflection.patches.sources.deserving import (
    LAPSED,
    deserves_a_draft,
    drafting_order,
    is_worth_asking_about,
    outgrown_wording,
    rejected_but_still_asked_for,
)
from reflection.patches.sources.drafting import Declined, Drafter, LeftToTheOwner
from reflection.patches.sources.relating import Relater
from reflection.patches.transitions import move
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.incident import Incident
from reflection.records.issue import FailedDraft, Issue
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads
RECENT = 30 * DAY
WORTH_ANOTHER_REQUEST = 5  # places in the queue. Fewer are filled tomorrow, when they can share its cost
TOKENS_FOR_EACH_MORE = 3000


Waiting = tuple[Issue, Job | Result | None]  # with what to ask the model, or what is known without asking


def tokens_for_a_lesson(budget: Budget) -> int:
    """A draft is not begun unless its check will fit too, so a night's reading must leave this much."""
    return min(8000, budget.limit // 2)


@dataclass
class LessonWriter:
    store: Store
    clock: Clock
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models
    drafter: Drafter
    relater: Relater

    def offer_lessons(self, warnings: list[str]) -> list[Patch]:
        """Returns the patches that it offered. Issues that find no room or budget wait for another night."""
        issues = [each for each in self.store.issues.notable() if each.counts.last_seen > self.clock.now() - RECENT]
        deserving = [each for each in sorted(issues, key=drafting_order) if deserves_a_draft(self.store, each)]
        room = MAX_WAITING - sum(patch.origin.is_by_a_dream for patch in self.review.waiting())
        waiting = [(issue, self._job_for(issue)) for issue in deserving] if room > 0 else []
        offered: list[Patch] = []
        while waiting and len(offered) < room:
            for issue, result in self._next_results(waiting, room - len(offered)):
                try:
                    offered += self._offer(issue, self._patch_from(issue, result))
                except Declined as reason:
                    self._decline(issue, reason)
                except Refused as refusal:
                    self._give_up(issue, "refused", str(refusal))
                    warnings.append(say("draft.refused", id=issue.id, reason=refusal))
        return offered

    def fix(self, issue: Issue) -> Patch:
        """The issue's patch now, whatever its turn and however little it has been seen. Raises Refused."""
        patches = [each for each in self.store.patches.for_issue(issue) if not each.is_removal]
        if waiting := next((each for each in patches if each.status == "pending"), None):
            return waiting
        if lessons := self.store.lessons.for_issue(issue):
            raise Refused(say("fix.has_one", id=lessons[0].patch.id, number=lessons[0].patch.number))
        try:
            patch = self._patch_from(issue, self._drafted_on_request(issue))
        except Declined as reason:
            self._decline(issue, reason)
            raise Refused(say("revise.declined", reason=reason)) from None
        if not patch:
            raise Refused(" ".join([say("fix.no_cure"), *self.models.warnings]))
        if patch.check and _is_refuted(patch):
            raise Refused(say("fix.refuted", reason=patch.check.why))
        patch.issue = issue.id
        return self.review.propose(self.relater.related(patch))

    def _drafted_on_request(self, issue: Issue) -> Result:
        model, readable = best_reader(self.models, self._incidents_of(issue))
        if not model or issue.cause.is_outage:
            return NoAnswer()
        job = self._job(issue, model, readable)
        job.assignment.is_asked_for = True
        return self._write([job])[0]

    def _write(self, jobs: list[Job]) -> list[Result]:
        results = CheckedDrafter(self.drafter, self.redact).write(jobs)
        for job in jobs:
            if job.assignment.is_about_memory:
                with self.store.issues.editing(job.issue.id) as current:
                    make_private(self.store, current)
        return results

    def _next_results(self, waiting: list[Waiting], room: int) -> list[tuple[Issue, Result | None]]:
        """For the first issue, and those that can share its request. Takes them out of `waiting`."""
        issue, first = waiting.pop(0)
        if not isinstance(first, Job):
            return [(issue, first)]
        budget = self.models.budget
        if (spare := budget.left - tokens_for_a_lesson(budget)) < 0:
            return []
        alike = [job for _, job in waiting if isinstance(job, Job) and job.company == first.company]
        jobs = [first, *alike][: min(room, 1 + spare // TOKENS_FOR_EACH_MORE)]
        edits = self.drafter.waiting_edits(first.model)  # tonight's are among them by now
        for job in jobs:
            job.assignment.waiting = edits
        results = self._write(jobs)
        is_nearly_full = len(jobs) == room and sum(map(_came_to_nothing, results)) < min(WORTH_ANOTHER_REQUEST, room)
        taken = {job.issue.id for job in (alike if is_nearly_full else jobs)}
        waiting[:] = [each for each in waiting if each[0].id not in taken]
        return [(job.issue, _fit_for(job, result)) for job, result in zip(jobs, results, strict=True)]

    def _job_for(self, issue: Issue) -> Job | Result | None:
        incidents, profiles = self._incidents_of(issue), self._profiles_of(issue)
        outgrown = outgrown_wording(self.store, issue)
        if not outgrown and (cue := rules.cue_for_unread_skill(issue, incidents, profiles)):
            with suppress(Refused):
                return self.review.vet(cue)
        model, readable = best_reader(self.models, incidents)
        if issue.explanation and issue.explanation.lesson == "":  # the model saw nothing to teach
            return None
        if not (model and is_worth_asking_about(issue, readable)):
            return None if outgrown else NoAnswer()
        if outgrown and all(each.profile != readable[0].profile for each in outgrown.places):
            return None  # upkeep.py offers to widen it
        return self._job(issue, model, readable, outgrown)

    def _job(self, issue: Issue, model: Model, readable: list[Incident], outgrown: Patch | None = None) -> Job:
        assignment = self.drafter.assignment(model, readable[0].profile, readable)
        assignment.explanation = explanation_for(self.models, model, issue)
        assignment.is_private = issue.is_private
        assignment.is_second_offer = bool(rejected_but_still_asked_for(self.store, issue))
        if outgrown:
            assignment.earlier, assignment.is_in_force, assignment.was_outgrown = outgrown, True, True
        return Job(issue, model, readable, assignment, self._profiles_of(issue), outgrown)

    def _patch_from(self, issue: Issue, result: Result | None) -> Patch | None:
        """The model's patch, or code's own where no model gave one. Raises Declined or Refused."""
        if isinstance(result, NoAnswer | Refused) and (rule := self._rule_for(issue, self._incidents_of(issue))):
            return rule
        if isinstance(result, Declined | Refused):
            raise result
        return result if isinstance(result, Patch) else None

    def _incidents_of(self, issue: Issue) -> list[Incident]:
        return [each for each in self.store.incidents.of(issue) if each.may_teach]

    def _rule_for(self, issue: Issue, incidents: list[Incident]) -> Patch | None:
        if rule := rules.rule_for(issue, incidents, self.profiles, self.redact):
            self.drafter.leave_out_profiles_without_its_tools(self.review.vet(rule), incidents)
        return rule

    def _profiles_of(self, issue: Issue) -> list[Profile]:
        return [profile for profile in self.profiles if profile.name in issue.profiles]

    def _offer(self, issue: Issue, patch: Patch | None) -> list[Patch]:
        """Nothing if the check refuted it, it repeats another, or the owner decided while the model was writing."""
        review, store = self.review, self.store
        if not patch or not deserves_a_draft(store, store.issues.get(issue.id)):
            return []
        patch.issue = issue.id
        if twin := next((other for other in store.patches.every() if _is_same_lesson(patch, other)), None):
            self._give_up(issue, "repeated", twin.id)
            return []
        if patch.check and _is_refuted(patch):
            move(patch, "drop", self.clock.now())
            self._give_up(issue, "refuted", patch.check.why)
        else:
            patch = self.relater.related(patch)
        removals = [each.id for each in review.waiting() if _does_the_work_of(patch, each)]
        if removals and patch.status == "pending":  # both would change the same line, so only one could be approved
            review.propose_instead(removals[0], patch)
        else:
            review.propose(patch)
        return [patch] if patch.status == "pending" else []

    def _decline(self, issue: Issue, reason: Declined) -> None:
        self._give_up(issue, "declined", str(reason))
        with self.store.issues.editing(issue.id) as current:
            if isinstance(reason, LeftToTheOwner) and current.explanation:
                current.explanation.todo = str(reason)

    def _give_up(
        self, issue: Issue, outcome: Literal["declined", "refused", "refuted", "repeated"], reason: str
    ) -> None:
        with self.store.issues.editing(issue.id) as current:
            current.failed_draft = FailedDraft(outcome=outcome, reason=reason, episodes=current.counts.episodes)


def _came_to_nothing(result: Result) -> bool:
    return not isinstance(result, Patch) or _is_refuted(result)


def _is_refuted(patch: Patch) -> bool:
    return patch.check is not None and patch.check.outcome in ("failed", "harmful")


def _fit_for(job: Job, result: Result) -> Result | None:
    """A wider wording takes the place of the narrow one, or is not offered."""
    if not job.outgrown:
        return result
    if isinstance(result, NoAnswer):
        return None
    if not isinstance(result, Patch) or job.outgrown.id not in result.replaces:
        return Declined(str(result) if isinstance(result, Exception) else "")
    result.rewords = [job.outgrown.id]
    return result


def _does_the_work_of(patch: Patch, removal: Patch) -> bool:
    """Whether it takes the same lesson out of every file that the removal would."""
    covers_its_files = {each.path for each in patch.targets} >= {each.path for each in removal.targets}
    return removal.is_removal and removal.replaces == patch.replaces and covers_its_files


def _is_same_lesson(patch: Patch, other: Patch) -> bool:
    """Two issues can bring one lesson, and a no to it is a no to both."""
    shares_a_file = {target.path for target in other.targets} & {target.path for target in patch.targets}
    # A rule's summary names its substitution, whichever error it quotes.
    is_same_rule = not patch.check and patch.suggested_change == other.suggested_change
    is_same_edit = (patch.old_text_pattern, patch.addition) == (other.old_text_pattern, other.addition)
    return bool(shares_a_file) and other.status not in LAPSED and (is_same_edit or is_same_rule)
