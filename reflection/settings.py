"""The engine's settings. `bot.settings` adds the channels; `settings_file` reads them from disk."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from reflection.wording import Language, say, system_language

MAX_HOURS = 24 * 365


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    """A relative path means the same to a terminal and to the service, wherever each was started."""
    return Path(info.context or ".").absolute() / os.path.expanduser(path)  # noqa: PTH111 - Path's raises on "~x"


def url_with(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if url and not (parts.scheme in schemes and parts.hostname and parts.port != 0):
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


T = TypeVar("T")
OneOrMore = Annotated[list[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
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
        fields = cls.model_fields
        return {
            key: value
            for key, value in given.items()
            if value is not None or key not in fields or type(None) in getattr(fields[key].annotation, "__args__", ())
        }


class HermesSettings(Section):
    home: Location = Field(default_factory=lambda: Path(os.environ.get("HERMES_HOME") or "~/.hermes"))
    profiles: OneOrMore[str] = Field(default=["all"])
    python: Location | None = None  # Hermes's own interpreter, when it cannot be found


class ScheduleSettings(Section):
    timezone: ZoneInfo | None = None  # decides which day an episode belongs to


class ModelSettings(Section):
    base_url: WebAddress = Field(min_length=1)
    api_key: Credential = ""
    name: str


class BudgetSettings(Section):
    tokens_per_dream: int = Field(default=100_000, ge=0)
    seconds_per_reply: int = Field(default=300, gt=0)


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
    principles: OneOrMore[str] = Field(default=[])
    summary_profiles: OneOrMore[str] = Field(default=["all"])  # what a summary-only chat hears about
    hermes: HermesSettings = Field(default_factory=unset)
    schedule: ScheduleSettings = Field(default_factory=unset)
    model: ModelSettings | Literal["none"] | None = None  # None borrows each profile's own
    budget: BudgetSettings = Field(default_factory=unset)
    patches: PatchSettings = Field(default_factory=unset)

    @property
    def reports(self) -> Path:
        return self.reports_dir or self.state_dir / "reports"

    def secrets(self) -> list[str]:
        """Values that must never be stored, logged, posted or sent to a model."""
        return [self.model.api_key] if isinstance(self.model, ModelSettings) else []
