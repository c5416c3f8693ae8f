"""Asks one model for one JSON value, and copes with the ways that real providers refuse or ramble."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from reflection.hermes.results import declared_error
from reflection.hermes.transcript import parse_json
from reflection.llm.budget import Budget, OverBudget, estimate
from reflection.llm.replies import T, Unusable, parse
from reflection.llm.transport import NO_ANSWER, TOO_SLOW, Reply, Transport
from reflection.privacy.redact import Redactor
from reflection.wording import say

REPLY_TOKENS = 2000
MAX_REPLY_TOKENS = 8000  # for a model that spends the usual amount on thinking
MIN_REPLY_TOKENS = 300
FAILURES_TO_GIVE_UP = 3
WAITS = (2, 10, 30)  # seconds before each further try of a busy provider
MAX_WAIT = 60
TOO_LONG = re.compile(r"(?i)context|too (?:long|large|many tokens)|maximum.{0,30}(?:length|tokens)|超[过出长]")


class ModelFailed(Exception):
    """No usable reply. The text says why, to the user."""


class PromptTooLong(ModelFailed):
    pass


@dataclass(eq=False)
class Model:
    name: str
    transport: Transport
    budget: Budget
    redact: Redactor
    answered: int = 0
    problems: list[str] = field(default_factory=list)
    failures_in_a_row: int = 0
    refused: set[str] = field(default_factory=set)  # the options that this provider does not take
    reply_tokens: int = REPLY_TOKENS
    room: float = 1  # how much of the usual evidence its context holds

    def ask(self, prompt: str | Callable[[float], str], shape: type[T], *, temperature: float = 0.2) -> T | None:
        """None if no usable reply came; `problems` then says why. A prompt that is a function can be made smaller."""
        if self.failures_in_a_row >= FAILURES_TO_GIVE_UP:
            return None
        try:
            answer = self._ask_what_fits(prompt, shape, temperature)
        except OverBudget:
            self.problems.append(say("model.over_budget"))
            return None
        except ModelFailed as failure:
            self.failures_in_a_row += 1
            self.problems.append(say("model.failed", name=self.name, cause=self.redact.brief(str(failure), 300)))
            return None
        self.answered, self.failures_in_a_row = self.answered + 1, 0
        return answer

    def _ask_what_fits(self, prompt: str | Callable[[float], str], shape: type[T], temperature: float) -> T:
        while True:
            try:
                return self._ask_twice(prompt if isinstance(prompt, str) else prompt(self.room), shape, temperature)
            except PromptTooLong:
                if isinstance(prompt, str) or self.room <= 1 / 8:
                    raise
                self.room, self.reply_tokens = self.room / 2, max(self.reply_tokens // 2, 2 * MIN_REPLY_TOKENS)

    def _ask_twice(self, prompt: str, shape: type[T], temperature: float) -> T:
        try:
            return parse(self._complete(prompt, temperature), shape)
        except Unusable as error:
            again = f"{prompt}\n\nYour last reply could not be used: {error}. Reply with the JSON object alone."
        try:
            return parse(self._complete(again, temperature), shape)
        except Unusable as error:
            raise ModelFailed(say("model.unusable", cause=error)) from None

    def _complete(self, prompt: str, temperature: float) -> str:
        waits = iter(WAITS)
        while True:
            request = self._request(prompt, temperature)
            reply = self.transport(request)
            if reply.status == 200:
                return self._content(request, reply)
            if reply.status == TOO_SLOW:  # a provider may charge for it all the same
                self.budget.spent += _tokens_in(request)
            if reply.status in (429, 500, 502, 503, 529) and (wait := next(waits, None)):
                time.sleep(min(wait if reply.retry_after is None else reply.retry_after, MAX_WAIT))
            else:
                self._adapt(request, reply)

    def _request(self, prompt: str, temperature: float) -> dict[str, Any]:
        request: dict[str, Any] = {"model": self.name, "messages": [{"role": "user", "content": prompt}]}
        allowance = min(self.reply_tokens, self.budget.left - _tokens_in(request))
        if allowance < MIN_REPLY_TOKENS:
            raise OverBudget
        limit = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        options = {"response_format": {"type": "json_object"}, "temperature": temperature, limit: allowance}
        return request | {name: value for name, value in options.items() if name not in self.refused}

    def _adapt(self, request: dict[str, Any], reply: Reply) -> None:
        """Leaves out an option that the provider will not take, or raises."""
        fields = parse_json(reply.body)
        said = (declared_error(fields) if isinstance(fields, dict) else "") or reply.body
        cause = said if reply.status in (NO_ANSWER, TOO_SLOW) else f"HTTP {reply.status}: {said}"
        if reply.status in (400, 413, 422):
            optional = [name for name in ("response_format", "temperature", "max_tokens") if name in request]
            if reply.status == 413 or TOO_LONG.search(said):
                raise PromptTooLong(cause)
            suspects = [name for name in optional if name != "max_tokens"]  # for a provider that names none
            if culprits := [name for name in optional if name in reply.body] or suspects[:1]:
                self.refused.update(culprits)
                return
        if reply.status in (401, 402, 403, 404, 429):
            self.failures_in_a_row = FAILURES_TO_GIVE_UP
        raise ModelFailed(cause)

    def _content(self, request: dict[str, Any], reply: Reply) -> str:
        match fields := parse_json(reply.body):
            case {"usage": {"total_tokens": int(tokens)}} if tokens > 0:
                self.budget.spent += tokens
            case _:
                self.budget.spent += _tokens_in(request) + estimate(reply.body)
        match fields:
            case {"choices": [{"finish_reason": "length"}, *_]}:
                self.reply_tokens = min(4 * self.reply_tokens, MAX_REPLY_TOKENS)
                raise Unusable("it was cut off, so think less and be brief")
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content.encode(errors="replace").decode()
        return ""


def _tokens_in(request: dict[str, Any]) -> int:
    return estimate(json.dumps(request, ensure_ascii=False))
