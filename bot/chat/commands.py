"""What each chat command and button does, once for every platform. A button simply sends its typed twin."""

import asyncio
import logging
import re
import sqlite3
from collections.abc import Awaitable, Callable
from functools import partial

from bot.channels.base import Answer, Incoming
from bot.chat import attention, cards, digests
from bot.chat.parsing import parse
from bot.delivery.outbox import Chat
from bot.delivery.rate import Rate
from bot.delivery.router import Router
from bot.posts import Post, note
from bot.service.jobs import Jobs
from reflection.errors import BadSettings, Refused
from reflection.issues import tracking
from reflection.patches import review
from reflection.records.base import HOUR
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.report.summary import plain
from reflection.settings import MAX_HOURS
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARS = 4000
MAX_AGE_SECONDS = 15 * 60  # of a command that waited for the service to come back
COMMANDS_PER_MINUTE = 60  # from each approver
ANSWERS_PER_MINUTE = 10  # to all strangers together
WRONG_CODES_PER_HOUR = 5
OPEN_TO_ALL = ("pair", "help", "start")


class CommandHandler:
    """Takes in every message and press, and holds what outlasts a `Request`."""

    def __init__(self, router: Router, jobs: Jobs) -> None:
        self.router, self.jobs = router, jobs
        self.commands, self.warnings, self.strangers, self.wrong_codes = Rate(), Rate(), Rate(), Rate(HOUR)

    async def handle(self, incoming: Incoming) -> Answer:
        request = Request(self, incoming)
        try:
            await request.carry_out()
        except (Refused, BadSettings) as refusal:
            request.tell(str(refusal))
        except (OSError, sqlite3.Error) as error:
            log.exception("/%s failed", request.command.verb)
            request.tell(say("chat.failed", cause=plain(str(error))))
        return request.answer


