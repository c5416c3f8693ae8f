"""The structure of a SKILL.md: its paragraphs and sections."""

import re
from itertools import pairwise
from typing import NamedTuple

from reflection.files.front_matter import split


class MarkdownBlock(NamedTuple):
    kind: str  # paragraph, heading or fence
    lines: range


def blocks(text: str) -> list[MarkdownBlock]:
    from markdown_it import MarkdownIt  # only a dream needs it, and the service stays small without

    head, body = split(text)
    offset = head.count("\n")
    kinds = {"paragraph_open": "paragraph", "heading_open": "heading", "fence": "fence", "code_block": "fence"}
    return [
        MarkdownBlock(kinds[token.type], range(token.map[0] + offset, token.map[1] + offset))
        for token in MarkdownIt().parse(body.replace("\r", " "))
        if token.type in kinds and token.map
    ]


def is_code(text: str, words: str) -> bool:
    """Whether these words stand in one of the text's code blocks."""
    lines = text.split("\n")
    return any(words in lines[number] for block in blocks(text) if block.kind == "fence" for number in block.lines)


def mentions(text: str, word: str) -> bool:
    return bool(word and re.search(rf"(?<![A-Za-z0-9_.-]){re.escape(word)}(?![A-Za-z0-9_-])", text))


def excerpt(text: str, words: list[str], limit: int) -> str:
    """The whole text if it fits. Otherwise its sections that mention the words most, in order, with gaps marked."""
    if len(text) <= limit:
        return text
    lines = text.split("\n")
    starts = [0, *(block.lines.start for block in blocks(text) if block.kind == "heading"), len(lines)]
    sections = ["\n".join(lines[start:end]) for start, end in pairwise(starts)]
    kept: dict[int, str] = {}
    for index in sorted(range(len(sections)), key=lambda n: -sum(mentions(sections[n], word) for word in words)):
        section = sections[index]
        if len(section) > limit and not kept:  # too long by itself: take the lines around the first mention
            start = max(min((section.find(word) for word in words if word in section), default=0) - limit // 3, 0)
            section = section[section.rfind("\n", 0, start) + 1 :][:limit].rpartition("\n")[0]
        if len(section) <= limit:
            kept[index], limit = section, limit - len(section)
    return re.sub(r"(?:\[…\]\n)+", "[…]\n", "".join(kept.get(n, "[…]") + "\n" for n in range(len(sections))))
