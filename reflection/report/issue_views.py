"""What is said of an issue, worked out once for the JSON, the chat, the terminal and the page."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reflection.issues.set_up import SetUps
from reflection.patches.harms import harms_in
from reflection.patches.sources.grounds import has_grounds
from reflection.privacy.audience import Audience, may_see
from reflection.records.issue import Issue, Tally
from reflection.records.patch import ASKED, Patch
from reflection.records.report import PublishedIssue, Report
from reflection.report.quotes import Statement, failure_and_cure, where_from
from reflection.report.titles import cause_of, plain, title_of
from reflection.settings import Settings
from reflection.store import Store
from reflection.wording import say


@dataclass(frozen=True)
class IssueViews:
    store: Store
    settings: Settings
    set_ups: SetUps

    def published(self, issue: Issue) -> PublishedIssue:
        counts, verdict = issue.counts, issue.verdict
        return PublishedIssue(
            id=issue.id,
            kind=issue.kind,
            title=title_of(issue),
            tool=issue.tool,
            root_cause=cause_of(issue),
            severity=issue.severity,
            confidence=issue.confidence,
            count=counts.incidents,
            times=counts.times,
            sessions=counts.sessions,
            episodes=counts.episodes,
            profiles=issue.profiles,
            evidence=issue.evidence,
            todo=self.todo(issue),
            before=verdict.before,
            after=verdict.after,
            status=verdict.status,
            muted=issue.muted,
            no_patch=self.why_no_patch(issue),
        )

    def status(self, issue: Issue) -> str:
        """In words. No call shows whether a wish is met or a memory is right, so there the patch says more."""
        if issue.cleared_at:
            return say("status.cleared")
        if self.is_corrected_memory(issue):
            return say("status.corrected")
        if issue.verdict.status == "unverified" and not issue.verdict.has_work:
            for lesson in self.store.lessons.for_issue(issue) if issue.id in self._patched else []:
                record = self.store.lesson_uses.track_record(lesson.wordings)
                if record.judged:
                    return say("status.kept", kept=record.kept, judged=record.judged)
        return say(f"status.{issue.verdict.status}")

    def is_corrected_memory(self, issue: Issue) -> bool:
        """The wrong entry is gone, and the person has not had to say so again."""
        is_quiet = issue.verdict.status in ("new", "unverified")
        return is_quiet and any(patch.kind == "memory" for patch in self._applied(issue))

    def todo(self, issue: Issue) -> str | None:
        """Code's steps, or else the model's, if they pass as harmless."""
        suggested = issue.explanation.todo if issue.explanation else ""
        is_fit = suggested and not harms_in(suggested) and not issue.cause.is_refusal
        return self.set_ups.todo(issue) or (say("figures.suggested", cure=suggested) if is_fit else None)

    def is_open(self, issue: Issue) -> bool:
        """It is neither over, nor something that the owner has turned down."""
        if self.has_open_todo(issue):
            return True
        if issue.is_settled or issue.verdict.has_stopped or self.is_corrected_memory(issue):
            return False
        patches = self.store.patches.for_issue(issue) if issue.id in self._patched else []
        last = next((each for each in reversed(patches) if each.status in ASKED), None)
        if last and last.status == "applied":
            return issue.counts.last_seen > (last.decided or 0)
        return not last or last.status in ("pending", "expired")

    def has_open_todo(self, issue: Issue) -> bool:
        """Whether the owner has something to do by hand. Not while a settings patch waits, or seems to have worked."""
        if not (issue.is_notable and not issue.is_settled and self.todo(issue)):
            return False
        changes = [each for each in self.store.patches.for_issue(issue) if each.kind == "settings"]
        applied_at = [each.decided or 0 for each in changes if each.status == "applied"]
        return all(each.status != "pending" for each in changes) and issue.counts.last_seen >= max(
            applied_at, default=0
        )

    def open_todos(self) -> list[Issue]:
        """Outages first, since an agent that does not run matters more than any of its mistakes."""
        todos = filter(self.has_open_todo, self.store.issues.notable())
        return sorted(todos, key=lambda issue: not issue.cause.is_outage)

    def why_no_patch(self, issue: Issue) -> str | None:
        """What keeps it from having a patch, and what would earn one. None if one waits or stands."""
        patches = self.store.patches.for_issue(issue) if issue.id in self._patched else []
        if any(map(self._stands, patches)):
            return None
        lesson = issue.explanation and issue.explanation.lesson
        return self._obstacle(issue, patches) + (say("no_patch.known_cure", cure=lesson) if lesson else "")

    def how_often(self, issue: Issue) -> str:
        counts = issue.counts
        totals = {"times": counts.times, "episodes": counts.episodes, "profiles": [*map(plain, issue.profiles)]}
        return say("figures.failures" if counts.failures else "figures.conversations", **totals)

    def figures(self, issue: Issue) -> Iterator[Statement]:
        """How often it happened, and whether that changed."""
        verdict = issue.verdict
        yield Statement(self.how_often(issue))
        if verdict.has_work and verdict.before and verdict.after and verdict.after.chances:
            yield Statement(say("figures.before_after", before=verdict.before, after=verdict.after))
        if verdict.has_work and verdict.since_patch_left and verdict.since_patch_left.chances:
            yield Statement(say("figures.since_patch_left", tally=verdict.since_patch_left))

    def evidence(self, issue: Issue) -> Iterator[Statement]:
        """All that `why` says below the title."""
        yield Statement(quote=cause_of(issue))
        yield from self.figures(issue)
        yield from self.examples(issue)
        if todo := self.todo(issue):
            yield Statement(say("figures.todo"), todo)
        if reason := self.why_no_patch(issue):
            yield Statement(say("figures.no_patch"), reason)

    def examples(self, issue: Issue) -> Iterator[Statement]:
        """How it went where a lesson reached the agent, lines from the logs, and what worked."""
        if look := issue.verdict.second_look:
            where = {"profile": plain(look.profile), "session": plain(look.session)}
            doubt = say(f"doubt.{look.doubt}")
            yield Statement(say(f"second_look.{look.outcome}", doubt=doubt, n=look.again_at or look.tries, **where))
        if new_name := issue.verdict.new_name:
            yield Statement(say("verdict.new_name", name=plain(issue.name)), new_name)
        for patch in self.store.patches.for_issue(issue):
            held = self.store.lesson_uses.effect(patch, issue).with_lesson if patch.status == "applied" else Tally()
            if held.chances and issue.verdict.has_work:
                yield Statement(say("figures.with_lesson", id=patch.id, tally=held))
        for excerpt in dict.fromkeys(each.excerpt for each in issue.evidence):
            places = [f"  {where_from(each)}" for each in issue.evidence if each.excerpt == excerpt]
            yield Statement(quote="\n".join([excerpt, *places]))
        if cured := next((each for each in self.store.incidents.of(issue, 50) if each.recovery), None):
            yield Statement(say("figures.worked_next"), failure_and_cure(cured))

    @cached_property
    def _patched(self) -> set[str]:
        return self.store.patches.issues_with_one()

    def _applied(self, issue: Issue) -> list[Patch]:
        patches = self.store.patches.for_issue(issue) if issue.id in self._patched else []
        return [patch for patch in patches if patch.status == "applied"]

    def _stands(self, patch: Patch) -> bool:
        if patch.status == "superseded" and patch.replaced_by:
            return self._stands(self.store.patches.get(patch.replaced_by))
        return patch.status in ("pending", "applied") and not patch.is_removal

    def _obstacle(self, issue: Issue, patches: list[Patch]) -> str:
        """The first reason that applies."""
        explanation, failed = issue.explanation, issue.failed_draft
        answered = [patch for patch in patches if patch.status in ("rejected", "undone", "expired")]
        if answered:
            return say("no_patch.answered", id=answered[-1].id, status=say(f"status.{answered[-1].status}"))
        if not issue.is_notable:
            return say("no_patch.one_off" if issue.counts.episodes == 1 else "no_patch.ordinary")
        if failed and not issue.muted:
            return say(f"no_patch.{failed.outcome}", reason=failed.reason, episodes=failed.episodes_for_a_retry)
        obstacles = {
            "muted": issue.muted,
            "disabled": not self.settings.patches.enabled,
            "stopped": issue.verdict.has_stopped or issue.done_at,
            "outage": issue.cause.is_outage,
            "denied": issue.cause.is_refusal,
            "no_model": self.settings.model == "none",
            "nothing_lasting": explanation and explanation.lesson == "",
        }
        if obstacle := next((name for name, holds in obstacles.items() if holds), None):
            return say(f"no_patch.{obstacle}")
        if not has_grounds(issue, self.store.incidents.of(issue)):
            return say("no_patch.no_grounds")
        return say("no_patch.in_line" if explanation and explanation.lesson else "no_patch.unread")


def report_for(audience: Audience, report: Report, store: Store) -> Report:
    def visible(issues: list[PublishedIssue]) -> list[PublishedIssue]:
        return [each for each in issues if may_see(audience, store.issues.get(each.id))]

    return report.model_copy(update={"errors": visible(report.errors), "tracking": visible(report.tracking)})
