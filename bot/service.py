"""`dreambot run`: starts the parts, and starts again any that fails."""

import asyncio
import logging
import signal
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from filelock import Timeout
from sdnotify import SystemdNotifier

from bot import health, schedule
from bot.channels import connect_all, refuse_shared_credentials
from bot.channels.base import Answer, Channel, Evicted, Incoming, TryLater, Undeliverable
from bot.commands import Desk
from bot.courier import Courier
from bot.jobs import Jobs
from bot.logs import start_logging
from bot.outbox import Outbox
from bot.posts import note
from bot.settings import Settings
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.wording import say

log = logging.getLogger(__name__)

EVENT_POLL_SECONDS = 0.5
TICK_SECONDS = 20
LONGEST_WAIT = 300
STEADY_SECONDS = 60  # a part that ran this long starts again from the shortest wait


def run(engine: Engine[Settings], config: Path | None) -> None:
    refuse_shared_credentials(engine.settings)
    engine.profiles()
    start_logging(engine.redact)
    lock = health.service_lock(engine)
    try:
        lock.acquire(timeout=1)  # `status` holds it for an instant
    except Timeout:
        raise Refused(say("service.already_running")) from None
    with lock:
        asyncio.run(Service(engine, config).run())


class Service:
    def __init__(self, engine: Engine[Settings], config: Path | None) -> None:
        self.engine, self.systemd = engine, SystemdNotifier()
        self.outbox = Outbox(engine)
        self.jobs = Jobs(self.outbox, config)
        self.desk = Desk(self.outbox, self.jobs)

    async def run(self) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        parts = [supervise(self._keep_time), supervise(self._collect)]
        for channel in (channels := connect_all(self.engine)):
            courier = Courier(self.outbox, channel)
            for aspect, work in (("sending", courier.run), ("listening", partial(self._listen, channel, courier))):
                health.report(self.engine, channel.name, aspect, None)
                parts.append(supervise(work, partial(health.report, self.engine, channel.name, aspect)))
        tasks = [asyncio.create_task(part) for part in parts]
        log.info(
            say("service.started" if channels else "service.no_channel", channels=[each.name for each in channels])
        )
        self.systemd.notify("READY=1")
        await stop.wait()
        self.systemd.notify("STOPPING=1")
        for task in tasks:
            task.cancel()
        await asyncio.gather(self.jobs.stop(), *tasks, return_exceptions=True)

    async def _keep_time(self) -> None:
        """A short tick against the wall clock, because one long timer would sleep through a suspend."""
        while True:
            self.systemd.notify("WATCHDOG=1")
            if schedule.is_due(self.engine):
                self.jobs.dream()
            await asyncio.sleep(TICK_SECONDS)

    async def _collect(self) -> None:
        while True:
            self.outbox.collect()
            await asyncio.sleep(EVENT_POLL_SECONDS)

    async def _listen(self, channel: Channel[Any], courier: Courier) -> None:
        is_up = False

        def connected() -> None:
            nonlocal is_up
            if not is_up:
                health.report(self.engine, channel.name, "listening", None)
                courier.release()
            is_up = True

        async def handle(incoming: Incoming) -> Answer:
            courier.release(incoming.chat)
            try:
                return await self.desk.handle(incoming)
            except Exception:  # or the platform would deliver the same message for ever
                log.exception("%s: a command failed", channel.name)
                return Answer(say("chat.job_failed"))

        try:
            await channel.listen(handle, connected)
        except Evicted as eviction:
            health.report(self.engine, channel.name, "listening", str(eviction))
            self.outbox.tell_approvers(note(str(eviction)), but_not=channel.name)


async def supervise(work: Callable[[], Awaitable[None]], report: Callable[[str], None] = log.error) -> None:
    """Runs `work` until it returns, waiting longer after each failure in a row."""
    wait = 1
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
        wait = 1 if time.monotonic() - started > STEADY_SECONDS else wait
        await asyncio.sleep(wait)
        wait = min(2 * wait, LONGEST_WAIT)
