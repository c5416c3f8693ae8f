"""Runs jobs side by side on the event loop, and knows which are under way."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]


class JobQueue:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self.running: set[str] = set()
        self.to_start: asyncio.Queue[tuple[str, Job]] = asyncio.Queue()

    def start(self, name: str, job: Job) -> None:
        """Called in the worker thread. Only the name's first word is ever logged."""
        self.running.add(name)
        self.loop.call_soon_threadsafe(self.to_start.put_nowait, (name, job))

    async def run(self) -> None:
        """Cancelling this cancels the jobs, which kills their child processes."""
        async with asyncio.TaskGroup() as tasks:
            while True:
                name, job = await self.to_start.get()
                tasks.create_task(self._run_job(name, job))

    async def _run_job(self, name: str, job: Job) -> None:
        try:
            await job()
        except Exception:
            log.exception("%s failed", name.partition(" ")[0])
        finally:
            self.running.discard(name)
