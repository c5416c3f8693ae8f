"""One command, with who sent it and where."""

from dataclasses import dataclass, field

from bot.channels.base import Incoming, PressResponse
from bot.commands.parsing import Command
from bot.delivery.outbox import Chat
from reflection.privacy.audience import Audience


@dataclass
class Request:
    incoming: Incoming
    command: Command
    is_from_approver: bool
    audience: Audience  # who reads the answer
    response: PressResponse = field(default_factory=PressResponse)  # filled in by `Replies`

    @property
    def chat(self) -> Chat:
        return Chat(self.incoming.channel, self.incoming.chat)

    @property
    def sender(self) -> tuple[str, str]:
        """The channel and the user, since two platforms may use the same id."""
        return self.incoming.channel, self.incoming.user

    @property
    def is_answered_by_its_card(self) -> bool:
        """True for a press with no toast. The changed card shows the outcome, and a message would only repeat it."""
        return self.incoming.pressed and not self.incoming.has_toast
