"""Which texts are about the same thing, going by the words that they share. It works in English and Chinese."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping
from math import log, sqrt
from typing import Generic, TypeVar

WORD = re.compile(r"[\u4e00-\u9fff]+|[^\W_\u4e00-\u9fff]+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
EMPTY_WORDS = set(
    """a about after again agent all also always an and any are as at be because been before but by can could did do
    does don each every first for from had has have he how i if in instead into is it its just me more must my never
    no not now of on once one only or other our out owner person please s she should so some t than that the their
    them then there these they this those to too up us use user was we were what when where which while who why will
    with without would you your""".split()
)
EMPTY_CHARACTERS = re.compile("[的了是我你他她它们这那吗呢吧啊也都就和与或在把被请要别不很还再先]")

Key = TypeVar("Key", bound=Hashable)


def terms_in(text: str) -> set[str]:
    """Its telling words without their endings. Chinese has no spaces, so there each pair of characters is one."""
    terms: set[str] = set()
    for word in WORD.findall(EMPTY_CHARACTERS.sub(" ", unicodedata.normalize("NFKC", text).lower())):
        if "\u4e00" <= word[0] <= "\u9fff":
            terms.update(word[at : at + 2] for at in range(len(word) - 1))
        elif word not in EMPTY_WORDS:
            terms.add(ENDING.sub("", word))
    return terms


class Index(Generic[Key]):
    """Finds the texts most like another. A rare word counts for more than a common one."""

    def __init__(self, texts: Mapping[Key, str]) -> None:
        self._terms = {key: terms_in(text) for key, text in texts.items()}
        self._holders: dict[str, list[Key]] = {}
        for key, terms in self._terms.items():
            for term in terms:
                self._holders.setdefault(term, []).append(key)

    def nearest(self, text: str, limit: int) -> list[Key]:
        scores: Counter[Key] = Counter()
        for term in sorted(terms_in(text) & self._holders.keys()):
            rarity = log(1 + len(self._terms) / len(self._holders[term]))
            for key in self._holders[term]:
                scores[key] += round(1000 * rarity**2 / sqrt(len(self._terms[key])))
        return [key for key, _ in scores.most_common(limit)]
