"""Secrets in a person's own words. What follows an announcing word is one, whatever it looks like, unless it is talk.

Tool output is not read this way: it is full of such words, and hardly ever says a secret in a sentence.
"""

import re
from collections.abc import Iterator

from reflection.privacy import links, talk
from reflection.privacy.announcing import Announcement, announcements
from reflection.privacy.places import OTHER_NAME
from reflection.privacy.shapes import DEFAULT, PLACEHOLDER, UNPRINTABLE, may_be_password
from reflection.privacy.tables import column_under
from reflection.privacy.values import QUOTED, up_to_grammar, values_at

MAX_VALUE_CHARS = 2000  # room for a page of recovery codes
NEARBY_CHARS = 120
MAX_WORDS = 24  # of a seed phrase

ASCII_WORD = r"\d{3,}(?: \d{3,}\b)+|[A-Za-z0-9#*@$][!#-&*+\--9?-Z^_a-z~]*"
ENOUGH_TO_MASK = r"\w.{2}|.\w.|.{2}\w|[\u3400-\u9fff]"  # less would be found everywhere
SHORT_CODE = r"(?=.*\d[A-Za-z])(?=.*[A-Za-z]\d)[A-Za-z\d]{4,5}"  # x7k2, and not utf8
SEED = r"\b[a-z]{3,8}(?:\s[a-z]{3,8}\b){11,}"
NO_CODE = r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}|\d+(?:\.\d+)+|#\d+|\d\d?[-/]\d\d?"  # a date, a version or a ticket
UNIT = r"(?i) ?(?:tokens|bytes|char|times|users|rows|lines|items|days|sec|m?s\b|[kmg]b\b|[年元次个条行秒字位])"
ASKING_BEFORE = r"(?i)\b(?:what|send|give|tell|enter|provide|paste|share|need)\b|提供|输入|告诉|需要"
ASKING_AFTER = r".{0,6}(?:是多少|是什么|发给?我|告诉我)"


def secrets_in_prose(text: str) -> list[str]:
    """Each value as it stands in the text, and in the other forms in which it may come back."""
    if "\r" in text or "\x1b" in text:
        text = UNPRINTABLE.sub("", text)  # as it will be quoted
    values: list[str] = []
    rows = range(0)  # the part of the text below the last table's heading
    for word in announcements(text):
        before, rest = text[max(word.start - NEARBY_CHARS, 0) : word.start], text[word.end : word.end + MAX_VALUE_CHARS]
        if word.start not in rows and (column := column_under(text, word)):
            values += column.cells if word.is_sure else filter(_is_a_code, column.cells)
            rows = column.rows
        elif word.is_sure:
            values += _surely_announced(before, text[word.start : word.end], rest)
        else:
            values += _perhaps_announced(before, rest)
    if not values:
        return []
    forms = dict.fromkeys(form for value in dict.fromkeys(values) for form in _forms_of(value))
    return [form for form in forms if re.search(ENOUGH_TO_MASK, form)]


def asks_for_a_secret(question: str) -> bool:
    """Whether the agent's words end by asking the person to say one."""

    def is_asked_for(word: Announcement) -> bool:
        before, rest = re.split(r"[.?!。？\n]", question[: word.start])[-1], question[word.end :]
        if talk.names_a_thing(rest) or re.search(r"(?i)never|n['’]t|not\b|不|别", before):
            return False
        return bool(re.search(ASKING_BEFORE, before) or re.match(ASKING_AFTER, rest))

    return any(word.is_sure and is_asked_for(word) for word in announcements(question))


def _surely_announced(before: str, word: str, rest: str) -> list[str]:
    codes = [*_codes_nearby(rest), *_seed_nearby(rest)]
    if field := re.match(r" (?:field|box|value)\b|(?:输入)?框", rest):  # what to type there
        sign = re.compile(links.BY_A_SIGN).match(rest, field.end())
        return codes + _said_before(before) + (values_at(rest[sign.end() :], talk.opens_as_talk) if sign else [])
    if talk.names_a_thing(rest):
        return codes
    is_plural = word.lower().endswith("s") and not word.lower().endswith("pass")
    beside_it = _straight_after(rest, is_plural=is_plural)
    for link, is_talk in links.ways_after(before):
        if (found := re.match(link, rest)) and (values := values_at(rest[found.end() :], is_talk)):
            return values + codes + beside_it
    numbers_before = filter(str.isdigit, _codes_nearby(re.split(r"\. |[。\n]", before)[-1]))
    return [*codes, *numbers_before, *_said_before(before), *beside_it]


