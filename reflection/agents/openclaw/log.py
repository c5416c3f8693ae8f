"""Turns the events of one OpenClaw session into messages and calls. Both of its stores hold the same events."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from reflection.agents.logs.results import ran, read_result
from reflection.agents.logs.rows import Row, Rows, blocks_in, part, text_in, time_of, word
from reflection.agents.logs.sessions import Found, OpenCalls, Project
from reflection.agents.logs.tools import call_of
from reflection.agents.logs.typed import refused
from reflection.agents.openclaw.origins import Origin
from reflection.agents.openclaw.senders import words_and_speaker
from reflection.records.transcript import Message, Result, Route, SkillLoad

NOT_THE_MODELS = ("gateway-injected", "delivery-mirror")
FAILED = ("error", "failed", "forbidden")
UNFINISHED = ("running", "approval-pending")


def read_events(events: Rows, origin: Origin) -> Iterator[Found]:
    calls, forked_at = OpenCalls(), 0.0
    for number, event in events:
        at, message = time_of(event), part(event, "message")
        if event.get("type") == "session":
            forked_at = at if event.get("parentSession") else 0
            yield Project(word(event, "cwd"))
        elif event.get("type") != "message" or at < forked_at:  # what is older was copied from its parent
            continue
        elif message.get("role") == "user":
            words, speaker = words_and_speaker(message, origin)
            if words:
                yield Message(number, at, "person" if speaker else "machine", words, speaker)
        elif message.get("role") == "assistant" and message.get("model") not in NOT_THE_MODELS:
            yield from _from_the_model(number, at, message, calls)
        elif message.get("role") == "toolResult" and word(message, "toolCallId") in calls:
            yield from _answered(number, at, message, calls)


def _from_the_model(number: int, at: float, message: Row, calls: OpenCalls) -> Iterator[Found]:
    yield Route(word(message, "provider"), "", word(message, "model"))
    for block in blocks_in(message.get("content")):
        if block.get("type") == "toolCall":
            calls.open(word(block, "id"), word(block, "name"), part(block, "arguments"))
    if text := text_in(message.get("content")):
        yield Message(number, at, "agent", text)


def _answered(number: int, at: float, message: Row, calls: OpenCalls) -> Iterator[Found]:
    call_id = word(message, "toolCallId")
    call = call_of(number, at, call_id, *calls.pop(call_id), _result_of(message))
    yield call
    path = PurePosixPath(call.file)
    if call.tool == "read" and path.name == "SKILL.md" and not call.result.error:
        yield SkillLoad(number, path.parent.name, call.result.output, at)


def _result_of(message: Row) -> Result:
    """Some versions leave `isError` false on a failure."""
    text, details = text_in(message.get("content")), part(message, "details")
    if text.startswith("Exec denied ("):
        return refused()
    if details.get("status") in UNFINISHED:
        return Result(unfinished=True)
    if isinstance(code := details.get("exitCode"), int):
        return ran(word(details, "aggregated") or text, code)
    result = read_result(text)
    if (message.get("isError") or details.get("status") in FAILED) and not (result.error or result.exit_code):
        result.error = word(details, "error") or text or word(details, "status")
    return result
