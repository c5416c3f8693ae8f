"""Where a secret that was said in a sentence ends: with its clause, or with the list that it begins."""

import re
from collections.abc import Callable, Iterator

from reflection.privacy import talk
from reflection.privacy.shapes import PLACEHOLDER

QUOTED = r"""["“「『‘'`]([^\n]{1,300}?)["”」』’'`](?!\w)|[“「『【《]([^\n]{1,300}?)[”」』】》]"""
LINE_START = r"(?:\s*\n(?:```\w*\s*\n)?)?[ \t]*(?:[-*•] |\d{1,2}[.)、] ?(?!\d))?"
END_OF_CLAUSE = (
    r"[,;](?= |\n|$)|[，；、\n]|(?P<stop>(?<!\b[A-Z][a-z])(?<!Mrs)(?<! \d)(?<! \d\d)\.(?=\s|$)|[。？！]|\?(?=\s|$)"
    r"|(?<=!) | [-–—]+ (?=[a-z])| \(| (?:and|so|but|if|because) (?=(?P<next>[A-Za-z']+))|$)"
)


def values_at(text: str, is_talk: Callable[[str], bool]) -> list[str]:
    """The value at the start of the text, and any more that are listed after it. None if the text is talk."""
    if quoted := re.match(QUOTED, text):
        return [quoted[1] or quoted[2]]
    clauses = _clauses(text)
    _, first = next(clauses, ("", ""))
    if not first or PLACEHOLDER.match(first) or is_talk(first):
        return []
    values = [_without_what_follows(first)]
    is_a_block = text.lstrip(" ").startswith("\n") or len(first.split()) > 2
    for divider, clause in clauses if values == [first] else ():
        if " " not in clause and talk.is_talk(clause.lower()):
            continue  # "thanks", or a seed's word that happens to be a common one
        if not _goes_on(first, divider, clause, is_a_block=is_a_block):
            break
        values.append(clause)
    return values


def _goes_on(first: str, divider: str, clause: str, *, is_a_block: bool) -> bool:
    """Whether a clause is the next item of a list."""
    if talk.is_a_sentence(clause) or re.search("[:：]|```", clause):
        return False
    if talk.CHINESE.search(clause) and divider not in "、\n":
        return len(clause) == 1
    lacks_digits = re.search(r"\d", first) and not re.search(r"\d", clause)
    if len(clause.split()) == len(first.split()) and not lacks_digits:
        return True
    return is_a_block if divider == "\n" else len(clause.split()) <= (1 if lacks_digits else 2)


def _clauses(text: str) -> Iterator[tuple[str, str]]:
    """Each clause or line up to the end of the sentence or paragraph, after the mark that led to it."""
    divider, at = "", 0
    while start := re.compile(LINE_START).match(text, at):
        end = next(each for each in re.compile(END_OF_CLAUSE).finditer(text, start.end()) if _ends_a_clause(each))
        yield divider, text[start.end() : end.start()].strip().strip("*| ")
        if end["stop"] is not None or text.startswith("\n\n", end.start()):
            return
        divider, at = end[0], end.end()


def _ends_a_clause(mark: re.Match[str]) -> bool:
    """An "and" does in "… and list my meetings", and does not in "salt and pepper"."""
    return not mark["next"] or mark["next"].lower() in talk.GRAMMAR | talk.VERBS


def _without_what_follows(clause: str) -> str:
    """Plain words may all be the secret. One with digits ends where the sentence goes on: "hunter2 for the NAS"."""
    if talk.CHINESE.match(clause):
        return clause
    clause = talk.CHINESE.split(clause)[0].strip()
    return up_to_grammar(clause) if re.match(r"\S*\d(?![.)] )", clause) else clause


def up_to_grammar(clause: str) -> str:
    gaps = (gap for gap in re.finditer(r" (?=(\S+))", clause) if gap[1].lower() in talk.GRAMMAR)
    return next((clause[: gap.start()] for gap in gaps), clause)
