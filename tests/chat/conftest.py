import asyncio
import threading

import pytest

from bot import service
from bot.delivery import courier
from bot.service import Service
from reflection.records.report import Event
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
    monkeypatch.setattr(service, "EVENT_POLL_SECONDS", 0.01)
    monkeypatch.setattr(service, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(service, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(courier, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(courier, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(courier, "IDLE_SECONDS", 0.01)
    bot = Bot(world, telegram)
    yield bot
    bot.stop()


class Bot:
    """The real service on a thread of its own, and a person with a phone."""

    def __init__(self, world, telegram):
        self.world, self.telegram, self.thread = world, telegram, None

    def start(self, *, dreams_at_once=False, **telegram_settings):
        self.world.configure(telegram=self.world.given["telegram"] | telegram_settings)
        if not (dreams_at_once or self.world.store.nights()):
            self.world.store.set_note("dream_failed_at", self.world.now())  # the schedule counts that as a try
        self.service, self.stopping = Service(self.world.engine, self.world.config), asyncio.Event()
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = runner.get_loop()

        def serve():
            with runner:
                runner.run(self.service.serve(until=self.stopping))

        self.thread = threading.Thread(target=serve)
        self.thread.start()
        return self

    def stop(self):
        if self.thread:
            self.loop.call_soon_threadsafe(self.stopping.set)
            self.thread.join()
            self.thread = None

    def settle(self):
        """Waits until there is nothing left to hear, do or send, so that a test can also say what did not happen."""
        eventually(lambda: asyncio.run_coroutine_threadsafe(self._is_idle(), self.loop).result())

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
        self.world.store.announce(Event(**event), self.world.now())

    def card(self, name="patch-001", chat=None):
        """The only card of that name."""
        self.settle()
        [card] = [card for card in self.telegram.cards(chat=chat) if name in card.text.partition("\n")[0]]
        return card

    async def _is_idle(self):
        couriers, outbox = self.service.couriers, self.service.outbox
        return not (
            self.telegram.updates
            or self.service.jobs.running
            or couriers[0].channel.toasts
            or outbox.store.value("SELECT 1 FROM events")
            or any(each.busy.locked() or outbox.heads(each.channel.name) for each in couriers)
        )
