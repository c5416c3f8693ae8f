import asyncio

import pytest

from bot.delivery import retries, sender
from bot.service import runner
from bot.worker import in_worker
from reflection.records.report import Event
from tests.running import RunningService
from tests.standins.telegram import OWNER, Telegram
from tests.world import STEPS, eventually

GROUP, TEAM = -100200, -100300
SELDOM = {"timezone": "Asia/Shanghai", "quiet_hours": None, "cron": "0 3 29 2 *"}


@pytest.fixture
def telegram(world):
    with Telegram() as server:
        world.configure(telegram=server.settings, schedule=SELDOM)
        yield server
    assert not server.faults


@pytest.fixture
def bot(world, telegram, monkeypatch):
    monkeypatch.setattr(runner, "EVENT_POLL_SECONDS", 0.01)
    monkeypatch.setattr(runner, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(runner, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(retries, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(sender, "IDLE_SECONDS", 0.01)
    bot = Bot(world, telegram, monkeypatch)
    yield bot
    bot.stop()


class Bot(RunningService):
    """The service, and a person with a phone."""

    def __init__(self, world, telegram, monkeypatch):
        super().__init__(world, monkeypatch)
        self.telegram = telegram

    def start(self, *, dreams_at_once=False, **telegram_settings):
        self.world.configure(telegram=self.world.given["telegram"] | telegram_settings)
        if not (dreams_at_once or self.world.nights()):
            self.world.store.set_fact("dream_failed_at", self.world.now())  # the schedule counts that as a try
        return super().start()

    def settle(self):
        """Waits until there is nothing left to hear, do or send, so that a test can also say what did not happen."""
        eventually(lambda: asyncio.run_coroutine_threadsafe(self._is_idle(), self.service.loop).result())

    def say(self, words, user=OWNER, chat=None, **options):
        """Returns the messages that come of it."""
        self.settle()
        before = len(self.telegram.messages)
        self.telegram.type(words, user, chat, **options)
        self.settle()
        return self.telegram.messages[before:]

    def reply_to(self, words, **options):
        [reply] = self.say(words, **options)
        return reply.text

    def tap(self, card, label, **options):
        """Returns the toast."""
        return self.send_press(card, card.button(label), **options)

    def send_press(self, card, data, **options):
        press = self.telegram.press(card, data, **options)
        self.settle()
        return self.telegram.toasts.get(press)

    def offer(self, name="notes", **fields):
        """A new skill with a patch for it, announced as an import is. Returns the skill."""
        skill = self.world.home.skill(name, STEPS)
        self.world.propose(skill, **fields)
        self.announce(kind="offer")
        return skill

    def announce(self, **event):
        self.world.store.events.add(Event(**event), self.world.now())

    def card(self, name="patch-001", chat=None):
        """The only card of that name."""
        self.settle()
        [card] = [card for card in self.telegram.cards(chat=chat) if name in card.text.partition("\n")[0]]
        return card

    async def _is_idle(self):
        return not (await in_worker(self._has_work) or self._is_at_work() or await in_worker(self._has_work))

    def _is_at_work(self):
        senders = self.service.senders
        return senders["telegram"].channel.toasts or any(each.busy.locked() for each in senders.values())

    def _has_work(self):
        return (
            self.telegram.updates
            or self.service.jobs.running
            or self.world.store.value("SELECT 1 FROM events")
            or any(each.waiting()[0] for each in self.service.senders.values())
        )
