"""Takes secrets out of text. Everything that is stored, logged, posted or sent to a model passes through here.

A secret is recognised in three ways: its value is known, it has a secret's shape, or it stands in a secret's place.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from reflection.privacy.arguments import LEFT_OUT, Kind, map_arguments
from reflection.privacy.known import MAX_HEARD, MIN_KNOWN_LENGTH, KnownValues, ToolCall, Unread
from reflection.privacy.places import secrets_by_place
from reflection.privacy.shapes import DEFAULT, UNPRINTABLE, Span, keys_in, personal_numbers_in

__all__ = ["MASK", "UNPRINTABLE", "Redactor"]

MASK = "[REDACTED]"
MARGIN = 320  # read past a cut, so that a secret which straddles it is still recognised
MAX_NAME_CHARS = 100

# Each choice begins with a fixed character, which lets the search skip ahead.
ESCAPE = re.compile(r"""\\\\{0,7}(?:u([0-9a-fA-F]{4})|([/"'?=&n]))|%(?:25)?([2-7][0-9a-fA-F])|&(amp|quot);""")
ESCAPED = {"n": "\n", "amp": "&", "quot": '"'}


class Redactor:
    def __init__(self, known: Iterable[str] = ()) -> None:
        """`known` are values to hide wherever they stand, unless they are defaults such as "ollama"."""
        self._given = [value for value in known if len(value) >= MIN_KNOWN_LENGTH and not DEFAULT.fullmatch(value)]
        self._heard: list[str] = []
        self._known = KnownValues(self._given)
        self._unread = Unread()
        self._names: dict[str, str] = {}

    def __call__(self, text: str) -> str:
        return self._masked(text, len(text))

    def brief(self, text: str, limit: int) -> str:
        """Printable, redacted, and only then cut to length."""
        start = text[: 2 * (limit + MARGIN)].lstrip()
        start = start if start.replace("\n", "").isprintable() else UNPRINTABLE.sub("", start)
        was_cut = len(text) > 2 * (limit + MARGIN)
        # The last MARGIN characters before a cut are never shown, since a secret there may have lost its end.
        end = max(min(limit, len(start) - MARGIN), 0) if was_cut else limit
        clean = self._masked(start[: end + MARGIN], end).strip()
        is_whole = not was_cut and not start[end:].strip() and len(clean) <= limit
        return clean if is_whole else clean[: limit - 1] + "…"

    def one_line(self, text: str, limit: int) -> str:
        """As `brief`, with each run of white space as one space."""
        return " ".join(self.brief(text, limit).split())

    def name(self, name: str) -> str:
        """As `brief`, for the few names of tools and programs that come up again and again."""
        self._recall(name)  # first, since the names are shared with sessions that heard nothing
        if name not in self._names:
            self._names[name] = self.brief(name, MAX_NAME_CHARS)
        return self._names[name]

    def typed(self, words: str) -> str:
        """What a person has typed to dreambot itself, redacted as their messages to the agent are."""
        return self.having_heard([words])(words)

    def finds_secret(self, text: str) -> bool:
        return self(text) != text

    def arguments(self, tool: str, arguments: dict[str, Any], limit: int = 500) -> dict[str, Any]:
        """A call's arguments, fit to quote.

        Credentials, headers and what was typed into a page or a process are masked. Files' bodies are left out.
        Every other text is a `brief` of at most `limit` characters.
        """

        def show(kind: Kind, text: str) -> str:
            if kind == "text" or not text:
                return self.brief(text, limit)
            return LEFT_OUT if kind == "body" else MASK

        return map_arguments(tool, arguments, show, self.name)

    def having_heard(
        self, said: Iterable[str], calls: Iterable[ToolCall] = (), skills: Iterable[str] = ()
    ) -> "Redactor":
        """A redactor that also hides the secrets given in a conversation, there and wherever they turn up again.

        `said` are the person's messages, in which whatever follows a word such as "password" counts. `calls` are each
        call's tool and raw arguments, and `skills` the texts that were loaded. Pass a whole episode at once.
        """
        self._recall(None)
        other = object.__new__(Redactor)  # `copy` takes ten times as long
        vars(other).update(vars(self))
        other._unread = Unread(said, calls, skills)
        return other

    def _recall(self, text: str | None) -> None:
        """Learns the secrets, given earlier in the session, that this text may repeat. With None, all of them."""
        if not self._unread.items:
            return
        if new := [each for each in self._unread.secrets(text) if each not in self._known.values]:
            self._heard = list(dict.fromkeys(self._heard + new))[-MAX_HEARD:]
            self._known, self._names = KnownValues(self._given + self._heard), {}

    def _masked(self, text: str, end: int) -> str:
        """The text up to `end`, with what follows as context."""
        self._recall(text)
        pieces, position = [], 0
        for start, stop in sorted(_through_escapes(text, self._secrets_in)):
            if start >= end:
                break
            if start >= position:
                pieces += [text[position:start], MASK]
            position = max(position, stop)
        return "".join(pieces) + text[position:end]

    def _secrets_in(self, text: str) -> list[Span]:
        return [*self._known.find(text), *_recognised_in(text)]


@lru_cache(maxsize=32)  # a call that is retried fails with the same line
def _recognised_in(text: str) -> list[Span]:
    return [*keys_in(text), *personal_numbers_in(text), *secrets_by_place(text)]


def _through_escapes(text: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """What `find` finds in the text as it is, and as it reads without the escapes of JSON, URLs, HTML and shells."""
    places, shifts = [0], [0]  # from each place in the plain text on, the real text is this much further along

    def unescape(match: re.Match[str]) -> str:
        shifts.append(shifts[-1] + len(match[0]) - 1)
        places.append(match.end() - shifts[-1])
        code, name = match[1] or match[3], match[2] or match[4]
        return chr(int(code, 16)) if code else ESCAPED.get(name, name)

    plain = ESCAPE.sub(unescape, text)
    found = find(plain) if len(places) > 1 else []
    return find(text) + [(a + shifts[bisect(places, a) - 1], b + shifts[bisect(places, b) - 1]) for a, b in found]
