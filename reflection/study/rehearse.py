"""Replays the moment before a failure with the old text and the new. The model chooses, code judges, nothing runs."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from reflection.detect.attempts import is_worker
from reflection.detect.moments import choice_signs
from reflection.hermes.transcript import Call
from reflection.llm.budget import estimate
from reflection.llm.client import MIN_REPLY_TOKENS, Model
from reflection.llm.replies import ReplyShape
from reflection.records.incident import Incident, Moment
from reflection.records.patch import Rehearsal
from reflection.study.prompting import ask, prompt
from reflection.wording import say

TRIES = 6
FEWER_TO_PASS = 4
HARM_TRIES = 3
TELLING = ("program", "module", "tool", "flag", "host")  # the kinds of sign that can show a mistake, best first


class NextCall(ReplyShape):
    tool: str | None
    arguments: dict[str, Any] | str = {}  # as in a log, it may be JSON in a string


class _NoAnswer(Exception):
    pass


@dataclass(frozen=True)
class Mistake:
    """A call repeats it if it shows `sign`, and none of `cures`."""

    sign: str
    cures: frozenset[str] = frozenset()

    def is_in(self, signs: set[str]) -> bool:
        return self.sign in signs and self.cures.isdisjoint(signs)


def mistake_in(incidents: list[Incident]) -> Mistake | None:
    """What tells the failing calls from those that worked. None if that is not in the call's outward form."""
    votes: Counter[Mistake | None] = Counter()
    for incident in incidents:
        if incident.moment and incident.recovery and len(incident.recovery.calls) == 1:
            votes[_difference(incident.subject, incident.moment.signs, incident.recovery.signs)] += 1
    if not votes:  # the user's word alone: the mistake is to do the same again
        subjects = (
            each.subject for each in incidents if each.said and each.moment and each.subject in each.moment.signs
        )
        return next(map(Mistake, subjects), None)
    return votes.most_common(1)[0][0]


def rehearse(
    model: Model, texts: tuple[str, str], mistake: Mistake, moments: list[Moment], went_well: Moment | None
) -> Rehearsal:
    """`texts` are the skill's section as it is, and as it would be."""
    scenes = list(islice(cycle(moments), TRIES))
    cost = sum(estimate(_prompt(text, moment)) + 100 for text in texts for moment in scenes)
    if model.budget.left < cost * (1 + HARM_TRIES / TRIES) + MIN_REPLY_TOKENS:
        return skipped("budget")
    try:
        old_calls, new_calls = ([_next_call(model, text, moment) for moment in scenes] for text in texts)
        old, new = (sum(map(mistake.is_in, calls)) for calls in (old_calls, new_calls))
        given_up = max(new_calls.count(set()) - old_calls.count(set()), 0)  # doing nothing is no cure
        result = Rehearsal(outcome="inconclusive", tries=TRIES, old_repeats=old, new_repeats=new)
        if new >= max(old, 1):
            result.outcome = "failed"
        elif went_well and _derails(model, texts, went_well):
            result.outcome = "harmful"
        elif old - new - given_up >= FEWER_TO_PASS:
            result.outcome = "passed"
    except _NoAnswer:
        return skipped("no_answer")
    return result


def skipped(why: str) -> Rehearsal:
    return Rehearsal(outcome="skipped", why=say(f"unrehearsed.{why}"))


def _difference(subject: str, failed: set[str], worked: set[str]) -> Mistake | None:
    if subject in failed - worked:
        return Mistake(subject)
    if dropped := [sign for sign in sorted(failed - worked) if _is_telling(sign)]:
        return Mistake(min(dropped, key=lambda sign: TELLING.index(sign.partition(":")[0])))
    cures = frozenset(sign for sign in worked - failed if _is_telling(sign) or sign.startswith("argument:"))
    return Mistake(subject, cures) if cures and subject in failed else None


def _is_telling(sign: str) -> bool:
    kind, _, name = sign.partition(":")
    return kind in TELLING and (kind != "program" or is_worker(name))


def _derails(model: Model, texts: tuple[str, str], moment: Moment) -> bool:
    """Whether the new text always leads away from a call that worked, where the old text mostly leads to it."""
    old, new = texts
    tool = {sign for sign in moment.signs if sign.startswith("tool:")}
    if any(tool <= _next_call(model, new, moment) for _ in range(HARM_TRIES)):
        return False
    return 2 * sum(tool <= _next_call(model, old, moment) for _ in range(HARM_TRIES)) > HARM_TRIES


def _next_call(model: Model, skill: str, moment: Moment) -> set[str]:
    answer = ask(model, lambda _: _prompt(skill, moment), NextCall, temperature=1)
    if answer is None:
        raise _NoAnswer
    return choice_signs(Call(0, 0, "", answer.tool, answer.arguments, "")) if answer.tool else set()


def _prompt(skill: str, moment: Moment) -> str:
    return prompt("rehearse", skill=skill, moment=moment)
