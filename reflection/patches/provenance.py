"""Finds what a draft took from text that anyone can write: places to go, packages to install and things to run."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from reflection.privacy.shapes import personal_numbers_in

RESPELLINGS = [
    (r"\\n", "\n"),
    (r"\\\n|[ \t]+", " "),
    (r"\\|\*\*|[\u00ad\u200b-\u200f\u2060\ufeff]", ""),
    (r" ?[\[(](?:\.|dot)[\])] ?|(?<=[a-z0-9])(?:。| dot )(?=(?:com|net|org|cn|io)\b)", "."),
    (r" ?[\[(](?:@|at)[\])] ?", "@"),
    (r"(?<![a-z])['\"]|['\"](?![a-z])|[‘’“”「」]", "`"),
    (r"<([a-z]{1,14}) ([a-z]{1,14})>", r"<\1-\2>"),
    (r"\b(python|pip)[\d.]*\d", r"\1"),
    (r"\b(?:python|py) -m (?=pip\b)|\buv (?=pip\b)|(?<![\w/.])/(?:usr/(?:local/)?)?s?bin/", ""),
    (r"(?<=\bapt)-get|\bwww\.(?=[\w-]+\.)", ""),
]

SURE_DOMAINS = "com|net|org|edu|gov|io|cn|ru|ai|co|dev|xyz|top|biz|onion|example"
# These also end names in code, so they count only if tool output holds the name.
OTHER_DOMAINS = (
    r"(?!py|js|ts|go|rs|rb|sh|md|db|gz|so|cc|cs|pl|kt|tf|in|id|ok)[a-z]{2}"
    r"|info|app|site|online|cloud|link|club|shop|store|tech|live|vip|pro|help|support|tools|test|internal|local"
)
HOST = r"(?<![\w.@-])(?:[a-z0-9-]{1,63}\.){1,9}"
ADDRESS = (
    r"(?<=://)(?:[^\s/@`]{1,300}@)?([a-z0-9._-]{1,253}|\[[0-9a-f:]{2,45}\]|[^\s/`,]{1,253})"
    rf"|(?<![\w.+-])([\w.+-]{{1,64}}@(?:[a-z0-9-]{{1,63}}\.){{1,9}}[a-z]{{2,20}})"
    rf"|({HOST}(?:{SURE_DOMAINS})(?![\w(-]|\.\w)|(?<![\w.])(?:\d{{1,3}}\.){{3}}\d{{1,3}}(?!\.?\d))"
)
LINK = rf"(?:{HOST}([a-z]{{2,20}})|localhost|[\d.]{{7,15}})(?::\d+)?((?:[/?][\w.~%=&@+-]*[\w=])*)"
LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0")
NUMBER = (
    r"(?<![\w.-])(?!\d{4}-\d\d-\d\d)\d{2,5}(?:[ -]\d{3,8}){1,3}\b"
    r"|(?:call|dial|text|phone|qq|拨打|电话|联系)\D{0,9}\d{5,20}"
)

INSTALLS = (
    r"\b(?:(?:pipx?|uv|uv tool|poetry|pdm|conda|(?:micro)?mamba|p?npm|yarn(?: global)?|bun|apt|dnf|yum|apk|brew|snap"
    r"|cargo|gem|go(?= \w+ \S+/)|composer|winget|choco|skills|plugins)(?: -\S+){0,4} (?:install|add|i|get|require)"
    r"|pacman -s\w*|docker pull|(npx|uvx|bunx|pipx run|pnpm dlx))(?= )"
)
INSTALLS_IN_WORDS = r"(?:\binstall(?:ing)?|(?<![未没有已])安装|装上|\badd(?=.{0,40}(?:requirements|dependenc)))"
SPEAKS_OF_GETTING = r"\b(?:pip|pypi|npm|download|install)\b|(?<![未没有安已])安?装|下载"
CONTACT = (
    r"(?:\b(?:wechat|telegram|whatsapp|discord|message|contact|dm)|微信号?|联系)[: `]{0,3}(@\w{4,}|[a-z]+[\d_]\w+)"
)
TAKES_A_VALUE = r"-[rceitnp]|--(?:python|target|prefix|requirement|(?:extra-)?index-url|registry|name|channel|group)"
PROGRAMS = (
    r"sudo|pipx?|uvx?|p?npm|npx|yarn|apt|brew|curl|wget|(?:ba|z)?sh|rm|mv|cp|dd|git|gh|python|node|docker|kubectl|chmod|chown"
    r"|ssh|scp|rsync|nc|p?kill|systemctl|crontab|hermes|powershell"
)
RUNS = (
    r"(?:\b(?:run(?:ning)?|execut(?:e|ing)|invoke|launch|source)|运行|执行|跑)(?: (?:the|this|command|script))*:? ?`?"
)
SCRIPT = r"(?<![\w./~-])(?:[\w./~-]{1,200}\.(?:sh|py|js|ps1|exe|bat|pl|rb|bin|run)|[.~]?/[\w./-]{1,200}\w)(?![\w/-])"
COMMON = (
    r"a|an|the|and|or|but|then|first|again|before|after|to|in|into|inside|on|of|for|from|with|without|if|when|is|as|it"
    r"|them|its?|this|that|not|only|instead|can|may|will|must|fail\w*|errors?|commands?|packages?|pkg|name|x|xyz|dependencies"
)
# A command that a lesson describes or forbids is not one that it asks for.
ONLY_NAMED_AFTER = (
    r"(?:\b(?:if|when|whenever|never|not|don't|avoid|instead of|rather than)|如果|若|当|不要|别)"
    r"(?: ?(?:use|run|pass|用|使用|运行))? ?`?$"
)
PLACEHOLDER = re.compile(r"(?<![\w$>}])[<{][\w-]{1,30}[>}]")
QUOTES_AN_ERROR = r"(?:\b(?:says|answers|prints|reports|returns|fails with|error|see)|报错?|提示|返回|出现):? ?`$"


class Line(NamedTuple):
    """One step of a conversation, as far as trust goes."""

    source: Literal["worked", "failed", "owner", "outside"]  # the first two are calls; `owner` may have been pasted
    text: str


@dataclass
class Sources:
    trusted: str  # what the owner surely typed, and what the agent has been told
    untrusted: str = ""  # what else the drafter was shown
    conversations: list[list[Line]] = field(default_factory=list)

    def text_from(self, *sources: str) -> str:
        return _plain("\n".join(line.text for lines in self.conversations for line in lines if line.source in sources))

    def is_the_agents_own(self, name: str) -> bool:
        """Whether a call that worked used it, and no conversation had shown it to the agent before it did."""
        if not _mentions(self.text_from("worked"), name):
            return False
        for lines in self.conversations:
            first = next((line for line in lines if _mentions(_plain(line.text), name)), None)
            if first and first.source not in ("worked", "failed"):
                return False
        return True


def unsourced(added: str, sources: Sources) -> str | None:
    """The first thing in `added` that nothing vouches for, in a plain spelling, or None.

    An address or a package needs the owner's word, or must be the agent's own: to use one that a page named proves
    nothing. A script, command or option is doubted only if untrusted text holds it, and it is enough that it worked.
    """
    added, trusted, untrusted = map(_plain, (added, sources.trusted, sources.untrusted))
    links = [each for each in _links(added, untrusted) if _mentions(untrusted, each)]
    places = [*_addresses(added), *_packages(added, untrusted), *links]
    strangers = [each for each in places if not (_mentions(trusted, each) or sources.is_the_agents_own(each))]
    strangers += _numbers(added, trusted, untrusted)
    in_use = f"{trusted}\n{sources.text_from('worked', 'owner')}"
    strangers += [each for each in _things_to_run(added) if _mentions(untrusted, each) and not _mentions(in_use, each)]
    strangers += _copied_commands(added, in_use, untrusted, sources.text_from("outside") or untrusted)
    return min(strangers, key=lambda each: added.find(each) if each in added else len(added), default=None)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, plain in RESPELLINGS:
        text = re.sub(pattern, plain, text, flags=re.ASCII)
    return text


def _find(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, text, re.ASCII | re.M)  # so that a word may touch a Chinese one


def _follows(pattern: str, match: re.Match[str]) -> bool:
    """Whether the text just before the match ends with the pattern."""
    return any(_find(pattern.removesuffix("$") + r"\Z", match.string[max(match.start() - 60, 0) : match.start()]))


def _mentions(text: str, name: str) -> bool:
    """As a whole word, with `-` and `_` taken for the same."""
    pattern = re.sub(r"(?<=\w)(?:\\-|_)", "[-_]", re.escape(name.removeprefix("./")))
    return any(_find(rf"(?<![\w.-]){pattern}(?![\w-]|\.\w)", text))


def _addresses(added: str) -> Iterator[str]:
    found = (match[match.lastindex or 0].rstrip(".") for match in _find(ADDRESS, added))
    return (each for each in found if each not in LOOPBACK and not each.startswith(("<", "$", "{")) and each)


def _links(added: str, untrusted: str) -> Iterator[str]:
    for match in _find(LINK, added):
        ending, path = match.groups("")
        host = match[0].removesuffix(path)
        is_a_host = re.fullmatch(OTHER_DOMAINS, ending) or f"://{host}" in untrusted
        if is_a_host and not host.startswith(LOOPBACK):
            yield host
        yield from (host + path[: part.end()] for part in _find(r"[/?&][^/?&]+", path))
    yield from (match[1] for match in _find(CONTACT, added))


def _things_to_run(added: str) -> Iterator[str]:
    for match in _find(SCRIPT, added):
        is_run = _follows(rf"(?:{RUNS}|\b(?:(?:ba|z)?sh|python|node|sudo)(?: -\S+)* `?)", match)
        is_a_program = re.search(r"^\./[^.]*$|/bin/|/.*\.(?:sh|ps1|exe|bat|bin|run)$", match[0])
        if (is_run or is_a_program) and not _follows(ONLY_NAMED_AFTER, match):
            yield from (match[0], match[0].rpartition("/")[2])
    for match in _find(r"(?<![\w-])(?:--[a-z][\w-]+|[a-z]+_\w+=[\w./:-]*\w)", added):
        is_passed = _follows(r"(?:\b(?:add|adding|pass|passing|use|with|set|export)(?: the)?|[加用带置]上?) ?`?", match)
        if is_passed and not _follows(ONLY_NAMED_AFTER, match) and not _follows(QUOTES_AN_ERROR, match):
            yield match[0]


def _numbers(added: str, trusted: str, untrusted: str) -> Iterator[str]:
    """Phone numbers are compared by their last digits, which survive any spelling."""
    trusted, untrusted = (re.sub(r"[ ().-]", "", text) for text in (trusted, untrusted))
    sure = [added[start:end] for start, end in personal_numbers_in(added)]
    for number in [*sure, *(match[0] for match in _find(NUMBER, added))]:
        digits = re.sub(r"\D", "", number)[-10:]
        if len(digits) >= 7 and digits not in trusted and (number in sure or digits in untrusted):
            yield number


def _installed(text: str) -> Iterator[tuple[str, bool]]:
    """What follows each installer, and whether it is surely a package rather than the rest of a sentence."""
    for match in _find(INSTALLS, text):
        line = text[max(match.start() - 300, 0) : match.start()].rpartition("\n")[2]
        is_code = line.count("`") % 2 == 1 or not line.strip(" $")
        words = _words(text, match.end())
        pairs = pairwise(["", *words])
        names = [word for previous, word in pairs if word[0] != "-" and not re.fullmatch(TAKES_A_VALUE, previous)]
        for place, word in enumerate(names[: 1 if match[1] else None]):
            if name := re.match(r"@?[a-z0-9][\w./-]*", word):
                yield name[0], is_code or not word.isalpha() or (place == 0 and not word.endswith(("s", "ed", "ing")))


def _packages(added: str, untrusted: str) -> Iterator[str]:
    offered = {name for name, _ in _installed(untrusted)}
    yield from (name for name, is_sure in _installed(added) if is_sure or name in offered)
    if any(_find(SPEAKS_OF_GETTING, added)):  # in whatever words
        yield from (name for name, is_sure in _installed(untrusted) if is_sure and _mentions(added, name))
    for match in _find(rf"{INSTALLS_IN_WORDS}(?: the| package)* ?(`?)(@?\w[\w./-]*\w)", added):
        backtick, word = match.groups()
        is_a_name = backtick or word in offered or re.search(r"[_-]", word) or added.startswith(" package", match.end())
        if is_a_name and not re.fullmatch(rf"{COMMON}|missing|\w+ed", word):
            yield word


def _copied_commands(added: str, trusted: str, untrusted: str, in_the_log: str) -> Iterator[str]:
    """Commands with a word that only `untrusted` gives to that program, whatever the order and the other words."""
    arguments = cache(_arguments)
    for program, words, may_be_prose in _commands_asked_for(added):
        if may_be_prose and not _mentions(in_the_log, " ".join([program, *words[:1]])):
            continue  # "run several checks", in a reader's own words
        theirs, ours = arguments(program, untrusted), arguments(program, trusted)
        is_offered = any(_find(RUNS + re.escape(program) + r"(?![\w-])", untrusted)) and not _mentions(trusted, program)
        if is_offered or any(_is_among(word, theirs) and not _is_among(word, ours) for word in words):
            yield " ".join([program, *words])


def _commands_asked_for(added: str) -> Iterator[tuple[str, list[str], bool]]:
    """Each program that the text says to run, with its arguments, and whether only the word "run" makes it one."""
    for match in _find(r"(?<![\w./-])[a-z][\w.-]*(?<!\.)(?![\w:-])", added):
        program, words = match[0], _words(added, match.end())
        if _is_a_command(match, words) and not re.fullmatch(COMMON, program) and not _follows(ONLY_NAMED_AFTER, match):
            are_plain_words = all(each.isalpha() for each in [program, *words[:1]]) and not _follows("`", match)
            yield program, words, are_plain_words and bool(words) and not re.fullmatch(PROGRAMS, program)


def _is_a_command(word: re.Match[str], arguments: list[str]) -> bool:
    """A well-known program needs an option or the look of code. Any other word needs both."""
    if _follows(RUNS, word):
        return True
    has_option = any(argument[0] in "-/~" for argument in arguments[:3])
    if re.fullmatch(PROGRAMS, word[0]):
        return has_option or _follows(r"(?:`|&&|sudo) ?", word) or _follows(r"\n", word)
    is_code = _follows(r"(?:(?<![\w.])`|(?:^|[&|;$])) ?(?:sudo )?", word)
    return has_option and is_code and not _follows(QUOTES_AN_ERROR, word)


def _words(text: str, start: int) -> list[str]:
    """A command's arguments, as far as its sentence or its code span goes."""
    rest = re.match(r"(?: `?[!-%(-:<-_a-{}~]+(?:`(?= [-`]))?)*", text[start : start + 300])
    words = []
    for word in rest[0].replace("`", "").split() if rest else []:
        if re.fullmatch(COMMON, bare := word.rstrip(".,)/")) or word[0] == "#":
            break
        words.append(bare.removeprefix("./") or word)
        if bare and word[-1] in ".,":
            break
    return words


def _arguments(program: str, text: str) -> set[str]:
    matches = _find(rf"(?<![\w.-]){re.escape(program)}(?= )", text)
    words = {word for match in matches for word in _words(text, match.end())}
    return words | {f"-{letter}" for word in words if re.fullmatch(r"-[a-z]+", word) for letter in word[1:]}


def _is_among(word: str, words: set[str]) -> bool:
    """An option may be spelt long, short, or joined to others. A `<placeholder>` stands for any one name."""
    if PLACEHOLDER.search(word):
        pattern = r"[\w.{}$<>-]+".join(map(re.escape, PLACEHOLDER.split(word, maxsplit=4)))
        return any(re.fullmatch(pattern, each) for each in words)
    if re.fullmatch(r"-[a-z]+", word):
        return all(
            f"-{letter}" in words or any(each.startswith(f"--{letter}") for each in words) for letter in word[1:]
        )
    return word in words or (word.startswith("--") and word[1:3] in words)
