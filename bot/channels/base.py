"""What a channel is to the rest of the bot."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from bot.posts import Post

HTTP_SECONDS = 30

Part = TypeVar("Part")


class TryLater(Exception):
    """An outage or a limit, which every post would meet. The post stays in the outbox."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class UnclearFailure(TryLater):
    """An outage, or else a refusal of this one post, such as HTTP 500. Only sending another post can tell."""


class Undeliverable(Exception):
    """The platform will never take this post, so it is dropped."""


class Evicted(Exception):
    """Another program has taken the connection. Reconnecting would make the two evict each other for ever."""


class Incoming(NamedTuple):
    """A message, or the press of a button."""

    channel: str
    chat: str
    user: str
    name: str
    text: str  # for a press, the button's command
    is_private: bool = False  # the platform says that only the user and the bot are in this chat
    pressed: bool = False
    has_toast: bool = False  # the platform shows a press's answer by itself
    message: str | None = None  # the pressed card, in the form that `edit` takes
    replying_to: str = ""  # the text of our own message that this one quotes
    addressed: bool = True  # False for a group's message that neither mentions the bot nor replies to it
    age: float = 0


class PressResponse(NamedTuple):
    """What a channel shows at once for a press. Every other answer goes through the outbox."""

    toast: str = ""
    card: Post | None = None  # what the pressed card should now be
    send_card: Callable[[], None] = lambda: None  # queues that card, if the old one cannot be changed; blocks
    ignored: bool = False  # a stranger is over the rate limit, and gets no toast


Handler = Callable[[Incoming], Awaitable[PressResponse]]
OnConnected = Callable[[], Awaitable[None]]


class Channel(ABC, Generic[Part]):
    """Its plain methods run in the worker thread. Its coroutines reach the database and files through `in_worker`."""

    name: str

    @abstractmethod
    def parts(self, post: Post) -> list[Part]:
        """The messages that carry the post, each within the platform's limits. The last has the buttons."""

    @abstractmethod
    async def send(self, chat: str, part: Part) -> str | None:
        """Returns a handle for `edit`, if the message can be changed later."""

    async def edit(self, chat: str, message: str, post: Post) -> bool:
        """Returns whether the message can be changed again."""
        return False

    async def listen(self, handle: Handler, connected: OnConnected) -> None:
        """Runs for as long as the connection does. A channel that only sends returns at once."""
        return

    async def check(self) -> bool:
        """Tries the credentials, and raises if they fail. False if they cannot be tried without posting."""
        return False

    def per_minute(self, chat: str) -> int:
        """How many messages the chat may be sent. The default is a cautious one."""
        return 20


def group_of(chat: str) -> str:
    """The chat without its topic: a topic of a group is written `GROUP:TOPIC`."""
    return chat.partition(":")[0]


def content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Undeliverable(str(error)) from None
