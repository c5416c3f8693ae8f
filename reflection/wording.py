"""Every sentence shown to a user, in the one language that the process speaks.

They are kept in locales/. `{name}` is a blank, and `{n:patch|patches}` writes a number with the right form of a word.
"""

import os
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

import yaml

Language = Literal["en", "zh"]

_locale_folders = [Path(__file__).parent / "locales", *sorted(Path(__file__).parent.glob("agents/*/locales"))]


def system_language() -> Language:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return "zh" if locale.lower().startswith("zh") else "en"


_language = system_language()


def speak(language: Language) -> None:
    global _language
    _language = language


def add_locales(folder: Path) -> None:
    _locale_folders.append(folder)
    catalogue.cache_clear()


def say(key: str, /, **values: object) -> str:
    """The sentence stored as `section.name`, with its blanks filled."""
    sentence = catalogue(_language)[key]
    is_plain = "|" not in sentence and list not in map(type, values.values())  # most are, and a report has thousands
    return sentence.format(**values) if is_plain else _Wording().format(sentence, **values)


def cut(words: str, limit: int) -> str:
    return words if len(words) <= limit else words[: limit - 1] + "…"


def can_say(key: str) -> bool:
    return key in catalogue(_language)


@cache
def catalogue(language: Language) -> dict[str, str]:
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    return {
        f"{section}.{name}": sentence
        for folder in _locale_folders
        for file in sorted(folder.glob(f"{language}/*.yaml"))
        for section, sentences in yaml.load(file.read_bytes(), loader).items()
        for name, sentence in sentences.items()
    }


class _Wording(Formatter):
    """Adds English plurals, `{n:patch|patches}`, and writes a list with the language's own comma."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            return f"{value} {format_spec.split('|')[value != 1]}"
        if isinstance(value, list):
            return catalogue(_language)["language.comma"].join(map(str, value))
        return format(value, format_spec)
