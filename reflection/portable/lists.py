"""The files that list lessons, one bullet each, as dreambot writes them and as their owner may have edited them.

    - Run the linter before a commit. <!-- project: ~/src/shop; until: 2027-01-31 -->

The list for everyone is a skill. Each person's list is named after them, in a folder that holds no skills.
"""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

OWNER = "owner"  # in place of a person's id
PERSONAL_FOLDER = "personal-lessons"  # in the profile's home

FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n---[ \t]*(?:\n|\Z)", re.S)
BULLET = re.compile(r" ?(?:[-*+]|\d{1,4}[.)])[ \t\u3000]+(?=\S)")
RULE = re.compile(r"(?:[-*_] *){3,}")
COMMENT = re.compile(r"(?<!`)<!--((?:(?!<!--).)*?)(?:-->|$)")
SET_ASIDE = re.compile(r"(?ims)^<!--(?!\s*(?:project|until)\b).*?(?:-->[^\n]*|\Z)")  # lines that are commented out
LIMIT = re.compile(r"(?i)(?:^|[;；,，])\s*(project|until)\s*[:：]")
ANY_LIMIT = re.compile(r"(?:^|[;；,，])\s*\w+\s*[:：]")  # such as `untill:` or `person:`
NO_MERE_NOTE = re.compile(r"(?i)[:：=](?!//)|\b(?:project|until|person|profile)\b")
PERSONAL_LIST = re.compile(rf"(?:{OWNER}|[a-z_]+-\S+)\.md")
MAX_MARGIN = 3  # Markdown takes what is indented further for code
DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")


class Bullet(NamedTuple):
    lines: list[str]  # as in the file, without the space around each
    words: str  # on one line, without the dash and the comment
    project: str = ""
    until: str = ""  # the last day on which it holds, as YYYY-MM-DD
    is_clear: bool = True  # false if its comment cannot be understood. It is then said nowhere, and not everywhere
    span: range = range(0)  # its lines' numbers in the file, from 0


def bullets_in(text: str) -> list[Bullet]:
    """A bullet goes on over the lines that follow it directly, those of a list within it included."""
    lines = SET_ASIDE.sub(_blanked, FRONT_MATTER.sub(_blanked, text.replace("\r\n", "\n"))).split("\n")
    spans: list[range] = []
    is_open, is_fenced, margin = False, False, MAX_MARGIN
    for number, line in enumerate(lines):
        stripped, indent = line.strip(), len(line) - len(line.lstrip(" "))
        if line.startswith(("```", "~~~")):
            is_open, is_fenced = False, not is_fenced
        elif is_fenced or not stripped or line.startswith("#") or RULE.fullmatch(stripped):
            is_open = False
        elif indent <= margin and BULLET.match(line, indent):
            spans.append(range(number, number + 1))
            is_open, margin = True, indent + 1
        elif is_open:
            spans[-1] = range(spans[-1].start, number + 1)
    bullets = [bullet_of([lines[number].strip() for number in span])._replace(span=span) for span in spans]
    return [bullet for bullet in bullets if bullet.words]


def bullet_of(lines: list[str]) -> Bullet:
    text = " ".join(lines)
    start = BULLET.match(text)
    words = COMMENT.sub("", text[start.end() if start else 0 :]).strip()
    if "<!--" not in text:
        return Bullet(lines, words)
    limits: dict[str, str] = {}
    is_mistyped = False
    for comment in COMMENT.findall(text):
        before, *parts = LIMIT.split(comment)
        is_mistyped |= bool(NO_MERE_NOTE.search(before)) or any(map(ANY_LIMIT.search, parts[1::2]))
        limits.update({name.lower(): value.strip() for name, value in zip(parts[::2], parts[1::2], strict=True)})
    until = day_in(limits.get("until", ""))
    is_clear = not is_mistyped and all(limits.values()) and bool(until or "until" not in limits)
    return Bullet(lines, words, limits.get("project", ""), until, is_clear)


def notes_in(lines: list[str]) -> list[str]:
    """Its comments that set no limit."""
    return [each[0] for each in COMMENT.finditer(" ".join(lines)) if not LIMIT.search(each[1])]


def line_for(words: str, project: str, until: str) -> str:
    limits = [f"{name}: {value}" for name, value in (("project", project), ("until", until)) if value]
    return f"- {words} <!-- {'; '.join(limits)} -->" if limits else f"- {words}"


def day_in(text: str) -> str:
    """As YYYY-MM-DD. Empty if it is no date."""
    if not (match := DATE.fullmatch(text.strip())):
        return ""
    from datetime import date  # slow to load, and few lessons have a last day

    try:
        return date(*map(int, match.groups())).isoformat()
    except ValueError:
        return ""


def file_name_for(person: str) -> str:
    """`telegram:1001` has `telegram-1001.md`."""
    platform, colon, user = person.partition(":")
    return f"{platform}-{quote(user, safe='')}.md" if colon else f"{person}.md"


def person_of(file_name: str) -> str:
    platform, dash, user = file_name.removesuffix(".md").partition("-")
    return f"{platform}:{unquote(user)}" if dash else platform


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
