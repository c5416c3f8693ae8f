"""The night for a group that decides nothing: what is not working, what works again, and that the agent is learning."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reflection.records.issue import Issue
from reflection.records.report import Night, Summary
from reflection.records.window import Window
from reflection.report.summary import HELD, LEARNT, MARKS, NEEDS_YOU, News, SummaryLine
from reflection.report.titles import plain, title_for_outsiders, title_of
from reflection.settings import Settings
from reflection.store import Store
from reflection.wording import say


@dataclass
class TeamNews(News):
    """Its `issues` are only those whose titles tell the group something."""

    corrected: int = 0  # conversations since the last dream
    taught: int = 0  # lessons for everyone, likewise

    def _requests(self) -> Iterator[SummaryLine]:
        if self.corrected:
            yield SummaryLine(LEARNT, say("team.corrected", n=self.corrected))
        if self.taught:
            yield SummaryLine(HELD, say("team.taught", n=self.taught))
        if waiting := self.night.metrics.patches_waiting:
            yield SummaryLine(HELD, say("team.waiting", n=waiting))

    def _without_news(self, values: dict[str, object]) -> str:
        known = sum(not issue.is_settled and issue.id in self.seen_tonight for issue in self.issues)
        return say("summary.nothing_new" if known else "team.quiet", n=known, **values)

    def _trouble(self, issue: Issue) -> SummaryLine:
        sentence = "outage" if issue.cause.is_outage else "todo" if self.has_open_todo(issue) else "trouble"
        title, mark = plain(self.title_of(issue)), MARKS[issue.severity]
        text = say(f"team.{sentence}", title=title, n=issue.counts.times, mark=mark)
        return SummaryLine(LEARNT if sentence == "trouble" else NEEDS_YOU, text)


@dataclass(frozen=True)
class Team:
    """A chat that gets nothing but the summary: only of the chosen profiles, and by default in no words but code's."""

    store: Store
    settings: Settings
    window: Window

    def summary(self, news: News, seen: dict[str, set[str]]) -> Summary:
        """`seen` holds the profiles in which each issue showed tonight."""
        profiles, since = self._profiles, self.window.last_dream or self.window.start
        corrections = [each for each in self.store.incidents.corrections_since(since) if each.profile in profiles]
        lessons = [each for each in self.store.lessons.in_force() if each.worded_at > since]
        principles = news.broken_principles if self.settings.summary_titles == "full" else []
        summary, _ = TeamNews(
            self.store,
            self._within_its_profiles(news.night),
            issues=[self._as_counted_for_it(issue) for issue in news.issues if self._tells_it_something(issue)],
            seen_tonight={issue for issue, where in seen.items() if where & profiles},
            has_open_todo=news.has_open_todo,
            title_of=self._title_of,
            broken_principles=[each for each in principles if each.evidence[0].profile in profiles],
            corrected=len({(each.profile, each.session, each.day) for each in corrections}),
            taught=sum(not each.patch.is_private and not profiles.isdisjoint(each.profiles) for each in lessons),
        ).summary()
        return summary

    @cached_property
    def _profiles(self) -> set[str]:
        chosen = self.settings.summary_profiles
        return {name for name in self.window.since if chosen == ["all"] or name in chosen}

    def _title_of(self, issue: Issue) -> str:
        is_shared = self.settings.summary_titles == "full" and self._profiles.issuperset(issue.profiles)
        return title_of(issue) if is_shared else title_for_outsiders(issue)

    def _tells_it_something(self, issue: Issue) -> bool:
        """Code's title for a correction says only that there was one."""
        has_a_subject = issue.kind in ("failure", "loop") or self._title_of(issue) != title_for_outsiders(issue)
        return has_a_subject and not self._profiles.isdisjoint(issue.profiles)

    def _within_its_profiles(self, night: Night) -> Night:
        metrics = night.metrics if self.settings.summary_profiles == ["all"] else self.window.metrics(self._profiles)
        unreadable = sorted(self.window.unreadable & self._profiles)
        return night.model_copy(update={"metrics": metrics, "unreadable": unreadable})

    def _as_counted_for_it(self, issue: Issue) -> Issue:
        if self._profiles.issuperset(issue.profiles):
            return issue
        rows = [row for row in self.store.incidents.rows_of(issue) if row.profile in self._profiles]
        failures = sum(row.kind == "failure" for row in rows)
        episodes = {(row.session, row.day) for row in rows}
        counts = issue.counts.model_copy(update={"failures": failures, "episodes": len(episodes)})
        return issue.model_copy(update={"counts": counts})
