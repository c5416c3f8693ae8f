"""Starts a dream when the schedule or a chat calls for one, and tells the chats if it fails."""

import logging
import time
from dataclasses import dataclass
from functools import partial

from bot import schedule
from bot.delivery.outbox import Chat
from bot.delivery.router import Router
from bot.jobs.children import Children
from bot.jobs.queue import JobQueue
from bot.settings import BotSettings
from bot.worker import in_worker
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.records.base import HOUR
from reflection.wording import say

log = logging.getLogger(__name__)

NAME = "dream"
REST_SECONDS = HOUR


@dataclass
class Dreams:
    """The plain methods are called in the worker thread."""

    engine: Engine[BotSettings]
    router: Router
    queue: JobQueue
    children: Children
    resting_until: float = 0  # by the monotonic clock

    def start_if_due(self) -> None:
        """Starts a dream if the schedule calls for one, or if a restart cut a /dream short."""
        if NAME in self.queue.running or time.monotonic() < self.resting_until:
            return
        if self._has_askers():
            self._start()
        elif schedule.is_due(self.engine):
            self._start("--if-due")

    def start_or_join(self, asker: Chat, hours: int | None) -> bool:
        """Returns False if a dream is under way already. The chat gets the summary either way."""
        self.router.add_asker(asker)
        if NAME in self.queue.running:
            return False
        options = [f"--hours={hours}"] if hours else []
        self._start(*options)
        return True

    def _start(self, *options: str) -> None:
        self.queue.start(NAME, partial(self._dream, *options))

    def _has_askers(self) -> bool:
        self.router.route_events()
        return bool(self.router.askers())

    async def _dream(self, *options: str) -> None:
        try:
            await self.children.run("dream", *options)
            while await in_worker(self._has_askers):  # someone joined just as it ended
                await self.children.run("dream")
            log.info("dreamed")
        except Refused as failure:
            await in_worker(self._record_failure, str(failure))

    def _record_failure(self, cause: str) -> None:
        """If a full disk keeps this from being stored, we rest instead, or every tick would start another dream."""
        log.error("the dream failed: %s", cause)
        self.resting_until = time.monotonic() + REST_SECONDS
        with self.engine.store.transaction():
            self.router.tell_of_failure(say("chat.dream_failed"), cause, everyone=schedule.is_due(self.engine))
            schedule.record_failure(self.engine)
        self.resting_until = 0
