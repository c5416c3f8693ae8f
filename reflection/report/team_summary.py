"""The night for a group that decides nothing: what is not working, what works again, and that the agent is learning."""

from collections.abc import Iterator
from dataclasses import dataclass

from reflection.records.issue import Issue
from reflection.report.summary import HELD, LEARNT, MARKS, NEEDS_YOU, News, SummaryLine
from reflection.report.titles import plain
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
