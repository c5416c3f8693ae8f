"""Tells what a person typed from what they pasted or quoted, which may be anyone's words."""

import re
from collections.abc import Iterator

MAX_TYPED_CHARS = 600

MARKED = re.compile(
    r"(?s:```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\"\"\".*?(?:\"\"\"|\Z))"  # fences
    r"|(?m:(?:^ {0,3}>.*\n?)+)|\A「(?s:.*)」\n(?:- ){5,}"  # a reply, as Markdown and WeCom show it
)
QUOTED_SENTENCE = re.compile(r'"[^"]*\s[^"]*"|(?<!\w)\'[^\']*\s[^\']*\'(?!\w)|“[^”]*[\s\u4e00-\u9fff][^”]*”|「[^」]*」')
LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)、])")


def parts_of(message: str) -> Iterator[tuple[str, bool]]:
    """The message piece by piece, each with whether it is marked as pasted."""
    position = 0
    for marked in MARKED.finditer(message):
        if own := message[position : marked.start()].strip():
            yield own, False
        yield marked[0].strip(), True
        position = marked.end()
    if own := message[position:].strip():
        yield own, False


def own_words(message: str) -> str:
    """The message less what is marked as pasted."""
    return "\n".join(text for text, is_pasted in parts_of(message) if not is_pasted)


def surely_typed(message: str) -> str:
    """Most pasted text is not marked. So only a short message counts, of one line or a line and a list."""
    words = own_words(message)
    lines = [line for line in words.split("\n") if line.strip()]
    is_short = len(words) <= MAX_TYPED_CHARS and all(map(LIST_ITEM.match, lines[1:]))
    return QUOTED_SENTENCE.sub(" ", words) if is_short else ""
