"""What every section of the settings is built from: the engine's, an agent's and a chat platform's."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from reflection.wording import say


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    """A relative path means the same to a terminal and to the service, wherever each was started."""
    expanded = os.path.expanduser(path)  # noqa: PTH111 - Path's raises on "~x"
    if expanded.startswith(("~", "～", "$")):  # or a folder of that very name would be made
        raise ValueError(say("settings.path_start"))
    try:
        os.path.realpath(expanded)
    except ValueError:
        raise ValueError(say("settings.path_characters")) from None
    return Path(info.context or ".").absolute() / expanded


def url_with(*schemes: str) -> AfterValidator:
    def is_valid(url: str) -> bool:
        try:
            parts = urlsplit(url)
            return bool(parts.scheme in schemes and parts.hostname and parts.port != 0 and url.isprintable())
        except ValueError:  # its own text would quote the address, which may hold a password
            return False

    def check(url: str) -> str:
        if url and not is_valid(url):
            raise ValueError(say("settings.url", schemes=[f"{scheme}://" for scheme in schemes]))
        return url

    return AfterValidator(check)


def _one_word(key: str) -> str:
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise ValueError(say("settings.credential"))
    return key


def unset() -> Any:
    """A section that the file leaves out, to be filled with its defaults."""
    return {}


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _split_at_commas(given: Any) -> list[Any]:
    """YAML takes `a, b` and `[a，b]` for one name, and no name holds a comma."""
    names = []
    for item in _listed(given):
        names += re.findall(r"[^,，、;；]+", item.strip()) if isinstance(item, str) else [item]
    return names


T = TypeVar("T")
OneOrMore = Annotated[list[T], BeforeValidator(_listed)]
Names = Annotated[list[T], BeforeValidator(_split_at_commas)]
Location = Annotated[Path, AfterValidator(_beside_the_file)]
WebAddress = Annotated[str, url_with("http", "https")]
Credential = Annotated[str, AfterValidator(_one_word), Field(repr=False)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, validate_default=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, given: Any) -> Any:
        """A key with nothing after it takes its default, unless None is a value that it can have."""
        if not isinstance(given, dict):
            return given
        kept = {}
        for key, value in given.items():
            field = cls.model_fields.get(key)
            if field is None or value not in (None, ""):
                kept[key] = value
            elif type(None) in get_args(field.annotation):
                kept[key] = None
        return kept
