import logging

import pytest

from bot.delivery.outbox import Chat, Outbox
from bot.views.status import facts_of
from tests.running import RunningService
from tests.standins.wecom_api import AppServer, WebhookServer
from tests.standins.wecom_robot import RobotServer
from tests.world import STEPS, eventually

LESSON = "3. Name the sources."


class Bot(RunningService):
    def __init__(self, world, monkeypatch):
        super().__init__(world, monkeypatch)
        self.skill = world.home.skill("notes", STEPS)
        self.original = self.skill.read_bytes()
        world.configure(schedule=world.given["schedule"] | {"cron": "0 3 29 2 *"})

    def use(self, **routes):
        self.world.configure(wecom=self.world.given.get("wecom", {}) | routes)

    def start(self):
        if not self.world.store.dreams.report():  # or the service would begin with a dream
            self.world.dream()
            self.world.store.events.take()
        super().start()

    def offer(self, *chats, **change):
        """Proposes a patch, and queues its card for each `(channel, chat)`."""
        patch = self.world.propose(self.skill, **change)
        for chat in chats:
            Outbox(self.world.store, self.world.engine.clock).card(Chat(*chat), patch.id, asked=True)
        return patch

    def queue(self, chat, *posts):
        for post in posts:
            Outbox(self.world.store, self.world.engine.clock).post(Chat(*chat), post, asked=True)

    def patch(self, name="1"):
        return self.world.store.patches.get(name)

    def is_untouched(self):
        return self.skill.read_bytes() == self.original

    def status(self):
        return facts_of(self.world.engine)

    def trouble_with(self, channel, words):
        """Waits until `status` says so."""

        def problem():
            said = self.status()["channels"][channel] or ""
            return said if words in said else None

        return eventually(problem)

    def has_sent_all(self):
        return eventually(lambda: not self.status()["posts_waiting"])


@pytest.fixture
def bot(world, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "bot")
    yield (bot := Bot(world, monkeypatch))
    bot.stop()
    assert not [record.getMessage() for record in caplog.get_records("call") if record.exc_info]


def serving(server, bot, route):
    with server:
        bot.use(**{route: server.settings()})
        yield server
        bot.stop()
    assert not server.violations


@pytest.fixture
def robot(bot):
    yield from serving(RobotServer(), bot, "robot")


@pytest.fixture
def app(bot):
    yield from serving(AppServer(), bot, "app")


@pytest.fixture
def webhook(bot):
    yield from serving(WebhookServer(), bot, "webhook")


@pytest.fixture(params=["robot", "app"])
def wecom(request):
    """Each route that has cards. Both the approver, ops, and a stranger, qa, have already spoken."""
    server = request.getfixturevalue(request.param)
    server.channel = f"wecom_{request.param}"
    server.ops = (server.channel, "ops")
    if request.param == "robot":
        server.spoken_in |= {"ops", "qa"}
    return server


@pytest.fixture
def short_waits(monkeypatch):
    for name in ("delivery.retries.FIRST_WAIT", "delivery.sender.IDLE_SECONDS"):
        monkeypatch.setattr(f"bot.{name}", 0.02)
