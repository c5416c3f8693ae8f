"""Turns an episode into the records that are stored and shown.

This is the one place in `detect/` where text leaves a transcript, and the only one that redacts.
"""

import json
from collections import Counter
from functools import cached_property

from reflection.detect import calls
from reflection.detect.causes import fingerprint
from reflection.detect.failures import error_of
from reflection.detect.places import Place, places_of
from reflection.detect.raw_incidents import RawFinder, RawIncident
from reflection.detect.substitutions import substitution
from reflection.detect.successes import has_succeeded, may_be_another_page
from reflection.detect.things import shown_to_work, work_of_the_way_round, work_to_prove
from reflection.detect.turns import turns_of
from reflection.detect.work import exactly, works_done_by
from reflection.privacy.redact import Redactor
from reflection.records.incident import CallSummary, Cause, Episode, Incident, Recovery
from reflection.records.transcript import Call, Message, Transcript

EARLIER_CALLS = 3
EXCERPT_CHARS, REQUEST_CHARS, CALL_CHARS, SUMMARY_CHARS = 300, 500, 500, 200
MAX_EXIT_CODE = 2**32  # a larger number in a log is damage


def examine(transcript: Transcript, redact: Redactor, *, with_context: bool = True) -> tuple[Episode, list[Incident]]:
    """The episode's counts and its incidents. Without context, these lack `request`, `earlier`, `call` and `work`."""
    finder = IncidentFinder(transcript, redact, with_context=with_context)
    incidents = finder.incidents()
    turns, steps = finder.turns, transcript.steps
    worked = {exactly(f"skill:{skill.name}") for skill in transcript.skills if skill.row}
    worked.update(*finder.successes().values())
    episode = Episode(
        profile=transcript.profile,
        session=transcript.session,
        day=transcript.day,
        started=steps[0].at,
        ended=max(step.at for step in steps),
        calls=sum(len(turn.calls) for turn in turns),
        failures=sum(len(turn.failures) for turn in turns),
        requests=len(turns) - 1,
        worked=worked,
    )
    return episode, incidents


def summarize(call: Call, redact: Redactor, limit: int = SUMMARY_CHARS) -> CallSummary:
    """The call in at most `limit` characters, and its error line or the start of its output in as many."""
    error = error_of(call)
    return CallSummary(
        tool=redact.name(call.tool),
        result=redact.one_line(error[0] if error else call.result.output, limit),
        call=describe(call, redact, limit),
        failed=bool(error),
    )


def describe(call: Call, redact: Redactor, limit: int = CALL_CHARS) -> str:
    """The tool's name and its input."""
    if call.command or call.code:
        options = [f" ({key}={value})" for key, value in call.arguments.items() if isinstance(value, int)]
        return redact.brief(f"{call.tool}{''.join(options)}: {calls.text_of(call)}", limit)
    arguments = redact.arguments(call.tool, call.arguments, limit // 2)
    return redact.brief(f"{call.tool} {json.dumps(arguments, ensure_ascii=False)}", limit)


class IncidentFinder:
    """Finds one transcript's incidents. Context and recoveries are slow to work out, so either can be left out."""

    def __init__(
        self, transcript: Transcript, redact: Redactor, *, with_context: bool, with_recoveries: bool = True
    ) -> None:
        self.transcript, self.redact = transcript, redact
        self.with_context, self.with_recoveries = with_context, with_recoveries
        self.turns = turns_of(transcript, lambda text: redact.brief(text, EXCERPT_CHARS))

    def incidents(self) -> list[Incident]:
        finder = RawFinder(self.turns, self.transcript.denied_earlier, with_recoveries=self.with_recoveries)
        episode = self.transcript.profile, self.transcript.session, self.transcript.day
        times: Counter[str] = Counter()  # a provider may reuse a call's id, and a person may repeat their words
        found = []
        for raw in finder.incidents():
            event = f"{raw.kind} {raw.step.id if isinstance(raw.step, Call) else raw.failure.excerpt}"
            times[event] += 1
            key = fingerprint(*episode, event, str(times[event])).partition(":")[2]
            found.append(self._redacted(raw, key))
        return found

    def successes(self) -> dict[Call, set[str]]:
        """Each call that succeeded and drew no complaint, with its own work and that of the things that it used."""
        found = {}
        for turn in self.turns:
            for call in turn.calls:
                if not (turn.correction or call in turn.failures or call in turn.looped) and has_succeeded(call):
                    place = self._places[call]
                    own = set() if may_be_another_page(call) else works_done_by(call, place)
                    found[call] = own | shown_to_work(call, place)
        return found

    def _redacted(self, raw: RawIncident, key: str) -> Incident:
        transcript, redact, step, failure = self.transcript, self.redact, raw.step, raw.failure
        skills = [redact.name(skill.name) for skill in transcript.skills if skill.row <= step.row]
        incident = Incident(
            key=key,
            profile=transcript.profile,
            session=transcript.session,
            day=transcript.day,
            at=step.at,
            kind=raw.kind,
            tool=redact.name(raw.call.tool) if raw.call else "",
            fingerprint=failure.fingerprint or fingerprint("correction", key),
            excerpt=failure.excerpt,  # redacted for `turns_of`
            cause=failure.cause,
            name=redact.name(failure.name),
            skills=list(dict.fromkeys(skills)),
            recovery=self._recovery(raw) if raw.recovery else None,
            denied=raw.denied,
            probe=raw.probe,
            wasted=raw.wasted,
            repeats=raw.repeats,
            tool_call_id=step.id if isinstance(step, Call) else None,
            exit_code=_exit_code(step) if isinstance(step, Call) else None,
        )
        if isinstance(step, Message):
            incident.said, incident.speaker = failure.excerpt, step.speaker
        elif raw.kind == "loop":
            incident.call = describe(step, redact)
            if failure.cause is Cause.LOOP:  # it has no error line, so the answer that kept coming stands for one
                incident.excerpt = redact.one_line(step.result.output, SUMMARY_CHARS)
        if self.with_context:
            self._add_context(incident, raw)
        return incident

    def _add_context(self, incident: Incident, raw: RawIncident) -> None:
        turn = raw.turn
        if turn.request:
            incident.request = self.redact.brief(turn.request.text, REQUEST_CHARS)
        if raw.call:
            incident.work = work_to_prove(raw.call, raw.failure, self._places[raw.call])
        if turn.calls:
            call = raw.call or turn.calls[-1]
            before = turn.calls[: turn.calls.index(call)]
            incident.earlier = [summarize(each, self.redact) for each in before[-EARLIER_CALLS:]]
            incident.call = describe(call, self.redact)

    def _recovery(self, raw: RawIncident) -> Recovery:
        retry = raw.recovery[-1]
        swap = substitution(raw.step, retry) if isinstance(raw.step, Call) and len(raw.recovery) == 1 else None
        holds_a_secret = swap and self.redact.finds_secret(f"{swap.old} {swap.new}")
        stand_in = swap.new if swap and raw.failure.missing else ""
        return Recovery(
            calls=[describe(call, self.redact) for call in raw.recovery],
            result=summarize(retry, self.redact).result,
            substitution=None if holds_a_secret else swap,
            work=work_of_the_way_round(retry, stand_in, self._places[retry]) if self.with_context else "",
        )

    @cached_property
    def _places(self) -> dict[Call, Place]:
        return dict(places_of(self.transcript))


def _exit_code(call: Call) -> int | None:
    code = call.result.exit_code
    return code if code and abs(code) < MAX_EXIT_CODE else None
