"""The optional fields of a request. Providers differ in which they take, and each dream finds that out anew."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

TEMPERATURE = 0.2
REPLY_TOKENS = 4000
TOKENS_WITH_THINKING = 32_000
# Tried in turn, each until it is refused or seen to do nothing. Some providers refuse two at once.
LESS_THINKING: tuple[dict[str, Any], ...] = (
    {"thinking": {"type": "disabled"}},
    {"reasoning_effort": "none"},
    {"reasoning_effort": "low"},
    {},
)
NO_SWITCH = len(LESS_THINKING) - 1
THINKING = re.compile("(?i)think|reasoning")
UNKNOWN_FIELD = re.compile("(?i)unsupported|not supported|unrecognized|unknown|not permitted")


@dataclass(frozen=True)
class RequestOptions:
    refused: frozenset[str] = frozenset()
    switch: int = 0  # in LESS_THINKING
    limit_name: str = "max_tokens"
    reply_tokens: int = REPLY_TOKENS

    def fields(self) -> dict[str, Any]:
        wanted = {"response_format": {"type": "json_object"}, "temperature": TEMPERATURE, "enable_thinking": False}
        taken = {name: value for name, value in wanted.items() if name not in self.refused}
        return taken | LESS_THINKING[self.switch] | {self.limit_name: self.reply_tokens}

    def without_thinking_switches(self) -> Self:
        return replace(self, refused=self.refused | {"enable_thinking"}, switch=NO_SWITCH)

    def after_thinking(self) -> Self:
        """Room to think, and the next switch. The last switch is kept, since low effort is still some thinking."""
        switch = self.switch + 1 if self.switch + 1 < NO_SWITCH else self.switch
        return replace(self, switch=switch, reply_tokens=TOKENS_WITH_THINKING)

    def with_longer_reply(self) -> Self:
        return replace(self, reply_tokens=max(self.reply_tokens, 2 * REPLY_TOKENS))

    def without_field_named_in(self, error: str) -> Self | None:
        if named := set(re.findall("response_format|temperature|enable_thinking", error)) - self.refused:
            return replace(self, refused=self.refused | named)
        if self.limit_name == "max_tokens" and "max_tokens" in error and UNKNOWN_FIELD.search(error):
            return replace(self, limit_name="max_completion_tokens")
        if self.switch < NO_SWITCH and re.search(r"(?i)\bthinking\b|reasoning", error):
            return replace(self, switch=self.switch + 1)
        return None

    def plainer(self) -> Self | None:
        """For a provider that does not say what it minds. JSON mode goes last."""
        bare = replace(self, refused=self.refused | {"response_format", "temperature"})
        return next((each for each in (self.without_thinking_switches(), bare) if each != self), None)
