"""The slow part of a command. When it is done, the chat that asked gets the result, or the reason why it failed."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from bot.delivery.outbox import Chat, Outbox
from bot.delivery.router import Router
from bot.jobs.children import Children
from bot.jobs.queue import Job, JobQueue
from bot.posts import Post, text_post
from bot.views import digests
from bot.worker import in_worker
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.issues.decisions import mark_done
from reflection.privacy.audience import Audience, may_see
from reflection.records.meaning import Meaning
from reflection.wording import say

MAX_JOBS = 4
FAILURES = (Refused, BadSettings, OSError, sqlite3.Error)  # those that a chat is told of


@dataclass
class ChatJobs:
    """Every method, and every function that takes a child's output, is called in the worker thread."""

    engine: Engine
    outbox: Outbox
    router: Router
    queue: JobQueue
    children: Children

    def revise(self, chat: Chat, patch: str, wish: str) -> None:
        self._change(chat, patch, ["revise", "--json", patch, "-"], wish)

    def stop(self, chat: Chat, patch: str, options: list[str]) -> None:
        self._change(chat, patch, ["stop", "--json", *options, patch])

    def _change(self, chat: Chat, patch: str, command: list[str], stdin: str = "") -> None:
        def send_card(output: bytes) -> None:
            revised = json.loads(output)["id"]
            self.router.route_events()
            if chat not in self.outbox.chats_offered(revised):  # the event may have been quicker than the child's exit
                self.outbox.card(chat, revised, asked=True)

        self._start_child(chat, patch, command, stdin=stdin, then=send_card)

    def teach(self, chat: Chat, lesson: str, options: list[str]) -> None:
        self._propose(chat, ["teach", "--json", *options, "-"], lesson)

    def fix(self, chat: Chat, issue: str, audience: Audience) -> None:
        async def job() -> None:
            try:
                output = await self.children.run("fix", "--json", issue)
            except FAILURES:
                if may_see(audience, await in_worker(self.engine.store.issues.get, issue)):
                    raise
                raise Refused(say("card.private")) from None  # drafting showed it to be, and the reason may tell why
            await in_worker(self.outbox.card, chat, json.loads(output)["id"], asked=True)

        self._expect_room_for(issue)
        self._start(chat, issue, job)

    def understand(self, chat: Chat, message: str, audience: Audience, then: Callable[[Meaning], None]) -> None:
        def answer(output: bytes) -> None:
            then(Meaning(**json.loads(output)))

        self._start_child(
            chat, f"understand {chat} {message}", ["understand", audience.name], stdin=message, then=answer
        )

    def share(self, chat: Chat, project: str) -> None:
        self._propose(chat, ["share", "--json", "--", project])

    def _propose(self, chat: Chat, command: list[str], stdin: str = "") -> None:
        def send_card(output: bytes) -> None:
            self.outbox.card(chat, json.loads(output)["id"], asked=True)

        self._start_child(chat, f"{command} {stdin}", command, stdin=stdin, then=send_card)

    def forget(self, chat: Chat, subject: str) -> None:
        def tell(output: bytes) -> None:
            self.outbox.post(chat, text_post(output.decode().strip()), asked=True)

        self._start_child(chat, "forget", ["forget", subject], then=tell)

    def check_patch(self, chat: Chat, patch: str) -> None:
        def tell(output: bytes) -> None:
            self.outbox.post(chat, text_post(say("settings_patch.checked", id=patch), json.loads(output)), asked=True)

        self._start_child(chat, patch, ["check", patch], then=tell)

    def done_if_mended(self, chat: Chat, issue: str) -> None:
        def tell(output: bytes) -> None:
            if still_wrong := json.loads(output):
                answer = text_post(say("settings_patch.still_wrong", id=issue), still_wrong)
            else:
                mark_done(self.engine.store, issue, self.engine.clock.now())
                answer = text_post(say("issue.done", id=issue))
            self.outbox.post(chat, answer, asked=True)
            self.outbox.refresh(issue)

        self._start_child(chat, issue, ["check", issue], then=tell)

    def report(self, chat: Chat) -> None:
        page = self.engine.settings.state_dir / "report.html"

        def send_page(_: bytes) -> None:
            self.outbox.post(chat, digests.week(self.engine), asked=True)
            self.outbox.post(chat, Post(file=page), asked=True)

        self._start_child(chat, "report", ["report", f"--out={page}"], then=send_page)

    def tidy(self, chat: Chat, then: Callable[[], None]) -> None:
        """Closes the patches that no longer wait. One at a time, so that taps get the worker in between."""

        async def job() -> None:
            for patch in await in_worker(self.engine.store.patches.that_are, "pending"):
                await in_worker(self.engine.review.tidy_one, patch.id)
            await in_worker(then)

        name = f"tidy {chat}"
        if name not in self.queue.running:
            self._start(chat, name, job)

    def _start_child(
        self, chat: Chat, name: str, command: list[str], *, stdin: str = "", then: Callable[[bytes], None]
    ) -> None:
        """Raises Refused if a job of that name is under way, or too many others are."""

        async def job() -> None:
            output = await self.children.run(*command, stdin=stdin)
            await in_worker(then, output)

        self._expect_room_for(name)
        self._start(chat, name, job)

    def _expect_room_for(self, name: str) -> None:
        if name in self.queue.running or len(self.queue.running) >= MAX_JOBS:
            raise Refused(say("chat.busy"))

    def _start(self, chat: Chat, name: str, job: Job) -> None:
        async def run_or_tell_why_not() -> None:
            try:
                await job()
            except FAILURES as failure:
                await in_worker(self.outbox.post, chat, text_post(say("chat.job_failed"), str(failure)), asked=True)

        self.queue.start(name, run_or_tell_why_not)
