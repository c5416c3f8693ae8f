"""The engine's settings, with the schedule, the channels and the MCP server added."""

import re
import unicodedata
from datetime import time
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from bot.channels import Platforms
from reflection.setting_types import Credential, Section, unset
from reflection.settings import ScheduleSettings, Settings
from reflection.wording import say


class QuietHours(NamedTuple):
    start: time
    end: time

    def include(self, moment: time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end  # they span midnight


def _hours(given: Any) -> QuietHours:
    clock = r"\s*([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])\s*"
    match = re.fullmatch(rf"{clock}[-–—~]{clock}", unicodedata.normalize("NFKC", str(given)))
    if not match:
        raise ValueError(say("settings.hours"))
    hours = QuietHours(time(int(match[1]) % 24, int(match[2])), time(int(match[3]) % 24, int(match[4])))
    if hours.start == hours.end:
        raise ValueError(say("settings.hours_all_day"))
    return hours


def _cron(expression: str) -> str:
    from bot.cron import trigger_for  # most commands never need APScheduler

    trigger_for(expression)
    return expression


class BotScheduleSettings(ScheduleSettings):
    cron: Annotated[str, AfterValidator(_cron)] = Field(default="0 3 * * *", validate_default=False)
    quiet_hours: Annotated[QuietHours, BeforeValidator(_hours)] | None = Field(
        default=QuietHours(time(23), time(8)), validate_default=False
    )


class McpSettings(Section):
    token: Credential = ""  # required by `dreambot mcp --http`


class BotSettings(Platforms, Settings):
    schedule: BotScheduleSettings = Field(default_factory=unset)
    mcp: McpSettings = Field(default_factory=unset)

    def secrets(self) -> list[str]:
        of_channels = [secret for channel in self.channels.values() for secret in channel.secrets()]
        return [*super().secrets(), self.mcp.token, *of_channels]