def _perhaps_announced(before: str, rest: str) -> list[str]:
    """After "code" or "key", a value must look like one, unless the person calls it theirs."""
    if before.endswith(("is the ", "is my ", "as the ")):
        return list(filter(_is_a_code, _said_before(before)))
    link = re.match(links.BY_WORDS, rest)
    if not (link or re.match(r" ?\S*\d", rest)):
        return _seed_nearby(rest, reach=1)
    values = values_at(rest[link.end() if link else 0 :].lstrip(" "), talk.opens_as_talk)
    if not values or _is_a_code(values[0]) or re.fullmatch(SHORT_CODE, values[0]):
        return values
    words = " ".join(values)
    is_a_phrase = len(words.split()) >= 3 and not any(map(talk.is_talk, words.lower().split()))
    is_theirs = is_a_phrase and re.search(r"(?i)\b(?:my|our) (?:\w+ )?\Z", before)
    return values if is_theirs or talk.may_be_a_seed(words) else []


def _straight_after(rest: str, *, is_plural: bool) -> list[str]:
    """As in "wifi password banana hammock" or "提取码x7k2"."""
    if talk.CHINESE.match(rest) or not re.match(r""" ?["'`“「『【《\w#*]""", rest):
        return []

    def is_talk(clause: str) -> bool:
        first, second, *_ = [*clause.split(), "", ""]
        is_a_verb = first.isalpha() and first.endswith("s") and second in talk.GRAMMAR
        is_a_word = is_plural and first.isalpha() and (not second or talk.is_a_sentence(clause))
        goes_on = talk.is_talk(first.lower()) and first.lower() not in talk.STATES  # not "old oak door"
        return goes_on or is_a_verb or is_a_word or talk.opens_as_talk(clause)

    values = values_at(rest.lstrip(" "), is_talk)
    is_short = len(values) == 1 and len(values[0].split()) < talk.MANY_WORDS and not re.match(QUOTED, rest.lstrip())
    return [up_to_grammar(values[0])] if is_short else values


def _said_before(before: str) -> list[str]:
    said = re.search(links.BEFORE_IT, before.rpartition("\n")[2])
    value = (said[1] or said[2]).strip(" \"'`“”").strip() if said else ""
    return [value] if value and not talk.is_talk(value.split()[0].lower().replace("’", "'")) else []


def _codes_nearby(rest: str) -> Iterator[str]:
    """Whatever looks like a code soon after the announcing word, however the sentence runs."""
    for match in re.finditer(ASCII_WORD, rest):
        if match.start() > NEARBY_CHARS:
            return
        before = rest[max(match.start() - 30, 0) : match.start()]
        is_named = re.search(rf"(?i){OTHER_NAME}|(?:port|line|issue|端口) ?\Z|[/:=]\Z", before)
        if _is_a_code(code := match[0].rstrip(".?")) and not is_named and not re.match(UNIT, rest[match.end() :]):
            yield code


def _seed_nearby(rest: str, reach: int = NEARBY_CHARS) -> list[str]:
    """A dozen plain words in a row that make no sentence, if they begin within that many characters."""
    row = re.match(rf"(?s).{{0,{reach}}}?({SEED})", rest)
    return row[1].split("\n") if row and talk.may_be_a_seed(row[1]) else []


def _is_a_code(value: str) -> bool:
    is_a_number = re.fullmatch(r"[\d #*-]+", value) and len(value) >= 4 and len(re.findall(r"\d", value)) >= 3
    return not re.fullmatch(NO_CODE, value) if is_a_number else may_be_password(value)


def _forms_of(value: str) -> Iterator[str]:
    """Where a phrase ends is a guess, so each longer start of it counts too. So does the phrase without its spaces."""
    words = value.split()
    if DEFAULT.fullmatch(value) or PLACEHOLDER.match(value):
        return
    yield from (value, value.rstrip("!了"), "".join(words), "-".join(words))
    for count in range(1, min(len(words), MAX_WORDS + 1)):
        start = " ".join(words[:count])
        if len(start) >= 6 and not all(talk.is_talk(word.lower()) for word in words[:count]):
            yield start
    yield from filter(_is_a_code, words)
    if pair := re.fullmatch(r"\S+(?: ?[/:] ?| and )(\S{3,})", value):  # a user's name and the password
        yield from _forms_of(pair[1])
    elif labelled := re.fullmatch(r".*(?:: |：)(.+)", value):  # "the usual: …"
        yield from _forms_of(labelled[1])
