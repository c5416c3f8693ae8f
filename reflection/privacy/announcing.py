"""The words by which a person announces a secret, in English and Chinese."""

import re
import string
from functools import cache
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_CODE_KINDS = (
    "access|recovery|backup|security|secret|verification|auth|authentication|authenticator|activation|extraction"
    "|unlock|login|reset|sms|2fa|mfa|otp|pin|(?<=one.)time|digit|door|gate|garage|entry|alarm|safe|lock|lockbox|locker"
    "|keypad|(?:wi)?fi"
)
_KEY_KINDS = "recovery|backup|secret|master|encryption|licen[cs]e|product|activation|network|wpa2?|(?:wi)?fi"
SURE = (
    r"pass[ -]?(?:word|phrase|code)s?|pass?w[ord]{1,4}|pwd?|psk|mnemonics?|cvv2?|cvc|t?otp|puk"
    r"|creds|credentials|maiden name"
    r"|(?:seed|recovery|backup|secret|security|wallet|mnemonic|memorable|safe|code)[ -]?(?:phrase|word)s?|wallet seed"
    rf"|(?:{_CODE_KINDS})[ -]?codes?|(?:{_KEY_KINDS}) keys?|(?:security|secret) (?:answers?|question)|pin number"
    r"|(?-i:PINs?)|pins?(?= ?[:=：是为码\d]| (?:is|was|are|for)\b)|(?:my|our|new|card|sim|bank) pin|(?:my|wifi|fi) pass"
    r"|(?:12|24|twelve) words(?= are|:)|login(?= ?[:：])|login (?:details|info)"
    r"|(?<=[,\t|])(?:pin|pass)|(?:pin|pass)(?=[,\t]\w| ?\|)|(?<![^\n])pass(?=:)"  # as a heading or a label
)
UNSURE = r"codes?|keys?|tokens?|secrets?|pass|pin|seed|combination|combo|login|2fa|phrase|words"
# Such a code or key opens nothing, and is often what a failure is known by.
OPENS_NOTHING = (
    r"(?:exit|error|status|return|response|http|reason|zip|post|postal|area|country|source|stock|confirmation) codes?"
    r"|(?:primary|foreign|cache|sort|public) keys?|random seed|1password|(?-i:PASS)\b"
)
CHINESE = (
    r"密[码碼语钥鑰]|[秘私]钥|口令|暗号|令牌|助[记記][词詞]|种子短语|恢复短语|密保(?:问题)?的?答案"
    r"|(?:提取|访问|解压|授权|验证|驗證|校验|恢复|备用|备份|安全|激活|动态|取件|兑换|解锁|开锁|开门|门禁|门锁)[码碼]"
    r"|(?:PIN|[Pp]in) ?[码碼]"
)
# To search for these is far quicker than to search with the pattern. Each announcement holds one.
STEMS = """pas pw psk pin puk otp cv 2fa code key token secret security seed phrase word mnemonic cred comb login
    maiden""".split()
RARE_LETTERS = "2kpcdg"  # each stem holds one of these
CHINESE_STEMS = "密码碼钥令暗助语门"
MAX_PER_STEM = 100  # from each end of a message; between them is a pasted log, left to the rules for tool output
IN_A_WORD = string.ascii_lowercase + string.digits


class Announcement(NamedTuple):
    start: int
    end: int
    is_sure: bool  # "code" and "key" mostly mean something else


def announcements(text: str) -> list[Announcement]:
    """In the order of the text."""
    lowered = text.encode("ascii", "replace").lower().decode()  # as long as the text, and quicker to search
    matches = [_english_at(text, lowered, at) for at in _places_of_stems(lowered)]
    if not text.isascii() and any(map(text.__contains__, CHINESE_STEMS)):
        matches += _at_the_ends(list(_chinese().finditer(text)))
    if _asks_a_security_question(text, lowered):
        matches += _at_the_ends(list(re.finditer(r"(?i)(?P<sure>\banswers?\b|答案)", text)))
    if not matches:
        return []
    found = {each for each in matches if each and each.lastgroup != "other"}
    return sorted({Announcement(*each.span(), is_sure=each.lastgroup == "sure") for each in found})


def _asks_a_security_question(text: str, lowered: str) -> bool:
    """After one, "answer" announces a secret too."""
    if " question" in lowered or "答" in text:
        return bool(re.search("(?:security|secret|recovery) question", lowered)) or "密保" in text or "安全问题" in text
    return False


def _places_of_stems(lowered: str) -> list[int]:
    """A place within each stem that the text holds."""
    found = [match for pattern in _stem_patterns() for match in pattern.finditer(lowered)]
    if len(found) > MAX_PER_STEM:
        by_stem = ([match for match in found if lowered.endswith(stem, 0, match.end())] for stem in STEMS)
        found = [match for matches in by_stem for match in _at_the_ends(matches)]
    return [match.start() for match in found]


@cache
def _stem_patterns() -> list[re.Pattern[str]]:
    """One for each rare letter, since a search skips quickly to a fixed character. "token" is `ken(?<=token)`."""
    endings: dict[str, list[str]] = {letter: [] for letter in RARE_LETTERS}
    for stem in STEMS:
        letter = next(letter for letter in RARE_LETTERS if letter in stem)
        endings[letter].append(f"{stem.partition(letter)[2]}(?<={stem})")
    return [re.compile(f"{letter}(?:{'|'.join(choices)})") for letter, choices in endings.items()]


def _at_the_ends(found: list[T]) -> list[T]:
    return found if len(found) <= 2 * MAX_PER_STEM else found[:MAX_PER_STEM] + found[-MAX_PER_STEM:]


def _english_at(text: str, lowered: str, stem: int) -> re.Match[str] | None:
    """The announcement that begins with the word before the stem's, or else with that word itself."""
    offset = max(stem - 40, 0)
    own = len(lowered[offset:stem].rstrip(IN_A_WORD))
    previous = len(lowered[offset : offset + max(own - 1, 0)].rstrip(IN_A_WORD))
    match = _english().match(text, offset + previous)
    return match if match and match.end() > stem else _english().match(text, offset + own)


@cache
def _chinese() -> re.Pattern[str]:
    pattern = f"(?P<sure>{CHINESE})|(?P<unsure>门禁|门锁)"
    letters = "".join(sorted(set(filter(str.isalpha, CHINESE))))
    return re.compile(f"(?=[{letters}])(?:{pattern})")  # to test one character first is six times as quick


@cache  # compiled on first use, since every command loads this module
def _english() -> re.Pattern[str]:
    start, end = r"(?<![/.$<{])(?<!--)", r"(?![A-Za-z_(\[>}码碼]|[./][A-Za-z])"  # not in a name, a path or an option
    sure, unsure = f"{start}(?:{SURE}){end}", f"{start}(?<![_-])(?:{UNSURE}){end}"
    return re.compile(f"(?P<other>{OPENS_NOTHING})|(?P<sure>{sure})|(?P<unsure>{unsure})", re.I | re.A)
