"""Takes each message and press, checks that its sender may do that here, and calls the command."""

from collections.abc import Callable

from bot.channels.base import Incoming, PressResponse
from bot.commands.deciding import Deciding
from bot.commands.parsing import parse
from bot.commands.replies import Replies, explain
from bot.commands.request import Request
from bot.commands.setting_up import SettingUp
from bot.commands.showing import Showing
from bot.commands.starting import StartingJobs
from bot.commands.talking import Talking
from bot.commands.wishes import AwaitedWishes
from bot.delivery.outbox import Outbox
from bot.delivery.router import Router
from bot.jobs.dreams import Dreams
from bot.jobs.for_chats import FAILURES, ChatJobs
from bot.people import People
from bot.rate import RateLimit
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.privacy.audience import Audience
from reflection.renaming.following import follow_if_one_has_gone
from reflection.wording import say

MAX_MESSAGE_CHARS = 4000  # our own bound on what is parsed and stored, whatever a platform lets through
MAX_AGE_SECONDS = 15 * 60  # of a command that waited for the service to come back
COMMANDS_PER_MINUTE = 60  # from each approver
OPEN_TO_ALL = ("pair", "help", "start")


class CommandHandler:
    """Every method runs in the worker thread."""

    def __init__(
        self,
        engine: Engine[BotSettings],
        people: People,
        outbox: Outbox,
        router: Router,
        dreams: Dreams,
        jobs: ChatJobs,
    ) -> None:
        self.engine, self.people = engine, people
        self.replies = Replies(engine, outbox, router)
        self.wishes = AwaitedWishes()
        self.recent_commands, self.recent_warnings = RateLimit(), RateLimit()
        deciding = Deciding(engine, self.replies, router, jobs, self.wishes)
        showing = Showing(engine, self.replies, outbox, jobs)
        starting = StartingJobs(self.replies, dreams, jobs)
        setting_up = SettingUp(engine, self.replies, people, outbox, router, jobs)
        self.talking = Talking(engine, self.replies, jobs, lambda request: self.by_verb[request.command.verb](request))
        self.by_verb: dict[str, Callable[[Request], None]] = {
            "approve": deciding.decide,
            "reject": deciding.decide,
            "undo": deciding.decide,
            "reopen": deciding.decide,
            "done": deciding.decide,
            "mute": deciding.decide,
            "unmute": deciding.decide,
            "decide": deciding.decide_on_cards_shown,
            "fix": deciding.fix,
            "revise": deciding.revise,
            "cancel": deciding.cancel,
            "profiles": deciding.profiles,
            "scope": deciding.scope,
            "stop": deciding.stop,
            "help": showing.help,
            "start": showing.help,
            "pending": showing.pending,
            "why": showing.why,
            "issues": showing.issues,
            "lessons": showing.lessons,
            "history": showing.history,
            "status": showing.status,
            "dream": starting.dream,
            "teach": starting.teach,
            "share": starting.share,
            "forget": starting.forget,
            "report": starting.report,
            "pause": setting_up.pause,
            "resume": setting_up.resume,
            "pair": setting_up.pair,
            "connect": setting_up.connect,
            "owner": setting_up.owner,
        }

    def handle(self, incoming: Incoming) -> PressResponse:
        self.people.learn_from(incoming)
        request = self._read(incoming)
        try:
            self._carry_out(request)
        except FAILURES as failure:
            self.replies.tell(request, explain(failure))
        return request.response

    def _read(self, incoming: Incoming) -> Request:
        words = incoming.text[: MAX_MESSAGE_CHARS + 1]
        revising = self.wishes.patch_for(incoming)
        command = parse(words, incoming.replying_to, addressed=incoming.addressed, revising=revising)
        is_approver = self.people.is_approver(incoming.channel, incoming.user)
        audience = Audience.OWNER if is_approver and incoming.is_private else Audience.OTHERS
        return Request(incoming, command, is_approver, audience)

    def _carry_out(self, request: Request) -> None:
        verb = request.command.verb
        if verb not in self.by_verb and not _is_meant_for_us(request):
            return
        if request.is_from_approver and not self.recent_commands.allows(request.sender, COMMANDS_PER_MINUTE):
            if request.incoming.has_toast or self.recent_warnings.allows(request.sender, 1):
                self.replies.tell(request, say("chat.too_fast"))
            return
        if verb not in self.by_verb and not _is_talk(request):
            raise Refused(say("chat.hint"))
        if verb not in OPEN_TO_ALL:
            self._check_permission(request)
            follow_if_one_has_gone(self.engine)
        self.by_verb.get(verb, self.talking.understand)(request)

    def _check_permission(self, request: Request) -> None:
        if not request.is_from_approver:
            raise Refused(say("chat.not_approver"))
        if request.command.verb != "dream" and self.people.is_summary_only(*request.chat):
            raise Refused(say("chat.summary_only"))
        if len(request.incoming.text) > MAX_MESSAGE_CHARS:
            raise Refused(say("chat.too_long", limit=MAX_MESSAGE_CHARS))
        if request.incoming.age > MAX_AGE_SECONDS:
            raise Refused(say("chat.too_old"))


def _is_talk(request: Request) -> bool:
    """Only an approver's words are worth asking a model about."""
    return request.is_from_approver and not request.command.verb and bool(request.incoming.text.strip())


def _is_meant_for_us(request: Request) -> bool:
    """In a group, words that are no command are for someone else, unless an approver addresses the bot."""
    return request.incoming.is_private or (request.incoming.addressed and request.is_from_approver)
