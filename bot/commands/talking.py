"""Answers a message that is no command. A question gets its answer, and anything else a card or a button."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.commands.parsing import Command
from bot.commands.plain_words import days_mentioned_in
from bot.commands.replies import Replies
from bot.commands.request import Request
from bot.jobs.for_chats import ChatJobs
from bot.posts import Button, Post, quote, text, text_post
from reflection import pausing
from reflection.engine import Engine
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
        if meaning.is_a_guess:
            meaning = meaning._replace(days=days_mentioned_in(request.incoming.text))
        if meaning.verb in ONLY_SHOW or self._only_makes_a_card(meaning):
            self.run(replace(request, command=_command_for(meaning, request.incoming.text)))
        elif meaning.verb in ARE_ON_THE_CARD:
            self.replies.card(request, meaning.subject)
        elif meaning.verb in ("help", "teach"):
            self.replies.post(request, text_post(say(f"talk.{meaning.verb}")))
        else:
            self.replies.post(request, self._offer(meaning))

    def _only_makes_a_card(self, meaning: Meaning) -> bool:
        """To revise a waiting patch would also take its card away."""
        if meaning.verb == "revise" and self.engine.store.patches.get(meaning.subject).status == "pending":
            return False
        return meaning.verb in MAKE_A_CARD and not meaning.is_a_guess

    def _offer(self, meaning: Meaning) -> Post:
        if meaning.verb == "dream":
            return _with_a_button("dream", "/dream")
        if meaning.verb == "pause":
            days = min(meaning.days, pausing.MAX_DAYS) if meaning.days > 0 else pausing.USUAL_DAYS
            return _with_a_button("pause", f"/pause {days}", days=days)
        if meaning.subject.startswith("issue"):
            issue = self.engine.store.issues.get(meaning.subject)
            return _with_a_button(meaning.verb, f"/{meaning.verb} {issue.number}", title_of(issue))
        patch = self.engine.store.patches.get(meaning.subject)
        return _with_a_button(meaning.verb, f"/{meaning.verb} {patch.number}", words_of(patch))


def _with_a_button(verb: str, command: str, about: str = "", **values: object) -> Post:
    """The question names no patch, or a reply to it would be taken as a wish for that one."""
    question = text(say(f"talk.{verb}", command=command, **values))
    return Post(blocks=[question, quote(about)] if about else [question], buttons=[[Button(say("talk.yes"), command)]])


def _command_for(meaning: Meaning, message: str) -> Command:
    if meaning.verb == "revise":
        return Command("revise", message, meaning.subject, is_wish=True)
    return Command(meaning.verb, message if meaning.verb == "teach" else meaning.subject)
