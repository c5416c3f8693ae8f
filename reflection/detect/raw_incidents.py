"""Finds what went wrong in one episode: failed calls, loops and corrections. Nothing here is fit to be stored yet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reflection.detect import calls
from reflection.detect.causes import Failure, fingerprint
from reflection.detect.corrections import substance
from reflection.detect.recoveries import find_recovery, follows_advice, shares_a_target
from reflection.detect.turns import Correction, Turn
from reflection.records.incident import Cause, IncidentKind
from reflection.records.transcript import Call, Role, Step

MAX_REFUSALS = 50  # the latest, which later calls are compared with
ASKING_CAUSES = (Cause.PATH_MISSING, Cause.MODULE_MISSING, Cause.PERMISSION, Cause.OTHER)


@dataclass(slots=True)
class RawIncident:
    """An `Incident` that still points into its transcript."""

    kind: IncidentKind
    turn: Turn
    step: Step  # the call that failed, the first of a loop, or the message that corrects
    call: Call | None  # the one at fault, which a correction may not have
    failure: Failure
    denied: bool
    probe: bool = False
    wasted: int = 0
    repeats: int = 0
    recovery: Sequence[Call] = ()  # any calls that mended the cause, then the one that worked


class RawFinder:
    def __init__(self, turns: list[Turn], denied_earlier: list[Call], *, with_recoveries: bool) -> None:
        self.turns, self.with_recoveries = turns, with_recoveries
        self._refused = [(call, Cause.DENIED) for call in denied_earlier]
        for turn in turns:
            self._refused += [(call, each.cause) for call, each in turn.failures.items() if each.cause.is_refusal]
            self._refused += [(call, Cause.DENIED) for call in turn.calls if call.result.was_refused_in_person]

    def incidents(self) -> Iterator[RawIncident]:
        for number, turn in enumerate(self.turns):
            for call, failure in turn.failures.items():
                yield self._failure(turn, call, failure)
            for loop in turn.loops:
                yield self._loop(turn, loop)
            if turn.correction:
                yield self._correction(turn, turn.correction, self.turns[number + 1])

    def _failure(self, turn: Turn, call: Call, failure: Failure) -> RawIncident:
        refusals = self._refusals(call)
        may_recover = self.with_recoveries and not turn.correction and not refusals
        recovery = find_recovery(turn, turn.calls.index(call)) if may_recover else []
        return RawIncident(
            "failure",
            turn,
            call,
            call,
            failure,
            denied=Cause.DENIED in refusals,
            probe=self._is_probe(call, failure, has_recovered=bool(recovery)),
            wasted=1 + _detour(turn, call, recovery),
            recovery=[] if recovery and self._refusals(recovery[-1]) else recovery,
        )

    def _loop(self, turn: Turn, loop: list[Call]) -> RawIncident:
        first = loop[0]
        failure = turn.failures.get(first)
        return RawIncident(
            "loop",
            turn,
            first,
            first,
            failure or _no_progress(first),
            denied=Cause.DENIED in self._refusals(first),
            probe=bool(failure and failure.cause is Cause.EMPTY_SEARCH and not self._is_search_broken),
            wasted=0 if failure else len(loop) - 1,  # a failed call is already counted
            repeats=len(loop),
        )

    def _correction(self, turn: Turn, correction: Correction, following: Turn) -> RawIncident:
        """It gets the fingerprint of the failure that it is about, or else one made of its own words."""
        said = correction.excerpt
        blamed, failure = _blamed(turn, said) or (None, _in_its_own_words(said))
        recovery = [] if following.correction else follows_advice(said, turn, following)
        corrected = [blamed] if blamed else turn.calls[-1:]
        refusals = {cause for call in corrected + recovery for cause in self._refusals(call)}
        return RawIncident(
            "correction",
            turn,
            correction.message,
            blamed,
            failure._replace(excerpt=said),
            denied=Cause.DENIED in refusals,
            recovery=[] if refusals else recovery,
        )

    def _refusals(self, call: Call) -> set[Cause]:
        """Why this call, or an earlier one with the same goal, was refused. A way round that is no recovery."""
        earlier = [(refused, cause) for refused, cause in self._refused if refused.row <= call.row]
        return {
            cause for refused, cause in earlier[-MAX_REFUSALS:] if refused is call or shares_a_target(refused, call)
        }

    def _is_probe(self, call: Call, failure: Failure, *, has_recovered: bool) -> bool:
        """Whether the call only asked a question, and its failure only means no."""
        if failure.cause in (Cause.OTHER, Cause.EXCEPTION) and calls.checks_code(call) and self._edits_files:
            return not has_recovered  # it asks whether the code is right yet
        if failure.cause is Cause.EMPTY_SEARCH:
            return not self._is_search_broken
        if failure.cause is Cause.COMMAND_MISSING:  # `jq . a.json` only looks, but it does not ask whether jq is there
            asks = not calls.flags(call).isdisjoint({"--version", "--help", "-V", "-v"})
        else:
            asks = failure.cause in ASKING_CAUSES
        return asks and not has_recovered and calls.only_looks(call)

    @cached_property
    def _edits_files(self) -> bool:
        return any(call.role is Role.EDIT for turn in self.turns for call in turn.calls)

    @cached_property
    def _is_search_broken(self) -> bool:
        """Whether at least two web searches, and most of them, found nothing."""
        empty = sum(each.cause is Cause.EMPTY_SEARCH for turn in self.turns for each in turn.failures.values())
        searches = sum(call.role is Role.WEB_SEARCH for turn in self.turns for call in turn.calls)
        return empty >= 2 and empty > searches / 2


def _detour(turn: Turn, failed: Call, recovery: list[Call]) -> int:
    """How many calls between a failure and its recovery were no part of either."""
    if not recovery:
        return 0
    between = turn.calls[turn.calls.index(failed) + 1 : turn.calls.index(recovery[-1])]
    return sum(call not in turn.failures and call not in recovery for call in between)


def _blamed(turn: Turn, said: str) -> tuple[Call, Failure] | None:
    """The failure or loop that the words name, or that came just before them."""
    for call in reversed(turn.calls):
        if call not in turn.failures and call not in turn.looped:
            continue
        failure = turn.failures.get(call) or _no_progress(call)
        name = calls.words_in(failure.name)
        if call is turn.calls[-1] or (name and name <= calls.words_in(said)):
            return call, failure
    return None


def _no_progress(call: Call) -> Failure:
    name = calls.main_program(call)
    return Failure("", Cause.LOOP, name, fingerprint(Cause.LOOP, name))


def _in_its_own_words(said: str) -> Failure:
    """Words such as "that's wrong" say nothing by which to join others, and get no fingerprint."""
    words = substance(said)
    return Failure(said, Cause.CORRECTION, "", fingerprint("correction", words) if words else "")
