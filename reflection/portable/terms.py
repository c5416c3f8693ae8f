"""The words that tell what a text is about, in English and Chinese."""

import re
import unicodedata

WORD, ASCII_WORD = r"[\u4e00-\u9fff]+|[^\W_\u4e00-\u9fff]+", r"[a-z0-9]+"  # the first is slow to compile
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
EMPTY_WORDS = set(
    """a about after again agent all also always an and any are as at be because been before but by can could did do
    does don each every first for from had has have he how i if in instead into is it its just me more must my never
    no not now of on once one only or other our out owner person please s she should so some t than that the their
    them then there these they this those to too up us use user was we were what when where which while who why will
    with without would you your""".split()
)
EMPTY_CHARACTERS = re.compile("[的了是我你他她它们这那吗呢吧啊也都就和与或在把被请要别不很还再先]")


def terms_in(text: str) -> set[str]:
    """Its telling words without their endings. Chinese has no spaces, so there each pair of characters is one."""
    terms: set[str] = set()
    text = EMPTY_CHARACTERS.sub(" ", unicodedata.normalize("NFKC", text).lower())
    for word in re.findall(ASCII_WORD if text.isascii() else WORD, text):
        if "\u4e00" <= word[0] <= "\u9fff":
            terms.update(word[at : at + 2] for at in range(len(word) - 1))
        elif word not in EMPTY_WORDS:
            terms.add(ENDING.sub("", word))
    return terms
