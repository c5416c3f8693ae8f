"""Reads the scope that the owner has typed. A mistake is refused, since a guess could tell the wrong people."""

import os
import re
from pathlib import Path

from reflection.errors import BadSettings
from reflection.portable import lists
from reflection.records.scope import ScopeChoice
from reflection.records.speaker import Speaker
from reflection.wording import say

MAX_CHARS = 200
PERSON_ID = re.compile(r"[a-z_]+:\S+")
FITS_IN_A_COMMENT = re.compile(r"(?:(?!--|[,，]\s*(?:until|project))[^<>;；\n])+")


def read_choice(project: str, person: str, until: str, today: str, people: list[Speaker]) -> ScopeChoice:
    """Each is empty if it was not given. Raises BadSettings."""
    return ScopeChoice(
        project=_project(project.strip()) if project.strip() else None,
        person=_person(person.strip().replace("：", ":"), people) if person.strip() else None,
        until=_until(until.strip(), today) if until.strip() else None,
    )


def is_a_project(text: str) -> bool:
    is_plain = len(text) <= MAX_CHARS and text.isprintable()
    return is_plain and bool(FITS_IN_A_COMMENT.fullmatch(text)) and not lists.ANY_LIMIT.search(text)


def _project(given: str) -> str:
    """A folder that is not here may be the agent's, in a container. A bare word is then a project's name."""
    if given.lower() in ("any", "all"):
        return ""
    if not is_a_project(given):
        raise BadSettings(say("scope.bad_project", limit=MAX_CHARS))
    is_a_path = "/" in given or given.startswith("~") or Path(given).is_dir()
    return os.path.abspath(os.path.expanduser(given)) if is_a_path else given  # noqa: PTH100, PTH111 - links must stay


def _person(given: str, people: list[Speaker]) -> str:
    """An id, or the name or number of exactly one known person."""
    if given.lower() in ("everyone", "me", lists.OWNER):
        return "" if given.lower() == "everyone" else lists.OWNER
    named = {each.person for each in people if given in (each.id, each.name, each.id.partition(":")[2])}
    if len(named) == 1:
        return named.pop()
    if PERSON_ID.fullmatch(given) and given.isprintable() and len(given) <= MAX_CHARS // 3:
        return given
    raise BadSettings(say("scope.bad_person"))


def _until(given: str, today: str) -> str:
    if given.lower() == "never":
        return ""
    if not (day := lists.day_in(given)):
        raise BadSettings(say("scope.bad_date"))
    if day < today:
        raise BadSettings(say("scope.past", day=day))
    return day
