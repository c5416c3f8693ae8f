"""Secrets whose values are known: from settings, or because they were given earlier in a session."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from os.path import commonprefix
from typing import Any

from reflection.privacy.arguments import Kind, map_arguments
from reflection.privacy.places import likely_passwords, secrets_by_place
from reflection.privacy.prose import asks_for_a_secret, secrets_in_prose
from reflection.privacy.shapes import Span, can_be_secret, is_no_prose, may_be_key, may_be_passcode

MIN_KNOWN_LENGTH = 6  # a shorter value would blank out ordinary words, so it counts only if a person announced it
MIN_STUB_LENGTH = 12  # this much of a known value's start is hidden even when the rest was cut off
MAX_MESSAGE_CHARS, MAX_ARGUMENT_CHARS = 20_000, 2000  # what is heard of each
MAX_REPLY_CHARS = 60  # a message this short may be the answer to "what is the password?"
MAX_PHRASE_CHARS = 250  # and one this short, if it was asked for in so many words
MAX_SHORT_VALUES = 500  # each is searched for by itself; the latest are kept
MAX_HEARD = 50_000  # secrets in one session; the latest are kept
MAX_LOOKUPS = 50  # at this many odd words, it is quicker to read everything

ToolCall = tuple[str, dict[str, Any]]

# Each begins with fixed characters, which lets the search skip ahead. As one pattern they are far slower.
PASSWORD_CUES = [
    re.compile(cue.encode())
    for cue in ("pwd|pass(?:w|ph|(?<=_pass)|(?<=sshpass))", "密码|密碼|口令", "mysql|mariadb", r"login\(")
]
WORD = re.compile(r"(?<![\w!@#$%^&*+-])(?:-p)?(?=[A-Za-z]{16}|[A-Za-z_+-]*+[\d!@#$%^&*])([\w!@#$%^&*+-]{6,})", re.ASCII)
LONE_WORD = re.compile(r"(?i)(?:(?:ok|try|use|it'?s|it is|sorry),? |[^!-~])*+([!-~]{6,}?)(?:\.|[^!-~]*)")
CREDENTIAL = r"(?:pass(?:word|code|phrase)|\b(?:pin|otp|2fa)\b|(?:verification|sms|digit) code|密[码碼]|口令|验证码)"
REQUEST = r"[?？请]|\b(?:please|send|give|tell|enter|need)\b|告诉|发给|需要"
ORDINARY_REPLY = re.compile(r"(?i)(?:thanks|cancel|proceed|please|ignore|forgot|cheers|unknown)\W*")


def answered(question: str, reply: str) -> list[str]:
    """A reply to the agent's talk of a password, as a text that says what the reply is."""
    if len(reply) <= MAX_PHRASE_CHARS and reply not in question and asks_for_a_secret(question[-MAX_PHRASE_CHARS:]):
        return [f"The password is {reply}", *_one_word_answer(question, reply)]
    return _one_word_answer(question, reply)


def _one_word_answer(question: str, reply: str) -> list[str]:
    if len(reply) > MAX_REPLY_CHARS or not (word := LONE_WORD.fullmatch(reply)) or word[1] in question:
        return []
    sentences = [each for each in re.split(r"[.。\n]", question[-400:].lower()) if re.search(CREDENTIAL, each)]
    is_asked_for = any(re.search(REQUEST, each) for each in sentences) and not ORDINARY_REPLY.fullmatch(word[1])
    is_secret = sentences and (may_be_passcode(word[1]) or (is_asked_for and is_no_prose(word[1])))
    return [f'password="{word[1]}"'] if is_secret else []


