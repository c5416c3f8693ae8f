"""What may stand between an announcing word and its value. The patterns are compiled when they are first used."""

import re
from collections.abc import Callable, Iterator

from reflection.privacy import talk

_ASIDE = r"""[*`"'”]{0,3}(?: ?[(（][^()（）\n]{1,40}[)）])?"""  # the end of bold or quoted text, and a remark
_SAME_CLAUSE = r"(?: (?!(?:and|but|or|so|then|if|when|what|because|which|it)\b)\S*[^\s,.;?!]){0,8}?"
# "for the bank app", "I use at work", "has been"
_WHICH = (
    rf"(?: (?:for|of|to|on|at|in|from|that|i|you|we|they|s?he|has|have|will|should|would|now|used)\b{_SAME_CLAUSE})??"
)
_CHANGED = r"(?:set|reset|changed?|updated?|switch(?:ed)?)"
_IS = rf"(?:['’]s| (?:(?:is|was) )?{_CHANGED} to| is| are| was| were| be| reads)\b[,:]?"
_HAN = r"[^\x00-\x7f，。；！？、：]"  # far quicker to compile than its range
_IS_IN_CHINESE = rf" ?{_HAN}{{0,4}}?(?<![不但总要可或于因作认以只])(?:是|[改设换]置?[成为]|为)了?[:：]?"
_SIGN = r"[ ]*(?:[:：=|\t→]|[-=]>|[-–—]+ |,(?! ))[>=*]*"
_FILLER = r"(?:[ \t]+(?:now|actually|just|still|simply|literally|currently|both|it['’]s)\b,?)*[ \t]*"
_GIVING = r"(?:use|try|type|enter|put|say)\b"

BY_A_SIGN = rf"(?i){_ASIDE}{_SIGN}[ \t]*"
BY_WORDS = rf"(?i){_ASIDE}(?:{_WHICH}(?:{_IS}|{_SIGN})|{_IS_IN_CHINESE}){_FILLER}"
CHANGED_TO = rf"(?i){_ASIDE}{_WHICH} (?:to|as){_FILLER}"
AT_THE_LINES_END = rf"(?i){_ASIDE}{_WHICH}(?:(?: is| are)? (?:below|here|follows?)|如下|在下面)?[ .。]*(?=\n)"
FURTHER_ON = [
    rf"{_SAME_CLAUSE}{_IS}",  # "… happens to be"
    r"[^.?!。？\n]{0,80}?(?::(?=\s)|：)",  # "…, keep it safe:"
    r".{0,60}?(?:[,.;!]|\bnow|\band) (?:it['’]?s|it is|which is|it should be)\b",
    r".{0,60}?\b(?:one|mine|ours|hers|his|theirs) is\b",
    rf".{{0,60}}?(?:[，,。]{_HAN}{{0,3}}?|应该|现在|[新旧确我]的|一个)就?(?<![不但总要可或于还只])是",
    r", (?=(?-i:[A-Z])\S+(?:[,.]|$))",  # "a temporary password, Sandcastle, …"
    r".{0,30}?(?:wrong|incorrect|不对|错了).{0,20}?(?:\btry\b|试试)",
    rf" {_GIVING}| ?用(?= ?[!-~ ]+(?:[，。\n]|$))",  # "for the password use", but not "密码用 bcrypt 加密"
]
BEFORE_IT = (  # "4821 is my", "use blue moon as the", "4821 是门禁"
    rf"(?i)(?:^|[,.;:!?] |\b{_GIVING} )((?:(?!{_GIVING})[^\s,;:]+ ){{1,6}}?)"
    r"(?:is|as|into) (?:(?:my|the|our|your) (?:\S+ ){0,3})?\Z"
    rf"|(?<![!-~])([!-~]++(?: [!-~]++){{0,5}}) ?(?:就?是|作为|当作?){_HAN}{{0,8}}\Z"
)


def ways_after(before: str) -> Iterator[tuple[str, Callable[[str], bool]]]:
    """Each way of leading up to a value, with its test for talk. The plainer the way, the plainer talk must be.

    `before` is the text before the announcing word.
    """
    yield BY_A_SIGN, talk.is_all_talk
    yield BY_WORDS, talk.opens_as_talk
    if re.search(rf"(?i)\b{_CHANGED}(?: [\w'-]+){{0,4}} \Z", before):
        yield CHANGED_TO, talk.opens_as_talk
    yield AT_THE_LINES_END, talk.is_a_sentence
    for link in FURTHER_ON:
        yield f"(?i)(?:{link}){_FILLER}", talk.opens_as_talk
    yield r".{0,80}(?=\n+[\w -]+(?:\n|$))", talk.is_a_sentence  # a bare line below, however this one ends
