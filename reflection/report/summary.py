"""The night in at most 200 characters: what needs the owner, what was learnt, and what held."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from reflection.records.base import DAY, LEVELS
from reflection.records.issue import Issue, Tally
from reflection.records.lesson import Lesson
from reflection.records.report import Finding, Night, Summary
from reflection.report.needs import Need
from reflection.report.titles import plain
from reflection.store import Store
from reflection.store.dreams import Mention
from reflection.wording import say

MAX_CHARS = 200
WEEK = 7 * DAY
TELL_AGAIN_AFTER = WEEK - DAY / 2  # a week, even if that dream starts a little earlier
KEPT_TO_TELL = 3
VERDICTS = ("regressed", "fixed", "worked_around", "improved")
MARKS = {"high": "🔴", "medium": "🟠", "low": "🟡"}
WARNING, NEEDS_YOU, LEARNT, HELD = range(4)  # the order on the screen


class SummaryLine(NamedTuple):
    section: int
    text: str
    subject: str = ""  # under which it is remembered that this was told...
    status: str = ""  # ...and what was told of it
    is_verdict: bool = False
    issue: str = ""  # that of a broken lesson, which needs no line of its own


@dataclass
class News:
    """What one audience may hear of a night."""

    store: Store
    night: Night
    issues: list[Issue]  # notable ones, the weightiest first
    seen_tonight: set[str]
    has_open_todo: Callable[[Issue], bool]
    title_of: Callable[[Issue], str]
    broken_principles: list[Finding] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)
    is_owner_unknown: bool = False
    needs: list[Need] = field(default_factory=list)

    def summary(self) -> tuple[Summary, list[SummaryLine]]:
        """The summary, and the lines that fitted into it, which the caller records as told."""
        values = {"date": date.fromisoformat(self.night.date), **self.night.metrics.model_dump()}
        header = say("summary.header" if self.night.metrics.profiles > 1 else "summary.header_single", **values)
        kept = _fitting(header, [*self._warnings(), *self._requests(), *self._lines_on_issues()])
        if not kept:
            return Summary(text=self._without_news(values)), []
        kept.sort(key=lambda line: line.section)
        text = "\n".join([header, *(line.text for line in kept)])
        return Summary(text=text, verdicts=[line.text for line in kept if line.is_verdict]), kept

    def _without_news(self, values: dict[str, object]) -> str:
        if todos := sum(map(self.has_open_todo, self.issues)):
            return say("summary.open_todos", n=todos, **values)
        if self.needs:
            return say("summary.still_needed", n=len(self.needs), **values)
        known = sum(issue.id in self.seen_tonight and issue.is_fault and not issue.cleared_at for issue in self.issues)
        return say("summary.nothing_new" if known else "summary.quiet", n=known, **values)

    def _warnings(self) -> Iterator[SummaryLine]:
        night = self.night
        if night.model_status == "failed":
            yield SummaryLine(WARNING, say("summary.model_failed"))
        elif night.model_status == "partial":
            yield SummaryLine(WARNING, say(f"summary.short_of_{night.shortfall}", n=night.unread))
        if night.unreadable:
            yield SummaryLine(WARNING, say("summary.unread", n=len(night.unreadable)))
        if night.unchecked:
            yield SummaryLine(WARNING, say("summary.unchecked"))

    def _requests(self) -> Iterator[SummaryLine]:
        """What waits for the owner's answer."""
        metrics = self.night.metrics
        if self.is_owner_unknown and not self._last_mention("owner").at:
            yield SummaryLine(NEEDS_YOU, say("summary.who"), "owner")
        if metrics.patches_waiting:
            yield SummaryLine(NEEDS_YOU, say("summary.waiting", n=metrics.patches_waiting))
        for need in self.needs:
            subject = f"plugin {need.action}"
            if need.kind == "plugin" and self.night.at - self._last_mention(subject).at > TELL_AGAIN_AFTER:
                yield SummaryLine(NEEDS_YOU, say("summary.plugin", words=need.words, action=need.action), subject)
        if metrics.left_in_hermes_queue:
            yield SummaryLine(NEEDS_YOU, say("summary.in_hermes", n=metrics.left_in_hermes_queue))

    def _lines_on_issues(self) -> Iterator[SummaryLine]:
        """The most needed first: the gravest to-do, the gravest trouble, what held, and then the rest."""
        verdicts = list(filter(self._has_a_new_verdict, self.issues))
        due = sorted((each for each in self.issues if each not in verdicts and self._is_due(each)), key=self._gravity)
        todos = [self._trouble(issue) for issue in due if self.has_open_todo(issue)]
        lessons = list(self._lessons_kept())
        broken = {line.issue: line for line in lessons}
        troubles = [broken.get(issue.id) or self._trouble(issue) for issue in due if not self.has_open_todo(issue)]
        lessons = [line for line in lessons if line not in troubles]
        yield from [*todos[:1], *troubles[:1], *map(self._verdict, verdicts), *lessons]
        yield from [*todos[1:], *troubles[1:], *self._principles()]

    def _last_mention(self, subject: str) -> Mention:
        mention = self.store.mentions.last(subject)
        return mention if mention.at <= self.night.at else mention._replace(at=0)  # told under a clock that ran ahead

    def _has_a_new_verdict(self, issue: Issue) -> bool:
        return issue.verdict.status in VERDICTS and issue.verdict.status != self._last_mention(issue.id).status

    def _is_due(self, issue: Issue) -> bool:
        """What found no room is told on a later night, and what goes on unchanged once a week."""
        if issue.cause.is_outage:
            return not issue.is_settled
        told = self._last_mention(issue.id).at
        is_fresh = issue.id in self.seen_tonight or (not told and self.night.at - issue.counts.last_seen < WEEK)
        has_a_point = issue.is_fault or not issue.explanation or issue.explanation.lesson
        is_over = issue.verdict.has_stopped or issue.done_at
        return bool(is_fresh and has_a_point and not is_over) and self.night.at - told > TELL_AGAIN_AFTER

    def _gravity(self, issue: Issue) -> tuple[bool, int]:
        return self._last_mention(issue.id).status != "done", LEVELS.index(issue.severity)

    def _trouble(self, issue: Issue) -> SummaryLine:
        sentences = {
            "outage": issue.cause.is_outage,
            "came_back": self._last_mention(issue.id).status == "done",
            "todo": self.has_open_todo(issue),
            "tip": not issue.is_fault,
            "corrected_by_others": issue.is_only_from_others and issue.counts.failures,
            "corrected": issue.counts.corrected_episodes and issue.counts.failures,
            "trouble": True,
        }
        sentence = next(name for name, fits in sentences.items() if fits)
        title = plain(self.title_of(issue))
        text = say(f"summary.{sentence}", title=title, n=issue.counts.times, mark=MARKS[issue.severity])
        section = NEEDS_YOU if sentence in ("outage", "came_back", "todo") else LEARNT
        return SummaryLine(section, text, issue.id, issue.verdict.status)

    def _verdict(self, issue: Issue) -> SummaryLine:
        verdict = issue.verdict
        before, after = verdict.before or Tally(), verdict.since_patch_left or verdict.after or Tally()
        text = say(f"summary.{verdict.status}", title=plain(self.title_of(issue)))
        if before.chances and after.chances and verdict.status in ("fixed", "improved"):
            text += say("summary.figures", before=before.rate, after=after.rate, n=after.chances)
        section = NEEDS_YOU if verdict.status == "regressed" else HELD
        return SummaryLine(section, text, issue.id, verdict.status, is_verdict=True)

    def _lessons_kept(self) -> Iterator[SummaryLine]:
        """Whether the model finds a lesson's present wording kept, each time that this changes."""
        for lesson in self.lessons:
            patch = lesson.patch
            record = self.store.lesson_uses.track_record([patch.id])
            holds = record.kept >= max(KEPT_TO_TELL, 4 * record.broken) and not record.withdrawn
            status = "kept" if holds else record.trouble
            if status and status != self._last_mention(patch.id).status:
                title = plain(patch.suggested_change or patch.words)
                text = say(
                    f"summary.{status}", title=title, judged=record.judged, missed=record.missed, **record._asdict()
                )
                issue = lesson.issue if lesson.issue and not holds else ""
                yield SummaryLine(HELD, text, patch.id, status, is_verdict=True, issue=issue)

    def _principles(self) -> Iterator[SummaryLine]:
        """The first broken principle that has not been told of this week."""
        for finding in self.broken_principles:
            subject = f"principle {finding.principle}"
            if self.night.at - self._last_mention(subject).at > TELL_AGAIN_AFTER:
                yield SummaryLine(LEARNT, say("summary.broke", title=plain(finding.title)), subject)
                return


def _fitting(header: str, lines: list[SummaryLine]) -> list[SummaryLine]:
    """As many as there is room for, taken in order."""
    kept: list[SummaryLine] = []
    crowded_out = set()  # a short line about a small matter must not take the place of a graver one
    for line in lines:
        text = "\n".join([header, line.text, *(each.text for each in kept)])
        if len(text.encode("utf-16-le")) > 2 * MAX_CHARS:  # chats count an emoji as two
            crowded_out.add(line.section)
        elif line.section != LEARNT or LEARNT not in crowded_out:
            kept.append(line)
    return kept
