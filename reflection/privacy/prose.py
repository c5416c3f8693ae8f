"""Secrets in a person's own words. What follows an announcing word is one, whatever it looks like, unless it is talk.

Tool output is not read this way: it is full of such words, and hardly ever says a secret in a sentence.
"""

import re
from collections.abc import Callable, Iterator

from reflection.privacy import talk
from reflection.privacy.announcing import Announcement, announcements
from reflection.privacy.places import OTHER_NAME
from reflection.privacy.shapes import DEFAULT, PLACEHOLDER, UNPRINTABLE, may_be_password
from reflection.privacy.tables import column_under

MAX_VALUE_CHARS = 2000  # room for a page of recovery codes
NEARBY_CHARS = 120
MAX_WORDS = 24  # of a seed phrase

# What may stand between the announcing word and its value. The patterns are compiled when they are first used.
_ASIDE = r"""[*`"'”]{0,3}(?: ?[(（][^()（）\n]{1,40}[)）])?"""
_WHICH = (  # "for the bank app", "I use at work", "has been"
    r"(?: (?:for|of|to|on|at|in|from|that|i|you|we|has|have|will|should|would|now|used)\b"
    r"(?: (?!(?:and|but|or|so|then|if|when|what|because|that|which|it)\b)\S*[^\s,.;?!]){0,8}?)??"
)
_CHANGED = r"(?:set|reset|changed?|updated?|switch(?:ed)?)"
_IS = rf"(?:['’]s| (?:(?:is|was) )?{_CHANGED} to| is| are| was| were| be| reads)\b[,:]?"
_HAN = r"[^\x00-\x7f，。；！？、：]"  # far quicker to compile than its range
_IS_IN_CHINESE = rf" ?{_HAN}{{0,4}}?(?<![不但总要可或于因作认以只])(?:是|[改设换]置?[成为]|为)了?[:：]?"
_SIGN = r"[ ]*(?:[:：=|\t→]|[-=]>|[-–—]+ |,(?! ))[>=*]*"
_FILLER = r"(?:[ \t]+(?:now|actually|just|still|simply|literally|currently|it['’]s)\b,?)*[ \t]*"
_GIVING = r"(?:use|try|type|enter|put) "
BY_A_SIGN = rf"(?i){_ASIDE}{_SIGN}[ \t]*"
BY_WORDS = rf"(?i){_ASIDE}(?:{_WHICH}(?:{_IS}|{_SIGN})|{_IS_IN_CHINESE}){_FILLER}"
CHANGED_TO = rf"(?i){_ASIDE}{_WHICH} (?:to|as){_FILLER}"
AT_THE_LINES_END = rf"(?i){_ASIDE}{_WHICH}(?:(?: is| are)? (?:below|here|follows?)|如下|在下面)?[ .。]*(?=\n)"
FURTHER_ON = (  # "…, keep it safe: ", "… is wrong. It's ", "…不对，应该是"
    r"(?i)(?:[^.?!。？\n]{0,80}?(?::(?=\s)|：)"
    r"|[^\n]{0,60}?(?:[,.;!] (?:it['’]s|it is|it should be)\b|\b(?:new|right|correct|real) one is\b"
    r"|(?:应该|新的|正确的)是)"
    r"|[^\n]{0,30}?(?:wrong|incorrect|不对|错了).{0,20}?(?:\btry\b|试试|[，,]是)"
    rf"| ?用(?= ?[!-~ ]+(?:[，。\n]|$))){_FILLER}"
)
BEFORE_IT = (  # "4821 is my", "use blue moon as the", "4821 是门禁"
    rf"(?i)(?:^|[,.;:!?] |\b{_GIVING})((?:(?!{_GIVING})[^\s,;:]+ ){{1,6}}?)"
    r"(?:is|as|into) (?:(?:my|the|our|your) (?:\S+ ){0,3})?\Z"
    rf"|(?<![!-~])([!-~]++(?: [!-~]++){{0,5}}) ?(?:就?是|作为|当作?){_HAN}{{0,8}}\Z"
)

QUOTED = r"""["“「『‘'`]([^\n]{1,300}?)["”」』’'`](?!\w)|[“「『【《]([^\n]{1,300}?)[”」』】》]"""
LINE_START = r"(?:\s*\n(?:```\w*\s*\n)?)?[ \t]*(?:[-*•] |\d{1,2}[.)、] ?(?!\d))?"
END_OF_CLAUSE = (
    r"[,;](?= |\n|$)|[，；、\n]|(?P<stop>(?<!\b[A-Z][a-z])(?<!Mrs)(?<! \d)(?<! \d\d)\.(?=\s|$)|[。？！]|\?(?=\s|$)"
    r"|(?<=!) | [-–—]+ (?=[a-z])| \(| (?:and|so|but|if|because) (?=(?P<next>[A-Za-z']+))|$)"
)
ASCII_WORD = r"[A-Za-z0-9#*@$][!#-&*+\--9?-Z^_a-z~]*(?: \d{3,}\b)*"
ENOUGH_TO_MASK = r"\w.{2}|.\w.|.{2}\w|[\u3400-\u9fff]"  # less would be found everywhere
NO_CODE = r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}|\d+(?:\.\d+)+|#\d+|\d\d?[-/]\d\d?"  # a date, a version or a ticket
UNIT = r"(?i) ?(?:tokens|bytes|char|times|users|rows|lines|items|days|sec|m?s\b|[kmg]b\b|[年元次个条行秒字位])"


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
    forms = dict.fromkeys(form for value in dict.fromkeys(values) for form in _forms_of(value))
    return [form for form in forms if re.search(ENOUGH_TO_MASK, form)]


