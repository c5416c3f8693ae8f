"""Reads what a provider sent back: the answer, what it cost, or what went wrong."""

import re
from dataclasses import dataclass
from typing import Any

from reflection.json_text import parse_json
from reflection.records.endpoint import Response
from reflection.wording import say

NOT_REACHED, TOO_SLOW, ERROR_IN_200, INTERRUPTED = 0, 1, 2, 3  # in place of an HTTP status
FILTERED = 451
# Why a reply ended, in each provider's own words.
FINISHED = ("", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "tool_calls", "function_call")
OUT_OF_ROOM = re.compile(r"length|max_\w*tokens|context_window")
CENSORED = re.compile(r"filter|sensitive|refusal|safety|recitation|prohibited|blocklist|guardrail")
GIVEN_UP = re.compile(r"insufficient|resource|error|fail|abort|cancel|interrupt|time_?out|overload|incomplete")
# Each takes a token or more: a word, a few digits, a few letters of another script, a run of punctuation.
TOKEN_AT_LEAST = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\W\x00-\x7f]{1,4}|[^\w\s]{2,}")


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
    fields = parse_json(response.body)
    choice = _at(fields, "choices", 0)
    finish = str(_at(choice, "finish_reason") or "").lower()
    found = Completion(response.status, _answer_in(choice), retry_after=response.retry_after)
    _note_usage(found, _at(fields, "usage"))
    refusal, error = _at(choice, "message", "refusal"), _at(fields, "error") or _at(choice, "error")
    if refusal or CENSORED.search(finish):
        found.status, found.text = FILTERED, str(refusal or finish)
    elif response.status != 200 or error or not choice:
        _note_error(found, error, fields, response.body)
    elif OUT_OF_ROOM.search(finish):
        found.was_cut_off = True
    elif not _is_finished(finish, found.text):
        found.status, found.text = INTERRUPTED, say("reply.interrupted", reason=finish)
    return found


def _answer_in(choice: Any) -> str:
    content = _at(choice, "message", "content")
    if isinstance(content, list):
        content = "".join(str(_at(part, "text") or "") for part in content)
    return str(content or "").rpartition("</think>")[2].partition("<think>")[0].encode(errors="replace").decode()


def _is_finished(finish: str, answer: str) -> bool:
    """After a reason that we do not know, only an answer that is one whole object counts as finished."""
    if finish in FINISHED:
        return True
    unfenced = answer.strip().strip("`").removeprefix("json")
    return not GIVEN_UP.search(finish) and isinstance(parse_json(unfenced), dict)


def _note_usage(found: Completion, usage: Any) -> None:
    prompt, reply, total = (_count(_at(usage, f"{name}_tokens")) for name in ("prompt", "completion", "total"))
    found.prompt_tokens = prompt
    found.cached_tokens = _cached(usage)
    found.total_tokens = total or prompt + reply
    beyond_the_prompt = total - prompt - found.cached_tokens if prompt else 0  # thinking may be in no other count
    found.reply_tokens = max(reply, beyond_the_prompt)


def _note_error(found: Completion, error: Any, fields: Any, body: str) -> None:
    found.text = str(_at(error, "message") or error or _at(fields, "message") or body.strip())
    found.details = str(error or fields or found.text)[:1000]
    if found.status == 200:
        code = str(_at(error or fields, "code"))
        found.status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else ERROR_IN_200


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
