"""Everything that went wrong in one episode: failed calls, loops and corrections."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from reflection.detect import calls
from reflection.detect.causes import Failure, fingerprint
from reflection.detect.corrections import substance
from reflection.detect.loops import loops_in
from reflection.detect.places import Place, places_of
from reflection.detect.recoveries import find_recovery, follows_advice, shares_a_target
from reflection.detect.substitutions import substitution
from reflection.detect.successes import has_succeeded, may_be_another_page
from reflection.detect.summaries import describe, outcome, summarize
from reflection.detect.things import shown_to_work, things_in
from reflection.detect.turns import EXCERPT_CHARS, Turn, turns_of
from reflection.detect.work import exactly, work_of, works_done_by
from reflection.privacy.redact import Redactor
from reflection.records.incident import Cause, Episode, Incident, IncidentKind, Recovery, Substitution
from reflection.records.transcript import Call, Message, Role, Step, Transcript

EARLIER_CALLS = 3
REQUEST_CHARS = 500
MAX_REFUSALS = 50  # the latest, which later calls are compared with
ASKING_CAUSES = (Cause.PATH_MISSING, Cause.MODULE_MISSING, Cause.PERMISSION, Cause.OTHER)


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


def new_incident(transcript: Transcript, redact: Redactor, kind: IncidentKind, step: Step, **fields: Any) -> Incident:
    """An incident at that step, with the skills that were loaded by then."""
    skills = dict.fromkeys(redact.name(skill.name) for skill in transcript.skills if skill.row <= step.row)
    where = {"profile": transcript.profile, "session": transcript.session, "day": transcript.day, "at": step.at}
    return Incident(kind=kind, skills=list(skills), **where, **fields)


def incident_key(transcript: Transcript, *parts: str) -> str:
    return fingerprint(transcript.profile, transcript.session, transcript.day, *parts).partition(":")[2]


class IncidentFinder:
    """Finds one transcript's incidents. Context and recoveries are slow to work out, so either can be left out."""

    def __init__(
        self, transcript: Transcript, redact: Redactor, *, with_context: bool, with_recoveries: bool = True
    ) -> None:
        self.transcript, self.redact = transcript, redact
        self.with_context, self.with_recoveries = with_context, with_recoveries
        self.turns = turns_of(transcript, redact)
        failures = [pair for turn in self.turns for pair in turn.failures.items()]
        self._loops = [list(loops_in(turn)) for turn in self.turns]
        for turn, its_loops in zip(self.turns, self._loops, strict=True):
            turn.looped.update(*its_loops)
        self.refused = [(call, Cause.DENIED) for call in transcript.denied_earlier]
        self.refused += [(call, failure.cause) for call, failure in failures if failure.cause.is_refusal]
        empty = sum(failure.cause is Cause.EMPTY_SEARCH for _, failure in failures)
        searches = sum(call.role is Role.WEB_SEARCH for turn in self.turns for call in turn.calls) if empty else 0
        self.is_search_broken = empty >= 2 and empty > searches / 2

    def incidents(self) -> list[Incident]:
        found: list[Incident] = []
        for number, turn in enumerate(self.turns):
            if turn.failures:
                found += self._failures(turn)
            if self._loops[number]:
                found += [self._loop(turn, loop) for loop in self._loops[number]]
            if turn.correction:
                found.append(self._correction(turn, turn.correction, self.turns[number + 1]))
        repeats: Counter[str] = Counter()
        for incident in found:
            event = f"{incident.kind} {incident.tool_call_id or incident.said}"
            repeats[event] += 1
            incident.key = incident_key(self.transcript, event, str(repeats[event]))
            incident.fingerprint = incident.fingerprint or fingerprint("correction", incident.key)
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

    def _failures(self, turn: Turn) -> Iterator[Incident]:
        for index, call in enumerate(turn.calls):
            if failure := turn.failures.get(call):
                may_recover = self.with_recoveries and not turn.correction and not self._refusals(call)
                cure = find_recovery(turn, index) if may_recover else []
                between = turn.calls[index + 1 : turn.calls.index(cure[-1], index)] if cure else []
                yield self._incident(
                    "failure",
                    turn,
                    index,
                    failure,
                    probe=self._is_probe(call, failure, is_cured=bool(cure)),
                    wasted=1 + sum(each not in turn.failures and each not in cure for each in between),
                    recovery=self._recovery(cure, call, failure),
                )

    def _loop(self, turn: Turn, loop: list[Call]) -> Incident:
        first = loop[0]
        failure = turn.failures.get(first)
        return self._incident(
            "loop",
            turn,
            turn.calls.index(first),
            failure or self._no_progress(first),
            repeats=len(loop),
            probe=bool(failure and failure.cause is Cause.EMPTY_SEARCH and not self.is_search_broken),
            wasted=0 if failure else len(loop) - 1,  # a failed call is already counted
            call=describe(first, self.redact),
        )

    def _correction(self, turn: Turn, message: Message, following: Turn) -> Incident:
        """It gets the fingerprint of the failure that it is about, or else one made of its own words."""
        said = self.redact.brief(message.text, EXCERPT_CHARS)
        blamed, failure = self._blamed(turn, said) or (None, None)
        cure = [] if following.correction else follows_advice(said, turn, following)
        call = blamed or (turn.calls[-1] if turn.calls else None)
        refusals = {cause for each in (call, *cure) if each for cause in self._refusals(each)}
        words = substance(said)
        failure = failure or Failure("", Cause.CORRECTION, "", words and fingerprint("correction", words))
        return new_incident(
            self.transcript,
            self.redact,
            "correction",
            message,
            tool=self.redact.name(blamed.tool) if blamed else "",
            said=said,
            speaker=message.speaker,
            denied=Cause.DENIED in refusals,
            recovery=self._recovery(cure) if not refusals else None,
            **self._fields(blamed, failure._replace(excerpt=said)),
            **self._context(turn, turn.calls.index(call) if call else None),
        )

    def _blamed(self, turn: Turn, said: str) -> tuple[Call, Failure] | None:
        """The failure or loop that the words name, or that came just before them."""
        for call in reversed(turn.calls):
            failure = turn.failures.get(call) or (self._no_progress(call) if call in turn.looped else None)
            named = calls.words_in(failure.name) if failure else None
            if failure and (call is turn.calls[-1] or (named and named <= calls.words_in(said))):
                return call, failure
        return None

    def _no_progress(self, call: Call) -> Failure:
        name, answer = calls.main_program(call), outcome(call, self.redact)[0]
        return Failure(answer, Cause.LOOP, name, fingerprint(Cause.LOOP, name))

    @cached_property
    def _places(self) -> dict[Call, Place]:
        return dict(places_of(self.transcript))

    @cached_property
    def _edits_files(self) -> bool:
        return any(call.role is Role.EDIT for turn in self.turns for call in turn.calls)

    def _is_probe(self, call: Call, failure: Failure, *, is_cured: bool) -> bool:
        """Whether the call only asked a question, and its failure only means no."""
        if failure.cause in (Cause.OTHER, Cause.EXCEPTION) and calls.checks_code(call) and self._edits_files:
            return not is_cured  # it asks whether the code is right yet
        if failure.cause is Cause.EMPTY_SEARCH:
            return not self.is_search_broken
        if failure.cause is Cause.COMMAND_MISSING:  # `jq . a.json` only looks, but it does not ask whether jq is there
            asks = not calls.flags(call).isdisjoint({"--version", "--help", "-V", "-v"})
        else:
            asks = failure.cause in ASKING_CAUSES
        return asks and not is_cured and calls.only_looks(call)

    def _refusals(self, call: Call) -> set[Cause]:
        """Why this call, or an earlier one with the same goal, was refused."""
        earlier = [pair for pair in self.refused if pair[0].row <= call.row][-MAX_REFUSALS:]
        return {cause for refused, cause in earlier if refused is call or shares_a_target(refused, call)}

    def _incident(self, kind: IncidentKind, turn: Turn, index: int, failure: Failure, /, **fields: Any) -> Incident:
        call = turn.calls[index]
        return new_incident(
            self.transcript,
            self.redact,
            kind,
            call,
            tool=self.redact.name(call.tool),
            tool_call_id=call.id,
            exit_code=code if (code := call.result.exit_code) and abs(code) < 2**32 else None,
            denied=Cause.DENIED in self._refusals(call),
            **self._fields(call, failure) | self._context(turn, index) | fields,
        )

    def _fields(self, call: Call | None, failure: Failure) -> dict[str, Any]:
        return {
            "excerpt": failure.excerpt,
            "cause": failure.cause,
            "name": self.redact.name(failure.name),
            "fingerprint": failure.fingerprint,
            "work": self._work(call, failure) if call and self.with_context else "",
        }

    def _work(self, call: Call, failure: Failure) -> str:
        """What must be seen to succeed: the thing that was missing, or else the call."""
        place = self._places[call]
        if failure.cause in (Cause.DENIED, Cause.BLOCKED):
            return ""  # a refusal is no fault that could be mended
        if failure.missing.startswith(("program:", "module:")):  # if a script used it, only the script can show it
            return things_in(call, place).get(failure.missing) or work_of(call, place)
        return exactly(failure.missing) if failure.missing else work_of(call, place)

    def _context(self, turn: Turn, index: int | None) -> dict[str, Any]:
        if not self.with_context:
            return {}
        request = self.redact.brief(turn.request.text, REQUEST_CHARS) if turn.request else ""
        if index is None:
            return {"request": request}
        earlier = [summarize(call, self.redact) for call in turn.calls[max(index - EARLIER_CALLS, 0) : index]]
        return {"request": request, "earlier": earlier, "call": describe(turn.calls[index], self.redact)}

    def _recovery(
        self, cure: list[Call], failed: Call | None = None, failure: Failure | None = None
    ) -> Recovery | None:
        """The call that failed and its failure are given if the cure retries it."""
        if not cure or self._refusals(cure[-1]):
            return None
        swap = substitution(failed, cure[0]) if failed and len(cure) == 1 else None
        is_for_a_missing_thing = failure and failure.missing
        return Recovery(
            calls=[describe(call, self.redact) for call in cure],
            result=summarize(cure[-1], self.redact).result,
            substitution=None if swap and self.redact.finds_secret(f"{swap.old} {swap.new}") else swap,
            work=self._way_round(cure[-1], swap if is_for_a_missing_thing else None) if self.with_context else "",
        )

    def _way_round(self, retry: Call, swap: Substitution | None) -> str:
        """The work of the tool or program that stood in for a missing one, or else that of the retry."""
        place = self._places[retry]
        things = things_in(retry, place)
        stand_in = swap and (things.get(f"program:{swap.new}") or things.get(f"tool:{swap.new}"))
        return stand_in or work_of(retry, place)
