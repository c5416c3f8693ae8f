"""The engine's settings. `bot.settings` adds the channels; `settings_file` reads them from disk."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator
from pydantic_core import from_json

from reflection.wording import Language, say, system_language

MAX_HOURS = 24 * 365
# The budget and the privacy rules rest on these, so `request_fields` may not set them.
OWN_REQUEST_FIELDS = ("model", "messages", "tools", "stream", "n", "max_tokens", "max_completion_tokens")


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


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(str(name).strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(say("settings.timezone")) from None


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


def _person(given: str) -> str:
    platform, _, person = (part.strip() for part in given.replace("：", ":").partition(":"))
    if not (re.fullmatch(r"[A-Za-z_]+", platform) and person):
        raise ValueError(say("settings.person"))
    return f"{platform.lower()}:{person}"


def _model(given: Any) -> Any:
    if not (given in (None, "none") or isinstance(given, dict | ModelSettings)):
        raise ValueError(say("settings.model"))
    return given


def _request_fields(given: dict[str, Any]) -> dict[str, Any]:
    if ours := [name for name in given if name in OWN_REQUEST_FIELDS]:
        raise ValueError(say("model.own_fields", names=ours))
    return {name: _typed(value) for name, value in given.items()}


def _typed(value: Any) -> Any:
    """The settings file leaves scalars as text, and a provider wants `false` and `0.5`, not "false" and "0.5"."""
    if isinstance(value, dict):
        return {name: _typed(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    try:
        return from_json(value.lower() if value in ("True", "False") else value, allow_inf_nan=False)
    except (ValueError, TypeError):
        return value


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
PersonId = Annotated[str, AfterValidator(_person)]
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


class HermesSettings(Section):
    home: Location = Field(default_factory=lambda: Path(os.environ.get("HERMES_HOME") or "~/.hermes"))
    profiles: Names[str] = Field(default=["all"], min_length=1)
    python: Location | None = None  # Hermes's own interpreter, when it cannot be found
    borrow_coding_plan: bool = False  # use a profile's key even where its terms forbid unattended calls


class ScheduleSettings(Section):
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] | None = None  # decides which day an episode belongs to


class ModelSettings(Section):
    base_url: WebAddress
    api_key: Credential = ""
    name: str


class BudgetSettings(Section):
    tokens_per_dream: int = Field(default=100_000, ge=0)
    seconds_per_reply: int = Field(default=300, gt=0, le=3600)


class PatchSettings(Section):
    enabled: bool = True
    cards_per_day: int = Field(default=3, ge=0)
    expire_days: int = Field(default=14, gt=0)
    auto_apply: bool = False


class Settings(Section):
    language: Language = Field(default_factory=system_language)
    state_dir: Location = Path("~/.local/state/dreambot")
    reports_dir: Location | None = None
    window_hours: int = Field(default=48, gt=0, le=MAX_HOURS)
    owners: Names[PersonId] = Field(default=[])  # whose words are the owner's
    principles: OneOrMore[str] = Field(default=[])
    summary_profiles: Names[str] = Field(default=["all"])  # what a summary-only chat hears about
    summary_titles: Literal["plain", "full"] = "plain"  # whether it also hears the model's titles, and names from logs
    hermes: HermesSettings = Field(default_factory=unset)
    schedule: ScheduleSettings = Field(default_factory=unset)
    model: Annotated[ModelSettings | Literal["none"] | None, BeforeValidator(_model)] = None  # None borrows Hermes's
    request_fields: Annotated[dict[str, Any], AfterValidator(_request_fields)] = {}  # added to each model request
    budget: BudgetSettings = Field(default_factory=unset)
    patches: PatchSettings = Field(default_factory=unset)

    @property
    def reports(self) -> Path:
        return self.reports_dir or self.state_dir / "reports"

    def secrets(self) -> list[str]:
        """Values that must never be stored, logged, posted or sent to a model."""
        return [self.model.api_key] if isinstance(self.model, ModelSettings) else []
