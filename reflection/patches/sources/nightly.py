"""A night's lessons: a draft for each issue that has grounds, a check of each draft, and a card for what holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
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
from reflection.patches.sources.drafting import Declined, Drafter
from reflection.patches.sources.grounds import confidence_of, grounds_of, has_grounds
from reflection.patches.sources.relating import Relater
from reflection.patches.transitions import move
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY, LEVELS
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.issue import ENOUGH_EPISODES, FailedDraft, Issue
from reflection.records.patch import Check, Patch
from reflection.store import Store
from reflection.study.check import check
from reflection.study.draft import Assignment
from reflection.study.passages import Passage
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads
RECENT = 30 * DAY
GOOD_CONVERSATIONS = 8
LAPSED = ("stale", "superseded", "dropped", "gone")  # closed, but not by the owner's answer or silence
OUTCOMES: dict[str, Literal["passed", "inconclusive", "failed", "harmful"]] = {
    "holds": "passed",
    "reword": "inconclusive",
    "refuted": "failed",
    "harmful": "harmful",
}


def tokens_for_a_lesson(budget: Budget) -> int:
    """A draft is not begun unless its check will fit too, so a night's reading must leave this much."""
    return min(8000, budget.limit // 2)


def deserves_a_draft(store: Store, issue: Issue) -> bool:
    is_over = issue.muted or issue.verdict.has_stopped or issue.done_at
    was_just_tried = issue.failed_draft and issue.counts.episodes < 2 * issue.failed_draft.episodes
    if not issue.is_notable or issue.cause.is_outage or is_over or was_just_tried:
        return False
    return _may_have_another_patch(store, issue)


def _may_have_another_patch(store: Store, issue: Issue) -> bool:
    """An issue has one open patch at a time. Once that is answered it gets no other, but for one second wording."""
    patches = store.patches.for_issue(issue)
    # Once a change of settings is declined, a way round the fault may be welcome.
    patches = [each for each in patches if each.kind != "settings" or each.status in ("pending", "applied")]
    has_happened_since = all(issue.counts.last_seen > (each.decided or 0) for each in patches if each.status != "stale")
    answered = [patch for patch in patches if patch.status not in LAPSED]
    has_earned_a_second_try = len(answered) == 1 and _rejected_but_still_asked_for(store, issue) is not None
    return has_happened_since and (not answered or has_earned_a_second_try)


def _is_worth_asking_about(issue: Issue, incidents: list[Incident]) -> bool:
    """Whether there are grounds, and any hint of what the agent should do instead."""
    has_a_lesson = bool(issue.explanation and issue.explanation.lesson)
    has_a_hint = has_a_lesson or any(each.recovery or each.said for each in incidents)
    return has_a_hint and has_grounds(issue, incidents)


def _rejected_but_still_asked_for(store: Store, issue: Issue) -> Patch | None:
    """The owner said no to one wording, and has kept having to step in. That earns one more, in other words."""
    for patch in store.patches.for_issue(issue):
        if patch.status == "rejected" and patch.teaches:
            since = {each.episode for each in store.incidents.of(issue) if each.said and each.at > (patch.decided or 0)}
            return patch if len(since) >= ENOUGH_EPISODES else None
    return None


def _drafting_order(issue: Issue) -> tuple[bool, bool, int]:
    """A wrong memory first, since it beats any lesson. One remark last, since few of those prove to be lessons."""
    is_one_remark = issue.counts.episodes == 1 and issue.kind != "wish"
    return issue.kind != "memory", is_one_remark, LEVELS.index(issue.severity)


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
    _went_well: dict[str, list[Passage]] = field(default_factory=dict)

    def offer_lessons(self, warnings: list[str]) -> list[Patch]:
        """Returns the patches that it offered. Issues that find no room or budget wait for another night."""
        store = self.store
        issues = [issue for issue in store.issues.notable() if issue.counts.last_seen > self.clock.now() - RECENT]
        room = MAX_WAITING - sum(patch.origin.is_by_a_dream for patch in self.review.waiting())
        offered: list[Patch] = []
        for issue in sorted(issues, key=_drafting_order):
            if len(offered) < room and deserves_a_draft(store, issue):
                try:
                    offered += self._offer(issue, self._lesson_for(issue))
                except Declined as reason:
                    self._give_up(issue, "declined", str(reason))
                except Refused as refusal:
                    self._give_up(issue, "refused", str(refusal))
                    warnings.append(say("draft.refused", id=issue.id, reason=refusal))
        return offered

    def _lesson_for(self, issue: Issue) -> Patch | None:
        """The model's patch, or code's own where no model gave one."""
        incidents = [each for each in self.store.incidents.of(issue) if each.may_teach]
        if cue := rules.cue_for_unread_skill(issue, incidents, self._profiles_of(issue)):
            with suppress(Refused):
                return self.review.vet(cue)
        model, readable = best_reader(self.models, incidents)
        if issue.explanation and issue.explanation.lesson == "":  # the model saw nothing to teach
            return None
        if not (model and _is_worth_asking_about(issue, readable)):
            return self._rule_for(issue, incidents)
        if self.models.budget.left < tokens_for_a_lesson(self.models.budget):
            return None
        try:
            return self._drafted_and_checked(model, issue, readable)
        except NoAnswer:
            return self._rule_for(issue, incidents)
        except Refused:
            if rule := self._rule_for(issue, incidents):
                return rule
            raise

    def _rule_for(self, issue: Issue, incidents: list[Incident]) -> Patch | None:
        if rule := rules.rule_for(issue, incidents, self.profiles, self.redact):
            self.drafter.leave_out_profiles_without_its_tools(self.review.vet(rule), incidents)
        return rule

    def _profiles_of(self, issue: Issue) -> list[Profile]:
        return [profile for profile in self.profiles if profile.name in issue.profiles]

    def _drafted_and_checked(self, model: Model, issue: Issue, incidents: list[Incident]) -> Patch:
        """A draft that the check wants reworded is written once more."""
        assignment = self.drafter.assignment(model, incidents[0].profile, incidents)
        assignment.explanation = explanation_for(self.models, model, issue)
        assignment.is_private = issue.is_private
        assignment.is_second_offer = bool(_rejected_but_still_asked_for(self.store, issue))
        try:
            patch = self._attempt(model, issue, incidents, assignment)
        finally:
            if assignment.is_about_memory:
                with self.store.issues.editing(issue.id) as current:
                    make_private(self.store, current)
        if patch.check and patch.check.outcome == "inconclusive":
            with suppress(Refused, NoAnswer):
                return self._attempt(
                    model, issue, incidents, replace(assignment, earlier=patch, objection=patch.check.why)
                )
        return patch

    def _attempt(self, model: Model, issue: Issue, incidents: list[Incident], assignment: Assignment) -> Patch:
        patch, reply = self.drafter.write(model, assignment, self._profiles_of(issue))
        cure_was_seen = reply.cure_was_seen
        try:
            went_wrong = {incident.episode for incident in incidents}
            latest = self._good_passages(model, assignment.knowledge.profile.name)
            objection = check(model, patch, assignment, [each for each in latest if each.episode not in went_wrong])
            why = self.redact.brief(objection.why, 400)
            patch.check = Check(outcome=OUTCOMES[objection.verdict], why=why, tries=1 + bool(assignment.earlier))
            cure_was_seen &= objection.cure_was_seen
        except NoAnswer:
            patch.check = Check(outcome="skipped", why=say("draft.unchecked"))
        cited = list(assignment.examples_named(reply.examples).values())
        grounds = grounds_of(incidents, cited or assignment.examples, cure_was_seen=cure_was_seen and bool(cited))
        if not grounds:
            raise Declined(say("draft.no_grounds"))
        patch.grounds, patch.confidence = grounds, confidence_of(grounds, issue, incidents)
        if patch.check.outcome in ("inconclusive", "skipped") and patch.confidence == "high":
            patch.confidence = "medium"
        return patch

    def _good_passages(self, model: Model, profile: str) -> list[Passage]:
        if profile not in self._went_well:
            since = self.clock.day(self.clock.now() - RECENT)
            latest = self.store.episodes.went_well(profile, since, GOOD_CONVERSATIONS)
            self._went_well[profile] = [each for episode in latest for each in self._uncorrected(model, episode)]
        return self._went_well[profile]

    def _uncorrected(self, model: Model, episode: EpisodeKey) -> Iterator[Passage]:
        """Leaves out each passage in which the person stepped in, and the one before, which gave them cause."""
        stepped_in = {each.at for each in self.store.incidents.in_episode(episode) if each.said}
        passages = self.drafter.passages_for(model, episode)
        for index, passage in enumerate(passages):
            if stepped_in.isdisjoint(entry.at for each in passages[index : index + 2] for entry in each.entries):
                yield passage

    def _offer(self, issue: Issue, patch: Patch | None) -> list[Patch]:
        """Nothing if the check refuted it, it repeats another, or the owner decided while the model was writing."""
        review, store = self.review, self.store
        if not patch or not deserves_a_draft(store, store.issues.get(issue.id)):
            return []
        patch.issue = issue.id
        if twin := next((other for other in store.patches.every() if _is_same_lesson(patch, other)), None):
            self._give_up(issue, "repeated", twin.id)
            return []
        if patch.check and patch.check.outcome in ("failed", "harmful"):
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

    def _give_up(
        self, issue: Issue, outcome: Literal["declined", "refused", "refuted", "repeated"], reason: str
    ) -> None:
        with self.store.issues.editing(issue.id) as current:
            current.failed_draft = FailedDraft(outcome=outcome, reason=reason, episodes=current.counts.episodes)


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
