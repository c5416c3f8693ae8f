"""Which values in another program's settings are secrets."""

import re
from collections.abc import Iterator
from typing import Any

from reflection.privacy.arguments import CREDENTIAL, snake_case
from reflection.privacy.places import secrets_by_place
from reflection.privacy.shapes import may_be_key

SECRET_NAME = re.compile(rf"{CREDENTIAL.pattern}|(?<!_record)_keys?(?:_\w?\d*)?$|(?<!by)pass$|_(?:sessdata|salt|sk)$")
PUBLIC_NAME = re.compile(r"_(?:id|user|(?:user|host)?name|db|database|model|commit|sha|version|public_key)$")
REFERENCE = re.compile(r"\$\{\w+\}|~?/[\w.-]+/[\w./-]*|\./.*")  # to a variable or a file


def secrets_in_settings(settings: list[tuple[str, str]]) -> list[str]:
    """The secrets among these names and values. A password that repeats a user's or a service's name is none."""
    named = [(snake_case(name), value) for name, value in settings]
    public = {value for name, value in named if PUBLIC_NAME.search(name)}
    found = []
    for name, value in named:
        inside = [value[start:end] for start, end in secrets_by_place(value)]  # of a URL, a header or a command
        if _is_secret(name, value) or (not inside and _is_webhook(name, value)):
            found.append(value)
        found += inside
    return [value for value in found if value not in public]


def named_values(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each text in nested settings, with the key nearest to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from named_values(item, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from named_values(item, name)
    elif isinstance(value, str):
        yield name, value


def _is_secret(name: str, value: str) -> bool:
    """By its name, or because it is random."""
    if SECRET_NAME.search(name) and f"_{value.lower()}_" not in name and not REFERENCE.fullmatch(value):
        return True
    is_hinted = re.search(r"key|token|secret|pass|pwd|cred|cookie|auth|private", name)
    return len(value) >= (8 if is_hinted else 20) and may_be_key(value)


def _is_webhook(name: str, value: str) -> bool:
    return "hook" in name and value.startswith("http") and bool(re.search(r"\w/\S{12}", value))
