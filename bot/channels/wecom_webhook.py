"""A WeCom group's webhook. It takes no buttons and hears nothing, so it gets the summary alone."""

from bot.channels import wecom
from bot.channels.base import Channel
from bot.channels.web import Web
from bot.posts import Post
from bot.settings import WebhookSettings
from reflection.store.database import Database

MAX_BYTES = 2048


class Webhook(Channel[str]):
    name = "wecom_webhook"

    def __init__(self, settings: WebhookSettings, notes: Database) -> None:
        self.url, self.web = settings.url, Web()

    def parts(self, post: Post) -> list[str]:
        return wecom.plain_texts(post.blocks, MAX_BYTES)

    async def send(self, chat: str, part: str) -> None:
        wecom.succeeded(await self.web.json("POST", self.url, json={"msgtype": "text", "text": {"content": part}}))
