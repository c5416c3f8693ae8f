"""Fruitless repetition: much the same call, again and again, with the same answer."""

import re
from collections.abc import Iterator

from reflection.evidence import attempts
from reflection.evidence.turns import Try
from reflection.hermes.results import read_result

MIN_TRIES = 3
MIN_LIKENESS = 0.5
NONCE = re.compile(r"\b[0-9a-f-]{12,}\b|\d\d:\d\d:\d\d[\d.]*|\d+(?:\.\d+)? ?m?s\b|\"(?:duration\w*|query)\": ?[^,}]*")
SEEKING = re.compile(r"(?i)search|find|query|get|read|view|fetch|extract|navigate|list|grep|glob|click")
WAITING = re.compile(r"(?i)\b(?:sleep|wait|poll|watch)\b|status")


def loops_in(tries: list[Try]) -> Iterator[list[Try]]:
    """Runs of failures with one cause, and runs of unmarked calls that got nowhere."""
    by_cause: dict[str, list[Try]] = {}
    runs: list[list[Try]] = []
    for attempt in tries:
        if attempt.cause:
            by_cause.setdefault(attempt.cause.fingerprint, []).append(attempt)
        elif runs and _repeats(runs[-1][-1], attempt):
            runs[-1].append(attempt)
        else:
            runs.append([attempt])
    for failures in by_cause.values():
        alike = [attempt for attempt in failures if _alike(failures[0], attempt)]
        if len(alike) >= MIN_TRIES:
            yield alike
    yield from (run for run in runs if len(run) >= MIN_TRIES and all(map(_seeks_something, run)))


def _repeats(one: Try, other: Try) -> bool:
    first, second = one.call, other.call
    # The cheap tests come first; the slack is for Hermes's own loop warning.
    if first.tool != second.tool or abs(len(first.content) - len(second.content)) > 400:
        return False
    return first.content[:12] == second.content[:12] and _same_answer(one, other) and _alike(one, other)


def _same_answer(one: Try, other: Try) -> bool:
    first, second = (
        read_result(attempt.call.content).output.partition("\n\n[Tool loop")[0] for attempt in (one, other)
    )
    if first == second:
        return True
    return abs(len(first) - len(second)) < 40 and NONCE.sub("", first[:5000]) == NONCE.sub("", second[:5000])


def _alike(one: Try, other: Try) -> bool:
    first, second = (attempts.words_in(attempts.text_of(attempt.call)) for attempt in (one, other))
    return attempts.likeness(first, second) >= MIN_LIKENESS


def _seeks_something(attempt: Try) -> bool:
    """Writing three files or polling a job gives the same answer each time, and should."""
    call = attempt.call
    if WAITING.search(f"{call.tool} {attempts.command_of(call)} {call.arguments.get('action', '')}"):
        return False
    if read_result(call.content).excused and "exit_code" not in call.content:
        return False
    if not attempts.runs_code(call.tool):
        return bool(SEEKING.search(call.tool)) and not call.content.startswith(("[image", "[screenshot"))
    sends = not attempts.flags(call).isdisjoint({"-X", "-d", "--data", "-o", "-O"})
    return attempts.only_looks(call) or (attempts.fetches(call) and not sends)
