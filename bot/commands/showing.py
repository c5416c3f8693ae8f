"""Commands that show how things stand."""

from dataclasses import dataclass
from functools import partial

from bot.commands.replies import Replies
from bot.commands.request import Request
from bot.delivery import attention
from bot.delivery.outbox import Outbox
from bot.ids import half_width
from bot.jobs.for_chats import ChatJobs
from bot.settings import BotSettings
from bot.views import digests
from bot.views.history import history
from bot.views.status import status
from reflection.engine import Engine
from reflection.wording import say


@dataclass
class Showing:
    engine: Engine[BotSettings]
    replies: Replies
    outbox: Outbox
    jobs: ChatJobs

    def help(self, request: Request) -> None:
        self.replies.tell(request, say("chat.help" if request.is_from_approver else "chat.help_for_strangers"))

    def pending(self, request: Request) -> None:
        self.jobs.tidy(
            request.chat, then=partial(attention.queue_waiting_cards, self.engine, self.outbox, request.chat)
        )

    def why(self, request: Request) -> None:
        words = request.command.argument or request.command.patch
        self.replies.post(request, digests.why(self.engine, words, request.audience))

    def issues(self, request: Request) -> None:
        self.replies.post(request, digests.issues(self.engine, settled_too=bool(request.command.argument)))

    def lessons(self, request: Request) -> None:
        self.engine.follow_files()
        self.replies.post(request, digests.lessons(self.engine, request.audience))

    def history(self, request: Request) -> None:
        self.replies.post(request, history(self.engine, half_width(request.command.argument)))

    def status(self, request: Request) -> None:
        self.replies.post(request, status(self.engine))
