"""What a channel is to the rest of the bot."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from bot.posts import Post

HTTP_SECONDS = 30

Part = TypeVar("Part")


class TryLater(Exception):
    """An outage or a limit. The post stays in the outbox."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Undeliverable(Exception):
    """The platform will never take this post, so it must not block the others."""


class Evicted(Exception):
    """Another program has taken the connection, and taking it back would start a fight."""


class Incoming(NamedTuple):
    channel: str
    chat: str  # equal to `user` in a direct chat
    user: str
    name: str
    text: str  # for a press, the button's command
    pressed: bool = False
    has_toast: bool = False  # the platform shows a press's answer by itself
    message: str | None = None  # the pressed card, in the form that `edit` takes
    replying_to: str = ""  # the text of our own message that this one quotes
    age: float = 0


class Answer(NamedTuple):
    toast: str = ""
    card: Post | None = None  # what the pressed card should now be
    send_card: Callable[[], None] = lambda: None  # for a channel that finds it cannot change that card
    ignored: bool = False  # part of a stranger's flood, which is not worth even a toast


Handler = Callable[[Incoming], Awaitable[Answer]]


class Channel(ABC, Generic[Part]):
    name: str

    @abstractmethod
    def parts(self, post: Post) -> list[Part]:
        """The messages that carry the post, in order. The last has the buttons."""

    @abstractmethod
    async def send(self, chat: str, part: Part) -> str | None:
        """Returns a handle for `edit`, if the message can be changed later."""

    async def edit(self, chat: str, message: str, post: Post) -> bool:
        """Returns whether the message can be changed again."""
        return False

    async def listen(self, handle: Handler, connected: Callable[[], None]) -> None:
        """Runs for as long as the connection does. A channel that only sends returns at once."""
        return

    async def check(self) -> bool:
        """Tries the credentials, and raises if they fail. False if they cannot be tried without posting."""
        return False

    def per_minute(self, chat: str) -> int:
        return 20


def group_of(chat: str) -> str:
    """A topic of a Telegram group is written `GROUP:TOPIC`."""
    return chat.partition(":")[0]


def content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Undeliverable(str(error)) from None
