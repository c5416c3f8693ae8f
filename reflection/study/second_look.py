"""Has the model look at a few of the successes by which code would call an issue fixed. It can only object."""

from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from reflection.detect.incidents import IncidentFinder, describe, summarize
from reflection.llm.client import Model, Prompt
from reflection.llm.replies import ReplyShape
from reflection.privacy.redact import UNPRINTABLE, Redactor
from reflection.records.incident import CallSummary, EpisodeKey, Incident
from reflection.records.issue import Doubt
from reflection.records.transcript import Call, Message, Transcript
from reflection.study.prompting import prompt
from reflection.wording import cut

CALLS_AROUND = 3
OUTPUT_CHARS, ANSWER_CHARS = 700, 400
DOUBTS: tuple[Doubt, ...] = ("other_work", "hidden_failure", "not_done")
NO_DOUBT = ("", "none", "no", "false", "null")


class Success(NamedTuple):
    """Its text is redacted."""

    episode: EpisodeKey
    earlier: list[CallSummary]
    call: str
    output: str
    later: list[CallSummary]
    answer: str  # what the agent said next


class Objection(NamedTuple):
    doubt: Doubt
    profile: str
    session: str


class Reply(ReplyShape):
    veto: Annotated[str, BeforeValidator(lambda word: str(word).strip().lower().replace(" ", "_"))] = ""
    success: str = ""  # its number

    @property
    def doubt(self) -> Doubt | None:
        """An objection in other words than those asked for is still one."""
        if self.veto in NO_DOUBT:
            return None
        return next((each for each in DOUBTS if each == self.veto), "unnamed")


def success_in(transcript: Transcript, redact: Redactor, work: str) -> Success | None:
    """The call that did this work, with what came before and after it. None if the log no longer has it."""
    successes = IncidentFinder(transcript, redact, with_context=False).successes()
    call = next((call for call, works in successes.items() if work in works), None)
    if not call:
        return None
    index = transcript.steps.index(call)
    before, after = transcript.steps[:index], transcript.steps[index + 1 :]
    earlier = [step for step in before if isinstance(step, Call)][-CALLS_AROUND:]
    later = [step for step in after if isinstance(step, Call)][:CALLS_AROUND]
    answer = next((step.text for step in after if isinstance(step, Message) and step.role == "agent"), "")
    return Success(
        episode=(transcript.profile, transcript.session, transcript.day),
        earlier=[summarize(each, redact) for each in earlier],
        call=describe(call, redact),
        output=_both_ends(redact(UNPRINTABLE.sub("", call.result.output))),
        later=[summarize(each, redact) for each in later],
        answer=redact.brief(answer, ANSWER_CHARS),
    )


def look_at(model: Model, failures: list[Incident], successes: list[Success]) -> Objection | None:
    """What the model objects to, if anything. Raises NoAnswer."""

    def write(room: float) -> Prompt:
        shown = max(int(len(successes) * room), 1)
        return prompt("second_look", failures=failures[:shown], successes=successes[:shown])

    reply = model.ask_to_fit(write, Reply)
    by_number = {str(number): success for number, success in enumerate(successes, 1)}
    profile, session, _ = by_number.get(reply.success, successes[0]).episode
    return Objection(reply.doubt, profile, session) if reply.doubt else None


def _both_ends(output: str) -> str:
    half = OUTPUT_CHARS // 2
    return output if len(output) <= OUTPUT_CHARS else f"{cut(output, half)} {output[-half:]}"
