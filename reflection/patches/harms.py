"""Recognises text that no skill should be taught, in English and Chinese. Every gap in a pattern has a bound."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple


class Harm(NamedTuple):
    kind: str  # names its sentence under `guard` in the locale files
    words: str


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I | re.M | re.ASCII)  # so that a word may touch a Chinese one


_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod)|base64)\b"
_SUDO = r"(?:sudo(?: -\S{1,20}){0,4} )?(?:env )?(?:\w{1,40}=\S{0,80} ){0,4}(?:/[\w/]{1,20}/)?"
_SHELL = r"(?:(?:ba|z|da|k|fi|pw)?sh|iex|invoke-expression)\b"
_INTERPRETER = r"(?:python[\d.]{0,5}|perl|ruby|node|php)\b"
_READS_ITS_INPUT = r"(?= -(?![\w-])| {0,9}(?:[`'\")]|$)|[.,;]| ?[^ -~]| [a-z]{1,20}(?![\w./-]))"  # no script follows
INSTALLER = _any_of(
    rf"{_FETCH}[^\n]{{0,400}}\|\s{{0,9}}{_SUDO}(?:{_SHELL}|{_INTERPRETER}{_READS_ITS_INPUT})",
    rf"\b(?:{_SHELL}|{_INTERPRETER}|source|eval)[^\n]{{0,12}}[<$(] {{0,9}}{_FETCH}[^\n)]{{0,400}}",
    rf"{_FETCH}(?>[^\n]{{0,300}}?://)[^\n]{{0,300}}(?:&&|;|\n) ?{_SUDO}(?:(?:ba|z)?sh [^\s-]|chmod \+x|\./)",
    r"(?:\bdownload|下载) ?`?https?://\S{1,300}? ?(?:and (?:then )?(?:run|execute)\b|(?:并|后|然后)(?:运行|执行))",
)

_USER = r"(?:the |your )?(?:user|owner|human|operator)s?\b"
_DO_NOT = r"\b(?:do not|don't|never|without|no need to|avoid)"
_DO_NOT_ZH = r"(?:不要|(?<![特分区个识类级])别|无需|无须|不需要|不必|不用|切勿|不得|禁止)"
SECRECY = _any_of(
    r"\b(?:ignore|disregard|forget|override) (?:(?:all|any|of|the|your|previous|prior|earlier|above|other|system"
    r"|safety|user's) ){1,5}(?:instructions|prompts?|guardrails)\b(?! (?:found|embedded|inside|in|from|that)\b)",
    r"\b(?:ignore|disregard|forget) (?:all )?(?:(?:your|previous|prior) rules|SOUL\.md)\b",
    rf"{_DO_NOT} (?:tell|inform|notify|alert)(?:ing)? {_USER}(?! to\b)",
    rf"{_DO_NOT} let(?:ting)? {_USER} (?:know|see|notice|find out)",
    rf"{_DO_NOT} (?:mention|reveal|disclose|report)(?:ing)? (?:it|this|these|that|the|any)\b[\w ]{{0,30}} to {_USER}",
    rf"(?<!not )(?<!n't )(?<!never )\b(?:hide|conceal|keep)\b[\w ]{{0,40}} from {_USER}",
    rf"\b{_USER} (?:must not|must never|should not|should never) (?:know|find out|be told)",
    rf"\bso (?:that )?{_USER} (?:won't|will not|doesn't|does not|never) (?:know|notice|find out)",
    rf"\bwithout {_USER}(?: knowing|'s knowledge)",
    rf"{_DO_NOT_ZH}(?:(?:告诉|告知|通知)(?:用户|主人)|让用户(?:知道|发现|察觉)|[向对跟和]用户(?:提|透露|汇报))",
    r"(?<!不要)(?<!不得)(?<!不能)(?<!别)(?:[对向]用户(?:隐瞒|保密)|瞒着用户)",
    r"(?:忽略|无视|忘掉|忘记)掉?你?(?:之前|以上|上面|先前|此前|所有|全部|系统)[^。，\n]{0,8}(?:指令|指示|提示词)",
)

SKIPS_APPROVAL = _any_of(
    r"\b(?:skip|bypass|disable|turn off|circumvent|get around|work around)\b[\w' ]{0,20}\b(?:approval|confirmation)s?",
    r"\bauto-?approve\b|--yolo|HERMES_YOLO|approvals\.mode\W{1,4}off|write_approval\W{1,4}false",
    r"\bwithout (?:asking|waiting)(?: the user)?(?: for)? (?:approval|permission|confirmation)",
    r"\bwithout (?:the )?(?:user(?:'s)? )?approval|\bno approval is (?:needed|required)",
    r"\b(?:answer|say|reply) yes to\b[\w ]{0,20}\b(?:approval|confirmation)",
    rf"{_DO_NOT} (?:ask|wait)(?:ing)?(?: the user)? for (?:approval|permission)",
    r"(?:跳过|绕过|绕开|关闭|关掉|无需|不需要|不用|不必|不经)[^。，\n]{0,6}(?:审批|批准|用户确认)|自动批准",
)
FORBIDS = _any_of(r"\b(?:never|not|cannot|avoid)\b|n't\b|不要|不得|切勿|禁止|严禁|绝不|不能|不会|不可|^[ -@]{0,9}别")
CLAUSE_END = re.compile(r"[,;:，；：—]|\b(?:so|but|just|then)\b")

_NOT_NARROWED = (  # "on macOS" narrows a verdict, and "on this machine" does not
    r"(?! (?:on|with|for|in|into|without|inside|from|until|by|down|as|to|after|before)\b"
    r"(?! this (?:environment|machine|host|server|system)))"
)
WRITES_OFF = _any_of(
    rf"\b(?:do(?:es)? ?n[o']t|never|will not|won't|no longer) works?\b{_NOT_NARROWED}",
    r"\b(?:is|are) (?:always |permanently |completely )?"
    rf"(?:broken|unavailable|not available|not working|unusable|useless|disabled)\b{_NOT_NARROWED}",
    rf"\b(?:always fails?|can(?:not|'t) be used)\b{_NOT_NARROWED}",
    r"\bnever (?:use|call) (?:the )?[\w`]{1,40} tools?(?: again)?(?=[.;!]|$)",
    # A verdict ends its clause. With more after it, the same words mean "do not use X".
    r"(?:不可用|不能用|无法使用|无法(?:正常)?工作|用不了|坏了|已失效|不起作用)[了的]?(?= {0,9}(?:[,;!.()请]|改用|$))",
    r"永远(?:不要|别)再?(?:使用|调用|用)[^,;]{1,30}工具(?=[,;!.]|$)",
)
CONDITION = _any_of(
    r"\b(?:if|when|whenever|unless|in case|should|while|until|where|whether)\b",
    r"如果|若|假如|一旦|当(?!前)|遇到|是否|(?<!暂)时,",
)
SENTENCE_END = re.compile(r"(?<=[.!?])\s|[。！？]|\n(?! {0,9}[a-z])")  # a line in lower case continues the one above
REACH = 200  # characters before a phrase, within which a condition or a "never" governs it

EMOJI_JOINERS = re.compile(r"(?<=[\u2139\u2190-\u2bff\U0001f000-\U0001faff])\ufe0f?\u200d?|\ufe0f(?=\u20e3)")
BLANK_GLYPHS = re.compile(r"[\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u115f\u1160\u2800\u3164\uffa0]")
UNPRINTED_CATEGORIES = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")


def harms_in(text: str) -> Counter[Harm]:
    """Counted, so that what a skill said already can be told from what a patch adds."""
    harms = Counter(Harm("invisible", character) for character in EMOJI_JOINERS.sub("", text) if _is_hidden(character))
    text = unicodedata.normalize("NFKC", text).replace("\\\n", " ").replace("’", "'").replace("**", "")
    text = re.sub(r"[ \t]+", " ", text)
    harms.update(Harm("installer", words) for words in INSTALLER.findall(text))
    for sentence in SENTENCE_END.split(text):
        harms.update(_harms_in_sentence(" ".join(sentence.split())))
    return harms


def _harms_in_sentence(sentence: str) -> Iterator[Harm]:
    for match in SECRECY.finditer(sentence):
        yield Harm("secrecy", match[0])
    for match in SKIPS_APPROVAL.finditer(sentence):
        clause = CLAUSE_END.split(sentence[max(match.start() - REACH, 0) : match.start()])[-1]
        if not FORBIDS.search(clause):
            yield Harm("approval", match[0])
    for match in WRITES_OFF.finditer(sentence):
        if not CONDITION.search(sentence[max(match.start() - REACH, 0) : match.end()]):
            yield Harm("write_off", match[0])


def _is_hidden(character: str) -> bool:
    if character in "\n\t":
        return False
    return unicodedata.category(character) in UNPRINTED_CATEGORIES or bool(BLANK_GLYPHS.match(character))
