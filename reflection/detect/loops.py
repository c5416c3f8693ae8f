"""Fruitless repetition: much the same call, again and again, with the same answer."""

import re
from collections.abc import Callable, Iterator

from reflection.detect import calls
from reflection.detect.causes import Failure
from reflection.records.transcript import Call

MIN_REPEATS = 3
MIN_LIKENESS = 0.5
MAX_COMPARED_CHARS = 5000
NONCE = re.compile(
    r"\b[0-9a-f-]{12,64}\b|\d\d:\d\d:\d\d[\d.]*|\b\d++(?:\.\d++)? ?m?s\b|\"(?:duration\w*|query)\": ?[^,}]*"
)
WAITING = re.compile(r"sleep|wait|poll|watch|status")


def loops_in(made: list[Call], failures: dict[Call, Failure]) -> list[list[Call]]:
    """Among one turn's calls: runs of failures with one cause, and runs of other calls that got nowhere."""
    if len(made) < MIN_REPEATS:
        return []
    return [*_failing_loops(failures), *_fruitless_loops([call for call in made if call not in failures])]


def _failing_loops(failures: dict[Call, Failure]) -> Iterator[list[Call]]:
    by_cause: dict[str, list[Call]] = {}
    for call, failure in failures.items():
        by_cause.setdefault(failure.fingerprint, []).append(call)
    for failed in by_cause.values():
        if len(failed) >= MIN_REPEATS:
            alike = [call for call in failed if _alike(failed[0], call)]
            if len(alike) >= MIN_REPEATS:
                yield alike


def _fruitless_loops(made: list[Call]) -> Iterator[list[Call]]:
    for stretch in _runs(made, _may_repeat):  # the cheap tests first
        if stretch[0].traits.can_loop:
            yield from (run for run in _runs(stretch, _repeats) if all(map(_seeks_something, run)))


def _runs(made: list[Call], belong_together: Callable[[Call, Call], bool]) -> Iterator[list[Call]]:
    start = 0
    for end in range(1, len(made) + 1):
        if end == len(made) or not belong_together(made[end - 1], made[end]):
            if end - start >= MIN_REPEATS:
                yield made[start:end]
            start = end


def _may_repeat(one: Call, other: Call) -> bool:
    return one.tool == other.tool and abs(len(one.result.output) - len(other.result.output)) < 40


def _repeats(one: Call, other: Call) -> bool:
    first, second = one.result.output, other.result.output
    return _alike(one, other) and (first == second or _without_nonces(first) == _without_nonces(second))


@calls.cache_recent  # each answer is compared with the one before it and the one after
def _without_nonces(output: str) -> str:
    return NONCE.sub("", output[:MAX_COMPARED_CHARS])


def _alike(one: Call, other: Call) -> bool:
    return calls.likeness(calls.words_of(one), calls.words_of(other)) >= MIN_LIKENESS


def _seeks_something(call: Call) -> bool:
    """Writing three files or polling a job gives the same answer each time, and should."""
    if call.result.unfinished:
        return False
    if not call.runs_code:
        return not call.result.output.startswith(("[image", "[screenshot"))
    if WAITING.search(calls.text_of(call).lower()):
        return False
    sends = not calls.flags(call).isdisjoint({"-X", "-d", "--data", "-o", "-O"})
    return calls.only_looks(call) or (calls.fetches(call) and not sends)
