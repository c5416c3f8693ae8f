"""The `n8n` section of the settings."""

from typing import Annotated

from pydantic import Field

from bot.channels.settings import ChannelSettings, matching
from reflection.setting_types import WebAddress

HeaderName = Annotated[str, matching(r"[A-Za-z0-9_-]+", "header")]
HeaderValue = Annotated[str, matching(r"[ -~]*", "header")]


class N8nSettings(ChannelSettings):
    name, takes_events = "n8n", True

    webhook_url: WebAddress = Field(default="", repr=False)
    headers: dict[HeaderName, HeaderValue] = Field(default={}, repr=False)

    def secrets(self) -> list[str]:
        values = self.headers.values()
        return [self.webhook_url, *values, *(value.rpartition(" ")[2] for value in values)]

    def is_on(self) -> bool:
        return bool(self.webhook_url)
