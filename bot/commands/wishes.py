"""After Revise is pressed, that person's next message in that chat says what should change."""

import time

from bot.channels.base import Incoming

WISH_MINUTES = 10


class AwaitedWishes:
    def __init__(self) -> None:
        self.awaited: dict[tuple[str, str, str], tuple[str, float]] = {}  # the patch, and until when

    def expect(self, incoming: Incoming, patch: str) -> None:
        self.awaited[_person_in_chat(incoming)] = patch, time.monotonic() + 60 * WISH_MINUTES

    def patch_for(self, incoming: Incoming) -> str:
        """The patch that the message may be a wish for, if any."""
        patch, until = self.awaited.get(_person_in_chat(incoming), ("", 0))
        return patch if time.monotonic() < until else ""

    def cancel(self, incoming: Incoming) -> None:
        self.awaited.pop(_person_in_chat(incoming), None)


def _person_in_chat(incoming: Incoming) -> tuple[str, str, str]:
    return incoming.channel, incoming.chat, incoming.user
