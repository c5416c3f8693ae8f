"""A night's lessons: a draft for each issue that has grounds, a check of each draft, and a card for what holds."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from reflection.clock import Clock
from reflection.errors import Refused
from reflection.issues.joining import best_reader
from reflection.llm.budget import Budget
from reflection.llm.client import NoAnswer
from reflection.llm.models import Models
from reflection.patches.review import Review
from reflection.patches.sources import rules
from reflection.patches.sources.assigning import Assigner
from reflection.patches.sources.checking import IssueOrder, Result, refutation_of
from reflection.patches.sources.deserving import (
    LAPSED,
    deserves_a_draft,
    drafting_order,
    is_worth_asking_about,
    outgrown_wording,
)
from reflection.patches.sources.issue_drafts import IssueDrafts
from reflection.patches.sources.relating import Relater
from reflection.patches.sources.vetting import Declined
from reflection.patches.transitions import move
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads
RECENT = 30 * DAY
WORTH_ANOTHER_REQUEST = 5  # places in the queue. Fewer are filled tomorrow, when they can share its cost
TOKENS_FOR_EACH_MORE = 3000


class WithoutTheModel(Enum):
    USE_CODES_RULE = auto()  # if code has one for the issue
    SKIP = auto()


Plan = IssueOrder | Patch | WithoutTheModel  # what to ask the model, or what is known without asking
Queue = list[tuple[Issue, Plan]]


def tokens_for_a_lesson(budget: Budget) -> int:
    """A draft is not begun unless its check will fit too, so a night's reading must leave this much."""
    return min(8000, budget.limit // 2)


@dataclass(frozen=True)
class LessonWriter:
    store: Store
    clock: Clock
    review: Review
    models: Models
    assigner: Assigner
    drafts: IssueDrafts
    relater: Relater

    def offer_lessons(self, warnings: list[str]) -> list[Patch]:
        """Returns the patches that it offered. Issues that find no room or budget wait for another night."""
        issues = [each for each in self.store.issues.notable() if each.counts.last_seen > self.clock.now() - RECENT]
        deserving = [each for each in sorted(issues, key=drafting_order) if deserves_a_draft(self.store, each)]
        room = MAX_WAITING - sum(patch.origin.is_by_a_dream for patch in self.review.waiting())
        queue = [(issue, self._plan_for(issue)) for issue in deserving] if room > 0 else []
        offered: list[Patch] = []
        while queue and len(offered) < room:
            for issue, result in self._next_results(queue, room - len(offered)):
                try:
                    offered += self._offer(issue, self._patch_from(issue, result))
                except Declined as reason:
                    self.drafts.decline(issue, reason)
                except Refused as refusal:
                    self.drafts.give_up(issue, "refused", str(refusal))
                    warnings.append(say("draft.refused", id=issue.id, reason=refusal))
        return offered

    def _plan_for(self, issue: Issue) -> Plan:
        incidents, profiles = self.drafts.incidents_of(issue), self.drafts.profiles_of(issue)
        outgrown = outgrown_wording(self.store, issue)
        if not outgrown and (cue := rules.cue_for_unread_skill(issue, incidents, profiles)):
            with suppress(Refused):
                return self.review.vet(cue)
        model, readable = best_reader(self.models, incidents)
        if issue.explanation and issue.explanation.lesson == "":  # the model saw nothing to teach
            return WithoutTheModel.SKIP
        if not (model and is_worth_asking_about(issue, readable)):
            may_have_a_rule = not outgrown and any(each.recovery for each in incidents)
            return WithoutTheModel.USE_CODES_RULE if may_have_a_rule else WithoutTheModel.SKIP
        if outgrown and all(each.profile != readable[0].profile for each in outgrown.places):
            return WithoutTheModel.SKIP  # upkeep.py offers to widen it
        return self.drafts.order(issue, model, readable, outgrown)

    def _next_results(self, queue: Queue, room: int) -> list[tuple[Issue, Result | WithoutTheModel]]:
        """For the first issue, and those that can share its request. Takes them out of the queue."""
        issue, first = queue.pop(0)
        if not isinstance(first, IssueOrder):
            return [(issue, first)]
        alike = [plan for _, plan in queue if isinstance(plan, IssueOrder) and plan.company == first.company]
        orders = [first, *alike][: min(room, self._drafts_in_the_budget())]
        if not orders:
            return []
        results = self._write(orders)
        _take_out(queue, alike if _leaves_too_little_room(results, room) else orders)
        return [(order.issue, _fit_for(order, result)) for order, result in zip(orders, results, strict=True)]

    def _drafts_in_the_budget(self) -> int:
        """How many one request may ask for."""
        spare = self.models.budget.left - tokens_for_a_lesson(self.models.budget)
        return 0 if spare < 0 else 1 + spare // TOKENS_FOR_EACH_MORE

    def _write(self, orders: list[IssueOrder]) -> list[Result]:
        edits = self.assigner.waiting_edits(orders[0].model)  # tonight's are among them by now
        for order in orders:
            order.assignment.waiting = edits
        return self.drafts.write(orders)

    def _patch_from(self, issue: Issue, result: Result | WithoutTheModel) -> Patch | None:
        """Raises Declined or Refused."""
        if result is WithoutTheModel.SKIP:
            return None
        if result is WithoutTheModel.USE_CODES_RULE:
            return self.drafts.rule_for(issue)
        return self.drafts.patch_from(issue, result)

    def _offer(self, issue: Issue, patch: Patch | None) -> list[Patch]:
        """Nothing if the owner decided, or asked for a patch, while the model was writing."""
        if not patch:
            return []
        patch.issue = issue.id
        with self.review.locked():
            return self._propose(issue, patch) if deserves_a_draft(self.store, self.store.issues.get(issue.id)) else []

    def _propose(self, issue: Issue, patch: Patch) -> list[Patch]:
        """Nothing if the check refuted it, or it repeats another."""
        review = self.review
        if twin := next((other for other in self.store.patches.every() if _is_same_lesson(patch, other)), None):
            self.drafts.give_up(issue, "repeated", twin.id)
            return []
        if refutation := refutation_of(patch):
            move(patch, "drop", self.clock.now())
            self.drafts.give_up(issue, "refuted", refutation.why)
        else:
            patch = self.relater.related(patch)
        removals = [each.id for each in review.waiting() if _does_the_work_of(patch, each)]
        if removals and patch.status == "pending":  # both would change the same line, so only one could be approved
            review.propose_instead(removals[0], patch)
        else:
            review.propose(patch)
        return [patch] if patch.status == "pending" else []


def _take_out(queue: Queue, orders: list[IssueOrder]) -> None:
    taken = {order.issue.id for order in orders}
    queue[:] = [(issue, plan) for issue, plan in queue if issue.id not in taken]


def _leaves_too_little_room(results: list[Result], room: int) -> bool:
    """Whether a request that could have filled the room came so near that another is not worth its cost."""
    if len(results) < room:  # it was held short by the budget, or by a lack of issues
        return False
    cards = sum(isinstance(each, Patch) and not refutation_of(each) for each in results)
    return cards > 0 and room - cards < WORTH_ANOTHER_REQUEST


def _fit_for(order: IssueOrder, result: Result) -> Result | WithoutTheModel:
    """A wider wording takes the place of the narrow one. A line beside it must pass the check, as a second rule."""
    if not order.outgrown:
        return result
    if isinstance(result, NoAnswer):
        return WithoutTheModel.SKIP
    if not isinstance(result, Patch):
        return Declined(str(result))
    if order.outgrown.id in result.replaces:
        result.rewords = [order.outgrown.id]
        return result
    return result if result.check and result.check.outcome == "passed" else Declined()


def _does_the_work_of(patch: Patch, removal: Patch) -> bool:
    """Whether it takes the same lesson out of every file that the removal would."""
    covers_its_files = {each.path for each in patch.targets} >= {each.path for each in removal.targets}
    return removal.is_removal and removal.replaces == patch.replaces and covers_its_files


def _is_same_lesson(patch: Patch, other: Patch) -> bool:
    """Two issues can bring one lesson, and a no to it is a no to both."""
    shares_a_file = {target.path for target in other.targets} & {target.path for target in patch.targets}
    # A rule's summary names its substitution, whichever error it quotes, and a cue's names what fails.
    is_same_rule = not patch.check and patch.suggested_change == other.suggested_change
    is_same_edit = (patch.old_text_pattern, patch.addition) == (other.old_text_pattern, other.addition)
    return bool(shares_a_file) and other.status not in LAPSED and (is_same_edit or is_same_rule)
