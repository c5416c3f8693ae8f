"""What owners commonly write without a slash: `1 批准 2 拒绝`, `approve all`, `暂停一周`."""

import re
from functools import cache
from itertools import groupby
from typing import NamedTuple, get_args

from bot.ids import half_width
from reflection.wording import Language, catalogue

DIGITS = "一二三四五六七八九"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
NUMBER_WORDS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "两": 2}
NUMBER = rf"\d{{1,9}}|[{DIGITS}]?十[{DIGITS}]?|[{DIGITS}]"
DAYS_IN = {"d": 1, "天": 1, "日": 1, "w": 7, "周": 7, "星期": 7, "礼拜": 7, "month": 30, "月": 30}
DURATION = re.compile(
    rf"(?:for )?(?<![a-z])(?P<count>{NUMBER}|{'|'.join(NUMBER_WORDS)}) ?个?"
    rf"(?:(?P<unit>{'|'.join(DAYS_IN)})(?:ays?|eeks?|s)?(?![a-z]))?"
)
DECIDING = ("approve", "reject")
FILLER = r"[\s,、;.。!]+|\b(?:the|and|one|cards?|please|ok)\b|请|把|和|吧"
PLACE_AND_COUNT = re.compile(r"(?:first|last|最后) ?\d")  # "the first 3" is not the first and number 3
LAST = -1


class CardsNamed(NamedTuple):
    """One by its number, or by its place among those last shown, or else all of them."""

    number: int | None = None
    place: int | None = None

    @property
    def is_all(self) -> bool:
        return self.number is None and self.place is None


class VerbWithCards(NamedTuple):
    verb: str
    cards: list[CardsNamed]


def decisions_in(words: str) -> list[VerbWithCards]:
    """Empty unless the message is nothing but approvals and rejections, each with its cards before or after it."""
    verbs: list[str] = []
    lists: list[list[CardsNamed]] = []
    for are_verbs, run in groupby(_tokens_in(half_width(words).lower()), key=lambda token: isinstance(token, str)):
        tokens = list(run)
        if not are_verbs:
            cards = [each for each in tokens if isinstance(each, CardsNamed)]
            lists.append([each for each in cards if not each.is_all] or cards)  # in `1 和 2 都批准`, "all" is those two
        elif len(tokens) == 1:
            verbs.append(str(tokens[0]))
        else:
            return []
    return list(map(VerbWithCards, verbs, lists)) if len(verbs) == len(lists) else []


def days_in(words: str) -> int | None:
    """`3`, `3 days`, `a week`, `两周`, `一个月`. None for anything else."""
    if not (duration := DURATION.fullmatch(half_width(words).lower().strip(" .。!"))):
        return None
    return _number(duration["count"]) * DAYS_IN[duration["unit"] or "d"]


def days_mentioned_in(message: str) -> int:
    """The first length of time that has its unit, or 0."""
    lengths = (each[0] for each in DURATION.finditer(half_width(message).lower()) if each["unit"])
    return days_in(next(lengths, "")) or 0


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


def _tokens_in(text: str) -> list[str | CardsNamed]:
    """Verbs and cards. Empty if anything else is there."""
    tokens: list[str | CardsNamed] = []
    at = 0
    while token := _token().match(text, at):
        at = token.end()
        if token["verb"]:
            tokens.append(verbs_by_word("plain_words")[token["verb"]])
        elif token["number"]:
            tokens.append(CardsNamed(number=int(token["number"])))
        elif place := token["nth"] or token["ordinal"]:
            tokens.append(CardsNamed(place=_number(place)))
        elif token["last"]:
            tokens.append(CardsNamed(place=LAST))
        elif token["all"]:
            tokens.append(CardsNamed())
    return tokens if at == len(text) and not PLACE_AND_COUNT.search(text) else []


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
