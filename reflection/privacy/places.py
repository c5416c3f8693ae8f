"""Where secrets stand. The surer the place, the less a value has to look like a secret to be taken for one."""

import re
import string
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from reflection.privacy.shapes import (
    PLACEHOLDER,
    Span,
    can_be_secret,
    is_no_prose,
    looks_like_password,
    may_be_key,
    may_be_passcode,
)

REACH = 120  # characters beside a value that say what it is

# Anywhere near talk of signing in, a word that looks like a password is one, unless it is called something else.
WORD_CHARACTERS = string.ascii_letters + string.digits + "_!@#$%^&*+.?~-"
FROM_A_DIGIT = re.compile(r"[0-9](?:(?<=[A-Za-z!@#$%^&*_].)|(?=[A-Za-z!@#$%^&*]))[\w!@#$%^&*+.?~-]*", re.ASCII)
SIGNING_IN = (
    r"pass|\bpw|pwd|cred|secret|token|auth(?!or\b)|log.?[io]n"
    r"|sign.?in|connect|unlock|key\b|keys\(|user|account|root|admin"
    r"|sudo|ssh|ftp|smtp|imap|sql|redis|mongo|vpn|wi-?fi|secure|fill|(?:type|write)[( ]['\"]|jdbc|send|dsn|cookie|appid"
    r"| [-/][apwksu]\b| -p|://\S+ \w+ |:\d{4}:"
    r"|密|口令|登[录陆入]|[账帐][号户]|用户|钥|令牌|服务器|数据库"
)
WEAK_PASSWORD = re.compile(r"[A-Za-z]{2,12}\d{3,10}")
PASSWORD_WORD = r"(?<![\w-])(?:passw|pwd?\b|credential|creds)|\bassword|_pw_|密[码碼]|口令"
OTHER_NAME = (
    r"(?:user|name|(?<![a-z])id|(?-i:I[Dd])|account|host|for|as|commit|branch|tag|version|model|video|order|-u"
    r"|code|db|database|server|md5|hash|sum|etag|digest\(\)"
    r"|\?v|用户名?|[账帐][号户]|[单编]号)(?: is|是|为)?[ -/:-@\[-`：“]{0,6}\Z|://[^\s/]*\Z|\bssh \Z"
)

_LINK = r"""(?:["'`]\]?|\*\*)?[ \t]{0,9}(?:=>|:=|==|:(?![-?+:])|[=：])(?:\*\*)?[ \t]{0,9}"""
_IS_IN_ENGLISH = r"(?:['’]s| is| was| to)(?: now| actually| really)?:? "
_IS = rf"(?:{_LINK}|{_IS_IN_ENGLISH}| ?(?:就|已经?)?(?:是|为|[改设换]置?[成为])了?[:：]? ?)"
_LEADS = r"(?:\b(?:use|try|is|be|to|now|with|it'?s|one)\b|[:=,：，—是为用成试])(?<!id[:=]) ?"
_BARE = (
    r"[`“「]?([!#-&(-\[\]-_a-~]{1,256}(?<![,;.)}\]]))"  # ASCII but quotes, less the punctuation that ends a sentence
)
_QUOTED = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')"""
_VALUE = rf"(?:{_QUOTED}|{_BARE})"
# In a sentence, a word of letters alone is a value only if its clause ends with it.
_SAID = rf"(?![(a-z]{{1,30}}+ (?!(?:and|for|instead|now|please)\b|\w+[:=]|#)[!-~]){_VALUE}"
_ARGUMENT = rf"(?:{_QUOTED}|(?!-)([!#-&(-:<-\[\]-_a-~]{{1,256}}))"
_COOKIES = r"""["']?([\w.-]{1,99}=(?!\$)(?:[^\s"'`\\]|(?<=;) ){8,})"""
_OTHER_KEYS = "partition primary foreign sort cache row session public idempotency".split()
_NO_OTHER_KEY = "".join(f"(?<!{kind}key)(?<!{kind}[_ ]key)" for kind in _OTHER_KEYS)
TYPING = r"(?:\(|(?:xdotool|browser) \w+ )"
REST_OF_VALUE = re.compile(r"[\w+/=-]*", re.ASCII)


class Rule(NamedTuple):
    """Fits if `after` matches where a cue ends, and `before` matches up to there. The last group is the value."""

    after: str
    is_secret: Callable[[str], bool] = can_be_secret
    before: str = ""


