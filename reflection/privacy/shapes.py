"""What secrets look like: keys and personal numbers, which are masked anywhere, and values that may be passwords."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)
LONG_WORD = re.compile(r"[A-Za-z0-9_.:+/=-]{16,}")
VENDOR_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:(?:sk|pk|rk|xox[a-z]|xapp|glpat|tvly|xai|pplx|fc|pypi)-|(?:gh[pousr]|github_pat|hf|gsk|npm|[sr]k_live|[sr]k_test"
    r"|whsec|ntn)_)(?=[\w-]{0,60}?(?:[^\W_]{20}|(?=[a-z]{0,9}[0-9A-Z])[^\W_]{12}))[\w-]{16,}"
    r"|(?:AKIA|ASIA|LTAI|AKID)[A-Za-z0-9]{12,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SEC[0-9a-f]{64}|SCT\d{3,9}T\w{20,}"
    r"|eyJ[\w-]{12,}(?:\.[\w-]+){0,4}"  # a JSON web token
    r"|[0-9a-f]{32}\.[A-Za-z0-9]{16}\b"  # Zhipu
    r"|(?:bot)?\d{6,12}:[\w-]{30,})"  # Telegram
)
RANDOM_WORDS = re.compile(r"[A-Za-z0-9+]{32,}={0,2}"), re.compile(r"[A-Za-z0-9+/_-]{40,}={0,2}")
DIGEST = re.compile(r"(?i)sha\d{1,3}[-:]|h1:")
FOLDER = re.compile(r"/[a-z]{4,}/|^[a-z]+/[a-z]+/")
PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
LETTER = re.compile(r"[A-Za-z]")
DIGIT_OR_SYMBOL = re.compile(r"\d|\w[!@$%^&]\w|\w\w#\w")

NUMBER = re.compile(r"[+(0-9][0-9 ().-]{9,}")
PERSONAL_NUMBER = re.compile(
    r"(?:(?<![\w/+-])|(?<=[\u4e00-\u9fff][_/-])|(?<=\b1\d{10}/))(?<!\d\.)"  # also after a name, and in a list
    r"(?:(?P<identity>[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx])"
    r"|(?P<card>62\d\d(?: ?\d{4}){3} ?\d{3}|62\d{15}|(?:4\d|5[1-5]|2[2-7]|35|6[025])\d\d(?:[ -]?\d{4}){3}"
    r"|3[47]\d\d[ -]?\d{6}[ -]?\d{5})"
    r"|\+(?!\d{4}-\d\d-)[1-9](?:[ ()-]{0,2}\d){9,13}"
    r"|(?:(?:00)?86-?)?1(?:[35-9]\d|4[57])(?:\d{8}|[ -]\d{4}[ -]\d{4})|0\d{2,3}-\d{7,8}"
    r"|\(0\d{2,3}\) ?\d{3,4}[ -]?\d{4}|07\d{3} \d{6}"
    r"|\([2-9]\d\d\) ?\d{3}-\d{4}|[2-9]\d\d[.-]\d{3}[.-]\d{4}"  # phones
    r"|\d{3}-\d\d-\d{4})"  # a US social security number
    r"(?![^\W_]|[_-][!-~]|\.(?!xls|doc|pdf)\w)",
    re.ASCII,
)
LABEL_BEFORE = re.compile(
    r"(?i)(?:(?:(?<![a-z])(?:u?id|order|invoice|tracking|run(?: \w+)?|job|size|length|bytes|total|free|used|time"
    r"|offset|seed)s?|(?-i:I[Dd]|Size|Bytes)|订单|单号|编号|流水|大小|时间戳)"
    r"(?:[ _]?(?:number|no|号))?[\s\"':=：#是为.]{0,5}|#)$"
)
LABEL_AFTER = re.compile(r" ?(?:bytes|[mn]s\b|B\b|字节)| [A-Z][a-z]{2} +\d")  # a unit, or the date in `ls -l`

# Defaults, and words that stand in for a value. To mask them would hide nothing and garble much.
DEFAULT = re.compile(
    r"(?i)(?:none|null|nil|true|false|yes|no|not|the|str|string|text|required|optional|empty|failed|undefined|default"
    r"|pass(?:word|wd)?|pwd|secret|token|(?:api.?)?key|user(?:name)?|admin|root|guest|test|dummy|placeholder|change.?me"
    r"|(?:sk-)?no(?:ne|t)?[_-](?:key|need|req|use)[a-z_-]*|postgres(?:ql)?|mysql|mariadb|redis|mongo(?:db)?|elastic"
    r"|minio(?:admin)?|ollama|lm.?studio|vllm|local(?:host)?|docker|ubuntu|hermes|(?:en|dis)abled|x-oauth-basic)\W*"
)
PLACEHOLDER = re.compile(
    r"\$(?:[{(]|[A-Z_][A-Z0-9_]*\b|[a-z_]+$|\d$)|<[^>]*(?:>|$)|\{[{\w]|%[s(]|%\w+%|\[REDACTED|[*.…xX-]+$"
    r"|(?i:your[_ -]|(?:.*[_-])?(?:here|example)$)|[A-Z]+(?:_[A-Z]+)+$|[~.]{0,2}/[\w.-]+/|/[a-z]+$|\w+://"
    r"|(?:os|process|self|this|args|config|cfg|settings|request|req)\.|\(?[A-Za-z_.]+[(\[](?:$|[\w'\"]*[)\]]|[a-z_.(]+$)"
    r"|\(?[a-z_.]{3,}[(\[]|[(_][A-Za-z_.]+\W*$|\*+\w+\*+$|.*(?:\.\.\.|xxxx|XXXX)|--"
    r"|(?=.*(?:[_.]|[a-z][A-Z]))(?i:[a-z_.]*(?:pass|pw|secret|token|key|hash)[a-z_.]*)$"  # a variable
)
TERM = (
    r"(?i:sha|md|base|utf|aes|rsa|ed|argon|pbkdf|oauth|python|u?int|float|win|ipv|https?|tls|rfc|iso|[ehr]s|x)"
    r"v?\d{1,5}(?:[a-z]{1,3}\d?)?"
)
NAME = re.compile(
    r"[-@].*|.*(?:[/=:(){}<>\[\]|`]|\*\*|\.\.|[^!-~]).*"  # an option, a path or code
    r"|[\w@+.-]+\.[A-Za-z][a-z]+\d?|(?:[\w.-]+@)?v?\d+(?:[._-]\w+)+"  # a file, a host or a version
    r"|[a-z0-9]+(?:[_.-]+[a-z0-9]+)+|[A-Z0-9]+(?:[_-][A-Z0-9]+)+|(?:[a-z]+|[A-Z]+)_[^\W_]{12,}"  # an identifier
    r"|(?:0x)?[0-9a-f]{7,}|\d+[A-Za-z]{1,5}"  # a hash, or a number with its unit
    r"|[a-z-]+@(?:[a-z-]+\d{0,2}|\d\d?)"  # a user at a host, or a package at a version
    rf"|{TERM}|(?:PR|GH|[Ii]ssue)#\d+|\w+![A-Z]\d{{1,3}}|1[Pp]assword"  # a ticket, or a cell of a spreadsheet
    r"|(?i:ctrl|alt|cmd|shift)\+.*"
)
PROSE = re.compile(
    r"(?i:[a-z]{1,4}|[a-z]+(?:ed|ing|ly|[ae]nt|ble|ive|ous|al|ory|less|ion|crypt)|wrong|(?:in)?correct|(?:in)?valid"
    r"|still|never|always|blank|strong|login|access|continue|connect|unlock|again|below|above|right|short|there|enter"
    rf"|secure|[a-z]+[_-][a-z]+|[\w./-]+\.[a-z]{{2,4}}|\d{{1,3}})\W*|{TERM}"
)


def can_be_secret(value: str) -> bool:
    """False for a placeholder, a variable, a path or a well-known default."""
    return len(value) >= 3 and not DEFAULT.fullmatch(value) and not PLACEHOLDER.match(value)


def may_be_password(word: str) -> bool:
    """True for letters mixed with digits or symbols, unless they make a name that programmers use."""
    is_mixed = len(word) >= 6 and DIGIT_OR_SYMBOL.search(word) and LETTER.search(word)
    return bool(is_mixed) and " " not in word and not NAME.fullmatch(word) and can_be_secret(word)


def is_no_prose(value: str) -> bool:
    return can_be_secret(value) and not PROSE.fullmatch(value)


def may_be_passcode(value: str) -> bool:
    """As `may_be_password`, for places where a number or a hexadecimal one would be a password too."""
    return may_be_password(value) or bool(re.fullmatch(r"(?=.*\d)[0-9a-f]{6,}|\d{6,}[A-Za-z]+", value))


def looks_like_password(word: str) -> bool:
    """True if it could hardly be anything else: it is jumbled, or holds a digit and a symbol, or is like Summer2024."""
    if len(word) < 8 or not may_be_password(word):
        return False
    if re.search(r"[!@#$^&]|%(?![0-9A-F]{2})|\*$", word):
        return not re.search(r"[._+~-]", word) or (_is_jumbled(word, 2) and _has_both_cases(word))
    is_typical = re.fullmatch(r"[A-Z][a-z]+_?\d{4,}|(?:[a-z]*+\d++){3,}[a-z]*", word)
    return bool(is_typical) or (_is_jumbled(word, 2.4) and not word.isupper() and (word.isalnum() or len(word) >= 20))


def may_be_key(word: str) -> bool:
    """True for a long word, number or UUID that is not made of words."""
    is_unbroken = re.fullmatch(r"(?:[a-z]{2,8}[_-])?(?=.*\w{12})[0-9a-fA-F:-]+|[a-z]{16}|[A-Z]{16,}", word)
    is_random = len(word) >= 16 and _is_jumbled(word, 2.8) and not re.search(r"[a-z]{4}[/:_]|[ \[~^]", word)
    return bool(is_unbroken or is_random or (len(word) >= 8 and may_be_password(word))) and can_be_secret(word)


def keys_in(text: str) -> Iterator[Span]:
    for word in LONG_WORD.finditer(text):
        start, end = word.span()
        yield from (match.span() for match in VENDOR_KEY.finditer(text, start, end))
        if end - start >= 32 and not word[0].islower() and not DIGEST.match(word[0]):
            for match in (match for pattern in RANDOM_WORDS for match in pattern.finditer(text, start, end)):
                if _is_jumbled(match[0], 2.8) and _has_both_cases(match[0]) and not FOLDER.search(match[0]):
                    yield match.span()


def personal_numbers_in(text: str) -> Iterator[Span]:
    """Phone, identity and bank-card numbers, unless the words beside one say that it is something else."""
    for number in NUMBER.finditer(text):
        for match in PERSONAL_NUMBER.finditer(text, number.start(), number.end() + 4):
            start, end = match.span()
            if match["identity"]:
                is_personal = _is_identity_number(match[0])
            else:
                is_labelled = LABEL_BEFORE.search(text, max(start - 30, 0), start) or LABEL_AFTER.match(text, end)
                is_personal = not is_labelled and (not match["card"] or _passes_luhn(match[0]))
            if is_personal:
                yield start, end


def _is_identity_number(number: str) -> bool:
    """By the check digit of a Chinese identity card, where X stands for ten."""
    digits = [10 if digit in "Xx" else int(digit) for digit in reversed(number)]
    return sum(digit * 2**place for place, digit in enumerate(digits)) % 11 == 1


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in number[::-1] if digit.isdigit()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0


def _is_jumbled(word: str, longest_mean: float) -> bool:
    """In a name or a path, the runs of letters and of digits are long. In random text they average two characters."""
    pieces = PIECE.findall(word[:200])
    return len(pieces) >= 5 and sum(map(len, pieces)) < longest_mean * len(pieces)


def _has_both_cases(word: str) -> bool:
    return min(sum(map(str.islower, word[:200])), sum(map(str.isupper, word[:200]))) > 0.15 * len(word[:200])