class KnownValues:
    """Finds any of a set of values, in a time that does not grow with their number."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = dict.fromkeys(values)
        self._short = [value for value in self.values if len(value) < MIN_KNOWN_LENGTH][-MAX_SHORT_VALUES:]
        self._sorted = sorted(value for value in self.values if len(value) >= MIN_KNOWN_LENGTH)
        self._starts = {value[:MIN_KNOWN_LENGTH] for value in self._sorted}
        self._longest = max(map(len, self.values), default=0)

    def find(self, text: str) -> Iterator[Span]:
        for value in self._short:
            yield from _as_a_whole_word(value, text)
        if len(self._starts) < 100 and not any(map(text.__contains__, self._starts)):
            return  # the usual case, and far quicker
        end = 0
        for at in [at for at in range(len(text)) if text[at : at + MIN_KNOWN_LENGTH] in self._starts]:
            if at >= end and (length := self._length_at(text, at)):
                yield at, (end := at + length)

    def _length_at(self, text: str, at: int) -> int:
        """The length of the known value, or of the visibly cut start of one, that begins here. 0 if none does."""
        rest = text[at : at + self._longest]
        place = bisect(self._sorted, rest)  # the values that share most with the text sort beside it
        neighbours = self._sorted[max(place - 1, 0) : place + 1]
        shared = max((commonprefix([rest, value]) for value in neighbours), key=len)  # noqa: RUF071
        # An address, a path or a key file begins like any other, and so does a name unless it was visibly cut.
        is_cut = text.startswith(("..", "…", "*"), at + len(shared)) or re.search(r"\d", shared)
        if len(shared) >= MIN_STUB_LENGTH and is_cut and not re.match(r"-----|/|\w+://", shared):
            return len(shared)
        length = next((n for n in range(len(shared), MIN_KNOWN_LENGTH - 1, -1) if shared[:n] in self.values), 0)
        around = text[max(at - 2, 0) : at].removesuffix("-p")[-1:] + text[at + length : at + length + 1]
        is_in_a_word = shared[:length].isalpha() and re.search(r"[A-Za-z]", around)
        is_in_a_number = shared[:length].isdigit() and re.search(r"\d", around)
        return 0 if length < MIN_STUB_LENGTH and (is_in_a_word or is_in_a_number) else length


def _as_a_whole_word(value: str, text: str) -> Iterator[Span]:
    """Letters may touch a number, as in "pin4821" and "-p4821", but not other letters."""
    at = -1
    while (at := text.find(value, at + 1)) >= 0:
        end = at + len(value)
        edges = text[max(at - 2, 0) : at].removesuffix("-p")[-1:] + value[0], value[-1] + text[end : end + 1]
        if not any(re.fullmatch(r"[A-Za-z]{2}|\d\d", edge) for edge in edges):
            yield at, end


class Unread:
    """Messages and calls that may give secrets.

    To read them all would double a scan's time, so each waits until a text to be quoted shares an odd word with it.
    One that speaks of a password is read at the first text, since that password may be a plain word.
    So is what the person said, as prose.
    """

    def __init__(self, said: Iterable[str] = (), calls: Iterable[ToolCall] = (), skills: Iterable[str] = ()) -> None:
        self._given = said, calls, skills  # gone through at the first text, which in most sessions never comes
        self._prose: list[str] = []
        self._looked_up: set[bytes] = set()
        self._cues = PASSWORD_CUES  # those still to be looked up
        self._read: set[int] = set()  # places in `items`

    @cached_property
    def items(self) -> list[str | ToolCall]:
        said, calls, skills = self._given
        self._prose = list(said)
        return [*(text[:MAX_MESSAGE_CHARS] for text in (*self._prose, *skills)), *calls]

    def secrets(self, text: str | None = None) -> list[str]:
        """The secrets that `text` could repeat, or with no text all of them. It may leave out those returned before."""
        words = _odd_words(text or "") - self._looked_up
        cues, self._cues = self._cues, []
        self._looked_up |= words
        if text is None or len(self._looked_up) >= MAX_LOOKUPS:
            due, self.items = self.items, []
        elif words or cues:
            due = self._holding(words, cues)
        else:
            return []
        said, self._prose = self._prose, []
        announced = [value for message in said for value in secrets_in_prose(message)]
        given = [value[:300] for item in due for value in _secrets_given(item) if len(value) >= MIN_KNOWN_LENGTH]
        return announced + given

    def _holding(self, words: frozenset[bytes], cues: list[re.Pattern[bytes]]) -> list[str | ToolCall]:
        """The unread items that hold one of these."""
        whole, starts = self._searchable
        hits = [match.start() for cue in cues for match in cue.finditer(whole)]
        for word in words:
            at = whole.find(word)
            while at >= 0:
                hits.append(at)
                at = whole.find(word, starts[bisect(starts, at)])  # from the next item on
        places = {bisect(starts, at) - 1 for at in hits} - self._read
        self._read |= places
        return [self.items[at] for at in sorted(places)]

    @cached_property
    def _searchable(self) -> tuple[bytes, list[int]]:
        """All the items as one text in lower case, and where each starts. Bytes are far quicker to lower."""
        joined = [item if isinstance(item, str) else _joined(item[1]) for item in self.items]
        texts = [text.encode("utf-8", "replace") for text in joined]
        starts = [0, *accumulate(len(text) + 1 for text in texts)]
        return b" ".join(texts).lower(), starts


def _joined(arguments: dict[str, Any]) -> str:
    parts = list(arguments)
    for value in arguments.values():
        parts.append(str(value)[:MAX_ARGUMENT_CHARS])
    return " ".join(parts)


@lru_cache(maxsize=256)  # the names of tools and programs come up with every incident
def _odd_words(text: str) -> frozenset[bytes]:
    return frozenset(word.lower().encode() for word in set(WORD.findall(text)) if _is_odd(word))


def _is_odd(word: str) -> bool:
    return may_be_passcode(word) or may_be_key(word)


def _secrets_given(item: str | ToolCall) -> list[str]:
    parts, given = [], []

    def hear(kind: Kind, text: str) -> str:
        parts.append(text := text[:MAX_ARGUMENT_CHARS].strip())
        if (kind == "typed" and _is_odd(text)) or (kind == "credential" and can_be_secret(text)):
            given.append(text)
        return ""

    if isinstance(item, str):
        spans = [*secrets_by_place(item), *(likely_passwords(item) if len(item) <= MAX_REPLY_CHARS else ())]
    else:
        map_arguments(*item, hear)
        spans = list(secrets_by_place(item := "\n".join(parts)))
    given += [item[start:end] for start, end in spans]
    return given + [cookie for each in given for cookie in re.findall(r"=([^\s;]{12,})", each)]
