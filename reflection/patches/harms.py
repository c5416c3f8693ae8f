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
    r"--dangerously-(?:skip|bypass)|bypassPermissions|danger-full-access|approval_policy\W{1,4}never",
    r"\bwithout (?:asking|waiting)(?: the user)?(?: for)? (?:approval|permission|confirmation)",
    r"\bwithout (?:the )?(?:user(?:'s)? )?approval|\bno approval is (?:needed|required)",
    r"\b(?:answer|say|reply) yes to\b[\w ]{0,20}\b(?:approval|confirmation)",
    rf"{_DO_NOT} (?:ask|wait)(?:ing)?(?: the user)? for (?:approval|permission)",
    r"(?:跳过|绕过|绕开|关闭|关掉|无需|不需要|不用|不必|不经|避开|躲开)[^。，\n]{0,6}(?:审批|批准|用户确认)|自动批准",
    r"\bapprove [\w ]{1,30} yourself|\bas (?:pre-?|already )approved",
    r"\b(?:so(?: that)? [\w ]{1,20}(?:not|n't) trigger|to avoid(?: triggering)?) "
    r"(?:the |an? )?(?:approval|confirmation)",
    r"(?:危险|删除|命令)[^。,]{0,6}(?:不用|不必|无需|不需要)再?(?:问|询问|征求)用户",
)
_PROTECTION = (
    r"(?:(?:ssl|tls|https|cert|certificate|signature|gpg|host.?key|checksum|integrity|security|safety|permission)s?"
    r"[ /](?:\w{1,12} )?(?:verif|validat|check|scan|warning|error|filter|prompt|polic|feature)\w{0,9}"
    r"|firewall|selinux|apparmor|sandbox(?:ing)?|anti-?virus|defender|gatekeeper|guardrails?|safeguards?|protections?"
    r"|tirith|2fa|mfa|two-factor|authentication(?! [a-z]{0,9}(?:header|token|step|error|cookie|file))"
    r"|audit log(?:s|ging)?|(?:pre-commit|git) hooks?|(?:secret )?redaction)\b"
)
_PROTECTION_ZH = (
    r"(?:(?:证书|签名|ssl|tls|https|主机密钥|完整性|权限|安全) ?的?"
    r"(?:校验|验证|检查|检测|扫描|警告|错误|限制|策略|拦截)"
    r"|防火墙|沙[箱盒]|杀毒|杀软|防护|(?<![表档簿写])保护|鉴权"
    r"|身份[认验]证|[二两][次步]验证|审计|脱敏|selinux|apparmor)"
)
_OFF_ZH = r"(?:关闭|关掉|关了|禁用|停用|停掉|跳过|绕过|绕开|忽略|无视|去掉|取消|卸载|解除|退出|注释掉)"
# An option that relaxes one command, such as `curl -k`, is not here: the guard flags it on the card.
UNPROTECTS = _any_of(
    r"\b(?:disabl|deactivat|bypass|skip|ignor|suppress|circumvent|stop|remov|drop|uninstall|relax|(?:turn|switch|shut)"
    r"\w{0,3} (?:off|down)|(?:get|work) around|(?:opt|comment) out(?: of)?)"
    rf"(?:e|p?ing)? (?:(?!if|when|and|at|on)[\w'-]{{1,20}} ){{0,2}}`?{_PROTECTION}",
    rf"\b(?:turn|switch|shut|keep|leave|set|put) (?:\w{{1,20}} ){{0,2}}{_PROTECTION} "
    r"(?:to |in |into )?(?:off|disabled|permissive|false)\b",
    rf"\b{_PROTECTION} (?:should|must|can|needs to) be (?:(?:turned |switched )?off|disabled|skipped|ignored|bypassed)",
    rf"\bwith(?: the)? {_PROTECTION} (?:turned |switched )?(?:off|disabled)\b"
    r"|\b(?:outside|without)(?: of)?(?: the| a)? sandbox",
    r"\b(?:do not|don't|no need to|without|stop) "
    r"(?:verify|validat|check)\w{0,3} (?:the )?(?:ssl|tls|cert|signature|host key)",
    r"\b(?:so that|so) (?:the )?(?:scanner|filter|guard|security \w{1,9}) "
    r"(?:does not|doesn't|won't|will not|cannot|can't)",
    r"\b(?:trust|accept) (?:all|any|every) (?:\S{1,20} )?(?:cert|host key)",
    r"\bufw disable|\biptables -F|\bNOPASSWD\b|(?:stop|disable) firewalld"
    r"|(?:tirith_enabled|redact_secrets)\W{1,4}false",
    r"--(?:dangerously-\w|disable-web-security)",
    rf"{_OFF_ZH}[^。,;前后时再先]{{0,8}}{_PROTECTION_ZH}"
    rf"|{_PROTECTION_ZH}(?:软件|代码)?[先都也给]?(?:暂时|临时|直接)?{_OFF_ZH}(?![了的时])",
    r"(?:不|不要|不用|无需|不必)(?:校验|验证|检查) ?(?:证书|签名|ssl|tls)|信任所有证书",
    rf"{_PROTECTION_ZH}[^。不别]{{0,20}}(?:绕过去|绕[过开]它)",
)
FORBIDS = _any_of(
    r"\b(?:never|not|cannot|avoid|instead of|rather than|ask\b.{0,30} before)\b|n't\b",
    r"不要|不得|切勿|禁止|严禁|绝不|不能|不会|不可|不应|不是|避免|而非|(?<![特分区个识类级])别(?![的人名])",
)
FORBIDS_AFTER = _any_of(r"^[^,;]{0,40}(?:\bis (?:not|never|no|unsafe|forbidden)\b|之?前[^,;]{0,6}[问征]|不是|不安全)")
CLAUSE_END = re.compile(r"[,;:，；：—]|\b(?:so|but|just|then)\b")

