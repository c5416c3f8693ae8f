"""Answers a message that is no command. A question gets its answer, and anything else a card or a button."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot import schedule
from bot.commands.parsing import Command
from bot.commands.replies import Replies
from bot.commands.request import Request
from bot.jobs.for_chats import ChatJobs
from bot.posts import Button, Post, quote, text, text_post
from reflection.engine import Engine
from reflection.ids import number_in
from reflection.records.meaning import Meaning
from reflection.report.patch_views import words_of
from reflection.report.titles import title_of
from reflection.wording import say

ONLY_SHOW = ("why", "pending", "issues", "lessons", "report", "history", "status")
MAKE_A_CARD = ("teach", "revise", "fix")  # from the owner's own words, and never the model's
ARE_ON_THE_CARD = ("approve", "reject")


@dataclass
class Talking:
    engine: Engine
    replies: Replies
    jobs: ChatJobs
    run: Callable[[Request], None]

    def understand(self, request: Request) -> None:
        self.jobs.understand(request.chat, request.incoming.text, request.audience, partial(self._answer, request))

    def _answer(self, request: Request, meaning: Meaning) -> None:
        if meaning.verb in ONLY_SHOW or (meaning.verb in MAKE_A_CARD and not meaning.is_a_guess):
            self.run(replace(request, command=_command_for(meaning, request.incoming.text)))
        elif meaning.verb in ARE_ON_THE_CARD:
            self.replies.card(request, meaning.subject)
        elif meaning.verb in ("help", "teach"):
            self.replies.post(request, text_post(say(f"talk.{meaning.verb}")))
        else:
            self.replies.post(request, self._offer(meaning))

    def _offer(self, meaning: Meaning) -> Post:
        """A button that sends the command, under what it would be about."""
        if meaning.subject.startswith("issue"):
            number, about = number_in(meaning.subject, "issue"), title_of(self.engine.store.issues.get(meaning.subject))
        elif meaning.subject:
            number, about = (
                number_in(meaning.subject, "patch"),
                words_of(self.engine.store.patches.get(meaning.subject)),
            )
        else:
            number, about = min(max(meaning.days, 0), schedule.MAX_PAUSE_DAYS) or schedule.USUAL_PAUSE_DAYS, ""
        command = "/dream" if meaning.verb == "dream" else f"/{meaning.verb} {number}"
        question = text(say(f"talk.{meaning.verb}", id=meaning.subject, days=number, command=command))
        return Post(
            blocks=[question, quote(about)] if about else [question], buttons=[[Button(say("talk.yes"), command)]]
        )


def _command_for(meaning: Meaning, message: str) -> Command:
    if meaning.verb == "revise":
        return Command("revise", message, meaning.subject, is_wish=True)
    return Command(meaning.verb, message if meaning.verb == "teach" else meaning.subject)
