"""A call's work: the call itself and its place, as hashes that can be compared word by word.

The *shape* holds all that may never vary: the tool, the folder, the programs, the options, the hosts, and the number
of words. The other words are hashed one by one, so that patterns.py can see which of them varied.
"""

import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

from reflection.detect import calls
from reflection.detect.places import Place, moved
from reflection.portable.shell import TOKEN, unquoted
from reflection.records.transcript import Call
from reflection.records.work import Work

MAX_WORDS = 60  # a longer call is the same only if every word is
MAX_PIECES = 16  # of a text, the first so many stand for it
MAX_BEGINNINGS = 3
SHAPE_CHARS = 12
WORD_CHARS = 3  # so few that countless words share each hash

FIRST_CD = re.compile(r"""\s*cd +('[^']*'|"[^"]*"|[^\s;&|]+) *(?:&&|;|\n)""")
FIRST_COMMENTS = re.compile(r"\A(?:\s*#.*\n)+")
HIDES_AN_EXIT_CODE = {"||", ";", "\n", "&", "("}
SIGNS = re.compile(r"""([(){}\[\];<>|&`\\]+|\?(?=\w))|["=]""")
OPTION = re.compile(r"--?[A-Za-z][\w-]*|--")
HOST = re.compile(r"[a-z][a-z0-9+]{0,20}://[^/\s?]*")
FOLDER = re.compile(r"(?:[/~]|\.\.?/).*/|[\w.~:@$%+/-]*/")
NUMBER = re.compile(r"\d+(?:[:-]\d+)*")  # a date or a time is one number
PIECE = re.compile(rf"{NUMBER.pattern}|[^\W\d_]+")


class Word(NamedTuple):
    text: str
    may_vary: bool = True


def work_of(call: Call, place: Place) -> str:
    return _work_of_line(call, call.command, place)


def works_done_by(call: Call, place: Place) -> set[str]:
    """Of a call that succeeded. In `A && B`, the success of B is also that of A."""
    line = call.command.strip()
    tokens = list(TOKEN.finditer(line)) if "&&" in line and "<<" not in line else []
    is_one_chain = HIDES_AN_EXIT_CODE.isdisjoint(token[0] for token in tokens)
    beginnings = [line[: token.start()] for token in tokens if is_one_chain and token[0] == "&&"]
    return {_work_of_line(call, each, place) for each in [line, *beginnings[:MAX_BEGINNINGS]]}


def _work_of_line(call: Call, line: str, place: Place) -> str:
    line, folder = FIRST_COMMENTS.sub("", line), place.folder
    while cd := FIRST_CD.match(line):
        line, folder = line[cd.end() :], moved(folder, unquoted(cd[1]))
    words = [Word(call.tool, False), Word(f"{folder}/"), *(Word(each, False) for each in sorted(place.set_up))]
    words += _words_of_call(call, line)
    if len(words) > MAX_WORDS:
        return exactly(*(word.text for word in words))
    values, pieces = [], []
    for position, text in enumerate(word.text for word in words if word.may_vary):
        whole, form, its_pieces = _hashes(position, text)
        values += [whole, form]
        pieces += its_pieces
    return str(Work(exactly(*map(_lasting_part, words)), values, pieces))


def exactly(*words: str) -> str:
    """A work in which nothing may vary."""
    return _hash("\0".join(words))[:SHAPE_CHARS]


def _words_of_call(call: Call, line: str) -> Iterator[Word]:
    if line or call.code:
        yield from _words_of_line(call, line) if line else _words_of_code(call.code)
        yield from _words_of_value(call.options or {})
    else:
        yield from _words_of_value(call.arguments)


def _words_of_line(call: Call, line: str) -> Iterator[Word]:
    """The words that say which job is done never vary, or `git push` and `git pull` would become any use of git."""
    job = {word for each in calls.commands(call) for word in (*each.before, each.path, *calls.task_of(each))}
    for token in TOKEN.findall(line.replace("\\\n", " ").strip()):
        text = unquoted(token)
        if text in job or token == "\n":
            yield Word(text, False)
        elif token != "2>&1" and not token.startswith("#"):
            yield from _words_of_code(text)


def _words_of_code(code: str) -> Iterator[Word]:
    """Code, JSON and addresses are cut at their signs. Only what stands between those may vary."""
    if len(code) > 50 * MAX_WORDS:
        yield Word(code, False)
        return
    for index, part in enumerate(SIGNS.split(code)):
        if text := (part or "").strip():
            yield Word(text, may_vary=index % 2 == 0 and not OPTION.fullmatch(text))


def _words_of_value(value: Any) -> Iterator[Word]:
    if isinstance(value, dict):
        for name in sorted(value):
            yield Word(name, False)
            yield from _words_of_value(value[name])
    elif isinstance(value, list):
        for item in value:
            yield from _words_of_value(item)
    elif isinstance(value, str) and HOST.match(value):
        yield from _words_of_code(value)
    else:
        yield Word(str(value), may_vary=value is not None and not isinstance(value, bool))


def _lasting_part(word: Word) -> str:
    """What a word keeps however it varies: its host, and its folder but for the numbers in it."""
    if not word.may_vary:
        return f"={word.text}"
    host = match[0] if (match := HOST.match(word.text)) else ""
    folder = match[0] if (match := FOLDER.match(word.text, len(host))) else ""
    return host + NUMBER.sub("#", folder)


def _hashes(position: int, text: str) -> tuple[str, str, list[str]]:
    """Of the whole word; of its form, which is the word without its numbers; and of each name and number in it."""
    pieces = dict.fromkeys(match[0] for match in islice(PIECE.finditer(text), MAX_PIECES))
    parts = [f"whole {text}", f"form {NUMBER.sub('#', text)}", *pieces]
    whole, form, *of_pieces = (_hash(f"{position} {part}")[:WORD_CHARS] for part in parts)
    return whole, form, of_pieces


def _hash(text: str) -> str:
    return b64encode(blake2b(text.encode(errors="replace"), digest_size=9).digest()).decode()
