"""Asks one model for one JSON value, and copes with the ways that providers refuse, stall or think."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple

from reflection.llm.budget import Budget, estimate
from reflection.llm.options import THINKING, TOKENS_WITH_THINKING, RequestOptions
from reflection.llm.replies import T, Unusable, parse
from reflection.llm.responses import ERROR_IN_200, FILTERED, INTERRUPTED, TOO_SLOW, Completion, completion_in
from reflection.llm.transport import Transport
from reflection.privacy.redact import Redactor
from reflection.records.endpoint import Endpoint
from reflection.settings import OWN_REQUEST_FIELDS
from reflection.wording import say

MIN_REPLY_TOKENS = 500  # less than this is not worth a request
FRAMING_TOKENS = 100  # what a provider adds around the messages
MIN_ROOM = 1 / 8
FAILURES_TO_GIVE_UP = 3
WAITS = (2, 10, 30)  # seconds before each further try of a busy provider
MAX_WAIT = 60
BUSY = (408, 429, 500, 502, 503, 504, 520, 522, 524, 529, INTERRUPTED)
BAD_REQUEST = (400, 413, 422, ERROR_IN_200)
CONTENT_FILTER = re.compile(
    r"(?i)content.?(?:filter|policy|management)|moderation|data.?inspection|(?:exists|high) risk|sensitive|敏感"
)
TOO_LONG = re.compile(
    r"(?i)context.?(?:length|window|size|limit)|too (?:long|large|many tokens)|input length|token limit"
    r"|max.{0,30}(?:length|tokens)|超[过出长]"
)
REPLY_LIMIT = re.compile(r"(?i)max_(?:completion_|new_|output_)?tokens|in the (?:completion|output)")


class Prompt(NamedTuple):
    instructions: str  # the same from one request to the next, so that a provider can cache it
    material: str


class NoAnswer(Exception):
    """No usable reply came. The text says why, to the user."""


class OverBudget(NoAnswer):
    """The request does not fit in what is left of the budget."""


class TooLong(NoAnswer):
    """The prompt does not fit in the model's context. `Model.room` has been halved, unless it was MIN_ROOM."""


class Filtered(NoAnswer):
    """A content filter refused this prompt. Others may pass."""


