"""Slow work runs as a child process, so that a tap never waits and the idle service stays small."""

import asyncio
import json
import logging
import os
import sys
from asyncio.subprocess import PIPE
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from bot.chat import digests
from bot.delivery.outbox import Chat
from bot.delivery.router import Router
from bot.posts import Post, note
from bot.service import schedule
from reflection.errors import Refused
from reflection.records.base import HOUR
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_SECONDS = 6 * HOUR
MAX_JOBS = 4
MAX_CAUSE_CHARS = 500


class Jobs:
    def __init__(self, router: Router, config: Path | None) -> None:
        self.router, self.outbox, self.engine, self.config = router, router.outbox, router.engine, config
        self.running: dict[str, asyncio.Task[None]] = {}
        self.resting_until = 0.0

    def dream_if_due(self) -> None:
        """By the schedule, or for a /dream that a restart cut short."""
        if "dream" in self.running or self.engine.clock.now() < self.resting_until:
            return
        self.router.collect()
        if self.router.askers():
            self._start("dream", self._dream())
        elif schedule.is_due(self.engine):
            self._start("dream", self._dream("--if-due"))

    def dream(self, asker: Chat, hours: int | None) -> bool:
        """Starts a dream, or joins the one under way. Returns whether it started one."""
        self.router.add_asker(asker)
        if "dream" in self.running:
            return False
        self._start("dream", self._dream(f"--hours={hours}") if hours else self._dream())
        return True

    def revise(self, chat: Chat, patch: str, wish: str) -> None:
        async def work() -> None:
            revised = json.loads(await self._run("revise", "--json", patch, "-", given=wish))["id"]
            self.router.collect()
            if chat not in self.outbox.chats_offered(revised):  # the event may have been quicker than the child's exit
                self.outbox.card(chat, revised, asked=True)

        self._start_for(chat, patch, work)

    def report(self, chat: Chat) -> None:
        async def work() -> None:
            page = self.engine.settings.state_dir / "report.html"
            await self._run("report", f"--out={page}")
            self.outbox.post(chat, digests.week(self.engine), asked=True)
            self.outbox.post(chat, Post(file=page), asked=True)

        self._start_for(chat, "report", work)

    async def stop(self) -> None:
        for task in (tasks := list(self.running.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _dream(self, *options: str) -> None:
        try:
            await self._run("dream", *options)
            self.router.collect()
            while self.router.askers():  # someone joined just as it ended
                await self._run("dream")
                self.router.collect()
            log.info("dreamed")
        except Refused as failure:
            self._dream_failed(str(failure))

    def _dream_failed(self, cause: str) -> None:
        log.error("the dream failed: %s", cause)
        self.resting_until = self.engine.clock.now() + HOUR  # or, on a full disk, every tick would pay the model again
        with self.engine.store.transaction():
            self.router.tell_of_failure(say("chat.dream_failed"), cause, everyone=schedule.is_due(self.engine))
            self.engine.store.set_note("dream_failed_at", self.engine.clock.now())
        self.resting_until = 0  # the schedule now knows of the failure

    def _start_for(self, chat: Chat, name: str, work: Callable[[], Awaitable[None]]) -> None:
        async def reporting_failure() -> None:
            try:
                await work()
            except Refused as failure:
                self.outbox.post(chat, note(say("chat.job_failed"), str(failure)), asked=True)

        if name in self.running or len(self.running) >= MAX_JOBS:
            raise Refused(say("chat.busy"))
        self._start(name, reporting_failure())

    def _start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            del self.running[name]
            if not task.cancelled() and task.exception():
                log.error("%s failed", name, exc_info=task.exception())

        self.running[name] = asyncio.create_task(work)
        self.running[name].add_done_callback(ended)

    async def _run(self, *words: str, given: str = "") -> bytes:
        """Runs a command of our own and returns its output. Raises Refused with its last words if it fails."""
        child = await self._spawn(words)
        try:
            async with asyncio.timeout(MAX_SECONDS):
                output, errors = await child.communicate(given.encode(errors="replace"))
        except TimeoutError:
            raise Refused(say("chat.timed_out", hours=MAX_SECONDS // HOUR)) from None
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            status = await child.wait()
        if status == 0:
            return output
        said = errors.decode(errors="replace").strip()
        log.warning("dreambot %s: %s", words[0], said)
        if status < 0:
            raise Refused(say("chat.killed"))
        raise Refused(self.engine.redact.brief(said.split("\n")[-1], MAX_CAUSE_CHARS))

    async def _spawn(self, words: tuple[str, ...]) -> asyncio.subprocess.Process:
        config = [f"--config={self.config}"] if self.config else []
        command = [sys.executable, "-P", "-m", "bot", *config, *words]
        env = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"} | {"PYTHONUTF8": "1"}
        try:
            return await asyncio.create_subprocess_exec(*command, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        except OSError as error:
            raise Refused(str(error)) from None
