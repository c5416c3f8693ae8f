"""Cuts an episode into turns, and finds the calls that failed in each."""

from dataclasses import dataclass, field

from reflection.detect.causes import Failure, classify
from reflection.detect.corrections import is_correction
from reflection.detect.failures import error_of
from reflection.privacy.redact import Redactor
from reflection.records.transcript import Call, Message, Transcript

EXCERPT_CHARS = 300


@dataclass(slots=True)
class Turn:
    """A request and what the agent did about it."""

    request: Message | None = None
    correction: Message | None = None  # the next request, if it corrects this turn
    calls: list[Call] = field(default_factory=list)
    failures: dict[Call, Failure] = field(default_factory=dict)
    looped: set[Call] = field(default_factory=set)


def turns_of(transcript: Transcript, redact: Redactor) -> list[Turn]:
    turns = [Turn()]
    agent_has_spoken = transcript.is_continued
    for step in transcript.steps:
        turn = turns[-1]
        if isinstance(step, Call):
            turn.calls.append(step)
            agent_has_spoken = True
            if error := error_of(step):
                line, cause = error
                turn.failures[step] = classify(step, redact.brief(line, EXCERPT_CHARS), cause)
        elif step.role == "agent":
            agent_has_spoken = True
        elif step.role == "person":
            turn.correction = step if agent_has_spoken and is_correction(step.text) else None
            turns.append(Turn(step))
        elif turn.request is None:  # a scheduled job's or a subagent's task
            turn.request = step
    return turns
