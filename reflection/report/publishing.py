"""Ends a dream: its report, its two files, and the event that takes it to chat."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pydantic_core import to_json

from reflection.clock import Clock
from reflection.llm.models import Models
from reflection.privacy.audience import Audience, may_see
from reflection.records.base import DAY
from reflection.records.report import Event, Metrics, Night, Report, Shortfall, Summary
from reflection.records.window import Window
from reflection.report import patch_views
from reflection.report.issue_views import IssueViews
from reflection.report.needs import Need
from reflection.report.summary import News
from reflection.report.team_summary import Team
from reflection.report.titles import title_of
from reflection.report.week import Week
from reflection.settings import Settings
from reflection.store import Store
from reflection.store.dreams import Mention
from reflection.wording import say

LAST_WEEK_TOLD = "scorecard_week"  # the name of a stored fact
DORMANT_AFTER = 90 * DAY  # a fixed issue or a one-off that has been silent this long is no longer tracked


@dataclass(frozen=True)
class Publisher:
    store: Store
    clock: Clock
    settings: Settings
    issue_views: IssueViews
    week: Week
    needs: list[Need]

    def publish(self, window: Window, models: Models, left_in_queues: int) -> Report:
        store, today = self.store, self.clock.start_of_day(window.until)
        drafted = [each for each in store.patches.created_since(today) if each.source not in ("import", "hand")]
        metrics = window.metrics(window.since)
        metrics.patches_drafted = sum(window.until <= patch.created <= self.clock.now() for patch in drafted)
        metrics.patches_waiting = sum(need.kind == "patch" for need in self.needs)
        metrics.left_in_hermes_queue = left_in_queues
        metrics.tokens = models.budget.spent
        night = self._night(window, models, metrics)
        seen = self._issues_seen(window)
        news = self._news(night, window, seen)
        summary, told = news.summary()
        report = self._report(night, window, summary, set(seen))
        name, text = night.date.replace("-", ""), report.model_dump_json()
        patches = {"format": 1, "patches": [*map(patch_views.published, drafted)]}
        _write(self.settings.reports / f"patches_{name}.json", to_json(patches, indent=2).decode())
        _write(self.settings.reports / f"dream_{name}.json", text)
        team = Team(store, self.settings, window)
        event = Event(kind="dream", summary=summary, shared_summary=team.summary(news, seen))
        is_due = self._week_of(night) > store.fact(LAST_WEEK_TOLD, 0)
        cards_of_the_week = (self.week.card(metrics.tokens), self.week.card_for_a_team()) if is_due else ("", "")
        with store.transaction():
            event.dream = store.dreams.save(night, text)
            for line in told:
                if line.subject:
                    store.mentions.save(line.subject, Mention(night.at, line.status))
                if line.issue:
                    store.mentions.save(line.issue, store.mentions.last(line.issue)._replace(at=night.at))
            event.scorecard, event.shared_scorecard = cards_of_the_week
            store.set_fact(LAST_WEEK_TOLD, self._week_of(night))
            store.events.add(event, self.clock.now())
        return report

    def _night(self, window: Window, models: Models, metrics: Metrics) -> Night:
        unsent = 0  # episodes that a borrowed model may not read, because they were held with another
        if self.settings.model is None:
            unsent = sum(count for profile, count in window.held_elsewhere.items() if count and models.of(profile))
        warnings = [say("scan.held_elsewhere", n=unsent, total=len(window.episodes))] if unsent else []
        waiting = self.store.episodes.unread() if models.status == "partial" else []  # with no model, all stay unread
        unread = sum(bool(models.reader_of(each.profile, each.endpoint)) for each in waiting)
        return Night(
            at=window.until,
            date=self.clock.day(window.until),
            model_status="partial" if models.status == "ok" and 0 < unsent == len(window.episodes) else models.status,
            metrics=metrics,
            warnings=[*window.warnings, *warnings, *models.warnings],
            unreadable=sorted(window.unreadable),
            unchecked=bool(window.unchecked),
            shortfall=_shortfall(models, unread),
            unread=unread,
        )

    def _issues_seen(self, window: Window) -> dict[str, set[str]]:
        """Each issue with an incident in the window, and in which profiles."""
        seen: dict[str, set[str]] = {}
        for issue, profile, at in self.store.incidents.latest_by_issue(self.clock.day(window.start)):
            if window.holds(profile, at):
                seen.setdefault(issue, set()).add(profile)
        return seen

    def _news(self, night: Night, window: Window, seen: dict[str, set[str]]) -> News:
        issues = [issue for issue in self.store.issues.notable() if not issue.muted]
        broken = [finding for finding in self.store.findings.since(window.start) if finding.kept is False]
        judged = self.store.lesson_uses.judged_since(self.clock.day(window.start))
        in_force = self.store.lessons.in_force() if judged else []
        lessons = [each for each in in_force if each.patch.id in judged and may_see(Audience.OTHERS, each.patch)]
        news = News(self.store, night, issues, set(seen), self.issue_views.has_open_todo, title_of, broken, lessons)
        news.is_owner_unknown = any(need.kind == "owner" for need in self.needs)
        news.needs = [need for need in self.needs if need.kind != "in_queue"]  # that one was of the night before
        return news

    def _report(self, night: Night, window: Window, summary: Summary, seen: set[str]) -> Report:
        tracked = self.store.issues.tracked(dormant_before=night.at - DORMANT_AFTER, tonight=window.start)
        faults = [
            (issue, self.issue_views.published(issue)) for issue in tracked if issue.is_fault and not issue.is_erased
        ]
        findings = self.store.findings.since(window.start)
        return Report(
            date=night.date,
            summary=summary.text,
            model_status=night.model_status,
            errors=[published for issue, published in faults if issue.id in seen],
            optimizations=[finding for finding in findings if finding.principle is None],
            alignments=[finding for finding in findings if finding.principle is not None],
            tracking=[published for issue, published in faults if issue.first_dream <= window.last_dream],
            metrics=night.metrics,
            warnings=night.warnings,
        )

    def _week_of(self, night: Night) -> int:
        """Counted from the first dream. The first night of each later week brings its card."""
        first_day = self.clock.day(self.store.dreams.first_time() or night.at)
        return (date.fromisoformat(night.date) - date.fromisoformat(first_day)).days // 7


def _shortfall(models: Models, unread: int) -> Shortfall:
    if models.missing or not models.warnings:
        return "model"
    if models.warnings != [say("model.over_budget")]:
        return "answers"
    return "reading" if unread else "drafting"


def _write(path: Path, text: str) -> None:
    """Whoever reads the folder never sees half a file."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(".partial")
    partial.touch(mode=0o600)
    partial.write_text(text + "\n", encoding="utf-8")
    partial.replace(path)
