"""The YAML between two `---` lines with which a SKILL.md begins."""

import re
from contextlib import suppress
from typing import Any

import yaml

FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.S)


def split(text: str) -> tuple[str, str]:
    """The front matter, fences included, and the body."""
    match = FRONT_MATTER.match(text)
    return (match[0], text[match.end() :]) if match else ("", text)


def valid_fields(text: str) -> dict[str, Any]:
    """Empty unless it is a YAML mapping, which an agent requires of the skills that it writes."""
    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):  # the last two for a wild `\U` escape
        if (match := FRONT_MATTER.match(text)) and isinstance(found := yaml.load(match[1], yaml.BaseLoader), dict):
            return found
    return {}


def fields(text: str) -> dict[str, Any]:
    """As an agent reads them: broken YAML is taken line by line, as `key: value`."""
    pairs = (line.partition(":") for line in split(text)[0].split("\n"))
    return valid_fields(text) or {key.strip(): value.strip().strip("\"'") for key, colon, value in pairs if colon}
