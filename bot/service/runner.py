"""`dreambot run`: starts the parts, and starts again any that fails."""

import asyncio
import logging
import signal
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import Timeout
from sdnotify import SystemdNotifier

from bot.channels import connect_all, refuse_shared_credentials
from bot.channels.base import Answer, Evicted, Incoming, TryLater, Undeliverable
from bot.chat.commands import CommandHandler
from bot.delivery.outbox import Outbox
from bot.delivery.router import Router
from bot.delivery.sender import Sender
from bot.posts import note
from bot.service import health
from bot.service.jobs import Jobs
from bot.service.logs import start_logging
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.wording import say

log = logging.getLogger(__name__)

EVENT_POLL_SECONDS = 0.5
TICK_SECONDS = 20  # a short tick against the wall clock, because one long timer would sleep through a suspend
FIRST_WAIT = 1
LONGEST_WAIT = 60  # Telegram keeps a press for only 150 seconds
STEADY_SECONDS = 60  # a part that ran this long starts again from the shortest wait
GRACE_SECONDS = 3


def run(engine: Engine[BotSettings], config: Path | None) -> None:
    refuse_shared_credentials(engine.settings)
    engine.profiles()  # a misnamed one is refused now, and not at three in the morning
    start_logging(engine.redact)
    sys.modules["httpx._main"] = None  # type: ignore[assignment]  # httpx's optional command line: 5 MB, never used
    asyncio.run(Service(engine, config).run())


class Service:
    def __init__(self, engine: Engine[BotSettings], config: Path | None) -> None:
        self.engine, self.systemd = engine, SystemdNotifier()
        self.outbox = Outbox(engine)
        self.router = Router(self.outbox)
        self.jobs = Jobs(self.router, config)
        self.handler = CommandHandler(self.router, self.jobs)
        self.senders = [Sender(self.outbox, channel) for channel in connect_all(engine)]

    async def run(self) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await self.serve(until=stop)

    async def serve(self, until: asyncio.Event) -> None:
        try:
            lock = health.service_lock(self.engine).acquire(timeout=1)  # `status` holds it for an instant
        except Timeout:
            raise Refused(say("service.already_running")) from None
        with lock:
            await self._work(until)

    async def _work(self, until: asyncio.Event) -> None:
        tasks = self._start_parts()
        names = [sender.channel.name for sender in self.senders]
        log.info(say("service.started", channels=names) if names else say("service.no_channel"))
        self.systemd.notify("READY=1")
        await until.wait()
        self.systemd.notify("STOPPING=1")
        await self._finish_sending()
        for task in tasks:
            task.cancel()
        await asyncio.gather(self.jobs.stop(), *tasks, return_exceptions=True)

    def _start_parts(self) -> list[asyncio.Task[Any]]:
        parts = [
            supervise(partial(repeat, partial(self.systemd.notify, "WATCHDOG=1"), TICK_SECONDS)),
            supervise(partial(repeat, self.jobs.dream_if_due, TICK_SECONDS)),
            supervise(partial(repeat, self.router.collect, EVENT_POLL_SECONDS)),
        ]
        for sender in self.senders:
            for aspect, work in (("sending", sender.run), ("listening", partial(self._listen, sender))):
                report = partial(health.report, self.engine, sender.channel.name, aspect)
                report(None)
                parts.append(supervise(work, report))
        return [asyncio.create_task(part) for part in parts]

    async def _finish_sending(self) -> None:
        """A message that is cut off on its way would be sent again at the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                await asyncio.gather(*(sender.busy.acquire() for sender in self.senders))

    async def _listen(self, sender: Sender) -> None:
        channel, is_up = sender.channel, False

        def connected() -> None:
            nonlocal is_up
            if not is_up:
                health.report(self.engine, channel.name, "listening", None)
                sender.release()
            is_up = True

        async def handle(incoming: Incoming) -> Answer:
            sender.release(incoming.chat)
            try:
                return await self.handler.handle(incoming)
            except Exception:  # or the platform would deliver the same message for ever
                log.exception("%s: a command failed", channel.name)
                return Answer(say("chat.job_failed"))

        try:
            await channel.listen(handle, connected)
        except Evicted as eviction:
            health.report(self.engine, channel.name, "listening", str(eviction))
            self.router.tell_other_channels(note(str(eviction)), silenced=channel.name)


async def repeat(action: Callable[[], object], seconds: float) -> None:
    while True:
        action()
        await asyncio.sleep(seconds)


async def supervise(work: Callable[[], Awaitable[None]], report: Callable[[str], None] = log.error) -> None:
    """Runs `work` until it returns, waiting longer after each failure in a row."""
    wait = FIRST_WAIT
    while True:
        started = time.monotonic()
        try:
            return await work()
        except Exception as error:
            if not isinstance(error, TryLater | Undeliverable):
                log.exception("a part of the service failed, and will start again")
            try:
                report(str(error) or type(error).__name__)
            except Exception:  # the disk may be full; the part must still come back
                log.exception("could not record the failure")
        if time.monotonic() - started > STEADY_SECONDS:
            wait = FIRST_WAIT
        await asyncio.sleep(wait)
        wait = min(2 * wait, LONGEST_WAIT)
