"""Gets an issue its patch, from the model or by code's own rule. A night's lessons and `fix` both do so."""

from dataclasses import dataclass
from typing import Literal

from reflection.agents.base import Profile
from reflection.errors import Refused
from reflection.issues.filing import make_private
from reflection.issues.joining import explanation_for
from reflection.llm.client import Model, NoAnswer
from reflection.llm.models import Models
from reflection.patches.review import Review
from reflection.patches.sources import rules
from reflection.patches.sources.assigning import Assigner
from reflection.patches.sources.checking import CheckedDrafter, IssueOrder, Result
from reflection.patches.sources.deserving import rejected_but_still_asked_for
from reflection.patches.sources.vetting import Declined, LeftToTheOwner, Vetter
from reflection.privacy.redact import Redactor
from reflection.records.incident import Incident
from reflection.records.issue import FailedDraft, Issue
from reflection.records.patch import Patch
from reflection.store import Store


@dataclass(frozen=True)
class IssueDrafts:
    store: Store
    redact: Redactor
    review: Review
    profiles: list[Profile]
    models: Models
    assigner: Assigner
    vetter: Vetter
    drafter: CheckedDrafter

    def incidents_of(self, issue: Issue) -> list[Incident]:
        return [each for each in self.store.incidents.of(issue) if each.may_teach]

    def profiles_of(self, issue: Issue) -> list[Profile]:
        return [profile for profile in self.profiles if profile.name in issue.profiles]

    def order(self, issue: Issue, model: Model, readable: list[Incident], outgrown: Patch | None = None) -> IssueOrder:
        assignment = self.assigner.assignment(model, readable[0].profile, readable, issue.id)
        assignment.explanation = explanation_for(self.models, model, issue)
        assignment.is_private = issue.is_private
        assignment.is_second_offer = bool(rejected_but_still_asked_for(self.store, issue))
        if outgrown:
            assignment.earlier, assignment.is_in_force, assignment.was_outgrown = outgrown, True, True
        return IssueOrder(assignment, self.profiles_of(issue), issue, model, readable, outgrown)

    def write(self, orders: list[IssueOrder]) -> list[Result]:
        """An issue that turns out to be about the agent's memory becomes private."""
        results = self.drafter.write(orders)
        for order in orders:
            if order.assignment.is_about_memory:
                with self.store.issues.editing(order.issue.id) as current:
                    make_private(self.store, current)
        return results

    def patch_from(self, issue: Issue, result: Result) -> Patch | None:
        """The model's patch, or code's own where the model gave none. Raises Declined or Refused."""
        if isinstance(result, NoAnswer | Refused) and (rule := self.rule_for(issue)):
            return rule
        if isinstance(result, Declined | Refused):
            raise result
        return result if isinstance(result, Patch) else None

    def rule_for(self, issue: Issue) -> Patch | None:
        """Raises Refused if code has one, and the guard does not pass it."""
        incidents = self.incidents_of(issue)
        if rule := rules.rule_for(issue, incidents, self.profiles, self.redact):
            self.vetter.leave_out_profiles_without_its_tools(self.review.vet(rule), incidents)
        return rule

    def decline(self, issue: Issue, reason: Declined) -> None:
        self.give_up(issue, "declined", str(reason))
        with self.store.issues.editing(issue.id) as current:
            if isinstance(reason, LeftToTheOwner) and current.explanation:
                current.explanation.todo = str(reason)

    def give_up(
        self, issue: Issue, outcome: Literal["declined", "refused", "refuted", "repeated"], reason: str
    ) -> None:
        with self.store.issues.editing(issue.id) as current:
            current.failed_draft = FailedDraft(outcome=outcome, reason=reason, episodes=current.counts.episodes)
