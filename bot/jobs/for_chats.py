"""Slow work, which a tap must not wait for. Most runs as a child process, so that the idle service stays small."""

import asyncio
import json
import logging
import os
import sqlite3
import sys
import time
from asyncio.subprocess import PIPE
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot import schedule
from bot.delivery.outbox import Chat
from bot.delivery.router import Router
from bot.posts import Post, text_post
from bot.settings import BotSettings
from bot.views import digests
from bot.worker import in_worker
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.issues.decisions import mark_done
from reflection.records.base import HOUR
from reflection.wording import say

log = logging.getLogger(__name__)

MAX_SECONDS = 6 * HOUR
MAX_JOBS = 4
MAX_CAUSE_CHARS = 500
REST_SECONDS = HOUR
FAILURES = (Refused, BadSettings, OSError, sqlite3.Error)  # those that a chat is told of

Job = Callable[[], Awaitable[None]]


class Jobs:
    """The plain methods are called in the worker thread, and hand their job to `run` on the loop."""

    def __init__(
        self, engine: Engine[BotSettings], router: Router, config: Path | None, loop: asyncio.AbstractEventLoop
    ) -> None:
        self.engine, self.router, self.outbox, self.config, self.loop = engine, router, router.outbox, config, loop
        self.running: set[str] = set()
        self.to_start: asyncio.Queue[tuple[str, Job]] = asyncio.Queue()
        self.resting_until = 0.0  # by the monotonic clock

    async def run(self) -> None:
        """Cancelling this kills the children."""
        async with asyncio.TaskGroup() as tasks:
            while True:
                tasks.create_task(self._run_job(*await self.to_start.get()))

    def dream_if_due(self) -> None:
        """Starts a dream if the schedule calls for one, or if a restart cut a /dream short."""
        if "dream" in self.running or time.monotonic() < self.resting_until:
            return
        if self._has_askers():
            self._start("dream", self._dream)
        elif schedule.is_due(self.engine):
            self._start("dream", partial(self._dream, "--if-due"))

    def dream(self, asker: Chat, hours: int | None) -> bool:
        """Starts a dream, or joins the one under way. Returns whether it started one."""
        self.router.add_asker(asker)
        if "dream" in self.running:
            return False
        self._start("dream", partial(self._dream, f"--hours={hours}") if hours else self._dream)
        return True

    def revise(self, chat: Chat, patch: str, wish: str) -> None:
        def send_card(output: bytes) -> None:
            revised = json.loads(output)["id"]
            self.router.route_events()
            if chat not in self.outbox.chats_offered(revised):  # the event may have been quicker than the child's exit
                self.outbox.card(chat, revised, asked=True)

        self._start_for(chat, patch, partial(self._run, "revise", "--json", patch, "-", given=wish), send_card)

    def teach(self, chat: Chat, lesson: str) -> None:
        def send_card(output: bytes) -> None:
            self.outbox.card(chat, json.loads(output)["id"], asked=True)

        self._start_for(chat, f"teach {lesson}", partial(self._run, "teach", "--json", "-", given=lesson), send_card)

    def forget(self, chat: Chat, subject: str) -> None:
        def tell(output: bytes) -> None:
            self.outbox.post(chat, text_post(output.decode().strip()), asked=True)

        self._start_for(chat, "forget", partial(self._run, "forget", subject), tell)

    def check_patch(self, chat: Chat, patch: str) -> None:
        def tell(output: bytes) -> None:
            self.outbox.post(chat, text_post(say("cure.checked", id=patch), json.loads(output)), asked=True)

        self._start_for(chat, patch, partial(self._run, "check", patch), tell)

    def done_if_mended(self, chat: Chat, issue: str) -> None:
        def tell(output: bytes) -> None:
            if not (wrong := json.loads(output)):
                mark_done(self.engine.store, issue, self.engine.clock.now())
            verdict = say("cure.still_wrong" if wrong else "issue.done", id=issue)
            self.outbox.post(chat, text_post(verdict, wrong), asked=True)
            self.outbox.refresh(issue)

        self._start_for(chat, issue, partial(self._run, "check", issue), tell)

    def report(self, chat: Chat) -> None:
        def send_page(_: bytes) -> None:
            self.outbox.post(chat, digests.week(self.engine), asked=True)
            self.outbox.post(chat, Post(file=page), asked=True)

        page = self.engine.settings.state_dir / "report.html"
        self._start_for(chat, "report", partial(self._run, "report", f"--out={page}"), send_page)

    def tidy(self, chat: Chat, then: Callable[[], None]) -> None:
        """Closes the patches that no longer wait. One at a time, so that taps get the worker in between."""

        async def job() -> None:
            for patch in await in_worker(self.engine.store.patches.that_are, "pending"):
                await in_worker(self.engine.review.tidy_one, patch.id)
            await in_worker(then)

        if f"tidy {chat}" not in self.running:
            self._start(f"tidy {chat}", partial(self._telling_failure, chat, job))

    def _has_askers(self) -> bool:
        self.router.route_events()
        return bool(self.router.askers())

    async def _dream(self, *options: str) -> None:
        try:
            await self._run("dream", *options)
            while await in_worker(self._has_askers):  # someone joined just as it ended
                await self._run("dream")
            log.info("dreamed")
        except Refused as failure:
            await in_worker(self._dream_failed, str(failure))

    def _dream_failed(self, cause: str) -> None:
        log.error("the dream failed: %s", cause)
        self.resting_until = time.monotonic() + REST_SECONDS  # or a full disk costs a dream at each tick
        with self.engine.store.transaction():
            self.router.tell_of_failure(say("chat.dream_failed"), cause, everyone=schedule.is_due(self.engine))
            self.engine.store.set_fact("dream_failed_at", self.engine.clock.now())
        self.resting_until = 0  # the schedule now knows of the failure

    def _start_for(
        self, chat: Chat, name: str, command: Callable[[], Awaitable[bytes]], answer: Callable[[bytes], None]
    ) -> None:
        """Runs the command and gives its output to `answer`, or tells the chat why it failed."""

        async def job() -> None:
            await in_worker(answer, await command())

        if name in self.running or len(self.running) >= MAX_JOBS:
            raise Refused(say("chat.busy"))
        self._start(name, partial(self._telling_failure, chat, job))

    async def _telling_failure(self, chat: Chat, job: Job) -> None:
        try:
            await job()
        except FAILURES as failure:
            await in_worker(self.outbox.post, chat, text_post(say("chat.job_failed"), str(failure)), asked=True)

    def _start(self, name: str, job: Job) -> None:
        self.running.add(name)
        self.loop.call_soon_threadsafe(self.to_start.put_nowait, (name, job))

    async def _run_job(self, name: str, job: Job) -> None:
        try:
            await job()
        except Exception:
            log.exception("%s failed", name.partition(" ")[0])
        finally:
            self.running.discard(name)

    async def _run(self, *words: str, given: str = "") -> bytes:
        """Runs a command of our own and returns its output. If it fails, raises Refused with its last error line."""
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
