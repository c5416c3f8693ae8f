"""Starts the parts of the service, and restarts any that fails."""

import asyncio
import logging
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import Timeout
from sdnotify import SystemdNotifier

from bot import health
from bot.channels import connect_all, refuse_shared_credentials
from bot.channels.base import Evicted, Incoming, PressResponse, TryLater, Undeliverable
from bot.commands.handler import CommandHandler
from bot.delivery.outbox import Chat, Outbox
from bot.delivery.router import Router
from bot.delivery.sender import Sender
from bot.jobs.children import Children
from bot.jobs.dreams import Dreams
from bot.jobs.for_chats import ChatJobs
from bot.jobs.queue import JobQueue
from bot.people import People
from bot.posts import text_post
from bot.service.logs import start_logging
from bot.settings import BotSettings
from bot.worker import in_worker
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
    refuse_shared_credentials(engine.settings, engine.all_profiles())
    engine.profiles()  # a misnamed one is refused now, and not at three in the morning
    start_logging(engine.redact)
    with asyncio.Runner() as runner:
        service = Service(engine, config, runner.get_loop())
        for number in (signal.SIGTERM, signal.SIGINT):
            service.loop.add_signal_handler(number, service.stopping.set)
        runner.run(service.serve())


class Service:
    def __init__(self, engine: Engine[BotSettings], config: Path | None, loop: asyncio.AbstractEventLoop) -> None:
        store, settings = engine.store, engine.settings
        self.loop, self.stopping, self.systemd = loop, asyncio.Event(), SystemdNotifier()
        self.lock = health.service_lock(store)
        people = People(store, engine.clock, settings.channels)
        outbox = Outbox(store, engine.clock, on_queued=self._wake_sender)
        self.router = Router(store, outbox, people, settings)
        self.jobs, children = JobQueue(loop), Children(config, engine.redact)
        self.dreams = Dreams(engine, self.router, self.jobs, children)
        chat_jobs = ChatJobs(engine, outbox, self.router, self.jobs, children)
        self.commands = CommandHandler(engine, people, outbox, self.router, self.dreams, chat_jobs)
        self.senders = {each.name: Sender(engine, outbox, people, each) for each in connect_all(settings, store)}

    async def serve(self) -> None:
        """Runs until `stopping` is set."""
        try:
            lock = self.lock.acquire(timeout=1)  # `status` holds it for an instant
        except Timeout:
            raise Refused(say("service.already_running")) from None
        with lock:
            await self._work()

    async def _work(self) -> None:
        tasks = await self._start_parts()
        log.info(say("service.started", channels=list(self.senders)) if self.senders else say("service.no_channel"))
        self.systemd.notify("READY=1")
        await self.stopping.wait()
        self.systemd.notify("STOPPING=1")
        await self._finish_sending()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await in_worker(log.info, say("service.stopped"))  # in its turn, so after any write under way

    async def _start_parts(self) -> list[asyncio.Task[Any]]:
        parts = [
            self._keep_watchdog_alive(),
            self.jobs.run(),
            supervise(partial(repeat, self.dreams.start_if_due, TICK_SECONDS)),
            supervise(partial(repeat, self.router.route_events, EVENT_POLL_SECONDS)),
        ]
        for sender in self.senders.values():
            await sender.report("sending", None)
            await sender.report("listening", None)
            parts.append(supervise(sender.run, partial(sender.report, "sending")))
            parts.append(supervise(partial(self._listen, sender), partial(sender.report, "listening")))
        return [asyncio.create_task(part) for part in parts]

    async def _keep_watchdog_alive(self) -> None:
        while True:
            self.systemd.notify("WATCHDOG=1")
            await asyncio.sleep(TICK_SECONDS)

    def _wake_sender(self, chat: Chat) -> None:
        if sender := self.senders.get(chat.channel):
            self.loop.call_soon_threadsafe(sender.wake, chat.id)

    async def _finish_sending(self) -> None:
        """Waits briefly for messages on their way. One that is cut off would be sent again at the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                await asyncio.gather(*(sender.busy.acquire() for sender in self.senders.values()))

    async def _listen(self, sender: Sender) -> None:
        channel, is_up = sender.channel, False

        async def connected() -> None:
            nonlocal is_up
            if not is_up:
                is_up = True
                sender.wake()
                await sender.report("listening", None)

        async def handle(incoming: Incoming) -> PressResponse:
            sender.wake(incoming.chat)
            try:
                return await in_worker(self.commands.handle, incoming)
            except Exception:  # or the platform would repeat the same message for ever
                log.exception("%s: a command failed", channel.name)
                return PressResponse(say("chat.job_failed"))

        try:
            await channel.listen(handle, connected)
        except Evicted as eviction:
            await sender.report("listening", str(eviction))
            await in_worker(self.router.tell_other_channels, text_post(str(eviction)), silenced=channel.name)


async def repeat(action: Callable[[], object], seconds: float) -> None:
    while True:
        await in_worker(action)
        await asyncio.sleep(seconds)


async def supervise(
    work: Callable[[], Awaitable[None]], report: Callable[[str], Awaitable[None]] | None = None
) -> None:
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
                if report:
                    await report(str(error) or type(error).__name__)
            except Exception:  # the disk may be full; the part must still come back
                log.exception("could not record the failure")
        if time.monotonic() - started > STEADY_SECONDS:
            wait = FIRST_WAIT
        await asyncio.sleep(wait)
        wait = min(2 * wait, LONGEST_WAIT)
