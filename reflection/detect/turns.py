"""An episode cut into turns, each call with its verdict."""

from dataclasses import dataclass, field

from reflection.detect.causes import Cause
from reflection.detect.corrections import is_correction
from reflection.detect.failures import failure_of
from reflection.hermes.transcript import Call, Speech, Step


@dataclass(slots=True, eq=False)
class Try:
    call: Call
    error: str | None
    excerpt: str = ""  # the error, redacted
    cause: Cause | None = None
    looped: bool = False


@dataclass(slots=True)
class Turn:
    """A request and what the agent did about it."""

    request: Speech | None = None
    corrects: bool = False  # the request corrects the turn before
    tries: list[Try] = field(default_factory=list)


def turns_of(steps: list[Step], *, agent_has_spoken: bool) -> list[Turn]:
    turns = [Turn()]
    for step in steps:
        if isinstance(step, Call):
            turns[-1].tries.append(Try(step, failure_of(step)))
            agent_has_spoken = True
        elif step.speaker == "agent":
            agent_has_spoken = True
        elif step.speaker == "person":
            turns.append(Turn(step, agent_has_spoken and is_correction(step.text)))
        elif turns[-1].request is None:  # a scheduled job's or a subagent's task
            turns[-1].request = step
    return turns
