"""What each chat command does, once for every platform. A button sends a command, just as if it were typed."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.actions import decisions
from bot.actions.connecting import connect_profiles
from bot.channels.base import Incoming, PressResponse
from bot.commands.parsing import VERBS_WITH_TEXT, parse
from bot.delivery import attention
from bot.delivery.outbox import Chat
from bot.delivery.router import Router
from bot.ids import leading_ids, narrow, parse_ids, starts_with_number
from bot.jobs.for_chats import FAILURES, Jobs
from bot.posts import Post, quote, text_post
from bot.rate import RateLimit
from bot.settings import BotSettings
from bot.views import cards, digests, owner
from bot.views.status import status
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.ids import number_in
from reflection.patches.sources.scoping import change_profiles, profiles_chosen_by
from reflection.privacy.audience import may_see
from reflection.records.base import HOUR
from reflection.records.report import Summary
from reflection.report.titles import plain
from reflection.settings import MAX_HOURS
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARS = 4000
MAX_AGE_SECONDS = 15 * 60  # of a command that waited for the service to come back
WISH_MINUTES = 10  # after Revise is pressed
COMMANDS_PER_MINUTE = 60  # from each approver
ANSWERS_PER_MINUTE = 10  # to all strangers together
WRONG_CODES_PER_HOUR = 5
OPEN_TO_ALL = ("pair", "help", "start")


class CommandHandler:
    """Handles every message and press, in the worker thread. It holds the state that outlasts one command."""

    def __init__(self, engine: Engine[BotSettings], router: Router, jobs: Jobs) -> None:
        self.engine, self.router, self.jobs = engine, router, jobs
        self.commands, self.warnings, self.strangers = RateLimit(), RateLimit(), RateLimit()
        self.wrong_codes = RateLimit(HOUR)
        self.revising: dict[tuple[Chat, str], tuple[str, float]] = {}  # whose wish is awaited: the patch, until when

    def handle(self, incoming: Incoming) -> PressResponse:
        context = CommandContext(self, incoming)
        try:
            context.run()
        except FAILURES as failure:
            context.tell(_explained(failure))
        return context.response


class CommandContext:
    """One command, with who sent it and where. `/name` is carried out by the method `do_name`."""

    def __init__(self, handler: CommandHandler, incoming: Incoming) -> None:
        self.handler, self.incoming, self.engine = handler, incoming, handler.engine
        self.outbox, self.people = handler.router.outbox, handler.router.people
        self.chat, self.user = Chat(incoming.channel, incoming.chat), (incoming.channel, incoming.user)
        self.is_approver = self.people.is_approver(*self.user)
        self.audience = self.people.audience_of(*self.chat)
        patch, until = handler.revising.get((self.chat, incoming.user), ("", 0))
        revising = patch if time.monotonic() < until else ""
        words = incoming.text[: MAX_MESSAGE_CHARS + 1]
        self.command = parse(words, incoming.replying_to, addressed=incoming.addressed, revising=revising)
        self.response = PressResponse()

    def run(self) -> None:
        action: Callable[[], None] | None = getattr(self, f"do_{self.command.verb}", None)
        is_direct = self.incoming.chat == self.incoming.user
        if not (action or is_direct or (self.incoming.addressed and self.is_approver)):
            return  # in a group, it is meant for someone else
        if self.is_approver and not self.handler.commands.allows(self.user, COMMANDS_PER_MINUTE):
            if self.incoming.has_toast or self.handler.warnings.allows(self.user, 1):
                self.tell(say("chat.too_fast"))
            return
        if not action:
            raise Refused(say("chat.hint"))
        if self.command.verb not in OPEN_TO_ALL:
            self._check_permission()
        action()

    def tell(self, words: str) -> None:
        """Answers in a pop-up where a press has one, and otherwise in the chat."""
        if not (self.is_approver or self.handler.strangers.allows("anyone", ANSWERS_PER_MINUTE)):
            self.response = PressResponse(ignored=True)
        elif self.incoming.has_toast:
            self.response = self.response._replace(toast=words)
        elif self.is_approver:
            self._post(text_post(words))
        else:
            self.outbox.post_to_stranger(self.chat, text_post(words))

    # For anyone

    def do_help(self) -> None:
        self.tell(say("chat.help" if self.is_approver else "chat.help_for_strangers"))

    do_start = do_help

    def do_pair(self) -> None:
        if self.handler.wrong_codes.count(self.user) >= WRONG_CODES_PER_HOUR:
            raise Refused(say("chat.too_many_codes"))
        self.handler.router.route_events()  # or a dream that has just ended would be told twice
        role = self.people.pair(self.incoming, narrow(self.command.argument))
        if not role:
            self.handler.wrong_codes.add(self.user)
            raise Refused(say("chat.wrong_code"))
        log.info("%s: %s paired as %s", self.incoming.channel, self.incoming.user, role)
        self._post(text_post(say(f"chat.paired_{role}")))
        if role == "chat":
            self.handler.jobs.tidy(self.chat, then=self._catch_up)

    # Deciding

    def do_dream(self) -> None:
        started = self.handler.jobs.dream(self.chat, _hours(narrow(self.command.argument)))
        self._post(text_post(say("chat.dreaming" if started else "chat.joining")))

    def do_pending(self) -> None:
        self.handler.jobs.tidy(self.chat, then=self._send_cards)

    def _decide(self) -> None:
        """Checks every id before it touches one. If a write then fails, it stops and says how far it got."""
        names, reason = self._checked_ids()
        lines, has_problem = [], False
        for position, name in enumerate(names):
            try:
                decided = self._decide_one(name, reason)
            except FAILURES as failure:
                cause, untried = _explained(failure), names[position + 1 :]
                lines.append(say("ids.stopped", id=name, cause=cause) if len(names) > 1 else cause)
                lines += [say("ids.untried", ids=untried)] if untried else []
                has_problem = True
                break
            lines.append(decided.line)
            has_problem |= decided.has_problem
        if has_problem or self.incoming.has_toast or not self.incoming.pressed:  # otherwise the card says it all
            self.tell("\n".join(lines))
        if self.incoming.pressed:  # other cards follow from the decision's event
            self._refresh_pressed_card(names[0])

    def _decide_one(self, name: str, reason: str) -> decisions.Decided:
        """Asking Hermes takes seconds, so a job does it and then answers in the chat."""
        verb = self.command.verb
        if verb == "done" and self.engine.set_up().can_check(self.engine.store.issues.get(name)):
            self.handler.jobs.done_if_mended(self.chat, name)
            return decisions.Decided(say("cure.checking", id=name))
        decided = decisions.decide(self.engine, verb, name, self.incoming.name, reason)
        if decided.needs_check:
            with suppress(Refused):  # too many jobs; it is applied all the same, and its card says what to restart
                self.handler.jobs.check_patch(self.chat, name)
        return decided

    do_approve = do_reject = do_undo = do_reopen = do_done = do_mute = do_unmute = _decide

    def do_revise(self) -> None:
        (name, *others), wish = self._checked_ids()
        if others:
            raise Refused(say("chat.one_at_a_time"))
        if wish:
            self.handler.jobs.revise(self.chat, name, wish)
            self._post(text_post(say("chat.revising", id=name)))
        else:
            self.handler.revising[self.chat, self.incoming.user] = name, time.monotonic() + 60 * WISH_MINUTES
            wording = "chat.ask_wish" if self.incoming.chat == self.incoming.user else "chat.ask_wish_in_group"
            self._post(text_post(say(wording, id=name, number=number_in(name, "patch"), minutes=WISH_MINUTES)))

    def do_profiles(self) -> None:
        ids, words = leading_ids(narrow(self.command.argument), "patch")
        if not ids and self.command.patch:
            ids = [self.command.patch]
        known = self.engine.profiles()
        if len(ids) != 1 or not (chosen := profiles_chosen_by(words, known)):
            raise Refused(say("chat.which_profiles", known=[plain(profile.name) for profile in known]))
        self._check_privacy(ids)
        try:
            self.outbox.card(self.chat, change_profiles(self.engine.review, ids[0], chosen).id, asked=True)
            self.handler.router.route_events()  # now, or its event would send the new card a second time
        finally:
            if self.incoming.pressed:
                self._refresh_pressed_card(ids[0])

    def do_teach(self) -> None:
        if not self.command.argument:
            raise Refused(say("chat.what_to_teach"))
        self.handler.jobs.teach(self.chat, self.command.argument)
        self._post(text_post(say("chat.teaching")))

    def do_connect(self) -> None:
        """The button adds the number of its card."""
        outcome = connect_profiles(self.engine)
        self._post(Post(blocks=[quote("\n".join([*outcome.refused, *outcome.done]))]))
        for patch in self.engine.review.waiting():
            self.outbox.refresh(patch.id)  # it takes effect sooner now
        ids, _ = leading_ids(self.command.argument, "patch")
        if ids and self.incoming.pressed:
            self._refresh_pressed_card(ids[0])

    def do_owner(self) -> None:
        if not self.command.argument:
            self.outbox.card(self.chat, owner.SUBJECT, asked=True)
            return
        answer = owner.choose(self.engine, narrow(self.command.argument))
        if self.incoming.has_toast or not self.incoming.pressed:
            self.tell(answer)
        if self.incoming.pressed:
            self._refresh_pressed_card(owner.SUBJECT)

    def do_forget(self) -> None:
        session = re.fullmatch(r"(?:--|—)?session[ =]+(\S+)", narrow(self.command.argument))
        issues, rest = leading_ids(self.command.argument, "issue")
        if not session and (len(issues) != 1 or rest.strip()):
            raise Refused(say("forget.what"))
        self.handler.jobs.forget(self.chat, f"--session={session[1]}" if session else issues[0])
        self._post(text_post(say("forget.working")))

    def do_cancel(self) -> None:
        self._stop_awaiting_wish()
        self.tell(say("chat.cancelled"))

    # Looking back

    def do_why(self) -> None:
        self._post(digests.why(self.engine, self.command.argument or self.command.patch, self.audience))

    def do_issues(self) -> None:
        self._post(digests.issues(self.engine))

    def do_lessons(self) -> None:
        self._post(digests.lessons(self.engine, self.audience))

    def do_history(self) -> None:
        self._post(digests.history(self.engine, narrow(self.command.argument)))

    def do_report(self) -> None:
        self.handler.jobs.report(self.chat)

    def do_status(self) -> None:
        self._post(status(self.engine))

    def _check_permission(self) -> None:
        if not self.is_approver:
            raise Refused(say("chat.not_approver"))
        if self.command.verb != "dream" and self.people.is_summary_only(*self.chat):
            raise Refused(say("chat.summary_only"))
        if len(self.incoming.text) > MAX_MESSAGE_CHARS:
            raise Refused(say("chat.too_long", limit=MAX_MESSAGE_CHARS))
        if self.incoming.age > MAX_AGE_SECONDS:
            raise Refused(say("chat.too_old"))

    def _checked_ids(self) -> tuple[list[str], str]:
        """The ids that the command names, or that of the card that it quotes, and its reason or wish."""
        verb, words, quoted, is_wish = self.command
        kind, with_text = decisions.id_kind_of(verb), verb in VERBS_WITH_TEXT
        self._stop_awaiting_wish()
        names_no_id = is_wish or not words or (with_text and not starts_with_number(words))
        if quoted and kind == "patch" and names_no_id:
            names, text = [quoted], words
        else:
            names, text = parse_ids(words, kind, with_text=with_text)
        if text and quoted and quoted not in names:  # in `/reject 2 steps are wrong`, 2 may be no id
            raise Refused(say("ids.not_the_quoted", id=quoted))
        self._check_privacy(names if kind == "patch" else [])
        try:
            return decisions.checked(self.engine, verb, names, text), text
        except Refused:
            if self.incoming.pressed:  # the pressed card is out of date
                self._refresh_pressed_card(names[0])
            raise

    def _check_privacy(self, patches: list[str]) -> None:
        """What is not shown in a group cannot be decided there either."""
        if not all(may_see(self.audience, self.engine.store.patches.get(name)) for name in patches):
            raise Refused(say("card.private"))

    def _stop_awaiting_wish(self) -> None:
        self.handler.revising.pop((self.chat, self.incoming.user), None)

    def _catch_up(self) -> None:
        """Gives a new chat the latest summary, unless patches were decided since, and the cards that wait."""
        report = self.engine.store.dreams.report()
        if report and report.metrics.patches_waiting == len(self.engine.review.waiting()):
            self.outbox.summary(self.chat, Summary(text=report.summary), asked=True)
        self._send_cards()

    def _send_cards(self) -> None:
        waiting = [patch.id for patch in self.engine.review.waiting()]
        first, behind = waiting[: attention.PATCHES_WHEN_ASKED], waiting[attention.PATCHES_WHEN_ASKED :]
        if not waiting:
            self._post(text_post(say("chat.none_waiting")))
        for subject in first + attention.open_todos(self.engine)[: attention.TODOS_AT_A_TIME]:
            self.outbox.card(self.chat, subject, asked=True)
        if behind:
            self._post(text_post(say("chat.more_waiting", n=len(behind))))

    def _refresh_pressed_card(self, subject: str) -> None:
        card = cards.card_for(self.engine, subject, self.audience)
        with self.outbox.store.transaction():
            if self.incoming.message:
                self.outbox.remember(self.chat, self.incoming.message, subject)
            self.handler.router.route_events()
            self.outbox.refresh(subject, pressed_in=self.chat)
        send_card = partial(self.outbox.card, self.chat, subject, asked=True)
        self.response = self.response._replace(card=card, send_card=send_card)

    def _post(self, post: Post) -> None:
        self.outbox.post(self.chat, post, asked=True)


def _explained(failure: Exception) -> str:
    if isinstance(failure, Refused | BadSettings):
        return str(failure)
    log.error("a command failed", exc_info=failure)
    return say("chat.failed", cause=plain(str(failure)))


def _hours(argument: str) -> int | None:
    if not argument:
        return None
    given = re.fullmatch(r"([0-9]{1,5})\s?(?:h|hours?|小时)?", argument.lower())
    if not (given and 0 < int(given[1]) <= MAX_HOURS):
        raise Refused(say("chat.bad_hours", limit=MAX_HOURS))
    return int(given[1])
