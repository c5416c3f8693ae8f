import asyncio
import threading

import pytest

from bot.delivery import sender
from bot.service import runner
from bot.service.runner import Service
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
    monkeypatch.setattr(runner, "EVENT_POLL_SECONDS", 0.01)
    monkeypatch.setattr(runner, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(runner, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(sender, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(sender, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(sender, "IDLE_SECONDS", 0.01)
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
        loop_runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = loop_runner.get_loop()

        def serve():
            with loop_runner:
                loop_runner.run(self.service.serve(until=self.stopping))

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
        senders, outbox = self.service.senders, self.service.outbox
        return not (
            self.telegram.updates
            or self.service.jobs.running
            or senders[0].channel.toasts
            or outbox.store.value("SELECT 1 FROM events")
            or any(each.busy.locked() or outbox.heads(each.channel.name) for each in senders)
        )