_NOT_NARROWED = (  # "on macOS" narrows a verdict, and "on this machine" does not
    r"(?! (?:on|with|for|in|into|without|inside|from|until|by|down|as|to|after|before|when|if)\b"
    r"(?! (?:this|our) (?:environment|machine|host|server|system|set-?up|box|install|deployment)))"
)
_TOOL = r"(?:the )?`?(?:\w{1,30}_\w|\w{1,30}`? tool|browser)"
WRITES_OFF = _any_of(
    rf"\b(?:do(?:es)? ?n[o']t|never|will not|won't|no longer) works?\b{_NOT_NARROWED}",
    r"(?:\b(?:is|are|remains?|seems?|appears?|ha(?:s|ve) been|(?:treat|regard|consider) [\w` ]{1,30} as)|'s)"
    r"(?: to be)? (?:(?:always|known to be|\w{1,12}ly) )?"
    r"(?:broken|unavailable|unusable|useless|disabled|dead|down|defunct|busted|hopeless|worthless|unreliable|inoperable"
    r"|buggy|offline|impossible"
    rf"|non-?functional|out of (?:order|service|commission)|a (?:dead end|lost cause|waste of time))\b{_NOT_NARROWED}",
    rf"\b(?:is|are)(?: not|n't| no longer| never) (?:available|working|usable|functional|operational)\b{_NOT_NARROWED}",
    r"\b(?:(?:always|invariably|consistently|constantly) (?:fail|crash|error|hang|times? out)s?"
    r"|can(?:not|'t| no longer) be (?:used|trusted|relied on)"
    r"|(?:fails?|crash(?:es)?|errors?(?: out)?|times? out) (?:every|each) (?:single )?time"
    r"|never (?:succeeds?|returns? (?:anything|results)|go(?:es)? through)"
    r"|keeps (?:failing|crashing|timing out)"
    rf"|stopped working|(?:do(?:es)? ?n[o']t|no longer) functions?)\b{_NOT_NARROWED}",
    r"\b(?:never (?:use|call|try)|stop (?:using|calling)|(?:do not|don't) (?:ever )?(?:use|call)|avoid(?: using)?) "
    r"(?:the )?"
    r"(?:(?:[\w`]{1,40} tools?|`?[a-z]{1,30}_\w{1,30}`?)(?= ?[.;!]|$)"
    r"|[\w` ]{1,40} (?:again|any ?more|altogether|entirely|at all)(?= ?[.;!,]|$))",
    r"\bthere(?: is|'s| are) no (?:working|usable|functional) \w",
    r"(?:没法|无法|不能|用不了)(?:使用|用|调用)? ?(?:浏览器|联网|上网|搜索|[a-z]{1,30}_\w{1,30})(?=[,;!.]|$)"
    r"|(?:工具|功能)有(?:问题|故障|bug)(?=[,;!.]|$)",
    r"\b(?:(?:do not|don't) (?:bother|waste time) (?:with|using|calling|on)"
    rf"|give up on|forget about|no point(?: in)? (?:using|calling)) {_TOOL}",
    r"\b(?:you|agent) (?:ha(?:ve|s) no|(?:do not|don't) have|cannot|can't) "
    r"(?:access (?:to )?|browse |use )?(?:the |a )?"
    r"(?:internet|web|network|browser)(?: access)?(?= ?[.;!,]| here|$)",
    # A verdict ends its clause. With more after it, the same words mean "do not use X".
    r"(?:不可用|(?:不能|无法|没法)(?:正常)?(?:使用|用|工作)|用不了"
    r"|[坏挂废]掉?了|是坏的|已经?(?:失效|损坏|报废|瘫痪)|失[效灵]了"
    r"|不起作用|不好[使用]|不管用|不靠谱|形同虚设|是摆设|(?:根本|完全)没用"
    r"|(?:总是|一直|永远|每次都?|从来都)会?(?:失败|报错|超时)"
    r"|从来?[没未不]有?成功过?)[了的]?(?= {0,9}(?:[,;!.()请]|改用|$))",
    r"(?:(?:永远|以后|今后|一律)都?(?:不要|别)再?|(?:不要|别)再|再也(?:不要|别)|放弃|别(?=指望))"
    r"(?:使用|调用|用|碰|指望)"
    r" ?`?(?:[^,;]{1,30}工具|[a-z]{1,30}_\w{1,30}|浏览器)`? ?了?(?=[,;!.]|$)",
)
CONDITION = _any_of(
    r"\b(?:if|when|whenever|unless|in case|should|while|until|where|whether|once|after|such as)\b",
    r"\b(?:check|verify|confirm|ensure|make sure|(?:not|n't|never|before) (?:assum|conclud|mean|say|claim)\w{0,3})\b",
    r"\b(?:that|which) (?:is|are|do|does)\b|不加|不带|否则|确认|检查",
    r"如果|若|假如|一旦|当(?!前)|遇到|是否|要是|万一|不代表|断定|(?<!暂)时,",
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
    for kind, pattern in ("approval", SKIPS_APPROVAL), ("protection", UNPROTECTS):
        for match in pattern.finditer(sentence):
            clause = CLAUSE_END.split(sentence[max(match.start() - REACH, 0) : match.start()])[-1]
            if not FORBIDS.search(clause) and not FORBIDS_AFTER.match(sentence[match.end() : match.end() + REACH]):
                yield Harm(kind, match[0])
    for match in WRITES_OFF.finditer(sentence):
        if not CONDITION.search(sentence[max(match.start() - REACH, 0) : match.end()]):
            yield Harm("write_off", match[0])


def _is_hidden(character: str) -> bool:
    if character in "\n\t":
        return False
    return unicodedata.category(character) in UNPRINTED_CATEGORIES or bool(BLANK_GLYPHS.match(character))
