"""Reads a scope or a stop from a chat message: options as in the terminal, or the few words that a phone makes easy."""

import re
from typing import NamedTuple

from bot.ids import half_width
from reflection.portable import lists

# A phone turns two hyphens into a dash.
DASHES = r"(?<![!-~])(?:--|—|–|－－)"
SCOPE_OPTIONS = ("profile", "project", "person", "until")
QUOTED = r""""[^"]*"|“[^”]*”|'[^']*'|‘[^’]*’|「[^」]*」"""
QUOTES = "\"“”'‘’「」"
OPTION = re.compile(rf"{DASHES}({'|'.join(SCOPE_OPTIONS)})[\s=]+({QUOTED}|[^\s`]+)(?!\S)")
ANY_OPTION = (
    rf"{DASHES}(stop(?:-file|-tool)?|unless(?:-ran|-said)?|since-edit|remove|{'|'.join(SCOPE_OPTIONS)})(?![\w-])"
)
FIRST_OF_A_STOP = re.compile(rf"{DASHES}stop(?:-file|-tool)?(?=[\s=])")
FLAGS = ("since-edit", "remove")
PEOPLE = {"me": lists.OWNER, "owner": lists.OWNER, "我": lists.OWNER, "everyone": "everyone", "所有人": "everyone"}


class TypedScope(NamedTuple):
    profiles: list[str]
    project: str
    person: str
    until: str

    @property
    def options(self) -> list[str]:
        """As the terminal's commands take them."""
        named = [("profile", each) for each in self.profiles]
        named += [("project", self.project), ("person", self.person), ("until", self.until)]
        return [f"--{name}={value}" for name, value in named if value]


def without_options(text: str) -> tuple[str, TypedScope]:
    """Options stand before or after a lesson. One within it, or between backticks, is a part of it."""
    start, end, matches = 0, len(text), list(OPTION.finditer(text))
    while matches and not text[start : matches[0].start()].strip():
        start = matches.pop(0).end()
    while matches and not text[matches[-1].end() : end].strip():
        end = matches.pop().start()
    return text[start:end].strip(), _options_in(f"{text[:start]} {text[end:]}")


def without_a_stop(text: str) -> tuple[str, list[str]]:
    """A stop comes after the lesson, and not between backticks."""
    for option in FIRST_OF_A_STOP.finditer(text):
        if text.count("`", 0, option.start()) % 2 == 0:
            return text[: option.start()].strip(), stop_options(text[option.start() :])
    return text, []


def stop_options(text: str) -> list[str]:
    """As the terminal's commands take them. A value runs to the next option, so a phone needs no quotation marks."""
    first, *rest = re.split(ANY_OPTION, text)
    pairs = [("stop", first)] if first.strip() else []
    pairs += zip(rest[::2], rest[1::2], strict=True)
    return [
        f"--{name}" if name in FLAGS else f"--{name}={value.strip(' =').strip(QUOTES + '`')}" for name, value in pairs
    ]


def with_short_forms(text: str) -> TypedScope:
    """A bare word is `me`, `everyone`, a date, `never`, or else a profile's name."""
    rest, scope = OPTION.sub("", text), _options_in(text)
    for word in re.findall(r"[^\s,，、]+", half_width(rest)):
        if word.lower() in PEOPLE:
            scope = scope._replace(person=PEOPLE[word.lower()])
        elif lists.day_in(word) or word.lower() == "never":
            scope = scope._replace(until=word)
        else:
            scope.profiles.append(word)
    return scope


def _options_in(text: str) -> TypedScope:
    given = [(name, value.strip(QUOTES)) for name, value in OPTION.findall(text)]
    last = dict(given)
    profiles = [value for name, value in given if name == "profile"]
    return TypedScope(profiles, last.get("project", ""), last.get("person", ""), last.get("until", ""))
