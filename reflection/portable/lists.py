"""The files that list lessons, one bullet each, as dreambot writes them and as their owner may have edited them.

    - Run the linter before a commit. <!-- project: ~/src/shop; until: 2027-01-31 -->

The list for everyone is a skill. Each person's list is named after them, in a folder that holds no skills.
"""

import re
from datetime import date
from typing import NamedTuple
from urllib.parse import quote, unquote

OWNER = "owner"  # in place of a person's id
PERSONAL_FOLDER = "personal-lessons"  # in the profile's home

FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n---[ \t]*(?:\n|\Z)", re.S)
BULLET = re.compile(r" ?(?:[-*+]|\d{1,4}[.)])[ \t\u3000]+(?=\S)")
RULE = re.compile(r"(?:[-*_] *){3,}")
COMMENT = re.compile(r"(?<!`)<!--((?:(?!<!--).)*?)(?:-->|$)")
SET_ASIDE = re.compile(r"(?ms)^<!--.*?(?:-->|\Z)")  # whole lines that are commented out
LIMIT = re.compile(r"(?i)(?:^|[;；,，])\s*(project|until)\s*[:：]")
ANY_LIMIT = re.compile(r"(?:^|[;；])\s*\w+\s*[:：]")  # such as `untill:` or `person:`
DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")


class Bullet(NamedTuple):
    lines: list[str]  # as in the file, without the space around each
    words: str  # on one line, without the dash and the comment
    project: str = ""
    until: str = ""  # the last day on which it holds, as YYYY-MM-DD
    is_clear: bool = True  # false if its comment cannot be understood. It is then said nowhere, and not everywhere


def bullets_in(text: str) -> list[Bullet]:
    """A bullet goes on over the lines that follow it directly."""
    groups: list[list[str]] = []
    is_open = is_fenced = False
    for line in SET_ASIDE.sub("", FRONT_MATTER.sub("", text.replace("\r\n", "\n"))).split("\n"):
        stripped = line.strip()
        if line.startswith(("```", "~~~")):
            is_open, is_fenced = False, not is_fenced
        elif is_fenced or not stripped or line.startswith("#") or RULE.fullmatch(stripped):
            is_open = False
        elif BULLET.match(line):
            groups.append([stripped])
            is_open = True
        elif is_open:
            groups[-1].append(stripped)
    return [bullet for bullet in map(bullet_of, groups) if bullet.words]


def bullet_of(lines: list[str]) -> Bullet:
    text = " ".join(lines)
    start = BULLET.match(text)
    words = COMMENT.sub("", text[start.end() if start else 0 :]).strip()
    limits: dict[str, str] = {}
    is_mistyped = False
    for comment in COMMENT.findall(text):
        before, *parts = LIMIT.split(comment)
        is_mistyped |= any(map(ANY_LIMIT.search, [before, *parts[1::2]]))
        limits.update({name.lower(): value.strip() for name, value in zip(parts[::2], parts[1::2], strict=True)})
    until = day_in(limits.get("until", ""))
    is_clear = not is_mistyped and all(limits.values()) and bool(until or "until" not in limits)
    return Bullet(lines, words, limits.get("project", ""), until, is_clear)


def line_for(words: str, project: str, until: str) -> str:
    limits = [f"{name}: {value}" for name, value in (("project", project), ("until", until)) if value]
    return f"- {words} <!-- {'; '.join(limits)} -->" if limits else f"- {words}"


def day_in(text: str) -> str:
    """As YYYY-MM-DD. Empty if it is no date."""
    match = DATE.fullmatch(text.strip())
    try:
        return date(*map(int, match.groups())).isoformat() if match else ""
    except ValueError:
        return ""


def file_name_for(person: str) -> str:
    """`telegram:1001` has `telegram-1001.md`."""
    platform, colon, user = person.partition(":")
    return f"{platform}-{quote(user, safe='')}.md" if colon else f"{person}.md"


def person_of(file_name: str) -> str:
    platform, dash, user = file_name.removesuffix(".md").partition("-")
    return f"{platform}:{unquote(user)}" if dash else platform
