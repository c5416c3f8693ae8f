"""A WeCom group's webhook. It takes no buttons and hears nothing, so it gets the summary alone."""

from bot.channels.base import Channel
from bot.channels.web import Web
from bot.channels.wecom.errors import Body, succeeded
from bot.channels.wecom.markup import text_messages
from bot.posts import Post
from bot.settings import WebhookSettings
from reflection.store.database import Database


class Webhook(Channel[Body]):
    name = "wecom_webhook"

    def __init__(self, settings: WebhookSettings, notes: Database) -> None:
        self.url, self.web = settings.url, Web()

    def parts(self, post: Post) -> list[Body]:
        return text_messages(post.blocks)

    async def send(self, chat: str, part: Body) -> None:
        succeeded(await self.web.json("POST", self.url, json=part))
