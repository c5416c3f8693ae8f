"""Everything that went wrong in one episode: failed calls, loops and corrections."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reflection.detect import attempts, moments
from reflection.detect.causes import Cause, cause_of, fingerprint, template
from reflection.detect.loops import MIN_TRIES, loops_in
from reflection.detect.recoveries import REACH, Found, find_recovery, follows_advice
from reflection.detect.turns import Try, Turn
from reflection.hermes.transcript import Call, Speech, Step, loaded_skill
from reflection.privacy.redact import Redactor
from reflection.records.incident import Incident, IncidentKind, Moment, Recovery

EXCERPT_CHARS = 300
ASKING_CAUSES = ("path_missing", "module_missing", "permission", "other")


@dataclass
class Reading:
    """One episode as it was read, raw text and all."""

    profile: str
    session: str
    day: str
    endpoint: str
    origin: int
    steps: list[Step]
    turns: list[Turn]
    redactor: Redactor

    @cached_property
    def redact(self) -> Redactor:
        said = (step.text for step in self.steps if isinstance(step, Speech) and step.speaker != "agent")
        return self.redactor.having_heard(said)

    @cached_property
    def skills(self) -> list[tuple[int, str, str]]:
        """The row, name and text of each skill that was loaded."""
        return [
            (step.row, self.redact.name(skill[0]), skill[1]) for step in self.steps if (skill := loaded_skill(step))
        ]

    @cached_property
    def tools(self) -> dict[str, list[str]]:
        return moments.tools_seen(self.turns, self.redact)

    def incident(self, kind: IncidentKind, step: Step, **fields: Any) -> Incident:
        return Incident(
            profile=self.profile,
            session=self.session,
            day=self.day,
            endpoint=self.endpoint,
            at=step.at,
            kind=kind,
            skills=list(dict.fromkeys(name for row, name, _ in self.skills if row <= step.row)),
            **fields,
        )


def incidents_in(reading: Reading, *, with_moments: bool, with_recoveries: bool = True) -> list[Incident]:
    """Both cost a lot of comparing and redacting, and only a dream always needs them."""
    turns = reading.turns
    loops = [_classify(turn, reading) for turn in turns]
    was_corrected = [turn.corrects for turn in turns[1:]] + [False]
    found: list[Incident] = []
    for index, turn in enumerate(turns):
        if not (turn.tries or was_corrected[index]):
            continue
        inspection = _Inspection(reading, turn, with_moments, with_recoveries)
        found += inspection.failures(was_corrected[index])
        found += map(inspection.loop, loops[index])
        if was_corrected[index]:
            found.append(inspection.correction(turns[index + 1], was_corrected[index + 1]))
    repeats: Counter[str] = Counter()
    for incident in found:
        event = f"{incident.kind} {incident.tool_call_id or incident.said}"
        repeats[event] += 1
        incident.key = episode_key(reading, event, str(repeats[event]))
    return found


def episode_key(reading: Reading, *parts: str) -> str:
    return fingerprint(reading.profile, reading.session, reading.day, *parts).partition(":")[2]


def _only_asked(call: Call, cause: Cause) -> bool:
    """`jq . a.json` only looks, but it does not ask whether jq is there."""
    if cause.kind == "command_missing":
        return not attempts.flags(call).isdisjoint({"--version", "--help", "-V", "-v"}) and attempts.only_looks(call)
    return cause.kind in ASKING_CAUSES and attempts.only_looks(call)


def _classify(turn: Turn, reading: Reading) -> list[list[Try]]:
    """Gives each failed try its cause, and marks and returns the loops."""
    errors = {attempt.error for attempt in turn.tries if attempt.error}
    if not errors and len(turn.tries) < MIN_TRIES:
        return []
    excerpts = {error: reading.redact.brief(error, EXCERPT_CHARS) for error in errors}
    for attempt in turn.tries:
        if attempt.error:
            attempt.excerpt = excerpts[attempt.error]
            attempt.cause = cause_of(attempt.call, attempt.excerpt)
    loops = list(loops_in(turn.tries))
    for loop in loops:
        for attempt in loop:
            attempt.looped = True
    return loops


@dataclass
class _Inspection:
    reading: Reading
    turn: Turn
    with_moments: bool
    with_recoveries: bool

    def failures(self, was_corrected: bool) -> Iterator[Incident]:
        tries = self.turn.tries
        for index, attempt in enumerate(tries):
            if attempt.error and (cause := attempt.cause):
                may_recover = self.with_recoveries and not was_corrected
                found = find_recovery(attempt, tries[index + 1 : index + 1 + REACH]) if may_recover else None
                is_probe = not found and _only_asked(attempt.call, cause)
                wasted = 1 + (found.detour if found else 0)
                yield self._incident("failure", index, cause, attempt.excerpt, found, probe=is_probe, wasted=wasted)

    def correction(self, following: Turn, corrected_again: bool) -> Incident:
        """A correction joins the fault that it is about, and otherwise is an issue of its own."""
        assert following.request
        said = self.reading.redact.brief(following.request.text, EXCERPT_CHARS)
        blamed = self._blamed(said)
        cause = blamed.cause if blamed else None
        cause = cause or Cause("correction", "", "", fingerprint("correction", template(said)))
        tries = self.turn.tries
        index = tries.index(blamed) if blamed else len(tries) - 1
        return self.reading.incident(
            "correction",
            following.request,
            tool=self.reading.redact.name(blamed.call.tool) if blamed else "",
            excerpt=said,
            said=said,
            recovery=None if corrected_again else self._recovery(follows_advice(said, tries, following.tries), cause),
            moment=self._moment(index) if tries else None,
            **self._cause_fields(cause),
        )

    def _blamed(self, said: str) -> Try | None:
        words = attempts.words_in(said)
        for attempt in reversed(self.turn.tries):
            named = attempts.words_in(attempt.cause.name) if attempt.cause else frozenset()
            if attempt.cause and (attempt is self.turn.tries[-1] or (named and named <= words)):
                return attempt
        return None

    def loop(self, loop: list[Try]) -> Incident:
        first, redact = loop[0], self.reading.redact
        if first.cause:  # each try is already counted as a failure
            cause, wasted = first.cause, 0
        else:
            name = attempts.main_program(first.call)
            subject = f"program:{name}" if attempts.runs_code(first.call.tool) else f"tool:{name}"
            cause, wasted = Cause("loop", name, subject, fingerprint("loop", name)), len(loop) - 1
            loop[-1].cause = cause  # for a correction to join
        excerpt = f"{len(loop)}× {moments.describe(first, redact, EXCERPT_CHARS // 2)}"
        return self._incident("loop", self.turn.tries.index(first), cause, excerpt, None, wasted=wasted)

    def _incident(
        self, kind: IncidentKind, index: int, cause: Cause, excerpt: str, found: Found | None, **fields: Any
    ) -> Incident:
        call = self.turn.tries[index].call
        return self.reading.incident(
            kind,
            call,
            tool=self.reading.redact.name(call.tool),
            tool_call_id=call.id,
            excerpt=excerpt,
            recovery=self._recovery(found, cause),
            moment=self._moment(index),
            **self._cause_fields(cause),
            **fields,
        )

    def _cause_fields(self, cause: Cause) -> dict[str, str]:
        name, subject = self.reading.redact.name(cause.name), self.reading.redact.name(cause.subject)
        return {"cause": cause.kind, "name": name, "subject": subject, "fingerprint": cause.fingerprint}

    def _moment(self, index: int) -> Moment | None:
        if not self.with_moments:
            return None
        return moments.moment_of(self.turn, index, self.reading.tools, self.reading.redact)

    def _recovery(self, found: Found | None, cause: Cause) -> Recovery | None:
        if not found or cause.kind == "denied":
            return None
        redact, retry, swap = self.reading.redact, found.calls[-1], found.substitution
        return Recovery(
            calls=[moments.describe_call(call, redact) for call in found.calls],
            result=moments.describe_result(Try(retry, None), redact),
            signs=moments.safe_signs(moments.choice_signs(retry), redact) if self.with_moments else set(),
            substitution=None if swap and redact.finds_secret(f"{swap.old} {swap.new}") else swap,
        )
