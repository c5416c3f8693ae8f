import asyncio
from collections import defaultdict

from bot.channels.base import Channel
from bot.channels.pages import PageLimit, pages
from bot.posts import Post

MAX_CHARS = 120


def connect(settings, store):
    return Pigeon()


class Pigeon(Channel[Post]):
    name = "pigeon"

    def __init__(self):
        self.sent, self.handle = defaultdict(list), None

    def per_minute(self, chat):
        return 1000

    def parts(self, post):
        *earlier, last = pages(post.blocks, PageLimit(MAX_CHARS, len, markup_per_block=0))
        return [*(Post(blocks=page) for page in earlier), Post(blocks=last, buttons=post.buttons)]

    async def send(self, chat, part):
        self.sent[chat].append(part)

    async def listen(self, handle, connected):
        self.handle = handle
        await asyncio.Event().wait()
