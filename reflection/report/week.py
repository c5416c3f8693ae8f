"""The weekly card: whether the owner had to step in less, what they had to say again, what held, and the cost."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from reflection.agents.base import UNREADABLE, Profile
from reflection.clock import Clock
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY
from reflection.records.issue import Issue
from reflection.records.spending import Spending
from reflection.report.titles import plain, title_of
from reflection.store import Store
from reflection.store.episodes import DayTotals
from reflection.wording import say

WEEK = 7 * DAY
MOST_NAMED = 2
OF_CALLS = ("failure", "loop")
READ_ENOUGH = 0.8  # of a week's conversations, for its corrections to be counted


@dataclass(frozen=True)
class Week:
    """The last seven days. A line that would say 0 is left out."""

    store: Store
    clock: Clock
    profiles: list[Profile]
    redact: Redactor

    def card(self, tokens_tonight: int = 0) -> str:
        """`tokens_tonight` are those of a dream that is not stored yet."""
        lines = [*self._corrections("you"), *self._said_again(), *self._what_held(), *self._costliest()]
        if tokens := tokens_tonight + self.store.dreams.tokens_between(self._start, self.clock.now()):
            lines.append(say("week.own_tokens", tokens=tokens))
        return "\n".join([say("week.title"), *(lines or [say("week.nothing")])])

    def card_for_a_team(self) -> str:
        """In counts alone. Empty if there is nothing to tell."""
        lines = [*self._corrections("people"), *self._what_held()]
        return "\n".join([say("week.title"), *lines]) if lines else ""

    @property
    def _start(self) -> float:
        return self.clock.now() - WEEK

    def _corrections(self, by: str) -> Iterator[str]:
        every = self.store.incidents.corrections_since(self._start - WEEK)
        times = [each.at for each in every if each.is_the_owners or by == "people"]
        now = sum(at > self._start for at in times)
        this_week, last_week = (self._share_read(start) for start in (self._start, self._start - WEEK))
        if this_week is None:
            return
        if this_week < READ_ENOUGH:
            if by == "you":
                yield say("week.unread")
        elif last_week is not None and last_week >= READ_ENOUGH:
            yield say(f"week.compared_{by}", before=len(times) - now, now=now)
        else:
            yield say(f"week.alone_{by}", now=now)

    def _share_read(self, start: float) -> float | None:
        """Of the conversations of the week from then on. None if there were none."""
        first, last = self.clock.day(start), self.clock.day(start + WEEK)
        days = [each for each in self._days if first <= each.day <= last]
        held = sum(each.conversations for each in days)
        return sum(each.read for each in days) / held if held else None

    @cached_property
    def _days(self) -> list[DayTotals]:
        return self.store.episodes.totals_by_day(self.clock.day(self._start - WEEK))

    def _said_again(self) -> Iterator[str]:
        times = Counter({issue.id: self._times_said_again(issue) for issue in self._recent if issue.speakers})
        for name, count in times.most_common(MOST_NAMED):
            if count:
                yield say("week.said_again", title=plain(title_of(self.store.issues.get(name))), n=count)

    def _times_said_again(self, issue: Issue) -> int:
        """This week's conversations in which the owner raised it, but for the first time ever."""
        said = {each.episode: each.at for each in self.store.incidents.of(issue) if each.said and each.is_from_owner}
        return sum(at > self._start for at in sorted(said.values())[1:])

    def _what_held(self) -> Iterator[str]:
        kept, judged = self.store.lesson_uses.kept_and_judged_since(self.clock.day(self._start))
        if judged:
            yield say("week.kept", kept=kept, judged=judged)
        if (stops := self.store.stops.record_since(self._start)).stopped:
            yield say("week.stops", stopped=stops.stopped, heeded=stops.heeded)
        of_calls = [each for each in self.store.issues.notable() if each.kind in OF_CALLS and not each.muted]
        fixed = [each for each in of_calls if each.verdict.status == "fixed"]
        if count := sum(self._was_fixed_this_week(issue) for issue in fixed):
            yield say("week.fixed", n=count)
        if count := sum(issue.kind in OF_CALLS and not issue.is_settled for issue in self._recent):
            yield say("week.failing", n=count)

    def _was_fixed_this_week(self, issue: Issue) -> bool:
        told = self.store.mentions.last(issue.id)
        return told.status != "fixed" or told.at > self._start

    def _costliest(self) -> Iterator[str]:
        spent: list[Spending] = []
        for profile in self.profiles:
            with suppress(*UNREADABLE):  # the summary says so
                spent += profile.spending(self._start)
        spent.sort(key=lambda each: (each.dollars, each.tokens), reverse=True)
        if most := next((each for each in spent if not each.job), None):
            yield say("week.conversation", time=self.clock.short(most.started), cost=_cost_of(most))
        for each in [each for each in spent if each.job][:MOST_NAMED]:
            yield say("week.job", name=plain(self.redact(each.job)), runs=each.runs, cost=_cost_of(each))

    @cached_property
    def _recent(self) -> list[Issue]:
        return [each for each in self.store.issues.notable() if each.counts.last_seen > self._start and not each.muted]


def _cost_of(spending: Spending) -> str:
    return say("week.priced" if spending.dollars >= 0.01 else "week.unpriced", **spending._asdict())