class Request:
    """One command. `/name` is carried out by the method `do_name`."""

    def __init__(self, handler: CommandHandler, incoming: Incoming) -> None:
        self.handler, self.incoming, self.outbox, self.engine = (
            handler,
            incoming,
            handler.router.outbox,
            handler.router.engine,
        )
        self.chat, self.sender = Chat(incoming.channel, incoming.chat), (incoming.channel, incoming.user)
        self.is_approver = self.outbox.people.is_approver(*self.sender)
        self.command = parse(incoming.text[: MAX_MESSAGE_CHARS + 1], incoming.replying_to)
        self.answer = Answer()

    async def carry_out(self) -> None:
        action: Callable[[], Awaitable[None]] | None = getattr(self, f"do_{self.command.verb}", None)
        if not action and self.incoming.chat != self.incoming.user:
            return  # in a group, it is meant for someone else
        if self.is_approver and not self.handler.commands.allows(self.sender, COMMANDS_PER_MINUTE):
            if self.incoming.has_toast or self.handler.warnings.allows(self.sender, 1):
                self.tell(say("chat.too_fast"))
            return
        if not action:
            raise Refused(say("chat.hint"))
        if self.command.verb not in OPEN_TO_ALL:
            self._check_it_may_be_done()
        await action()

    def tell(self, words: str) -> None:
        """In a pop-up where a press has one, and otherwise in the chat."""
        if not (self.is_approver or self.handler.strangers.allows("anyone", ANSWERS_PER_MINUTE)):
            self.answer = Answer(ignored=True)
        elif self.incoming.has_toast:
            self._toast(words)
        elif self.is_approver:
            self._post(note(words))
        else:
            self.outbox.aside(self.chat, note(words))

    # For anyone

    async def do_help(self) -> None:
        self.tell(say("chat.help" if self.is_approver else "chat.help_for_strangers"))

    do_start = do_help

    async def do_pair(self) -> None:
        if self.handler.wrong_codes.count(self.sender) >= WRONG_CODES_PER_HOUR:
            raise Refused(say("chat.too_many_codes"))
        role = self.outbox.people.pair(self.incoming, self.command.argument)
        if not role:
            self.handler.wrong_codes.add(self.sender)
            raise Refused(say("chat.wrong_code"))
        log.info("%s: %s paired as %s", self.incoming.channel, self.incoming.user, role)
        self._post(note(say(f"chat.paired_{role}")))
        if role == "chat":
            if report := self.engine.store.report():
                self._post(note(report.summary))
            await self.do_pending()

    # Patches

    async def do_dream(self) -> None:
        started = self.handler.jobs.dream(self.chat, _hours(self.command.argument))
        self._post(note(say("chat.dreaming" if started else "chat.joining")))

    async def do_pending(self) -> None:
        await asyncio.to_thread(review.tidy, self.engine)
        waiting = [patch.id for patch in review.waiting(self.engine)]
        first, behind = waiting[: attention.PATCHES_WHEN_ASKED], waiting[attention.PATCHES_WHEN_ASKED :]
        if not waiting:
            self._post(note(say("chat.none_waiting")))
        for subject in first + attention.open_todos(self.engine)[: attention.TODOS_AT_A_TIME]:
            self.outbox.card(self.chat, subject, asked=True)
        if behind:
            self._post(note(say("chat.more_waiting", n=len(behind))))

    async def do_approve(self) -> None:
        await self._decide(self._only_subject(), partial(review.approve, by=self.incoming.name))

    async def do_reject(self) -> None:
        reject = partial(review.reject, by=self.incoming.name, reason=self.command.rest)
        await self._decide(self.command.subject, reject)

    async def do_undo(self) -> None:
        await self._decide(self._only_subject(), partial(review.undo, by=self.incoming.name))

    async def do_reopen(self) -> None:
        await self._decide(self._only_subject(), review.reopen)

    async def do_revise(self) -> None:
        patch = self.engine.store.patch(self.command.subject)
        if patch.status not in ("pending", *review.REOPENABLE):
            self._show(patch.id)
            raise Refused(say("review.already", id=patch.id, status=say(f"status.{patch.status}")))
        if self.command.rest:
            self.handler.jobs.revise(self.chat, patch.id, self.command.rest)
            self._post(note(say("chat.revising", id=patch.id)))
        else:
            self._post(note(say("chat.how_to_revise", id=patch.id, number=patch.number)))

    # To-dos

    async def do_done(self) -> None:
        self._noted(tracking.mark_done(self.engine, self._only_subject()))

    async def do_mute(self) -> None:
        self._noted(tracking.set_muted(self.engine, self._only_subject(), muted=True))

    async def do_unmute(self) -> None:
        self._noted(tracking.set_muted(self.engine, self._only_subject(), muted=False))

    # Looking back

    async def do_why(self) -> None:
        self._post(digests.why(self.engine, self.command.subject))

    async def do_issues(self) -> None:
        self._post(digests.issues(self.engine))

    async def do_history(self) -> None:
        self._post(digests.history(self.engine, self.command.argument))

    async def do_report(self) -> None:
        self.handler.jobs.report(self.chat)

    async def do_status(self) -> None:
        self._post(digests.status(self.engine))

    def _check_it_may_be_done(self) -> None:
        if not self.is_approver:
            raise Refused(say("chat.not_approver"))
        if self.command.verb != "dream" and self.outbox.people.is_summary_only(*self.chat):
            raise Refused(say("chat.summary_only"))
        if len(self.incoming.text) > MAX_MESSAGE_CHARS:
            raise Refused(say("chat.too_long", limit=MAX_MESSAGE_CHARS))
        if self.incoming.age > MAX_AGE_SECONDS:
            raise Refused(say("chat.too_old"))

    def _only_subject(self) -> str:
        """`/approve 41 42` must not look as if both were done."""
        if re.search(r"\d", self.command.rest):
            raise Refused(say("chat.one_at_a_time"))
        return self.command.subject

    async def _decide(self, subject: str, decision: Callable[..., Patch]) -> None:
        """Whether it worked or not, the card then shows how the patch stands."""
        name = self.engine.store.patch(subject).id
        try:
            patch = await asyncio.to_thread(decision, self.engine, name)
        finally:
            self._show(name)
        outcome = f"{name} {cards.outcome(self.engine, patch) or say('outcome.pending')}"
        has_problem = any(target.problem for target in patch.targets)
        if self.incoming.pressed and not has_problem:
            self._toast(outcome)
        elif self.incoming.pressed or self.outbox.messages_showing(self.chat, name):
            self.tell(outcome)
        else:
            self.answer.send_card()

    def _noted(self, issue: Issue) -> None:
        self._show(issue.id)
        words = say(f"issue.{self.command.verb}", id=issue.id)
        if self.incoming.pressed:
            self._toast(words)
        else:
            self.tell(words)

    def _show(self, subject: str) -> None:
        """Brings the pressed card, and every other card of this subject, up to date."""
        with self.engine.store.transaction():
            if self.incoming.message:
                self.outbox.remember(self.chat, self.incoming.message, subject)
            self.handler.router.collect()
            self.outbox.refresh(subject, pressed_in=self.chat if self.incoming.pressed else None)
        send_card = partial(self.outbox.card, self.chat, subject, asked=True)
        self.answer = Answer(card=cards.card_for(self.engine, subject), send_card=send_card)

    def _toast(self, words: str) -> None:
        self.answer = self.answer._replace(toast=words)

    def _post(self, post: Post) -> None:
        self.outbox.post(self.chat, post, asked=True)


def _hours(argument: str) -> int | None:
    if not argument:
        return None
    given = re.fullmatch(r"([0-9]{1,5}) ?(?:h|hours?|小时)?", argument.lower())
    if not (given and 0 < int(given[1]) <= MAX_HOURS):
        raise Refused(say("chat.bad_hours", limit=MAX_HOURS))
    return int(given[1])
