"""Finds a model's quote in the text that it was shown. Models slip on case and punctuation; the words must be there."""

import re
import unicodedata

MIN_LETTERS = 3  # fewer can be found in any line, and so prove nothing
GAP = re.compile(r"\[?(?:…|\.{3})\]?")


def find_quote(quote: str, text: str) -> str | None:
    """The words as they really stand in the text. Where the quote leaves some out, they are put back."""
    if quote.strip() and quote.strip() == text.strip():
        return text.strip()
    pieces = [letters for piece in GAP.split(quote) if (letters := _letters(piece)[0])]
    letters, places = _letters(text)
    if not pieces or min(map(len, pieces)) < min(MIN_LETTERS, len(letters)):
        return None
    if quote.strip() in text:
        return quote.strip()
    start = end = letters.find(pieces[0])
    for piece in pieces:
        if start < 0 or (end := letters.find(piece, end)) < 0:
            return None
        end += len(piece)
    return text[places[start] : places[end - 1] + 1]


def _letters(text: str) -> tuple[str, list[int]]:
    """Its letters and digits in one case and width, and where each stands."""
    found = [
        (letter, place)
        for place, character in enumerate(text)
        if character.isalnum()
        for letter in unicodedata.normalize("NFKC", character).casefold()
    ]
    return "".join(letter for letter, _ in found), [place for _, place in found]
