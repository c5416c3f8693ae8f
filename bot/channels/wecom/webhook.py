"""A WeCom group's webhook. It has no buttons and receives nothing, so it gets only the summary."""

from bot.channels.base import Channel
from bot.channels.web import WebClient
from bot.channels.wecom.errors import Body, succeeded
from bot.channels.wecom.markup import text_messages
from bot.channels.wecom.settings import WebhookSettings
from bot.posts import Post


class Webhook(Channel[Body]):
    name = WebhookSettings.name

    def __init__(self, url: str) -> None:
        self.url, self.web = url, WebClient()

    def parts(self, post: Post) -> list[Body]:
        return text_messages(post.blocks)

    async def send(self, chat: str, part: Body) -> None:
        succeeded(await self.web.json("POST", self.url, json=part))
