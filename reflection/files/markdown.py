"""The structure of a SKILL.md: its front matter, paragraphs and sections."""

import re
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import yaml

FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.S)
MAX_DESCRIPTION_CHARS = 1024  # Hermes's own limits
MAX_CHARS = 100_000


class Block(NamedTuple):
    kind: str  # paragraph, heading or fence
    lines: range


def split(text: str) -> tuple[str, str]:
    """The front matter, fences included, and the body."""
    match = FRONT_MATTER.match(text)
    return (match[0], text[match.end() :]) if match else ("", text)


def front_matter(text: str) -> dict[str, Any]:
    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):  # the last two for a wild `\U` escape
        if (match := FRONT_MATTER.match(text)) and isinstance(fields := yaml.load(match[1], yaml.BaseLoader), dict):
            return fields
    return {}


def faults(text: str) -> set[str]:
    """Which of Hermes's rules for a skill the text breaks."""
    head, body = split(text)
    fields = front_matter(text)
    name, description = fields.get("name"), fields.get("description")
    rules = {
        "front_matter": head,
        "yaml": fields,
        "name": name and isinstance(name, str),
        "description": description and isinstance(description, str) and len(description) <= MAX_DESCRIPTION_CHARS,
        "body": body.strip(),
        "length": len(text) <= MAX_CHARS,
    }
    return {rule for rule, holds in rules.items() if not holds}


def blocks(text: str) -> list[Block]:
    from markdown_it import MarkdownIt  # only a dream needs it, and the service stays small without

    head, body = split(text)
    offset = head.count("\n")
    kinds = {"paragraph_open": "paragraph", "heading_open": "heading", "fence": "fence", "code_block": "fence"}
    return [
        Block(kinds[token.type], range(token.map[0] + offset, token.map[1] + offset))
        for token in MarkdownIt().parse(body.replace("\r", " "))
        if token.type in kinds and token.map
    ]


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
