"""What owners commonly write without a slash: `1 批准 2 拒绝`, `approve all`, `暂停一周`."""

import re
from functools import cache
from typing import NamedTuple, get_args

from bot.ids import half_width
from reflection.wording import Language, catalogue

DIGITS = "一二三四五六七八九"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
NUMBER_WORDS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "两": 2}
NUMBER = rf"\d{{1,9}}|[{DIGITS}]?十[{DIGITS}]?|[{DIGITS}]"
DAYS_IN = {"d": 1, "天": 1, "日": 1, "w": 7, "周": 7, "星期": 7, "礼拜": 7, "month": 30, "月": 30}
DURATION = re.compile(
    rf"(?:for )?(?P<count>{NUMBER}|{'|'.join(NUMBER_WORDS)}) ?个?(?:(?P<unit>{'|'.join(DAYS_IN)})(?:ays?|eeks?|s)?)?"
)
DECIDING = ("approve", "reject")
FILLER = r"[\s,、;.。!]+|\b(?:the|and|one|cards?|please|ok)\b|请|把|和|吧|了"
LAST = -1


class Card(NamedTuple):
    """One that a message names, by its number or by its place among those last shown. With neither, all of them."""

    number: int = 0
    place: int = 0


class Decision(NamedTuple):
    verb: str
    cards: list[Card]


def decisions_in(words: str) -> list[Decision]:
    """Empty unless the message is nothing but approvals and rejections, each with its cards."""
    tokens = _tokens_in(half_width(words).lower())
    runs: list[str | list[Card]] = []
    for token in tokens:
        if isinstance(token, Card) and runs and isinstance(runs[-1], list):
            runs[-1].append(token)
        else:
            runs.append([token] if isinstance(token, Card) else token)
    verbs, cards = (runs[::2], runs[1::2]) if runs and isinstance(runs[0], str) else (runs[1::2], runs[::2])
    pairs = [
        Decision(verb, list(filter(any, named)) or named[:1])  # in `1 和 2 都批准`, "all" means those two
        for verb, named in zip(verbs, cards, strict=False)
        if isinstance(verb, str) and isinstance(named, list)
    ]
    return pairs if 2 * len(pairs) == len(runs) else []


def days_in(words: str) -> int | None:
    """`3`, `3 days`, `a week`, `两周`, `一个月`. None for anything else."""
    if not (duration := DURATION.fullmatch(half_width(words).lower().strip(" .。!"))):
        return None
    return _number(duration["count"]) * DAYS_IN[duration["unit"] or "d"]


@cache
def verbs_by_word(section: str) -> dict[str, str]:
    """In every language, since people mix them."""
    return {
        word: key.removeprefix(f"{section}.")
        for language in get_args(Language)
        for key, words in catalogue(language).items()
        if key.startswith(f"{section}.")
        for word in words.split()
    }


def _tokens_in(text: str) -> list[str | Card]:
    """Verbs and cards. Empty if anything else is there."""
    tokens: list[str | Card] = []
    at = 0
    while token := _token().match(text, at):
        at = token.end()
        if token["verb"]:
            tokens.append(verbs_by_word("plain_words")[token["verb"]])
        elif token["number"]:
            tokens.append(Card(number=int(token["number"]) or 10**9))
        elif place := token["nth"] or token["ordinal"]:
            tokens.append(Card(place=_number(place)))
        elif token["last"] or token["all"]:
            tokens.append(Card(place=LAST if token["last"] else 0))
    return tokens if at == len(text) else []


@cache
def _token() -> re.Pattern[str]:
    verbs = "|".join(word for word, verb in verbs_by_word("plain_words").items() if verb in DECIDING)
    return re.compile(
        rf"(?P<verb>{verbs})(?![a-z])|(?:#|patch-?)?(?P<number>\d{{1,9}})(?![\da-z]|[-./~]\d)号?"
        rf"|第 ?(?P<nth>{NUMBER}) ?[个条张]?|(?P<ordinal>{'|'.join(ORDINALS)})\b|(?P<last>last\b|最后[一那]?[个条张]?)"
        rf"|(?P<all>all(?: of them)?\b|everything\b|全部都?|全都|所有的?|都)|{FILLER}",
        re.ASCII,
    )


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    if word in ORDINALS:
        return ORDINALS.index(word) + 1
    if word in NUMBER_WORDS:
        return NUMBER_WORDS[word]
    tens, has_ten, ones = word.rpartition("十")
    value = DIGITS.index(ones) + 1 if ones else 0
    return value + 10 * (DIGITS.index(tens) + 1 if tens else 1) if has_ten else value
