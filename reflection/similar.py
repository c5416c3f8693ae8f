"""Which texts are about the same thing, going by the words that they share. It works in English and Chinese."""

from collections import Counter
from collections.abc import Hashable, Mapping
from math import log, sqrt
from typing import Generic, TypeVar

from reflection.portable.terms import terms_in

__all__ = ["Index", "terms_in"]

Key = TypeVar("Key", bound=Hashable)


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
