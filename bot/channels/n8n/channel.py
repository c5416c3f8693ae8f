"""A webhook that gets each dream and each decision as JSON."""

from typing import Any

from bot.channels.base import Channel
from bot.channels.web import Web
from bot.posts import Post
from bot.settings import N8nSettings
from reflection.store.database import Database


class N8n(Channel[dict[str, Any]]):
    name = "n8n"

    def __init__(self, settings: N8nSettings, notes: Database) -> None:
        self.settings, self.web = settings, Web()

    def per_minute(self, chat: str) -> int:
        return 120

    def parts(self, post: Post) -> list[dict[str, Any]]:
        return [post.payload or {}]

    async def send(self, chat: str, part: dict[str, Any]) -> None:
        await self.web.request("POST", self.settings.webhook_url, json=part, headers=self.settings.headers)
