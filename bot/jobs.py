"""Slow work runs as a child process, so that a tap never waits and the idle service stays small."""

import asyncio
import json
import logging
import os
import sys
from asyncio.subprocess import PIPE
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from bot import digests
from bot.outbox import Chat, Outbox
from bot.posts import Post, note
from reflection.errors import Refused
from reflection.records import HOUR
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_SECONDS = 6 * HOUR
MAX_JOBS = 4


class Jobs:
    def __init__(self, outbox: Outbox, config: Path | None) -> None:
        self.outbox, self.engine, self.config = outbox, outbox.engine, config
        self.running: dict[str, asyncio.Task[None]] = {}

    def dream(self, hours: int | None = None, asker: Chat | None = None) -> bool:
        """Starts a dream, or joins the one under way. Returns whether it started one."""
        if asker:
            self.outbox.collect()  # an earlier dream's summary is not the answer
            self.outbox.awaiting_dream.add(asker)
        if "dream" in self.running:
            return False
        self._start("dream", self._dream([f"--hours={hours}"] if hours else [] if asker else ["--if-due"]))
        return True

    def revise(self, chat: Chat, patch: str, wish: str) -> None:
        async def work() -> None:
            revised = json.loads(await self._run("revise", "--json", patch, "-", given=wish))
            self.outbox.collect()
            self.outbox.add(chat, "card", revised["id"], asked=True)

        self._for(chat, patch, work())

    def report(self, chat: Chat) -> None:
        async def work() -> None:
            page = self.engine.settings.state_dir / "report.html"
            await self._run("report", f"--out={page}")
            self.outbox.post(chat, digests.week(self.engine), asked=True)
            self.outbox.post(chat, Post(file=page), asked=True)

        self._for(chat, "report", work())

    async def stop(self) -> None:
        for task in (tasks := list(self.running.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _dream(self, options: list[str]) -> None:
        outbox = self.outbox
        try:
            await self._run("dream", *options)
            outbox.collect()
            while outbox.awaiting_dream:  # someone joined just as it ended
                await self._run("dream")
                outbox.collect()
            log.info("dreamed")
        except Refused as failure:
            log.error("the dream failed: %s", failure)
            askers, outbox.awaiting_dream = outbox.awaiting_dream, set()
            self.engine.store.set_note("dream_failed_at", self.engine.clock())
            outbox.tell_of_failure(say("chat.dream_failed"), str(failure), askers)

    def _for(self, chat: Chat, name: str, work: Coroutine[Any, Any, None]) -> None:
        async def reporting_failure() -> None:
            try:
                await work
            except Refused as failure:
                self.outbox.post(chat, note(say("chat.job_failed"), str(failure)), asked=True)

        if name in self.running or len(self.running) >= MAX_JOBS:
            work.close()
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
        config = [f"--config={self.config}"] if self.config else []
        command = [sys.executable, "-P", "-m", "bot", *config, *words]
        env = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"} | {"PYTHONUTF8": "1"}
        child = await asyncio.create_subprocess_exec(*command, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        try:
            output, errors = await asyncio.wait_for(child.communicate(given.encode(errors="replace")), MAX_SECONDS)
        except TimeoutError:
            raise Refused(say("chat.timed_out", hours=MAX_SECONDS // HOUR)) from None
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
        if child.returncode == 0:
            return output
        said = errors.decode(errors="replace").strip()
        log.warning("dreambot %s: %s", words[0], said)
        is_killed = child.returncode is not None and child.returncode < 0
        raise Refused(say("chat.killed") if is_killed else self.engine.redact.brief(said.rpartition("\n")[2], 500))
