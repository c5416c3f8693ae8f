"""`fix`: an issue's patch now, whatever its turn and however little it has been seen."""

from dataclasses import dataclass

from reflection.errors import Refused
from reflection.issues.joining import best_reader
from reflection.llm.models import Models
from reflection.patches.review import Review
from reflection.patches.sources.checking import refutation_of
from reflection.patches.sources.issue_drafts import IssueDrafts
from reflection.patches.sources.relating import Relater
from reflection.patches.sources.vetting import Declined
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.store import Store
from reflection.wording import say


class NoLessonMendsIt(Refused):
    """Asking again would bring no lesson either."""


@dataclass(frozen=True)
class Fixer:
    store: Store
    review: Review
    models: Models
    drafts: IssueDrafts
    relater: Relater

    def fix(self, issue: Issue) -> Patch:
        """Returns a waiting patch. Raises Refused."""
        if waiting := self._waiting_for(issue.id):
            return waiting
        patch = self._drafted(issue)
        patch.issue = issue.id
        with self.review.locked():  # a dream or the owner may have been quicker than the model
            return self._waiting_for(issue.id) or self.review.propose(self.relater.related(patch))

    def _waiting_for(self, issue_id: str) -> Patch | None:
        """The patch that waits for it already. Raises Refused if it is not to have one."""
        issue = self.store.issues.get(issue_id)
        if issue.is_erased:
            raise Refused(say("fix.no_cure"))
        if issue.muted:
            raise Refused(say("fix.muted", id=issue.id, number=issue.number))
        for patch in self.store.patches.for_issue(issue):
            if patch.status == "pending" and not patch.is_removal:
                return patch
        if lessons := self.store.lessons.for_issue(issue):
            raise Refused(say("fix.has_one", id=lessons[0].patch.id, number=lessons[0].patch.number))
        return None

    def _drafted(self, issue: Issue) -> Patch:
        model, readable = best_reader(self.models, self.drafts.incidents_of(issue))
        if not model or issue.cause.is_outage:
            if rule := self.drafts.rule_for(issue):
                return rule
            raise NoLessonMendsIt(" ".join([say("fix.no_cure"), *self.models.warnings]))
        order = self.drafts.order(issue, model, readable)
        order.assignment.is_asked_for = True
        [result] = self.drafts.write([order])
        try:
            patch = self.drafts.patch_from(issue, result)
        except Declined as reason:
            self.drafts.decline(issue, reason)
            raise NoLessonMendsIt(say("revise.declined", reason=reason)) from None
        if not patch:
            raise Refused(" ".join([say("fix.no_answer"), *self.models.warnings]))
        if refutation := refutation_of(patch):
            raise Refused(say("fix.refuted", reason=refutation.why))
        return patch
