"""What each chat command and button does, once for every platform. A button simply sends its typed twin."""

import asyncio
import logging
import re
import sqlite3
import unicodedata
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from bot import cards, digests
from bot.channels.base import Answer, Incoming
from bot.jobs import Jobs
from bot.outbox import Chat, Outbox
from bot.posts import Post, note
from bot.rate import Rate
from reflection import review, tracking
from reflection.errors import BadSettings, Refused
from reflection.records import HOUR, Issue, Patch
from reflection.settings import MAX_HOURS
from reflection.summary import plain
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARS = 4000
MAX_AGE_SECONDS = 15 * 60  # of a command that waited for the service to come back
COMMANDS_PER_MINUTE = 60
STRANGERS_PER_MINUTE = 10  # all of them together
WRONG_CODES_PER_HOUR = 5
CARDS_PER_PENDING = 10
MENU = ("dream", "pending", "issues", "history", "report", "status", "help")
OPEN_TO_ALL = ("pair", "help", "start")
COMMAND = re.compile(
    r"[/／](?P<verb>[A-Za-zＡ-Ｚａ-ｚ]+)(?:@\w+)?\s*(?P<subject>[#＃]?\s?[^\s,，:：]*)[\s,，:：]*(?P<rest>.*)", re.S
)


@dataclass
class Desk:
    """Decides who is heard, and hands what they said to a `Request`."""

    outbox: Outbox
    jobs: Jobs
    commands: Rate = field(default_factory=Rate)
    wrong_codes: Rate = field(default_factory=lambda: Rate(HOUR))

    async def handle(self, incoming: Incoming) -> Answer:
        request = Request(self, incoming)
        is_approver = self.outbox.people.is_approver(incoming.channel, incoming.user)
        if is_approver:
            is_heard = self.commands.allows((incoming.channel, incoming.user), COMMANDS_PER_MINUTE)
        else:  # chatter must not use up the allowance of someone who is pairing
            is_heard = self.commands.allows(request.verb == "pair", STRANGERS_PER_MINUTE)
        if not is_heard:
            return Answer(say("chat.too_fast"))
        try:
            await request.carry_out(is_approver=is_approver)
        except (Refused, BadSettings) as refusal:
            request.tell(str(refusal))
        except (OSError, sqlite3.Error) as error:
            log.exception("/%s failed", request.verb)
            request.tell(say("chat.failed", cause=plain(str(error))))
        return request.answer


