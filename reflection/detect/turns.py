"""Cuts an episode into turns, and finds the calls that failed or looped in each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from reflection.detect.causes import Failure, classify
from reflection.detect.corrections import is_correction
from reflection.detect.failures import error_of
from reflection.detect.loops import loops_in
from reflection.records.transcript import Call, Message, Transcript


class Correction(NamedTuple):
    message: Message
    excerpt: str


@dataclass(slots=True)
class Turn:
    """A request and what the agent did about it."""

    request: Message | None = None
    correction: Correction | None = None  # the next request, if it corrects this turn
    calls: list[Call] = field(default_factory=list)
    failures: dict[Call, Failure] = field(default_factory=dict)
    loops: list[list[Call]] = field(default_factory=list)
    looped: set[Call] = field(default_factory=set)  # the calls of all its loops


def turns_of(transcript: Transcript, excerpt_of: Callable[[str], str]) -> list[Turn]:
    """Fingerprints are made of error lines and corrections, so `excerpt_of` first takes the secrets out of those."""
    turn = Turn()
    turns = [turn]
    agent_has_spoken = transcript.is_continued
    for step in transcript.steps:
        if isinstance(step, Call):
            turn.calls.append(step)
            agent_has_spoken = True
            if error := error_of(step):
                line, cause = error
                turn.failures[step] = classify(step, excerpt_of(line), cause)
        elif step.role == "agent":
            agent_has_spoken = True
        elif step.role == "person":
            if agent_has_spoken and is_correction(step.text):
                turn.correction = Correction(step, excerpt_of(step.text))
            turn = Turn(step)
            turns.append(turn)
        elif turn.request is None:  # a scheduled job's or a subagent's task
            turn.request = step
    for turn in turns:
        if turn.calls:
            turn.loops = loops_in(turn.calls, turn.failures)
            turn.looped.update(*turn.loops)
    return turns
