"""Fruitless repetition: much the same call, again and again, with the same answer."""

import re
from collections.abc import Callable, Iterator

from reflection.detect import attempts
from reflection.detect.turns import Try
from reflection.hermes.results import read_result

MIN_TRIES = 3
MIN_LIKENESS = 0.5
NONCE = re.compile(
    r"\b[0-9a-f-]{12,64}\b|\d\d:\d\d:\d\d[\d.]*|\b\d++(?:\.\d++)? ?m?s\b|\"(?:duration\w*|query)\": ?[^,}]*"
)
SEEKING = re.compile(r"(?i)search|find|query|get|read|view|fetch|extract|navigate|list|grep|glob|click")
WAITING = re.compile(r"sleep|wait|poll|watch|status|^process ")


def loops_in(tries: list[Try]) -> Iterator[list[Try]]:
    """Runs of failures with one cause, and runs of unmarked calls that got nowhere."""
    by_cause: dict[str, list[Try]] = {}
    for attempt in tries:
        if attempt.cause:
            by_cause.setdefault(attempt.cause.fingerprint, []).append(attempt)
    for failures in by_cause.values():
        if len(failures) >= MIN_TRIES:
            alike = [attempt for attempt in failures if _alike(failures[0], attempt)]
            if len(alike) >= MIN_TRIES:
                yield alike
    unmarked = [attempt for attempt in tries if not attempt.cause]
    for stretch in _runs(unmarked, _may_repeat):  # the cheap test first
        yield from (run for run in _runs(stretch, _repeats) if all(map(_seeks_something, run)))


def _runs(tries: list[Try], belong_together: Callable[[Try, Try], bool]) -> list[list[Try]]:
    runs: list[list[Try]] = []
    for attempt in tries:
        if runs and belong_together(runs[-1][-1], attempt):
            runs[-1].append(attempt)
        else:
            runs.append([attempt])
    return [run for run in runs if len(run) >= MIN_TRIES]


def _may_repeat(one: Try, other: Try) -> bool:
    first, second = one.call, other.call
    is_as_long = abs(len(first.content) - len(second.content)) < 400  # the slack is for Hermes's own loop warning
    return is_as_long and first.tool == second.tool and first.content[:12] == second.content[:12]


def _repeats(one: Try, other: Try) -> bool:
    return _alike(one, other) and (one.call.content == other.call.content or _same_answer(one, other))


def _same_answer(one: Try, other: Try) -> bool:
    first, second = read_result(one.call.content).output, read_result(other.call.content).output
    if first == second:
        return True
    is_close = abs(len(first) - len(second)) < 40
    return is_close and NONCE.sub("", first[:5000]) == NONCE.sub("", second[:5000])


def _alike(one: Try, other: Try) -> bool:
    return attempts.likeness(attempts.words_of(one.call), attempts.words_of(other.call)) >= MIN_LIKENESS


def _seeks_something(attempt: Try) -> bool:
    """Writing three files or polling a job gives the same answer each time, and should."""
    call = attempt.call
    asked = attempts.text_of(call) if attempts.runs_code(call.tool) else ""
    if WAITING.search(f"{call.tool} {asked}".lower()) or read_result(call.content).excused:
        return False
    if not attempts.runs_code(call.tool):
        return bool(SEEKING.search(call.tool)) and not call.content.startswith(("[image", "[screenshot"))
    sends = not attempts.flags(call).isdisjoint({"-X", "-d", "--data", "-o", "-O"})
    return attempts.only_looks(call) or (attempts.fetches(call) and not sends)
