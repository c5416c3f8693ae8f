"""Tells talk about a secret ("is stored in the vault") from the secret itself ("is purple monkey dishwasher").

These are the exceptions to masking, so a word that is missing here hides too much and leaks nothing.
"""

import re

# A secret hardly ever begins with one of these.
PLACES_AND_DENIALS = set(
    """in inside on at under from with without within via by for of like not no too only neither nowhere somewhere
    isn't wasn't aren't what whatever where because""".split()
)
GRAMMAR = PLACES_AND_DENIALS | set(
    """a an the this that these those it its it's i i'm i've i'll me my mine you your you're we our us he his him she
    her they their them there there's here here's that's is are was were be been being am do does did don't doesn't
    didn't has have had hasn't haven't can can't cannot could will won't would should shouldn't must may might and or
    but so if then than when whenever while which who why how whether unless until to into as about after before over
    out up off per through between using all any anything some something nothing each every both either other another
    same one more most less very quite also just still already again never always ever now yet anymore anywhere
    first next later once twice instead please thanks thank ok okay yes yeah sure sorry etc below above follows
    today tomorrow yesterday""".split()
)
STATES = set(
    """wrong right correct incorrect invalid valid fine good bad weak strong short long simple easy hard complex
    secure insecure safe unsafe secret private public visible hidden shown known unknown empty blank missing optional
    mandatory necessary different identical old new case sensitive plain plaintext random unique temporary enough
    sent kept set lost gone broken written given taken stolen forgotten working failing going getting coming
    available important ready due done""".split()
)
VERBS = set(
    """ask check see use try tell send show list give get got keep make go let put read write save store log sign
    open run find look need want know remember forget forgot change reset update add remove delete skip cancel stop
    wait continue mind work works fails expires expire match matches contain contains appear appears seem seems
    stay stays live lives goes comes""".split()
)
# After one of these, the announcing word only said which kind of thing is meant: "password reset page".
THINGS = set(
    """manager managers reset resets change changes field fields box input form page screen dialog prompt prompts
    policy rule rules strength length hash hashes check checks error errors problem issue file files store vault
    generator recovery login auth support flow link email hint expiry column entry option flag setting settings
    variable environment value string argument parameter handling logic test tests pad""".split()
)
TALK = GRAMMAR | STATES | VERBS | THINGS
DERIVED = re.compile(r"[a-z]{3,}(?:ed|ing|ly|[st]ion|ity|ment|able)")
A_LENGTH = re.compile(r"(?i)(?:\d{1,2}|four|six|eight)[ +-]*(?:char|digit|word|letter|位|个)")
MANY_WORDS = 9  # a seed phrase is longer, and may happen to begin with "under" or "only"

CHINESE = re.compile(r"[\u3400-\u9fff]")
CHINESE_TALK = re.compile(
    r"^(?:[不没别否在从用由跟和与被把让请帮错对空忘怎哪谁啥你您]|多少|什么|过期|正确|一样|同一|因为|为了"
    r"|必[须填]|需要|可以|[存放写发]在|明文|加密|随机|默认|之前|以前|上次|原来|刚才|[这那][个样]|如下|以下|下面"
    r"|然后|以后|算了|稍等|等等|我[不没来去先再自])|[吗呢吧的]$"
)
CHINESE_GRAMMAR = re.compile(r"[我你您请帮把别不了的吗吧再先就要去给]|然后|谢谢")
CHINESE_THINGS = re.compile(
    r" ?(?:管理|重置|找回|修改|输入|登[录陆]|验证|校验|错误|策略|规则|强度|长度|格式|字段|页面"
    r"|功能|文件|提示|[框本库学])"
)


def opens_as_talk(clause: str) -> bool:
    """For what follows "the password is". One word of talk is not enough: "correct horse", "the moon has teeth"."""
    if A_LENGTH.match(clause):
        return True
    if CHINESE.match(clause):
        return " " not in clause[:2] and bool(CHINESE_TALK.search(clause))
    words = _words(clause)
    if may_be_a_seed(clause):
        return False
    if len(words) == 1:
        return words[0] in TALK or (clause.islower() and bool(re.fullmatch("[a-z]{4,}ed", words[0])))
    if words and words[0].endswith("ing") and words[0] not in TALK:  # "dancing in socks"
        return False
    return not words or words[0] in PLACES_AND_DENIALS or all(map(is_talk, words[:2]))


def is_all_talk(clause: str) -> bool:
    """For what follows "password:", where nearly anything is the password."""
    return opens_as_talk(clause) and (bool(CHINESE.match(clause)) or all(map(is_talk, _words(clause))))


def is_a_sentence(clause: str) -> bool:
    """For what may be more of a list of codes or words, or else the person's next request."""
    if CHINESE.search(clause):
        return bool(re.search(f"{CHINESE.pattern}{{2}}", clause) and CHINESE_GRAMMAR.search(clause))
    words = _words(clause)
    return 3 * sum(word in GRAMMAR or word in VERBS for word in words) >= len(words) and not may_be_a_seed(clause)


def may_be_a_seed(clause: str) -> bool:
    """Whether it is a long row of plain words with too little grammar for a sentence."""
    words = clause.split()
    if len(words) < MANY_WORDS or not all(re.fullmatch("[A-Za-z]{3,8}", word) for word in words):
        return False
    return 3 * sum(word in GRAMMAR for word in words) <= len(words)


def is_talk(word: str) -> bool:
    return word in TALK or bool(DERIVED.fullmatch(word))


def names_a_thing(rest: str) -> bool:
    """Whether the announcing word before this is part of a longer name, as in "password manager"."""
    word = re.match(r"[ -](?!reset to)([a-z]+)\b", rest)
    return word[1] in THINGS if word else bool(CHINESE_THINGS.match(rest))


def _words(clause: str) -> list[str]:
    return [word.strip("\"'`*()!?") for word in clause.lower().replace("’", "'").split()]
