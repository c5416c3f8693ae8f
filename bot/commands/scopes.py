"""Reads a scope from a chat message: options as in the terminal, or the few words that a phone makes easy."""

import re
from typing import NamedTuple

from bot.ids import half_width
from reflection.portable import lists

# A phone turns two hyphens into a dash.
OPTION = re.compile(r"""(?:^|\s)(?:--|—|–|－－)(profile|project|person|until)[\s=]+("[^"]*"|“[^”]*”|\S+)""")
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
    given = [(name, value.strip('"“”')) for name, value in OPTION.findall(text)]
    last = dict(given)
    profiles = [value for name, value in given if name == "profile"]
    scope = TypedScope(profiles, last.get("project", ""), last.get("person", ""), last.get("until", ""))
    return OPTION.sub("", text).strip(), scope


def with_short_forms(text: str) -> TypedScope:
    """A bare word is `me`, `everyone`, a date, `never`, or else a profile's name."""
    rest, scope = without_options(text)
    for word in re.findall(r"[^\s,，、]+", half_width(rest)):
        if word.lower() in PEOPLE:
            scope = scope._replace(person=PEOPLE[word.lower()])
        elif lists.day_in(word) or word.lower() == "never":
            scope = scope._replace(until=word)
        else:
            scope.profiles.append(word)
    return scope