class Request:
    def __init__(self, desk: Desk, incoming: Incoming) -> None:
        self.desk, self.incoming, self.outbox, self.engine = desk, incoming, desk.outbox, desk.outbox.engine
        self.chat = Chat(incoming.channel, incoming.chat)
        self.verb = self.subject = self.rest = ""
        self.answer = Answer()
        words = incoming.text[: MAX_MESSAGE_CHARS + 1].strip()
        if match := COMMAND.fullmatch(words):
            self.verb, self.subject = (unicodedata.normalize("NFKC", match[part]) for part in ("verb", "subject"))
            self.verb, self.subject, self.rest = self.verb.lower(), self.subject.replace(" ", ""), match["rest"]
        elif words and (patch := re.search(r"patch-\d+", incoming.replying_to)):
            self.verb, self.subject, self.rest = "revise", patch[0], words

    async def carry_out(self, *, is_approver: bool) -> None:
        action: Callable[[], Awaitable[None]] | None = getattr(self, f"do_{self.verb}", None)
        if not action:
            if self.incoming.chat == self.incoming.user:  # in a group it may be meant for someone else
                self.tell(say("chat.hint"))
            return
        if self.verb not in OPEN_TO_ALL:
            if not is_approver:
                raise Refused(say("chat.not_approver"))
            if self.verb != "dream" and self.outbox.people.is_summary_only(*self.chat):
                raise Refused(say("chat.summary_only"))
        if len(self.incoming.text) > MAX_MESSAGE_CHARS:
            raise Refused(say("chat.too_long", limit=MAX_MESSAGE_CHARS))
        if self.incoming.age > MAX_AGE_SECONDS:
            raise Refused(say("chat.too_old"))
        await action()

    def tell(self, words: str, *, card_says_it: bool = False) -> None:
        """In a pop-up where a press has one, and otherwise in the chat."""
        self.answer = self.answer._replace(toast=words)
        if not (self.incoming.has_toast or card_says_it):
            self._post(note(words))

    async def do_help(self) -> None:
        self._post(note(say("chat.help")))

    do_start = do_help

    async def do_pair(self) -> None:
        sender = self.incoming.channel, self.incoming.user
        if self.desk.wrong_codes.count(sender) >= WRONG_CODES_PER_HOUR:
            raise Refused(say("chat.too_many_codes"))
        role = self.outbox.people.pair(self.incoming, unicodedata.normalize("NFKC", self.subject + self.rest))
        if not role:
            self.desk.wrong_codes.add(sender)
            raise Refused(say("chat.wrong_code"))
        log.info("%s paired a %s on %s", self.incoming.user, role, self.incoming.channel)
        self._post(note(say(f"chat.paired_{role}")))
        if role == "chat":
            if report := self.engine.store.report():
                self._post(note(report.summary))
            await self.do_pending()

    async def do_dream(self) -> None:
        hours = re.fullmatch(r"([0-9]{1,5})(?:h|小时)?|", self.subject.lower())
        if not hours or (hours[1] and not 0 < int(hours[1]) <= MAX_HOURS):
            raise Refused(say("chat.bad_hours", limit=MAX_HOURS))
        started = self.desk.jobs.dream(int(hours[1] or 0), asker=self.chat)
        self._post(note(say("chat.dreaming" if started else "chat.joining")))

    async def do_pending(self) -> None:
        await asyncio.to_thread(review.tidy, self.engine)
        waiting = review.waiting(self.engine)
        for patch in waiting[:CARDS_PER_PENDING]:
            self.outbox.add(self.chat, "card", patch.id, asked=True)
        if not waiting or len(waiting) > CARDS_PER_PENDING:
            self._post(
                note(say("chat.more_waiting" if waiting else "chat.none_waiting", n=len(waiting) - CARDS_PER_PENDING))
            )

    async def do_approve(self) -> None:
        await self._decide(review.approve, self.incoming.name)

    async def do_reject(self) -> None:
        await self._decide(review.reject, self.incoming.name, self.rest)

    async def do_undo(self) -> None:
        await self._decide(review.undo, self.incoming.name)

    async def do_reopen(self) -> None:
        await self._decide(review.reopen)

    async def do_revise(self) -> None:
        patch = self.engine.store.patch(self.subject)
        if self.rest:
            self.desk.jobs.revise(self.chat, patch.id, self.rest)
        self._post(note(say("chat.revising" if self.rest else "chat.how_to_revise", id=patch.id, number=patch.number)))

    async def do_why(self) -> None:
        self._post(digests.why(self.engine, self.subject))

    async def do_issues(self) -> None:
        self._post(digests.issues(self.engine))

    async def do_done(self) -> None:
        self._noted(tracking.mark_done(self.engine, self.subject))

    async def do_mute(self) -> None:
        self._noted(tracking.set_muted(self.engine, self.subject, muted=True))

    async def do_unmute(self) -> None:
        self._noted(tracking.set_muted(self.engine, self.subject, muted=False))

    async def do_history(self) -> None:
        self._post(digests.history(self.engine, self.subject))

    async def do_report(self) -> None:
        self.desk.jobs.report(self.chat)

    async def do_status(self) -> None:
        self._post(digests.status(self.engine))

    async def _decide(self, decision: Callable[..., Patch], *arguments: str) -> None:
        """Whether it worked or not, the card then shows how the patch stands."""
        name = self.engine.store.patch(self.subject).id
        try:
            patch = await asyncio.to_thread(decision, self.engine, name, *arguments)
        finally:
            self._show(name)
        if self.incoming.pressed or self.outbox.messages_showing(self.chat, name):
            outcome = f"{name} {cards.outcome(self.engine, patch) or say('outcome.pending')}"
            went_through = not any(target.problem for target in patch.targets)
            self.tell(outcome, card_says_it=self.incoming.pressed and went_through)
        else:
            self.answer.send_card()

    def _noted(self, issue: Issue) -> None:
        self._show(issue.id)
        self.tell(say(f"issue.{self.verb}", id=issue.id), card_says_it=self.incoming.pressed)

    def _show(self, subject: str) -> None:
        if self.incoming.message:
            self.outbox.remember(self.chat, self.incoming.message, subject)
        self.outbox.collect()
        self.outbox.refresh(subject)
        send_card = partial(self.outbox.add, self.chat, "card", subject, asked=True)
        self.answer = Answer(card=cards.card_for(self.engine, subject), send_card=send_card)

    def _post(self, post: Post) -> None:
        self.outbox.post(self.chat, post, asked=True)
