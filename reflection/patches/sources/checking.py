"""Drafts for several issues at once, each checked, and given its grounds and its confidence."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reflection.errors import Refused
from reflection.llm.client import Model, NoAnswer
from reflection.patches.sources.drafting import Drafter, Order, Outcome, Written
from reflection.patches.sources.grounds import confidence_of, grounds_of
from reflection.patches.sources.vetting import Declined, Vetter
from reflection.privacy.redact import Redactor
from reflection.records.base import Level
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.patch import Check, Grounds, Patch
from reflection.study.check import Drafted, Objection, check
from reflection.study.draft import Draft
from reflection.wording import say

OUTCOMES: dict[str, Literal["passed", "inconclusive", "failed", "harmful"]] = {
    "holds": "passed",
    "reword": "inconclusive",
    "refuted": "failed",
    "harmful": "harmful",
}

Result = Patch | Declined | Refused | NoAnswer


class Company(NamedTuple):
    """Only orders that agree in this share a request, so that nobody's words get into another's lesson."""

    model: Model
    profile: str
    person: str
    is_private: bool
    guests: frozenset[str]


@dataclass
class IssueOrder(Order):
    issue: Issue
    model: Model
    incidents: list[Incident]  # those that the model may read
    outgrown: Patch | None = None  # the wording that it is to take the place of

    @property
    def company(self) -> Company:
        knowledge, issue = self.assignment.knowledge, self.issue
        guests = frozenset(each.label for each in issue.speakers if not each.is_owner)
        return Company(self.model, knowledge.profile.name, knowledge.person, issue.is_private, guests)


@dataclass(frozen=True)
class CheckedDrafter:
    drafter: Drafter
    vetter: Vetter
    redact: Redactor

    def write(self, orders: list[IssueOrder]) -> list[Result]:
        """They are of one `Company`. A draft that the check objects to, with no words of its own, is written again."""
        results = self._attempt(orders, tries=1)
        again: dict[int, IssueOrder] = {}
        for index, (order, result) in enumerate(zip(orders, results, strict=True)):
            if isinstance(result, Patch) and result.check and result.check.outcome == "inconclusive":
                order.assignment.earlier, order.assignment.objection = result, result.check.why
                order.assignment.is_in_force = order.assignment.was_outgrown = False
                again[index] = order
        for index, result in zip(again, self._attempt(list(again.values()), tries=2), strict=True):
            if not isinstance(result, Refused | NoAnswer):
                results[index] = result
        return results

    def _attempt(self, orders: list[IssueOrder], tries: int) -> list[Result]:
        if not orders:
            return []
        model = orders[0].model
        outcomes = self.drafter.write_all(model, orders)
        pairs = [(order, _unless_groundless(order, outcome)) for order, outcome in zip(orders, outcomes, strict=True)]
        drafts = [Drafted(outcome.patch, order.assignment) for order, outcome in pairs if isinstance(outcome, Written)]
        objections = iter(check(model, drafts))
        return [
            self._weighed(order, outcome, next(objections), tries) if isinstance(outcome, Written) else outcome
            for order, outcome in pairs
        ]

    def _weighed(self, order: IssueOrder, written: Written, answer: Objection | NoAnswer, tries: int) -> Result:
        objection = answer if isinstance(answer, Objection) else None
        patch = self._checked(order, written, objection, tries)
        try:
            patch.grounds = _grounds_for(order, written.reply, objection)
        except Declined as reason:
            return reason
        patch.confidence = _confidence_in(order, patch.grounds, objection)
        return patch

    def _checked(self, order: IssueOrder, written: Written, objection: Objection | None, tries: int) -> Patch:
        """The patch with the check's verdict on it, or one in the check's own words."""
        patch = written.patch
        if not objection:
            patch.check = Check(outcome="skipped", why=say("draft.unchecked"))
        elif objection.verdict == "reword" and (reworded := self._in_the_checks_words(order, written, objection)):
            patch = reworded
            patch.check = Check(outcome="passed", tries=tries + 1)
        else:
            why = self.redact.brief(objection.why, 400)
            patch.check = Check(outcome=OUTCOMES[objection.verdict], why=why, tries=tries)
        return patch

    def _in_the_checks_words(self, order: IssueOrder, written: Written, objection: Objection) -> Patch | None:
        """They pass the same guard, and save a second draft and a second check."""
        if written.patch.kind == "standing" and objection.new_text.strip():
            with suppress(Declined, Refused):
                other = written.reply.model_copy(update={"new_text": objection.new_text, "summary": ""})
                reworded = self.vetter.vetted(other, order.assignment, order.profiles)
                reworded.stop = written.patch.stop  # which has had its trial
                return reworded
        return None


def refutation_of(patch: Patch) -> Check | None:
    """Its check, if that refuted it."""
    return patch.check if patch.check and patch.check.outcome in ("failed", "harmful") else None


def _unless_groundless(order: IssueOrder, outcome: Outcome) -> Outcome:
    """A check can only take grounds away, so a draft that has none is not worth one."""
    if isinstance(outcome, Written):
        try:
            _grounds_for(order, outcome.reply, objection=None)
        except Declined as reason:
            return reason
    return outcome


def _grounds_for(order: IssueOrder, reply: Draft, objection: Objection | None) -> Grounds | None:
    """Raises Declined if they are too thin. A patch that the owner asked for needs none."""
    cited = list(order.assignment.examples_named(reply.examples).values())
    examples = cited or order.assignment.examples
    cure_was_seen = reply.cure_was_seen and bool(cited) and (not objection or objection.cure_was_seen)
    grounds = grounds_of(order.incidents, examples, cure_was_seen=cure_was_seen)
    if order.assignment.is_asked_for:
        return grounds
    if not grounds:
        raise Declined(say("draft.no_grounds"))
    is_doubtful = objection and objection.verdict == "holds" and objection.barely
    if is_doubtful and (order.outgrown or _is_a_chance_pair(grounds, examples)):
        raise Declined(say("draft.doubtful"))
    return grounds


def _confidence_in(order: IssueOrder, grounds: Grounds | None, objection: Objection | None) -> Level:
    """It is high only if the check was sure."""
    if not grounds:
        return "low"
    confidence = confidence_of(grounds, order.issue, order.incidents)
    is_sure = objection and objection.verdict == "holds" and not objection.barely
    return "medium" if confidence == "high" and not is_sure else confidence


def _is_a_chance_pair(grounds: Grounds, examples: list[Incident]) -> bool:
    """Two remarks that leave a doubt may be alike by chance. Once there is a third, the owner is to judge."""
    is_a_stated_wish = any(each.kind in ("wish", "memory") for each in examples)
    return grounds.kind == "said" and grounds.episodes == 2 and not is_a_stated_wish
