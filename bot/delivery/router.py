"""Decides which chat hears what: turns the engine's events into deliveries."""

from collections.abc import Callable

from bot.delivery.attention import is_automatic
from bot.delivery.outbox import Chat, Outbox
from bot.people import People
from bot.posts import Post, text_post
from bot.settings import BotSettings
from bot.views import owner
from reflection.privacy.audience import Audience, may_see
from reflection.records.patch import Patch
from reflection.records.report import Event, Summary
from reflection.report import patch_views
from reflection.report.issue_views import report_for
from reflection.store import Store

WEBHOOK = "webhook"  # the one chat of a channel that takes events
ASKERS = "dream askers"  # the name of a stored fact


class Router:
    def __init__(self, store: Store, outbox: Outbox, people: People, settings: BotSettings) -> None:
        self.store, self.outbox, self.people, self.settings = store, outbox, people, settings
        self.channels = settings.channels

    def route_events(self) -> None:
        """Takes the engine's events and queues their deliveries, in one transaction."""
        if not self.store.value("SELECT 1 FROM events LIMIT 1"):
            return
        with self.store.transaction():
            for event in self.store.events.take():
                self._route(event)
            self.outbox.prune()

    def askers(self) -> list[Chat]:
        """The chats that sent /dream and await its summary. Stored, so that they get it after a restart too."""
        return [Chat(*pair) for pair in self.store.fact(ASKERS, [])]

    def add_asker(self, chat: Chat) -> None:
        self.route_events()  # an earlier dream's summary is not the answer
        self.store.set_fact(ASKERS, list({*self.askers(), chat}))

    def tell_other_channels(self, post: Post, silenced: str) -> None:
        """Posts to the card chats of every other channel or, if there are none, to their summary chats."""
        card_chats = [chat for chat in self._card_chats() if chat.channel != silenced]
        summary_chats = [chat for chat in self._summary_chats() if chat.channel != silenced]
        for chat in card_chats or summary_chats:
            self.outbox.post(chat, post)

    def tell_of_failure(self, words: str, cause: str, *, everyone: bool) -> None:
        """Tells the chats that await a summary that none comes. A summary-only chat is not told the cause."""
        askers = self._take_askers()
        chats = self._every_chat_and(askers) if everyone else askers
        for chat in chats:
            post = text_post(words) if self.people.is_summary_only(*chat) else text_post(words, cause)
            self.outbox.post(chat, post, asked=chat in askers)

    def _route(self, event: Event) -> None:
        match event:
            case Event(summary=Summary() as summary, shared_summary=Summary() as shared):
                self._dreamed(summary, shared, event)
                self._tell_programs(event, "dream", lambda: {"report": self._report_for_programs(event.dream)})
            case Event(kind="decision", patch=Patch() as patch):
                self._decided(patch)
                if may_see(Audience.OTHERS, self.store.patches.get(patch.id)):
                    self._tell_programs(event, "patch", lambda: {"patch": patch_views.published(patch)})
            case Event(patch=Patch() as patch):
                self.outbox.refresh(patch.id)
            case Event(issue=str(issue)):
                self.outbox.refresh(issue)
                if event.kind == "reopened":
                    self.outbox.offer_afresh(issue)
            case Event(kind="owner"):
                self.outbox.refresh(owner.SUBJECT)
                for pending in self.store.patches.that_are("pending"):  # their cards say whose words they quote
                    self.outbox.refresh(pending.id)
            case Event(kind="notice"):
                for chat in self._card_chats():
                    self.outbox.post(chat, text_post(event.text, event.quoted))
            case Event(kind="offer"):
                for chat in self._card_chats():
                    self.outbox.offer(chat)

    def _dreamed(self, summary: Summary, shared: Summary, event: Event) -> None:
        askers = self._take_askers()
        for chat in self._every_chat_and(askers):
            asked, is_summary_only = chat in askers, self.people.is_summary_only(*chat)
            hears_of_every_profile = not is_summary_only or self.settings.summary_profiles == ["all"]
            self.outbox.summary(chat, shared if is_summary_only else summary, asked=asked)
            scorecard = event.shared_scorecard if is_summary_only else event.scorecard
            if scorecard and hears_of_every_profile:
                self.outbox.post(chat, text_post(scorecard), asked=asked)
            if not is_summary_only:
                self.outbox.offer(chat, asked=asked)

    def _decided(self, patch: Patch) -> None:
        self.outbox.refresh(patch.id)
        for chat in self._card_chats():
            if is_automatic(patch):
                self.outbox.card(chat, patch.id)
            elif patch.replaced_by and chat in self.outbox.chats_offered(patch.id):
                self.outbox.card(chat, patch.replaced_by)

    def _tell_programs(self, event: Event, kind: str, content: Callable[[], dict[str, object]]) -> None:
        """`content` is called only if a program listens, since a report is slow to build."""
        for name, channel in self.channels.items():
            if channel.takes_events:
                payload = {"id": event.id, "event": kind, **content()}
                self.outbox.post(Chat(name, WEBHOOK), Post(payload=payload), asked=True)

    def _report_for_programs(self, dream: int | None) -> dict[str, object] | None:
        """As JSON, or the outbox would drop each field at its default."""
        report = self.store.dreams.report_numbered(dream)
        return report_for(Audience.OTHERS, report, self.store).model_dump(mode="json") if report else None

    def _take_askers(self) -> list[Chat]:
        askers = self.askers()
        self.store.set_fact(ASKERS, [])
        return askers

    def _every_chat_and(self, askers: list[Chat]) -> list[Chat]:
        return list(dict.fromkeys([*self._card_chats(), *self._summary_chats(), *askers]))

    def _summary_chats(self) -> list[Chat]:
        return [Chat(channel, chat) for channel in self.channels for chat in self.people.summary_chats(channel)]

    def _card_chats(self) -> list[Chat]:
        return [Chat(channel, chat) for channel in self.channels for chat in self.people.card_chats(channel)]