class Model:
    def __init__(self, endpoint: Endpoint, transport: Transport, budget: Budget, redact: Redactor) -> None:
        self.endpoint, self.transport, self.budget, self.redact = endpoint, transport, budget, redact
        self.name = endpoint.model
        self.answered = 0
        self.problems: list[str] = []
        self.room: float = 1  # the part of the usual material that its context holds
        self.has_given_up = False
        self._failures_in_a_row = 0
        self._thinking_tokens = 0  # what the latest reply cost beyond its answer
        self._options = RequestOptions()
        if any(map(THINKING.search, endpoint.fields)):  # the owner has chosen how much it thinks
            self._options = self._options.without_thinking_switches()
        self._lock, self._until_first_answer = Lock(), Lock()

    def ask(self, prompt: Prompt, shape: type[T]) -> T:
        """Returns the reply, or notes the problem for the report and raises NoAnswer. Safe on several threads."""
        return self._ask(prompt, shape, self.room)

    def has_budget_for(self, prompt: Prompt, reply_tokens: int) -> bool:
        return _tokens_in(prompt) + self._thinking_tokens + reply_tokens <= self.budget.left

    def ask_to_fit(self, write: Callable[[float], Prompt], shape: type[T]) -> T:
        """As `ask`, with `write(room)` as the prompt, written again with less room while it is too long."""
        while True:
            room = self.room
            try:
                return self._ask(write(room), shape, room)
            except TooLong:
                if room <= MIN_ROOM:
                    raise

    def _ask(self, prompt: Prompt, shape: type[T], room: float) -> T:
        with self._until_first_answer:  # one request at a time pays to learn a provider's ways
            if not self.answered:
                return self._ask_and_keep_count(prompt, shape, room)
        return self._ask_and_keep_count(prompt, shape, room)

    def _ask_and_keep_count(self, prompt: Prompt, shape: type[T], room: float) -> T:
        if self.has_given_up:
            raise NoAnswer(say("model.given_up", name=self.name))
        try:
            answer = self._ask_twice(prompt, shape)
        except NoAnswer as failure:
            with self._lock:
                if isinstance(failure, TooLong):
                    self.room = min(self.room, max(room / 2, MIN_ROOM))
                if not isinstance(failure, TooLong) or room <= MIN_ROOM:
                    self.problems.append(str(failure))
                if type(failure) is NoAnswer:  # its subclasses are the fault of one prompt, not of the model
                    self._failures_in_a_row += 1
                self.has_given_up |= self._failures_in_a_row >= FAILURES_TO_GIVE_UP
            raise
        with self._lock:
            self.answered += 1
            self._failures_in_a_row = 0
        return answer

    def _ask_twice(self, prompt: Prompt, shape: type[T]) -> T:
        try:
            return parse(self._complete(prompt), shape)
        except Unusable as error:
            again = f"{prompt.material}\n\nYour last reply could not be used: {error}. Reply with JSON alone."
        try:
            return parse(self._complete(prompt._replace(material=again)), shape)
        except Unusable as error:
            raise NoAnswer(self._words("model.failed", say("model.unusable", cause=error))) from None

    def _complete(self, prompt: Prompt) -> str:
        """The answer's text, if the model read all of the prompt and finished its reply."""
        usual = self._options
        completion, options, allowed = self._send_until_taken(prompt, usual)
        if completion.missed_part_of(prompt.material, _tokens_in(prompt)):
            raise TooLong(self._words("model.too_long", say("model.silently_cut", n=completion.prompt_tokens)))
        spent = allowed if completion.was_cut_off else completion.reply_tokens
        self._thinking_tokens = thinking = max(spent - estimate(completion.text), 0)
        thinks = thinking > max(spent // 2, 2 * MIN_REPLY_TOKENS)
        # Options are kept only now, when it is known that they were refused and not the prompt.
        learnt = replace(options, reply_tokens=usual.reply_tokens)
        if thinks or completion.was_cut_off:
            learnt = learnt.after_thinking() if thinks else learnt.with_longer_reply()
        if learnt != usual:
            self._options = learnt
        if not completion.was_cut_off:
            return completion.text
        if allowed < options.reply_tokens:
            raise OverBudget(say("model.over_budget"))
        if thinks and usual.reply_tokens == TOKENS_WITH_THINKING:
            self.has_given_up = True  # each further try would cost as much
            raise NoAnswer(self._words("model.failed", say("model.only_thinks", n=allowed)))
        if allowed < usual.reply_tokens:
            raise TooLong(self._words("model.too_long", say("model.reply_cut", n=allowed)))
        raise Unusable("it was cut off")

    def _send_until_taken(self, prompt: Prompt, options: RequestOptions) -> tuple[Completion, RequestOptions, int]:
        """Waits out a busy provider, and drops the options that it refuses.

        Returns the completion, the options that were accepted, and the tokens that the reply was allowed.
        """
        waits = iter(WAITS)
        while True:
            completion, allowed = self._send(prompt, options)
            status, error = completion.status, completion.details
            if status == 200:
                return completion, options, allowed
            if status == FILTERED or (status not in (401, 402, 429) and CONTENT_FILTER.search(error)):
                raise Filtered(self._words("model.filtered", completion.text))
            if status in BUSY and (wait := next(waits, None)):
                time.sleep(min(wait if completion.retry_after is None else completion.retry_after, MAX_WAIT))
            elif status not in BAD_REQUEST or "Arrearage" in error:  # DashScope's word for an unpaid bill
                self.has_given_up |= status in (400, 401, 402, 404, 429)
                raise NoAnswer(self._words("model.failed", completion.text, status))
            else:
                options = self._options_after(completion, options, allowed)

    def _options_after(self, refusal: Completion, options: RequestOptions, allowed: int) -> RequestOptions:
        """What to try after a request was refused as bad. Raises TooLong or NoAnswer if no option can be at fault."""
        status, error = refusal.status, refusal.details
        if fewer := options.without_field_named_in(error):
            return fewer
        if REPLY_LIMIT.search(error) and allowed >= 4 * MIN_REPLY_TOKENS:
            return replace(options, reply_tokens=allowed // 2)
        if status == 413 or TOO_LONG.search(error):
            raise TooLong(self._words("model.too_long", refusal.text, status))
        if status != ERROR_IN_200 and (fewer := options.plainer()):
            return fewer
        raise NoAnswer(self._words("model.failed", refusal.text, status))

    def _send(self, prompt: Prompt, options: RequestOptions) -> tuple[Completion, int]:
        """One request, paid for from the budget. Also returns how many tokens the budget allowed its reply."""
        cost = used = _tokens_in(prompt)
        least = min(self._thinking_tokens + MIN_REPLY_TOKENS, options.reply_tokens)
        if not (granted := self.budget.reserve(cost + least, cost + options.reply_tokens)):
            raise OverBudget(say("model.over_budget"))
        try:
            response = self.transport(self._request(prompt, replace(options, reply_tokens=granted - cost)))
            completion = completion_in(response)
            if completion.status == 200:
                completion.reply_tokens = completion.reply_tokens or estimate(response.body)
                used = granted if completion.was_cut_off else min(cost + completion.reply_tokens, granted)
            elif completion.status not in (TOO_SLOW, ERROR_IN_200, INTERRUPTED, 504):  # a provider may charge for those
                used = 0
            used = completion.total_tokens or used
        finally:
            self.budget.settle(granted, used)
        return completion, granted - cost

    def _request(self, prompt: Prompt, options: RequestOptions) -> dict[str, Any]:
        texts = {"system": prompt.instructions, "user": prompt.material}
        messages = [{"role": role, "content": text.encode(errors="replace").decode()} for role, text in texts.items()]
        extra = {name: value for name, value in self.endpoint.fields.items() if name not in OWN_REQUEST_FIELDS}
        request = {"model": self.name, "messages": messages} | options.fields() | extra
        return {name: value for name, value in request.items() if value is not None}

    def _words(self, key: str, cause: str, status: int = 0) -> str:
        if len(api_key := self.endpoint.api_key) >= 8:  # it may come from a file that the redactor has not read
            cause = cause.replace(api_key, "…")
        cause = f"HTTP {status}: {cause}" if status > 200 else cause
        return say(key, name=self.name, cause=self.redact.brief(cause, 300))


def _tokens_in(prompt: Prompt) -> int:
    return estimate(prompt.instructions) + estimate(prompt.material) + FRAMING_TOKENS
