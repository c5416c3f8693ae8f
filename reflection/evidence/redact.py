"""Takes secrets out of text. Everything that is stored, logged, posted or sent to a model passes through here."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

MASK = "[REDACTED]"
MIN_KNOWN_LENGTH = 6  # a shorter value would blank out ordinary words
MARGIN = 2000  # read past a cut, so that a secret which straddles it is still recognised

_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|(?<=[_-])pass)|密码|口令)"
_KEY = (
    r"(?:(?:api|access|secret|private|auth|app|aes|license)[ _-]?key|[_-]key|token|secret|credentials?|密钥"
    r"|秘钥|令牌|授权码)"
)
_LINK = r"""(?:\\?["'`])?[ \t]{0,9}(?:=>|[:=：])[ \t]{0,9}"""
_VERB = (
    r"(?: (?:for|of|to|on) [^\s]{1,40}(?: [a-z]{1,20}){0,2}?)?(?: (?:is|was|to)(?: now)?:? "
    r"|[ ]?(?:是|为|改成|改为|设为|设置为|换成|用)[:：]?[ ]?)"
)
_VALUE = r"""(?:\\?"([^"\n]{1,200}?)\\?"|'([^'\n]{1,200})'|[`“「]?([!#-&(-+\--:<-\[\]-_a-~]{1,2000}))"""

# A secret by its shape or its place. Where there is a group, only that is the secret.
CERTAIN = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----[\s\S]*?(?:-----END [A-Z ]{0,40}-----|\Z)",
        r"(?<![A-Za-z0-9])(?:(?:sk|pk|rk|xox[a-z]|xapp|glpat|tvly|xai|pplx|fc)-(?=[\w-]{0,60}[0-9A-Z]|[a-z]{24})[\w-]{16,}"
        r"|(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_live|[sr]k_test|whsec)_(?=\w{0,60}[0-9A-Z]|[a-z]{24})\w{16,}"
        r"|(?:AKIA|ASIA|LTAI|AKID)[A-Za-z0-9]{12,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}"
        r"|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*|[0-9a-f]{32}\.[A-Za-z0-9]{16}\b)",
        r"(?<!\d)\d{6,12}:[A-Za-z0-9_-]{30,}",
        r"(?<=hooks\.slack\.com/services/)[\w/]+|(?<=/api/webhooks/)[\w/-]+|(?<=/bot/v2/hook/)[\w-]+",
    )
]
PLACED = [
    re.compile(pattern, re.I)
    for pattern in (
        r"://[^\s/:@]{0,99}:([^\s/]{1,200})@",
        r"[?&](?:[\w-]{0,30}(?:key|token|secret|signature|password)|sig|sign|pwd|auth)=([^\s&\"'#]+)",
        r"authorization\W{1,6}(?:(?:bearer|basic|token) )?(?=[a-z]{0,99}[0-9=_.-])([\w.~+/=-]{6,})",
        r"\bbearer (?=[a-z]{0,99}[0-9=_.-]\w)([\w.~+/=-]{8,})",
        r"cookie: ?([\w.-]{1,99}=[^\n\"']{8,})",
        r"(?:curl|wget)\b[^\n]{0,300}? (?:-u|--user)[ =]?['\"]?[^\s:]{1,99}:([^\s'\"]+)",
        r"(?-i:(?:mysql\w{0,9}\b[^\n]{0,300}? -p|sshpass -p ?|login\b[^\n]{0,99}? -p |redis-cli\b[^\n]{0,200}? -a ))"
        r"['\"]?([^\s'\"]+)",
    )
]
NAMED_PASSWORD = re.compile(rf"(?:{_PASSWORD}(?:{_LINK}|{_VERB})|--{_PASSWORD} ){_VALUE}", re.I)
NAMED_KEY = re.compile(rf"(?:{_KEY}|{_PASSWORD}|\bkey)(?:{_LINK}|{_VERB}|[ ]|(?<=[^ -~])){_VALUE}", re.I)
RANDOM = re.compile(r"(?<![A-Za-z0-9+])[A-Za-z0-9+]{32,}={0,2}")
PLACEHOLDER = re.compile(
    r"(?i)[$<{%]|\[REDACTED|\*+$|x+$|\.\.\.|your[_ -]|.*(?:_here|example)|(?:os|process|self|args|config|settings)\."
    r"|[\w.]+[(\[]|(?-i:[A-Z]+(?:_[A-Z]+)+$)|[~.]?/[a-z]"
)
NOT_A_PASSWORD = re.compile(
    r"(?i)(?:[a-z]+(?:ed|ing|ly)|not?|yes|none|null|true|false|str|string|password|wrong|(?:in)?correct|(?:in)?valid|empty"
    r"|too|an?|the|in|on|set|still|now|never|always|optional|blank|weak|be|your|my|it|that|this|log|use|access)\W*$"
)
UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)


class Redactor:
    def __init__(self, known: Iterable[str] = ()) -> None:
        """`known` are values to hide wherever they stand, whatever they look like."""
        values = {form for value in known if len(value) >= MIN_KNOWN_LENGTH for form in (value, _in_a_url(value))}
        self.known = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for value in self.known:
            text = text.replace(value, MASK)
        pieces, position = [], 0
        for start, end in sorted(_secret_spans(text)):
            if start >= position:
                pieces += [text[position:start], MASK]
            position = max(position, end)
        return "".join(pieces) + text[position:]

    def brief(self, text: str, limit: int) -> str:
        """Printable, redacted, and only then cut to length."""
        clean = self(UNPRINTABLE.sub("", text[: limit + MARGIN])).strip()
        if len(text) > limit + MARGIN:
            clean = clean[: max(len(clean) - 200, 0)] + "…"  # the margin's own end may have split a secret
        return clean if len(clean) <= limit else clean[: limit - 1] + "…"

    def finds_secret(self, text: str) -> bool:
        return self(text) != text

    def having_heard(self, texts: Iterable[str]) -> "Redactor":
        """Also hides the secrets that these texts name, when they turn up later with nothing to mark them."""
        heard = [text[start:end] for text in texts for start, end in _secret_spans(text[:MARGIN])]
        return Redactor([*self.known, *heard]) if heard else self


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in CERTAIN:
        yield from (match.span() for match in pattern.finditer(text))
    for patterns, is_secret in ((PLACED, bool), ([NAMED_PASSWORD], _may_be_a_password), ([NAMED_KEY], _looks_random)):
        for pattern in patterns:
            position = 0
            while match := pattern.search(text, position):
                group = match.lastindex or 0
                found = is_secret(match[group]) and not PLACEHOLDER.match(match[group])
                if found:
                    yield match.span(group)
                # An innocent value can hold the next name: `token password=...`.
                position = match.end() if found else max(match.start(group), match.start() + 1)
    for match in RANDOM.finditer(text):
        if all(len(re.findall(kind, match[0][:200])) >= 3 for kind in ("[a-z]", "[A-Z]", "[0-9]")):
            yield match.span()


def _may_be_a_password(value: str) -> bool:
    return len(value) >= 3 and not NOT_A_PASSWORD.match(value)


def _looks_random(value: str) -> bool:
    has_both = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    is_long = re.fullmatch(r"[A-Za-z]{20,}|\d{12,}", value)
    return len(value) >= 8 and " " not in value and "://" not in value and bool(has_both or is_long)


def _in_a_url(value: str) -> str:
    return quote(value, safe="", errors="replace")
