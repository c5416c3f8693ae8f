"""The engine's settings. `bot.settings` adds the channels; `settings_file` reads them from disk."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import from_json

from reflection.agents.registry import Agents
from reflection.setting_types import Credential, Location, Names, OneOrMore, Section, WebAddress, unset
from reflection.wording import Language, say, system_language

MAX_HOURS = 24 * 365
# The budget and the privacy rules rest on these, so `request_fields` may not set them.
OWN_REQUEST_FIELDS = ("model", "messages", "tools", "stream", "n", "max_tokens", "max_completion_tokens")


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(str(name).strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(say("settings.timezone")) from None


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


PersonId = Annotated[str, AfterValidator(_person)]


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


class Settings(Agents):
    language: Language = Field(default_factory=system_language)
    state_dir: Location = Path("~/.local/state/dreambot")
    reports_dir: Location | None = None
    window_hours: int = Field(default=48, gt=0, le=MAX_HOURS)
    owners: Names[PersonId] = Field(default=[])  # whose words are the owner's
    principles: OneOrMore[str] = Field(default=[])
    summary_profiles: Names[str] = Field(default=["all"])  # what a summary-only chat hears about
    summary_titles: Literal["plain", "full"] = "plain"  # whether it also hears the model's titles, and names from logs
    schedule: ScheduleSettings = Field(default_factory=unset)
    model: Annotated[ModelSettings | Literal["none"] | None, BeforeValidator(_model)] = None  # None borrows the agent's
    request_fields: Annotated[dict[str, Any], AfterValidator(_request_fields)] = {}  # added to each model request
    budget: BudgetSettings = Field(default_factory=unset)
    patches: PatchSettings = Field(default_factory=unset)

    @property
    def reports(self) -> Path:
        return self.reports_dir or self.state_dir / "reports"

    def secrets(self) -> list[str]:
        """Values that must never be stored, logged, posted or sent to a model."""
        return [self.model.api_key] if isinstance(self.model, ModelSettings) else []