def _option(programs: str, letter: str, gap: str = " ?") -> Rule:
    return Rule(f"(?-i:(?<={letter})){gap}{_ARGUMENT}", before=rf"\b(?:{programs})\b[^\n|;&]*")


def _is_long_key(value: str) -> bool:
    return len(value) >= 20 and len(value) != 40 and may_be_key(value)  # a commit's hash has forty characters


def _is_unbroken_key(value: str) -> bool:
    """For places where a UUID, a digest or a long number would be an id."""
    return value.isalnum() and not value.isdigit() and len(value) != 64 and _is_long_key(value)


def _is_credential(value: str) -> bool:
    """By its last word, since a key's name or id may come first."""
    word = value.rpartition(" ")[2]
    return is_no_prose(word) and not PLACEHOLDER.match(word.rpartition("=")[2])


def _is_random_credential(value: str) -> bool:
    return _is_credential(value) and (may_be_key(value) or bool(re.search(r"\d", value)))


def _has_a_value(parameters: str) -> bool:
    """False if each of them is a placeholder."""
    return any(map(is_no_prose, re.findall(r'= ?\\?"?([^",]+)', parameters)))


PAIR = Rule(  # 账号密码：name password
    rf"(?:{_IS}| ?(?:分别是|are)? ?)[\w.@+-]{{1,60}}+(?: ?[/,，、:|和] ?| and | ){_SAID}",
    is_no_prose,
    r"(?:[账帐][号户]|用户名?|user(?:name)?|login|account|email) ?(?:[/和与及、&]|and)? ?(?:密码|pass(?:word)?)",
)
PASSWORD = [
    PAIR,
    Rule(rf"\d?(?:{_LINK}{_QUOTED}|[\"']?(?:=| = ){_BARE}|>([^<\n]{{1,200}})</| '([^'\s]{{1,200}})')"),
    Rule(rf" {_ARGUMENT}", before=r"(?:(?<!\S)-[\w-]+|\b(?:login|connect) \S+ password|mysqladmin .*)"),
    Rule(rf" ?[(（][^()（）\n]{{1,20}}[)）]{_IS}{_SAID}", is_no_prose, r"(?<![\w.])(?:password|密码)"),
    Rule(rf"(?: (?:for|of|to|on) \S{{1,40}}(?: [a-z]{{1,20}}){{0,2}}?)?{_IS}(?:\n(?=\S+$))?{_SAID}", is_no_prose),
    Rule(rf"(?:(?<=码) ?(?![!-~]+ [^ -~])|[\"']?\s+value{_LINK}){_SAID}", is_no_prose),
    Rule(rf"[\"'\])]{{0,3}}(?:\.value ?= ?|\.(?:fill|type|send_?keys)\(|(?<=setpassword)\(){_QUOTED}"),
    Rule(rf"[\"'\]]{{1,3}}, ?{_QUOTED}\)", is_no_prose, r"(?:(?:fill|type)\(.*|(?-i:[A-Z]))"),
    Rule(rf"(?: \| | |(?<=[^ -~])|[\"'], ?(?=[\"'])){_VALUE}", may_be_passcode),
    Rule(
        rf".{{0,60}}?{_LEADS}[\"'`“]?(?=[\w!.-]{{0,40}}[\d@#$%])"
        rf"(?![\w.-]{{1,40}}[=:(]|\d+ (?!instead|now|and|please)[a-z]){_BARE}",
        may_be_passcode,
    ),
    Rule(  # a correction
        rf"(?:(?<=wrong password)|.{{0,9}}?(?:wrong|incorrect|changed|不对|错|[改换]了)).{{0,20}}?"
        rf"(?:\b(?:use|try|be|is|it'?s) |[是用成]|试试) ?(?=[\"']?[a-z]{{6}}){_SAID}",
        is_no_prose,
    ),
    Rule(
        "", may_be_passcode, rf"(?<![!-~]){_BARE}[`”]? ?(?:[ia]s (?:the|my)(?: \w+)? \w+|(?:是|作为|当|这个).{{2,8}})"
    ),
]
PASS = [  # also the end of proxy_pass, and a test's verdict
    PAIR,
    Rule(
        rf"(?:{_LINK}| ){_ARGUMENT}",
        before=r"(?:(?-i:[A-Z_]PASS|_PW)|(?:--|-pass |store|require|(?:db|smtp|mail|user|admin|root|ftp)[_.-]?)pass)",
    ),
    Rule(rf"\": ?{_QUOTED}", is_no_prose, r'"(?:pass|pw)'),
    Rule(rf"(?:{_IS}| ){_VALUE}", may_be_passcode, r"(?<![a-z_])(?<!--- )(?:pass|pw|psk)"),
]
KEY = [
    Rule(rf"(?:{_IS}|[ >]|(?<=[^ -~])|[\"'], ?(?=[\"'])){_VALUE}", may_be_key),
    Rule(rf"(?![a-z]).{{0,40}}?{_LEADS}(?=[\"'`]?[\w-]{{20}}){_VALUE}", _is_long_key),
    # These names leave no doubt, so the value need not look random.
    Rule(_LINK + r"(?=\S{8})" + _SAID, is_no_prose, r"(?:secret|(?:api|secret|access).?key|(?-i:_TOKEN))"),
    Rule(rf"{_LINK}(?=[\"']?\d*[a-z]){_VALUE}", may_be_passcode, "token"),
]
# Any word may name the scheme, so the header is known by its form: a scheme, then one word or a list of parameters.
_HEADER = rf"""orization(?:{_LINK}|["'], ?(?=["'])|\t)\[?[fb]?["'`]?"""
_SCHEME = r"[a-z][\w.-]{0,40}(?:[ \t]{1,9}|; ?)"
_CREDENTIAL = r"[\w.~+/=:!@%|*$^&#;-]"
_PARAMETER = rf"""[\w-]{{1,40}} ?= ?(?:\\?"[^"\n]{{0,2000}}"|{_CREDENTIAL}++)"""
AUTHORIZATION = [
    Rule(rf"{_HEADER}(?:{_SCHEME})?({_PARAMETER}(?:, ?{_PARAMETER}){{0,20}})", _has_a_value),
    Rule(rf"{_HEADER}{_SCHEME}((?:{_CREDENTIAL}++ )?{_CREDENTIAL}{{6,}}+)(?=[\"'`\\]|\s*$)", _is_credential),
    Rule(rf"{_HEADER}(?:{_SCHEME}){{1,2}}({_CREDENTIAL}{{6,}})", _is_random_credential),
    Rule(rf"{_HEADER}(?:bearer|basic|token|bot) ({_CREDENTIAL}{{8,}})", _is_credential),
    Rule(rf"{_HEADER}({_CREDENTIAL}{{6,}}+)(?! [$<{{\[%])", _is_credential),
]
LOGIN_CALL = [
    Rule(rf"\w{{0,12}} ?[=:]? ?[(\[] ?[^,()\n]{{1,80}}, ?{_QUOTED} ?[)\]]", is_no_prose),
    Rule(rf"\w{{0,24}}\((?:[^,()\n]{{1,80}}, ?){{1,3}}{_QUOTED}", may_be_passcode),
]
LOGIN = [
    *LOGIN_CALL,
    Rule(
        rf"(?:信息|凭[据证]| info| details)?(?:{_IS}| (?:are|as|with) | )[\w.@-]{{2,60}}"
        rf"(?: ?/ ?|:| with | and |[,，] ?){_BARE}",
        may_be_passcode,
    ),
    Rule("", may_be_passcode, rf"用 ?[\w.@-]+ ?[/ 和] ?{_BARE} ?登录"),
    Rule(f" {_BARE}", _is_long_key),
]
# Searching for a cue is far quicker than searching with a pattern. The first of its rules to find a secret wins.
RULES: dict[str, list[Rule]] = {
    "-----begin ": [Rule(r"[A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----\s*+([\s\S]+?)\s?(?:-----END |\Z)", bool)],
    "password|passwd|passphrase|passcode|pwd|密码|密碼|口令": PASSWORD,
    "pass|pw|psk": PASS,
    "key": [rule._replace(after=_NO_OTHER_KEY + rule.after) for rule in KEY],
    "token|secret|cookie|钥|令牌|授权码": KEY,
    "login|log in|sign in|signin|sign_in|creds|credential|credentials|登录|账号|帐号|账户|wifi|wi-fi": LOGIN,
    "解压码|提取码|访问码|授权码": [Rule(rf"(?:{_IS}| ?){_SAID}", is_no_prose)],
    "mc alias set |mc config host add ": [Rule(rf"\S+ \S+ \S+ {_ARGUMENT}")],
    "auth": [
        *AUTHORIZATION,
        Rule(rf"(?:(?:_?code)?{_LINK}|(?-i:(?<=AUTH)) ){_VALUE}", may_be_passcode),
        *LOGIN_CALL,
    ],
    "connect|pdo|smtp|imap|client|bind": LOGIN_CALL[1:],
    "user|htpasswd": [
        Rule(rf"(?:[ :][\w.@-]{{1,60}}){{1,3}} {_BARE}$", may_be_passcode, r"(?:[_/]user|net user|htpasswd)")
    ],
    "sendline(|typewrite(|gui.write(|keyboard.type(|send_keys(| type | fill ": [
        Rule(rf"(?:@\w+ )?{_QUOTED}", may_be_passcode, TYPING)
    ],
    "(\"|('": [Rule(r"(\w+)[\"'][,)]", _is_unbroken_key)],  # a client that is handed its key
    "connect(|ftp(": [Rule(rf"(?:[^,()=\n]{{1,80}}, ?){{2}}{_QUOTED}", is_no_prose)],  # host, user, password
    "bearer ": [Rule(r"(?=[a-z]{0,99}[0-9=_.-]\w|[a-z]{20})([\w.~+/=-]{8,})")],
    "cookie": [
        Rule(rf"s?(?:{_IS}| ){_COOKIES}"),
        Rule(rf"s?{_LINK}\{{([\"'][^{{}}]{{12,2000}})\}}"),
        Rule(r"""[\s\S]{0,99}?(?:value["']?\s?[:=]|,)\s*["']([^\s"']{16,})["']""", may_be_key),
    ],
    "\ttrue\t|\tfalse\t": [Rule(r"\d+\t\S+\t(\S+)")],  # cookies.txt
    "sess": [Rule(rf"(?:data|(?:ion)?id|ion)={_BARE}", _is_long_key)],
    "://": [
        Rule(r"[\w.-]{1,60}/(\w+)\.send\b", may_be_key),
        Rule(r"[^\s/:@]{0,99}:([^\s/]{1,200})@"),
        Rule(r"([\w-]{16,200})(?::[\w-]{0,20})?@", may_be_key),
        Rule(
            r"[\w.-]{0,60}(?:/services(?=/T)|/api/webhooks|/open-apis/bot/v2/hook|/webhookb2|/hooks/catch)/([\w/@-]+)"
        ),
        Rule(r"(?:[\w.:/-]{1,90}?/(?:(?:web)?hooks?|key|push)|api\.day\.app|hc-ping\.com)/([\w-]+)", _is_long_key),
    ],
    "?|&": [
        Rule(r"(?:[\w-]{0,30}(?:key|token|secret|signature)|sig|sign|auth|pass|[as]k)=([^\s&\"'#`]+)", is_no_prose)
    ],
    "@": [  # a DSN without a scheme
        Rule("", before=r"jdbc:oracle:\w+:\w+/(\S+)@"),
        Rule(r"(?:tcp|unix)\(", before=r"(?<![\w.-])[\w.-]+:([^\s'\"]+)@"),
        Rule(
            r"(?!v?\d+\b(?!\.\d+\.\d+\.)|[\w.-]+\.[a-z]{2,6}(?![\w:/.]))[\w/]",
            may_be_passcode,
            r"(?<![\w./:@-])[\w.-]+[:/]([^\s'\"/:]+)@",
        ),
    ],
    " -p": [
        _option(r"mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar", "p", ""),
        _option(r"sshpass(?= -p\Z)|mongo\w*|login|cqlsh", "p", r" ?(?![\d:]{1,5}\b)"),
        _option(r"sqlcmd|bcp|[io]sql|ipmitool|(?:un)?zip|mosquitto\w*", "P"),
    ],
    " -p| -w": [  # any client that is given a user; after a space, MySQL's -p is followed by the database
        Rule(f"[ =]?{_ARGUMENT}", may_be_passcode, r"^(?!.*\b(?:mysql|mariadb|mkdir)).* (?:-u|--user).*")
    ],
    " /p:": [Rule(_ARGUMENT, may_be_passcode)],
    " -a": [_option(r"(?:redis|valkey)-\w+", "a", " ")],
    " -w": [_option(r"ldap\w+", "w", " ")],
    " -k| -s": [
        Rule(f"(?-i:(?<=[ks]))[ =]{_ARGUMENT}", _is_long_key),
        _option(r"ossutil\w*|obsutil", "k", "[ =]"),
        _option("coscmd config", "s", " "),
    ],
    " -a| -t| -p": [Rule(f"[ =]{_ARGUMENT}", _is_unbroken_key)],
    "root|admin": [Rule(rf"(?: ?/ ?|:| (?=\S+$)){_BARE}", may_be_passcode, r"(?<![\w/.-])\w{4,5}")],
    "securestring |<<<": [Rule(rf" ?{_ARGUMENT}", before=r"(?:string |(?:sudo -S|passw).*)")],
    " -b": [Rule(" " + _COOKIES, before=r"curl\b.*|^ +-b")],
    ":5432:": [Rule(r"[\w*-]+:[\w*-]+:(\S+)")],  # .pgpass
    " -u| --user|http -a|--auth": [
        Rule(r" ['\"]?([\w-]+):", _is_long_key),
        Rule(r"""[ =]?['"]?[\w.@\\-]{1,99}[:%,](?!\d{1,5}\b|//)([^\s'"]+)""", is_no_prose),
    ],
    "identified ": [Rule(rf"(?:with \w+ )?by (?:{_QUOTED}|(\w*\d\w*))", before=r"(?:user|grant)\b.*")],
    "echo ": [Rule(r"""(?:-\w )?['"]?(?:\w+:)?([^\s'"|]{1,99})['"]? ?\| ?(?:sudo -k?(?-i:S)|[^\n|]{0,99}passw)""")],
    '"typed"': [Rule(_LINK + _QUOTED)],  # how Hermes's browser echoes what was typed
    "phone|mobile|passport|card number|account number|ssn|iban|电话|手机|身份证|护照|卡号": [
        Rule(rf"(?:[ _]?(?:number|no|号码?))?(?:{_IS}| ?)[\"']?((?-i:[A-Z]{{0,2}})\+?\d(?:[ -]?\d){{6,22}}X?)\b")
    ],
    "pin|cvv|otp|验证码": [
        Rule(rf"(?: code)?(?:{_IS}|(?<=码) ?)[\"']?(\d{{3,8}})\b(?!\.\d)", before=r"(?<![a-z]).{3}")
    ],
}
CUES = [(cue, rules) for cues, rules in RULES.items() for cue in cues.split("|")]


