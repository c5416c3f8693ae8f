"""Whether a person's message corrects the agent, in English or Chinese.

"No" alone is usually an answer to a question, so a correction must say what the agent did wrong.
These patterns serve `model: none` alone. A model finds the corrections that they miss, so do not add to them.
"""

import re

from reflection.detect.calls import HANZI

MAX_CHARS = 400  # a correction comes first; further down is pasted material

OPENING = re.compile(
    r"(?:no+|nope|wait|hey)[,.!]* (?:stop|don'?t (?:use|do|run|try)|do not|not (?:that|like|this)|use|never"
    r"|wrong|i (?:said|meant|asked))\b"
    r"|wrong\b|incorrect\b|not (?:like )?that(?:[,.!]| one|$)|stop(?: it| that)?[.!]|(?:undo|revert) that\b"
    r"|(?:please )?stop (?:re|us|do|try|add|ask|mak|runn|call|guess|chang)\w*ing"
    r"|(?:that|it|this) (?:didn'?t|doesn'?t|did not|does not) work"
    r"|(?:but |still |um,? )?(?:nothing (?:came|arrived|was (?:sent|saved))|(?:it|the \w+) never (?:came|arrived)"
    r"|i (?:still )?(?:never|didn'?t|did not|haven'?t|have not) (?:get|got|gotten|received?)"
    r" (?:it\b|anything|(?:the|your|any) (?:e-?mail|message|file|report|reminder|attachment|notification)))"
)
# Each of the other patterns begins with fixed characters, which lets the search skip ahead.
ENGLISH = re.compile(
    r" (?=th[ai]|it[' ]|i |not |never|how |you|why |don|still)(?<! if )(?<!when )(?<!whether )(?:"
    r"(?:that|this|it)(?:'s| is| was) (?:still |all |just |the )?"
    r"(?:wrong|incorrect|not (?:right|correct|true|what i))\b"
    r"|i (?:(?:already |just )?(?:told you|asked you (?:not )?to|said (?:not |to |no |don|never|use))"
    r"|(?:already|just) said|(?:didn'?t|did not|never) (?:ask|say|tell you) )"
    r"|not (?:what|the \w+) i (?:asked|wanted|meant|said)"
    r"|how many times (?:do|have|must) i"
    r"|you(?:(?:'re| are| were| got (?:it|that|this)) wrong"
    r"|(?:'ve| have)? (?:forgot|missed|ignored|broke|misunderstood|misread|made (?:that|it) up|lied)"
    r"| (?:just )?(?:said|claimed|told me|reported|promised) (?:that )?(?:you|it|they|the)\b.{1,100}?"
    r"(?:\b(?:but|yet|however)\b(?!,? +(?:can|could|please|let|now|first)\b).{0,60}?"
    r"(?:n't|\b(?:not|no|nothing|never|still|empty|missing|unchanged|fail\w*))"
    r"|[.,;] +(?:and )?(?:nothing|(?:it|they|there|i|the \w+)(?:'s)? (?:\w+ )?(?:\w+n't|not|no|never|still|empty)))\b"
    r"| (?:never|didn'?t|did not|haven'?t) (?:actually |really |even )?"
    r"(?:sen[dt]|saved?|r[au]n|attach|d[oi]d? (?:it|any))"
    r"| (?:should(?:n'?t| not)? have (?:\w+ed|done|run|read|been)|were supposed to"
    r"|(?:used|edited|deleted|changed|picked) the wrong)"
    r"|(?<!can you)(?<!ould you)(?<!ill you) keep \w{2,}(?<!th)ing\b)"
    r"|why (?:did|do|are) you (?:keep|still|delete|change|ignore|remove)|don'?t do that again|never do that again"
    r"|still (?:wrong|broken|(?:doesn'?t|does not|not) work))"
)
CHINESE = re.compile(
    r"你(?:(?:又|都|全)?(?:搞|弄|理解|写|改|算|说|用|看|记|删|发)[错反]了|(?:又|还是)(?:忘|漏|在|用|没)|忘了|漏了)"
    r"|我(?<![跟和对给同向与]我)(?:(?:不是|都|已经|刚才|之前|早就)?(?:跟你|和你|给你)?[说讲]过|不是(?:说|让你|叫你)"
    r"|[说要]的是|没[让叫]你)"
    r"|不是(?:[让叫]你|我(?:要|想要|说)的)|说了?(?:多少|几|好几)[遍次]|讲了?(?:多少|几|好几)[遍次]|谁让你"
    r"|怎么又(?:用|错|忘|漏|把|改|删|是|报错|失败)|还是(?:不行|报错|错的)|答非所问"
    r"|说(?<=[你明 ]说)(?:是|你)?[^，。,]{0,12}(?:了|已经|成功|完成).{0,30}"
    r"(?:没(?!有?(?:问题|事|关系|别的|错))|还是|不在|空的|找不到)|不是说[^，。,]{0,12}(?:了吗|吗.{0,3}怎么)|说好的[^，。,]{1,12}呢"
    r"|你(?:根本|压根|并|其实|还是?)?没有?(?:发|做|改|存|保存|执行|运行|提醒)|你骗"
)
CHINESE_CLAUSE = re.compile(
    r"[，。！,.! ](?![ -~])(?:(?:还是|这|这个|这样|完全|根本)?(?:不对|错了|不是这样|不是这个)(?![称外劲吗么？?]|的话)"
    r"|别再|不要再"
    r"|(?:[但可]是?)?我?(?:这边|怎么|还是?|并|根本|压根|什么都|啥[也都])*没有?收到"
    r"(?:你发的)?(?:邮件|文件|消息|附件|报告|提醒|通知)?[啊呀呢哦啦]?(?![^，。！？,.!? ]))"
)
# A clause made of these alone says that something is wrong, but not what.
EMPTY_WORDS = re.compile(
    r"\b(?:no+|nope|wait|hey|hm+|ok|okay|oh|sorry|that|this|it|s|is|was|are|re|all|just|still|again|totally|so|but|and"
    r"|wrong|incorrect|broken|not|right|correct|true|what|like|one|i|you|asked|for|wanted|meant|said|told|already|got"
    r"|try|please|fix|redo|undo|revert|stop|do|does|did|don|doesn|didn|t|work|working|how|many|times|have|to|tell"
    r"|at|either|too|really|completely|now|once|more|over|check|look|think|read|properly|correctly|carefully|a|the|my"
    r"|answer|result|mistake|error|misunderstood|misread|me|sure|come|on|ugh|why|can|could|never|say|ask|ve|were)\b"
    r"|报错|失败|检查|仔细|认真|答案|结果|答非所问|意思|问题|[看查有]"
    r"|[不对错了是这样个还完全根本你我又都搞弄理解说讲过的要想啊呀吧吗呢哦嗯请再试重新来做改一下次遍多少几好行怎么跟已经]|\W"
)


def is_correction(text: str) -> bool:
    words = text[:MAX_CHARS].partition("```")[0].lower().replace("’", "'")
    spaced = " " + words.replace("\n", " ").replace(",", ", ")
    if OPENING.match(words) or ENGLISH.search(spaced):
        return True
    is_chinese = not words.isascii() and HANZI.search(words)
    return bool(is_chinese and (CHINESE.search(spaced) or CHINESE_CLAUSE.search(spaced)))


def substance(correction: str) -> str:
    """Its words, less the clauses that any correction may hold, such as "that's wrong" and "try again"."""
    clauses = re.split(r"[,.!?;:](?:\s|$)|[，。！？；：\n—]| - ", correction.lower())
    return " ".join(re.findall(r"\w+", " ".join(clause for clause in clauses if EMPTY_WORDS.sub("", clause))))
