"""Whether a person's message corrects the agent, in English or Chinese.

"No" alone is usually an answer to a question, so a correction must say what the agent did wrong.
"""

import re

MAX_CHARS = 400  # a correction comes first; further down is pasted material

ENGLISH = re.compile(
    r"^(?:no+|nope|wait|hey)[,.!]* (?:stop|don'?t (?:use|do|run|try)|do not|not (?:that|like|this)|use|never"
    r"|wrong|i (?:said|meant|asked))\b"
    r"|^(?:wrong|incorrect|not (?:like )?that|stop(?: it| that)?[.!]"
    r"|(?:please )?stop (?:re|us|do|try|add|ask|mak|runn|call)\w*ing)"
    r"|\b(?:that|this|it)(?:'s| is| was) (?:still |all |just )?(?:wrong|incorrect|not (?:right|correct|true|what i))\b"
    r"|\bi (?:already |just )?(?:told you|asked you (?:not )?to|said (?:not |to |no |don|never|use))"
    r"|\bi (?:already|just) said"
    r"|\bi (?:didn'?t|did not|never) (?:ask|say|tell) |\bnot what i (?:asked|wanted|meant|said)"
    r"|\bhow many times (?:do|have|must) i"
    r"|\byou(?:'re| are| were| got (?:it|that|this)) wrong"
    r"|\byou(?:'ve| have)? (?:forgot|missed|ignored|broke|misunderstood|misread|made (?:that|it) up)"
    r"|\byou (?:should(?:n'?t| not)? have|were supposed to|keep \w+ing"
    r"|(?:used|edited|deleted|changed|picked) the wrong)"
    r"|\bwhy (?:did|do|are) you (?:keep|still|delete|change|ignore|remove)|\b(?:don'?t|never) do that again"
    r"|\bstill (?:wrong|broken|(?:doesn'?t|does not|not) work)"
    r"|^(?:that|it|this) (?:didn'?t|doesn'?t|did not|does not) work"
)
CHINESE = re.compile(
    r"(?:^|[，。！,.! ])(?:还是|这|这个|这样|完全|根本)?(?:不对|错了|不是这样|不是这个)(?![称外劲吗么？?]|的话)"
    r"|你(?:又|都|全)?(?:搞|弄|理解|写|改|算|说|用|看|记)[错反]了|你(?:又|还是)(?:忘|漏|在|用|没)|你(?:忘|漏)了"
    r"|我(?:不是|都|已经|刚才|之前|早就)?(?:跟你|和你|给你)?(?:说|讲)过|我不是(?:说|让你|叫你)|不是(?:让|叫)你|我(?:说|要)的是|我没(?:让|叫)你"
    r"|(?:说|讲)了?(?:多少|几|好几)[遍次]|谁让你|怎么又|(?:^|[，。！,.! ])(?:别|不要)再|不是我(?:要|想要|说)的"
    r"|还是(?:不行|报错|错的)|答非所问"
)


def is_correction(text: str) -> bool:
    opening = text[:MAX_CHARS].partition("```")[0].strip().lower().replace("’", "'")
    if opening.startswith((">", "[")):  # a quoted message or a sender's name comes before their own words
        opening = re.sub(r"(?m)^>.*\n?|^\[[^\]]*\]\s*", "", opening).strip()
    return bool(ENGLISH.search(opening) or (not opening.isascii() and CHINESE.search(opening)))
