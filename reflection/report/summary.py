"""The night in at most 200 characters, and the week in a few lines more. Neither quotes a conversation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from reflection.engine import Engine
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.report import Finding, Metrics, ModelStatus
from reflection.wording import cut, say

MAX_CHARS = 200
MAX_TITLE_CHARS = 44
WEEK = 7 * DAY
VERDICTS = {"regressed": "🔁", "fixed": "✅", "improved": "📉"}
MARKS = {"high": "🔴", "medium": "🟠", "low": "🟡"}


@dataclass
class Line:
    place: int  # where it stands, if it fits
    text: str
    issue: Issue | None = None


@dataclass
class News:
    """What a summary is made from."""

    date: str
    metrics: Metrics
    model_status: ModelStatus
    unread: int  # profiles whose log could not be read
    issues: list[Issue]  # the weightiest first
    struck: Counter[str]  # incidents in the window, by issue
    findings: list[Finding]
    now: float

    def summary(self) -> tuple[str, list[Issue]]:
        """The text, and the issues that it mentions."""
        day = date.fromisoformat(self.date)
        values = {"month": day.month, "day": day.day, **self.metrics.model_dump()}
        header = say("summary.header" if self.metrics.profiles > 1 else "summary.header_single", **values)
        kept: list[Line] = []
        for line in self._lines():
            if len("\n".join([header, line.text, *(each.text for each in kept)]).encode("utf-16-le")) <= 2 * MAX_CHARS:
                kept.append(line)
        if not kept:
            known = sum(issue.notable and not issue.muted and self.struck[issue.id] > 0 for issue in self.issues)
            return say("summary.nothing_new" if known else "summary.quiet", n=known, **values), []
        lines = [line.text for line in sorted(kept, key=lambda line: line.place)]
        return "\n".join([header, *lines]), [line.issue for line in kept if line.issue]

    def _lines(self) -> Iterator[Line]:
        """In order of need."""
        if self.model_status in ("failed", "partial"):
            yield Line(0, say(f"summary.model_{self.model_status}"))
        if self.unread:
            yield Line(0, say("summary.unread", n=self.unread))
        if self.metrics.patches_waiting:
            yield Line(5, say("summary.waiting", n=self.metrics.patches_waiting))
        if self.metrics.left_in_hermes_queue:
            yield Line(6, say("summary.in_hermes", n=self.metrics.left_in_hermes_queue))
        heard = [issue for issue in self.issues if issue.is_worth_telling]
        verdicts = [issue for issue in heard if issue.status in VERDICTS and issue.status != issue.announced]
        troubles = [issue for issue in heard if self._is_due(issue) and issue not in verdicts]
        to_do = next((issue for issue in troubles if issue.todo), None)
        cause = next((issue for issue in troubles if not issue.todo), None)
        first = [issue for issue in (to_do, cause) if issue]
        yield from map(self._trouble, first[:1])
        yield from map(_verdict, verdicts)
        yield from map(self._trouble, first[1:])
        for finding in sorted((each for each in self.findings if not each.kept), key=lambda each: not each.principle)[
            :1
        ]:
            yield Line(4, say("summary.broke" if finding.principle else "summary.faster", title=plain(finding.title)))
        yield from (self._trouble(issue) for issue in troubles if issue not in first)

    def _is_due(self, issue: Issue) -> bool:
        """An issue that goes on unchanged is mentioned once a week."""
        is_mended = issue.stopped or issue.is_mended_by_hand
        return self.struck[issue.id] > 0 and not is_mended and self.now - issue.mentioned > WEEK - DAY / 2

    def _trouble(self, issue: Issue) -> Line:
        values = {"title": headline(issue), "n": self.struck[issue.id], "mark": MARKS[issue.severity]}
        if issue.todo:
            return Line(1, say("summary.todo", **values), issue)
        return Line(2, say("summary.corrected" if issue.corrections else "summary.trouble", **values), issue)


def verdicts_in(summary: str) -> list[str]:
    return [line for line in summary.split("\n") if line.startswith(tuple(VERDICTS.values()))]


def headline(issue: Issue) -> str:
    return plain(issue.title)


def plain(title: str) -> str:
    """With nothing that a chat would turn into a link, a mention or a command."""
    title = re.sub(r"\S*://\S*|(?<!\S)~?/\S+|[@<>`*#\[\]]", " ", title[:200])
    title = " ".join(re.sub(r"(?<=\w)\.(?=[^\W\d]{2}|\d+\.\d)", "․", title).replace("/", "∕").split())
    return cut(title, MAX_TITLE_CHARS)


def scorecard(engine: Engine) -> str:
    """The last seven days."""
    store, since = engine.store, engine.clock.now() - WEEK
    issues = [issue for issue in store.issues() if issue.is_worth_telling]
    findings = store.findings(since)
    return say(
        "summary.scorecard",
        fixed=sum(issue.status == "fixed" and issue.mentioned > since for issue in issues),
        failing=sum(issue.last_seen > since and not issue.stopped for issue in issues),
        optimizations=sum(finding.principle is None for finding in findings),
        kept=sum(finding.kept is True for finding in findings),
        broken=sum(finding.kept is False for finding in findings),
        tokens=store.tokens_since(since),
    )


def _verdict(issue: Issue) -> Line:
    has_both = issue.before and issue.after and issue.after.chances and issue.status != "regressed"
    figures = say("summary.figures", before=issue.before, after=issue.after) if has_both else ""
    words = say(f"summary.{issue.status}", title=headline(issue))
    return Line(3, f"{VERDICTS[issue.status]} {words}{figures}", issue)