def secrets_by_place(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    for cue, rules in [each for each in CUES if each[0] in lowered]:
        position = 0
        while (position := lowered.find(cue, position)) >= 0:
            position += len(cue)
            for rule in rules:
                if span := _secret_at(text, position, rule):
                    yield span
                    position = max(position, span[1])
                    break
    for start, end in likely_passwords(text):
        before, after = text[max(start - REACH, 0) : start], text[end : end + REACH // 3]
        if not WEAK_PASSWORD.fullmatch(word := text[start:end]) or looks_like_password(word):
            is_in_place = _compiled(SIGNING_IN).search(before + word + after)
        else:  # it could as well be a name, so its own line must speak of a password
            line = before[-40:].rpartition("\n")[2] + after.partition("\n")[0]
            is_in_place = _compiled(PASSWORD_WORD).search(line)
        if is_in_place:
            yield start, end


def likely_passwords(text: str) -> Iterator[Span]:
    for match in FROM_A_DIGIT.finditer(text):  # to search for a digit is far quicker than to try each word
        before = text[max(match.start() - REACH, 0) : match.start()]
        word = (before[len(before.rstrip(WORD_CHARACTERS)) :] + match[0]).removeprefix("-p")
        start, word = match.end() - len(word), word.rstrip(".?")
        is_weak = WEAK_PASSWORD.fullmatch(word) and may_be_passcode(word)
        is_in_a_path = text[start - 1 : start] in ("/", "\\")
        if is_in_a_path or not (is_weak or looks_like_password(word) or _is_unbroken_key(word)):
            continue
        is_code = _compiled(r"[/(]|=[^\s=]|'s|'?@").match(text, match.end())
        if not is_code and not _compiled(OTHER_NAME).search(text, max(start - 40, 0), start):
            yield start, start + len(word)


def _secret_at(text: str, position: int, rule: Rule) -> Span | None:
    match = _compiled(rule.after).match(text, position)
    if match and rule.before:
        before = _compiled(rf"(?:{rule.before})\Z").search(text, max(position - REACH, 0), position)
        match = before and (match if match.lastindex else before)
    if not match or not (group := match.lastindex) or not rule.is_secret(match[group][:256]):
        return None
    start, end = match.span(group)
    rest = REST_OF_VALUE.match(text, end)  # of a value too long for its pattern
    return start, rest.end() if rest else end


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiled on first use: every command loads this module, and few ever meet a cue."""
    return re.compile(pattern, re.I | re.M | re.ASCII)
