"""Commands that start slow work. The job sends the result when it is done."""

import re
from dataclasses import dataclass

from bot.commands.replies import Replies
from bot.commands.request import Request
from bot.commands.scopes import without_a_stop, without_options
from bot.ids import half_width, leading_ids
from bot.jobs.dreams import Dreams
from bot.jobs.for_chats import ChatJobs
from bot.posts import text_post
from reflection.errors import Refused
from reflection.settings import MAX_HOURS
from reflection.wording import say


@dataclass
class StartingJobs:
    replies: Replies
    dreams: Dreams
    jobs: ChatJobs

    def dream(self, request: Request) -> None:
        started = self.dreams.start_or_join(request.chat, _hours(half_width(request.command.argument)))
        self.replies.post(request, text_post(say("chat.dreaming" if started else "chat.joining")))

    def teach(self, request: Request) -> None:
        if not (lesson := request.command.argument):
            raise Refused(say("chat.what_to_teach"))
        lesson, stop = without_a_stop(lesson)
        words, scope = without_options(lesson)
        self.jobs.teach(request.chat, words, scope.options + stop)
        self.replies.post(request, text_post(say("chat.teaching")))

    def share(self, request: Request) -> None:
        if not request.command.argument.startswith(
            ("/", "~")
        ):  # the service has no folder of the owner's to start from
            raise Refused(say("chat.which_project"))
        self.jobs.share(request.chat, request.command.argument)
        self.replies.post(request, text_post(say("chat.teaching")))

    def forget(self, request: Request) -> None:
        self.jobs.forget(request.chat, _what_to_forget(request.command.argument))
        self.replies.post(request, text_post(say("forget.working")))

    def report(self, request: Request) -> None:
        self.jobs.report(request.chat)


def _hours(argument: str) -> int | None:
    if not argument:
        return None
    given = re.fullmatch(r"([0-9]{1,5})\s?(?:h|hours?|小时)?", argument.lower())
    if not (given and 0 < int(given[1]) <= MAX_HOURS):
        raise Refused(say("chat.bad_hours", limit=MAX_HOURS))
    return int(given[1])


def _what_to_forget(argument: str) -> str:
    """One issue or one session, as `dreambot forget` takes it."""
    if session := re.fullmatch(r"(?:--|—)?session[ =]+(\S+)", half_width(argument)):  # a phone turns -- into a dash
        return f"--session={session[1]}"
    issues, rest = leading_ids(argument, "issue")
    if len(issues) != 1 or rest.strip():
        raise Refused(say("forget.what"))
    return issues[0]
