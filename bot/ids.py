"""Reads the ids that a decision names, for chat and terminal alike."""

import re

from reflection.errors import BadSettings
from reflection.ids import IdKind, id_of
from reflection.wording import say

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # unlike NFKC, this keeps every position
# `3`, `#3` or `patch-003`, but not the start of `3rd`, `1.5` or `1-3`.
NUMBER = r"(?:#\s?)?(?:{kind}[- ]?)?([0-9]{{1,9}})(?![0-9a-z]|[-./~][0-9])"
SEPARATOR = r"(?:[\s,、;&+]|and\b|和)"
LEADING_NUMBER = re.compile(r"\W*(?:(?:and|or|to|[和与及跟或到至])\W*)?(?:patch\W?)?[0-9]", re.IGNORECASE)


def half_width(words: str) -> str:
    """Turns full-width letters, digits and punctuation into ASCII."""
    return words.translate(FULL_WIDTH)


def starts_with_number(words: str) -> bool:
    """True also of `#4`, `patch-004` and `to 4`."""
    return bool(LEADING_NUMBER.match(half_width(words)))


def leading_ids(words: str, kind: IdKind) -> tuple[list[str], str]:
    """The ids that the words begin with, in full and without repeats, and the rest exactly as it was typed."""
    number, text = re.compile(f"{SEPARATOR}*{NUMBER.format(kind=kind)}", re.IGNORECASE), half_width(words)
    ids, end = [], 0
    while match := number.match(text, end):
        ids.append(id_of(int(match[1]), kind))
        end = match.end()
    return list(dict.fromkeys(ids)), words[end:]


def parse_ids(words: str, kind: IdKind, *, with_text: bool = False) -> tuple[list[str], str]:
    """Returns the ids in `3 4`, `3,4`, `3、4`, `#3 #4` or `patch-003 patch-004`, and the text that follows them.

    Raises BadSettings if there is no id, if text follows without `with_text`, or if a number could be either an id or
    the start of that text. A colon settles it: `3 4: too long`, and `3: 4 steps are too many`.
    """
    ids, rest = leading_ids(words, kind)
    is_only_punctuation = re.fullmatch(r"[\s,，、;；:：.。!！]*", rest)
    text = "" if is_only_punctuation else rest.lstrip(" \t\n\u3000,，、;；:：。").strip()
    if not ids:
        raise BadSettings(say(f"input.not_{kind}_id"))
    if text and not with_text:
        raise BadSettings(say("ids.nothing_else"))
    has_colon = re.match(r"\s*:" if len(ids) == 1 else r"\s*:(?![0-9])", half_width(rest))  # not the colon of 10:30
    if text and not has_colon and (len(ids) > 1 or starts_with_number(text)):
        raise BadSettings(say("ids.ambiguous"))
    return ids, text
