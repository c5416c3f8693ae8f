"""Reads what a provider sent back: the answer, what it cost, or what went wrong."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

NOT_REACHED, TOO_SLOW, ERROR_IN_200 = 0, 1, 2  # in place of an HTTP status
FILTERED = 451
# Each takes a token or more: a word, a few digits, a few letters of another script, a run of punctuation.
TOKEN_AT_LEAST = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\W\x00-\x7f]{1,4}|[^\w\s]{2,}")


class Response(NamedTuple):
    status: int
    body: str
    retry_after: float | None = None


@dataclass
class Completion:
    status: int  # 200 only if it holds an answer, whatever the HTTP status was
    text: str  # the answer without the thinking, or else the error's message
    details: str = ""  # all of the error, codes included
    retry_after: float | None = None
    was_cut_off: bool = False
    prompt_tokens: int = 0  # each count is 0 if the provider gives none
    cached_tokens: int = 0
    reply_tokens: int = 0
    total_tokens: int = 0

    def missed_part_of(self, material: str, most_tokens: int) -> bool:
        """True if the provider counted too few tokens to have read the prompt, as Ollama does past its context."""
        stops_at_a_context_size = any(abs(self.prompt_tokens - 2**power) <= 2 for power in range(11, 18))
        if stops_at_a_context_size and self.prompt_tokens < most_tokens:
            return True
        # The instructions are left out of this, and so is a tiny count: some providers omit what they had cached.
        least = min(len(TOKEN_AT_LEAST.findall(material)), len(material) // 5)
        return 200 < self.prompt_tokens < least - self.cached_tokens


def completion_in(response: Response) -> Completion:
    try:
        fields = json.loads(response.body)
    except (ValueError, RecursionError):
        fields = None
    choice, usage = _at(fields, "choices", 0), _at(fields, "usage")
    finish = _at(choice, "finish_reason")
    prompt, reply, total = (_count(_at(usage, f"{name}_tokens")) for name in ("prompt", "completion", "total"))
    content = _at(choice, "message", "content")
    if isinstance(content, list):
        content = "".join(str(_at(part, "text") or "") for part in content)
    answer = str(content or "").rpartition("</think>")[2].partition("<think>")[0].encode(errors="replace").decode()
    found = Completion(response.status, answer, retry_after=response.retry_after, was_cut_off=finish == "length")
    found.prompt_tokens = prompt
    found.cached_tokens = _cached(usage)
    found.total_tokens = total or prompt + reply
    beyond_the_prompt = total - prompt - found.cached_tokens if prompt else 0  # thinking may be in no other count
    found.reply_tokens = max(reply, beyond_the_prompt)
    error = _at(fields, "error") or _at(choice, "error")
    if finish in ("content_filter", "sensitive", "refusal") or _at(choice, "message", "refusal"):
        found.status, found.text = FILTERED, str(_at(choice, "message", "refusal") or finish)
    elif response.status != 200 or error or not choice or finish == "error":
        found.text = str(_at(error, "message") or error or _at(fields, "message") or response.body.strip())
        found.details = str(error or fields or found.text)[:1000]
        if response.status == 200:
            code = str(_at(error or fields, "code"))
            found.status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else ERROR_IN_200
    return found


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def _count(value: Any) -> int:
    return max(value, 0) if isinstance(value, int) else 0


def _cached(usage: Any) -> int:
    """The number of cached tokens, for which each provider has its own name."""
    named = (each.items() for each in (usage, _at(usage, "prompt_tokens_details")) if isinstance(each, dict))
    return sum(_count(count) for items in named for name, count in items if "cache" in name)
