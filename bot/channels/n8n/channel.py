"""Posts each event to the webhook."""

from typing import Any

from bot.channels.base import Channel
from bot.channels.n8n.settings import N8nSettings
from bot.channels.web import WebClient
from bot.posts import Post
from reflection.store.database import Database


def connect(settings: N8nSettings, store: Database) -> "N8n":
    return N8n(settings)


class N8n(Channel[dict[str, Any]]):
    name = N8nSettings.name

    def __init__(self, settings: N8nSettings) -> None:
        self.settings, self.web = settings, WebClient()

    def per_minute(self, chat: str) -> int:
        return 120

    def parts(self, post: Post) -> list[dict[str, Any]]:
        return [post.payload or {}]

    async def send(self, chat: str, part: dict[str, Any]) -> None:
        await self.web.request("POST", self.settings.webhook_url, json=part, headers=self.settings.headers)
