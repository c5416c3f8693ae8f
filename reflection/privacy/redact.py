"""Takes secrets out of text. Everything that is stored, logged, posted or sent to a model passes through here.

A secret is recognised in three ways: its value is known, it has a secret's shape, or the words before it name it.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any
from urllib.parse import quote

from reflection.privacy.arguments import LEFT_OUT, Kind, map_arguments

MASK = "[REDACTED]"
MIN_KNOWN_LENGTH = 6  # a shorter value would blank out ordinary words
MIN_STUB_LENGTH = 12  # this much of a known value's start is hidden even when the rest was cut off
MARGIN = 320  # read past a cut, so that a secret which straddles it is still recognised
MAX_NAME_CHARS = 100
MAX_HEARD_CHARS = 20_000

Span = tuple[int, int]

UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)

# Secrets by their shape

LONG_WORD = re.compile(r"[A-Za-z0-9_.:+/=-]{16,}")
VENDOR_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:(?:sk|pk|rk|xox[a-z]|xapp|glpat|tvly|xai|pplx|fc)-|(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_live|[sr]k_test"
    r"|whsec)_)(?=[\w-]{0,60}[0-9A-Z]|[a-z]{24})[\w-]{16,}"
    r"|(?:AKIA|ASIA|LTAI|AKID)[A-Za-z0-9]{12,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}"
    r"|eyJ[\w-]{12,}(?:\.[\w-]+){0,4}"  # a JSON web token
    r"|[0-9a-f]{32}\.[A-Za-z0-9]{16}\b"  # Zhipu
    r"|(?:bot)?\d{6,12}:[\w-]{30,})"  # Telegram
)
ALPHANUMERIC = re.compile(r"(?<![A-Za-z0-9+])[A-Za-z0-9+]{32,}={0,2}")
BASE64 = re.compile(r"[A-Za-z0-9+/_-]{40,}={0,2}")
CHARACTER_CLASSES = {ord(c): "0" if c.isdigit() else "A" if c.isupper() else "a" for c in map(chr, range(128))}

# Secrets by the words before them

_LINK = r"""(?:\\?["'`]|\*\*)?[ \t]{0,9}(?:=>|:=|:(?![-?+])|[=：])(?:\*\*)?[ \t]{0,9}"""
_VERB = (
    r"(?: (?:for|of|to|on) \S{1,40}(?: [a-z]{1,20}){0,2}?)?"
    r"(?: (?:is|was|to)(?: now)?:? | ?就?(?:是|为|改成|改为|设为|设成|设置为|设置成|换成|用)了?[:：]? ?)"
)
# Quoted, or else any visible ASCII but quotes and backslashes, less the punctuation that ends a sentence.
_VALUE = r"""(?:\\?"([^"\n]{1,200}?)\\?"|'([^'\n]{1,200})'|[`“「]?((?:(?!["'`\\])[!-~]){1,256}(?<![,;.)}\]])))"""
_NO_LOOKUP_KEY = "".join(
    f"(?<!{kind}key)(?<!{kind}[_ ]key)" for kind in ("partition", "primary", "foreign", "sort", "cache", "row")
)
REST_OF_VALUE = re.compile(r"[\w+/=-]*", re.ASCII)
PLACEHOLDER = re.compile(
    r"\$(?:[{(]|[A-Z_][A-Z0-9_]*\b|[a-z_]+$|\d$)|<[^>]*(?:>|$)|\{[{\w]|%[s(]|%\w+%|\[REDACTED|[*.]+$|[xX]+$"
    r"|(?i:your[_ -]|(?:.*[_-])?(?:here|example)$)"
    r"|(?:os|process|self|args|config|settings|request|req)\.|[A-Za-z_.]+[(\[](?:$|['\"\w]*[)\]]|[a-z_]+$)"
    r"|[A-Z]+(?:_[A-Z]+)+$|[~.]?/[a-z]+(?:/|$)"
)
NOT_A_VALUE = re.compile(
    r"(?i)(?:none|null|nil|true|false|str|string|yes|no|not|the|password|required|optional|empty|failed|undefined)\W*$"
)
PLAIN_WORD = re.compile(
    r"(?i)(?:[a-z]+(?:ed|ing|ly)|wrong|(?:in)?correct|(?:in)?valid|too|an?|in|on|set|still|now|never|always|blank|weak"
    r"|strong|be|your|my|it|that|this|log|login|sign|use|access|continue|connect|unlock|default|mandatory|sent|kept"
    r"|only|also|case-\w+)\W*$"
)


def _is_given(value: str) -> bool:
    return len(value) >= 3 and not NOT_A_VALUE.match(value)


def _is_no_plain_word(value: str) -> bool:
    return _is_given(value) and not PLAIN_WORD.match(value)


def _has_a_digit(value: str) -> bool:
    return len(value) >= 6 and bool(re.search(r"\d", value)) and " " not in value


def _is_one_long_word(value: str) -> bool:
    is_a_variable = re.fullmatch(r"[a-z_.]*(?:key|token|secret)", value)
    return len(value) >= 8 and _is_given(value) and not is_a_variable and " " not in value and "://" not in value


def _looks_random(value: str) -> bool:
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    is_long = re.fullmatch(r"[A-Za-z]{20,}|\d{12,}", value)
    return _is_one_long_word(value) and bool(is_mixed or is_long)


@dataclass
class Rule:
    """Right after one of its cues, the last group of `pattern` is a secret if it passes the test."""

    pattern: str
    is_secret: Callable[[str], bool] = bool

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use: every command loads this module, and few ever meet a cue."""
        return re.compile(self.pattern, re.I)


PASSWORD_RULES = [
    Rule(_LINK + _VALUE, _is_given),
    Rule(_VERB + _VALUE, _is_no_plain_word),
    Rule(rf"(?: |(?<=[^ -~])){_VALUE}", _has_a_digit),
    Rule(rf"(?<=--password) (?!-){_VALUE}| '([^'\s]{{1,200}})'|>([^<\n]{{1,200}})</", _is_given),
]
KEY_RULES = [
    Rule(rf"{_NO_LOOKUP_KEY}(?:{_LINK}|{_VERB}|[ >]|(?<=[^ -~])){_VALUE}", _looks_random),
    # These names leave no doubt, so the value need not look random.
    Rule(rf"(?:(?<=secret)|(?<=api.key)|(?<=apikey)|(?<=secret.key)){_LINK}{_VALUE}", _is_one_long_word),
    Rule(rf"(?-i:(?<=_KEY)|(?<=TOKEN))={_VALUE}", _is_one_long_word),
]
QUERY_RULES = [Rule(r"(?:[\w-]{0,30}(?:key|token|secret|signature)|sig|sign|auth|pass)=([^\s&\"'#]+)")]
_ARGUMENT = r"""['"]?([^\s'"]+)"""
# Searching for a cue is far quicker than searching with a pattern.
RULES: dict[str, list[Rule]] = {
    "-----begin ": [Rule(r"[A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----\s*([\s\S]+?)\s?(?:-----END |\Z)")],
    **dict.fromkeys(("password", "passwd", "passphrase", "passcode", "_pass", "pwd", "密码", "口令"), PASSWORD_RULES),
    "pass ": [Rule(rf"(?:(?<=sshpass )-p ?|(?<=requirepass )|(?<=--pass )){_ARGUMENT}")],
    **dict.fromkeys(("key", "token", "secret", "credential", "钥", "令牌", "授权码"), KEY_RULES),
    "://": [
        Rule(r"[^\s/:@]{0,99}:([^\s/]{1,200})@"),
        Rule(r"[\w.-]{1,60}/(?:services(?=/T)|api/webhooks|open-apis/bot/v2/hook)/([\w/-]+)"),
    ],
    **dict.fromkeys("?&", QUERY_RULES),
    "auth": [
        Rule(rf"orization{_LINK}\\?[\"']?(?:(?:bearer|basic|token) )?+([\w.~+/=-]{{8,}})", _is_no_plain_word),
        Rule(_LINK + _VALUE, _looks_random),
    ],
    "bearer ": [Rule(r"(?=[a-z]{0,99}[0-9=_.-]\w|[a-z]{20})([\w.~+/=-]{8,})")],
    "cookie": [Rule(rf"(?:{_LINK}| )\\?[\"']?([\w.-]{{1,99}}=[^\n\"']{{8,}})")],
    " -u": [Rule(r"""(?:ser)?[ =]?['"]?[\w.@-]{1,99}:(?!\d{1,5}\b|//)([^\s'"]+)""")],
    "mysql": [Rule(rf"[^\n]{{0,200}}? (?-i:-p){_ARGUMENT}")],
    "login ": [Rule(rf"[^\n]{{0,99}}?(?<= )-p {_ARGUMENT}")],
    "redis-cli": [Rule(rf"[^\n]{{0,200}}? -a {_ARGUMENT}")],
    "identified by ": [Rule(_ARGUMENT)],
    "echo ": [Rule(r"""['"]?([^\s'"|]{1,99})['"]? ?\| ?(?:sudo (?-i:-S)|(?:sudo )?chpasswd)""")],
}


class Redactor:
    def __init__(self, known: Iterable[str] = ()) -> None:
        """`known` are values to hide wherever they stand, whatever they look like."""
        self.known = {value for value in known if len(value) >= MIN_KNOWN_LENGTH}
        self._stubs = [(_stub_of(form), form) for value in self.known for form in _forms_of(value)]
        self._names: dict[str, str] = {}

    def __call__(self, text: str) -> str:
        return self._masked(text, len(text))

    def brief(self, text: str, limit: int) -> str:
        """Printable, redacted, and only then cut to length."""
        start = text[: 2 * (limit + MARGIN)].lstrip()
        start = start if start.replace("\n", "").isprintable() else UNPRINTABLE.sub("", start)
        was_cut = len(text) > 2 * (limit + MARGIN)
        end = max(min(limit, len(start) - MARGIN), 0) if was_cut else limit
        clean = self._masked(start[: end + MARGIN], end).strip()
        is_whole = not was_cut and not start[end:].strip() and len(clean) <= limit
        return clean if is_whole else clean[: limit - 1] + "…"

    def name(self, name: str) -> str:
        """As `brief`, for the few names of tools and programs that come up again and again."""
        if name not in self._names:
            self._names[name] = self.brief(name, MAX_NAME_CHARS)
        return self._names[name]

    def finds_secret(self, text: str) -> bool:
        return self(text) != text

    def arguments(self, tool: str, arguments: dict[str, Any], limit: int = 500) -> dict[str, Any]:
        """A call's arguments, fit to quote.

        Credentials, headers and what was typed into a page or a process are masked. Files' bodies are left out.
        Every other text is a `brief` of at most `limit` characters.
        """

        def show(kind: Kind, text: str) -> str:
            return self.brief(text, limit) if kind == "text" or not text else LEFT_OUT if kind == "body" else MASK

        return map_arguments(tool, arguments, show, self.name)

    def having_heard(self, texts: Iterable[str], calls: Iterable[tuple[str, dict[str, Any]]] = ()) -> "Redactor":
        """A redactor that also hides the secrets given in these texts and calls, when they turn up again bare.

        Pass the person's messages as `texts`, and each call's tool and raw arguments as `calls`: a result or the
        agent may echo a password that was typed or put on a command line. Pass a whole episode at once.
        """
        parts, given = [text[:MAX_HEARD_CHARS] for text in texts], set()

        def hear(kind: Kind, text: str) -> str:
            parts.append(text[:MAX_HEARD_CHARS])
            if kind in ("typed", "credential") and _has_a_digit(text.strip()):
                given.add(text.strip())
            return ""

        for tool, arguments in calls:
            map_arguments(tool, arguments, hear)
        said = "\n".join(parts)
        heard = (given | {said[start:end] for start, end in _named_secrets(said)}) - self.known
        return Redactor(self.known | heard) if heard else self

    def _masked(self, text: str, end: int) -> str:
        """The text up to `end`, with what follows as context."""
        pieces, position = [], 0
        for start, stop in sorted([*self._known_secrets(text), *_shaped_secrets(text), *_named_secrets(text)]):
            if start >= end:
                break
            if start >= position:
                pieces += [text[position:start], MASK]
            position = max(position, stop)
        return "".join(pieces) + text[position:end]

    def _known_secrets(self, text: str) -> Iterator[Span]:
        for stub, value in self._stubs:
            start = text.find(stub)
            while start >= 0:
                pairs = zip(value, text[start : start + len(value)], strict=False)
                end = start + len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
                yield start, end
                start = text.find(stub, end)


def _forms_of(value: str) -> set[str]:
    """The value as it is, in a URL and in JSON."""
    return {value, quote(value, safe="", errors="replace"), json.dumps(value, ensure_ascii=False)[1:-1]}


def _stub_of(value: str) -> str:
    """An address or a key file begins like any other, so only the whole of it tells."""
    begins_commonly = value.startswith(("http", "-----", "/")) or "://" in value
    return value if begins_commonly else value[:MIN_STUB_LENGTH]


def _shaped_secrets(text: str) -> Iterator[Span]:
    for word in LONG_WORD.finditer(text):
        start, end = word.span()
        yield from (match.span() for match in VENDOR_KEY.finditer(text, start, end))
        if end - start >= 32 and not word[0].islower():
            yield from (match.span() for match in ALPHANUMERIC.finditer(text, start, end) if _is_mixed(match[0]))
            yield from (match.span() for match in BASE64.finditer(text, start, end) if _is_jumbled(match[0]))


def _is_mixed(word: str) -> bool:
    classes = word[:200].translate(CHARACTER_CLASSES)
    return all(classes.count(each) >= 3 for each in "aA0")


def _is_jumbled(word: str) -> bool:
    """Tells a key with slashes or dashes from a path: its case changes every other character or so."""
    classes = word[:200].translate(CHARACTER_CLASSES)
    if min(classes.count("a"), classes.count("A")) < 0.2 * len(classes) or "0" not in classes:
        return False
    return len(list(groupby(classes))) > 0.4 * len(classes)


def _named_secrets(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for cue in filter(lowered.__contains__, RULES):
        position = 0
        while (position := lowered.find(cue, position)) >= 0:
            position += len(cue)
            if spans := list(_secrets_at(text, position, RULES[cue])):
                yield from spans
                position = max(end for _, end in spans)


def _secrets_at(text: str, position: int, rules: Iterable[Rule]) -> Iterator[Span]:
    for rule in rules:
        if (match := rule.regex.match(text, position)) and (group := match.lastindex):
            value = match[group][:256]
            if rule.is_secret(value) and not PLACEHOLDER.match(value):
                rest = REST_OF_VALUE.match(text, match.end(group))  # of a value too long for its pattern
                yield match.start(group), rest.end() if rest else match.end(group)