def asks_for_a_secret(question: str) -> bool:
    """Whether the agent's words end by asking the person to say one."""

    def is_asked_for(word: Announcement) -> bool:
        before, rest = re.split(r"[.?!。？\n]", question[: word.start])[-1], question[word.end :]
        asking = (
            r"(?i)\b(?:what(?:['’]s| is| are)|send|give|tell|enter|provide|paste|share|type|need)\b|提供|输入|告诉|需要"
        )
        is_asked = re.search(asking, before) or re.match(r".{0,6}(?:是多少|是什么|发给?我|告诉我)", rest)
        return (
            bool(is_asked) and not talk.names_a_thing(rest) and not re.search(r"(?i)never|n['’]t|not\b|不|别", before)
        )

    return any(word.is_sure and is_asked_for(word) for word in announcements(question))


def _surely_announced(before: str, word: str, rest: str) -> list[str]:
    codes = list(_codes_nearby(rest))
    if field := re.match(r" (?:field|box|value)\b|(?:输入)?框", rest):  # what to type there
        sign = re.compile(BY_A_SIGN).match(rest, field.end())
        return codes + _said_before(before) + (_values(rest[sign.end() :], talk.opens_as_talk) if sign else [])
    if talk.names_a_thing(rest):
        return codes
    for link, is_talk in _links(before):
        if (found := re.match(link, rest)) and (values := _values(rest[found.end() :], is_talk)):
            return values + codes
    is_plural = word.lower().endswith("s") and not word.lower().endswith("pass")
    return codes + _said_before(before) + _straight_after(rest, is_plural=is_plural)


def _links(before: str) -> Iterator[tuple[str, Callable[[str], bool]]]:
    """The ways of leading up to a value. The plainer the way, the plainer talk must be to be left alone."""
    yield BY_A_SIGN, talk.is_all_talk
    yield BY_WORDS, talk.opens_as_talk
    if re.search(rf"(?i)\b{_CHANGED}(?: [\w'-]+){{0,4}} \Z", before):
        yield CHANGED_TO, talk.opens_as_talk
    yield AT_THE_LINES_END, talk.is_a_sentence
    yield FURTHER_ON, talk.opens_as_talk


def _perhaps_announced(before: str, rest: str) -> list[str]:
    """After "code" or "key", a value must look like one, unless the person calls it theirs."""
    if before.endswith(("is the ", "is my ", "as the ")):
        return list(filter(_is_a_code, _said_before(before)))
    link = re.match(BY_WORDS, rest)
    if not (link or re.match(r" ?\S*\d", rest)):
        return []
    values = _values(rest[link.end() if link else 0 :].lstrip(" "), talk.opens_as_talk)
    if not values or _is_a_code(values[0]):
        return values
    words = " ".join(values)
    is_a_phrase = len(words.split()) >= 3 and not any(map(talk.is_talk, words.lower().split()))
    is_theirs = is_a_phrase and re.search(r"(?i)\b(?:my|our) (?:\w+ )?\Z", before)
    return values if is_theirs or talk.may_be_a_seed(words) else []


def _values(text: str, is_talk: Callable[[str], bool]) -> list[str]:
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
    is_alike = len(clause.split()) == len(first.split()) and bool(
        re.search(r"\d", clause) or not re.search(r"\d", first)
    )
    return is_a_block or is_alike if divider == "\n" else is_alike or " " not in clause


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
    return _up_to_grammar(clause) if re.match(r"\S*\d(?![.)] )", clause) else clause


def _up_to_grammar(clause: str) -> str:
    gaps = (gap for gap in re.finditer(r" (?=(\S+))", clause) if gap[1].lower() in talk.GRAMMAR)
    return next((clause[: gap.start()] for gap in gaps), clause)


def _straight_after(rest: str, *, is_plural: bool) -> list[str]:
    """As in "wifi password banana hammock" or "提取码x7k2"."""
    if talk.CHINESE.match(rest) or not re.match(r""" ?["'`“「『【《\w#*]""", rest):
        return []

    def is_talk(clause: str) -> bool:
        first, second, *_ = [*clause.split(), "", ""]
        is_a_verb = first.isalpha() and first.endswith("s") and second in talk.GRAMMAR
        is_a_word = is_plural and first.isalpha() and (not second or talk.is_a_sentence(clause))
        return talk.is_talk(first.lower()) or is_a_verb or is_a_word or talk.opens_as_talk(clause)

    values = _values(rest.lstrip(" "), is_talk)
    is_short = len(values) == 1 and len(values[0].split()) < talk.MANY_WORDS and not re.match(QUOTED, rest.lstrip())
    return [_up_to_grammar(values[0])] if is_short else values


def _said_before(before: str) -> list[str]:
    said = re.search(BEFORE_IT, before.rpartition("\n")[2])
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


def _is_a_code(value: str) -> bool:
    is_a_number = re.fullmatch(r"[\d #*-]+", value) and len(re.findall(r"\d", value)) >= 4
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
    if pair := re.fullmatch(r"\S+?(?: ?[/:] ?| and )(\S{3,})", value):  # a user's name and the password
        yield from _forms_of(pair[1])
