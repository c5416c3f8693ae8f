"""Asks about several cases in one request, so that the instructions and what the agent knows are paid for once."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import ValidationError

from reflection.llm.client import Filtered, Model, NoAnswer, Prompt, TooLong
from reflection.llm.replies import ReplyShape

REPLY_TOKENS = 400  # for each case

Case = TypeVar("Case")
Reply = TypeVar("Reply", bound=ReplyShape)


class Replies(ReplyShape):
    cases: dict[str, Any] = {}  # by number. Each is checked by itself, so a bad one costs no other


def ask_together(
    model: Model, cases: list[Case], write: Callable[[list[Case], float], Prompt], shape: type[Reply]
) -> list[Reply | NoAnswer]:
    """A reply for each case, or why there is none. `write(cases, room)` makes the prompt."""
    if len(cases) <= 1:
        return [_ask_alone(model, case, write, shape) for case in cases]
    prompt = write(cases, model.room)
    if not model.has_budget_for(prompt, REPLY_TOKENS * len(cases)):
        return _in_halves(model, cases, write, shape)
    try:
        replies = model.ask(prompt, Replies).cases
    except (TooLong, Filtered):
        return _in_halves(model, cases, write, shape)
    except NoAnswer as problem:
        return [problem] * len(cases)
    given = [_valid(replies.get(str(number)), shape) for number in range(1, len(cases) + 1)]
    return [reply or _ask_alone(model, case, write, shape) for case, reply in zip(cases, given, strict=True)]


def _in_halves(
    model: Model, cases: list[Case], write: Callable[[list[Case], float], Prompt], shape: type[Reply]
) -> list[Reply | NoAnswer]:
    middle = len(cases) // 2
    return [*ask_together(model, cases[:middle], write, shape), *ask_together(model, cases[middle:], write, shape)]


def _ask_alone(
    model: Model, case: Case, write: Callable[[list[Case], float], Prompt], shape: type[Reply]
) -> Reply | NoAnswer:
    try:
        return model.ask_to_fit(lambda room: write([case], room), shape)
    except NoAnswer as problem:
        return problem


def _valid(reply: Any, shape: type[Reply]) -> Reply | None:
    with suppress(ValidationError):
        return shape.model_validate(reply)
    return None
