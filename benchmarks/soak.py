"""A year of nights with a person who decides each morning, and processes killed at random all the while.

    python -m benchmarks.soak [--nights 365] [--kills 1000] [--seed 1]

The clock is simulated; the files, the database and the killed processes are real. There is no model, and the chat is
a file. Prints its figures as JSON, and exits 1 if an invariant was ever broken.
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import resource
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from unittest import mock

from bot.channels.base import Channel
from bot.delivery.outbox import Outbox
from bot.delivery.router import Router
from bot.delivery.sender import Sender
from bot.demo import conversations
from bot.demo.home import Home, Messages, agent, shell, user
from bot.engine import open_engine
from bot.posts import Post
from bot.settings import BotSettings
from bot.setup.pairing import people_of
from reflection.dream import dream
from reflection.errors import Refused
from reflection.patches import aiming
from reflection.records.base import DAY, HOUR
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.wording import speak

START = 1_767_236_400  # 2026-01-01 03:00 UTC
KINDS = ("apply", "undo", "dream", "send")
SESSIONS_A_NIGHT = 30
COMPARED_NIGHTS = 30
STEP = "1. Look first."
TELEGRAM = {"token": "1:" + "x" * 35, "approvers": ["1"], "chats": ["1"], "api_url": "http://127.0.0.1:9"}


class FileChat(Channel[str]):
    """Takes a post in two messages, so that a kill can fall between them."""

    name = "telegram"

    def __init__(self, path: Path) -> None:
        self.path = path

    def parts(self, post: Post) -> list[str]:
        return [f"{half} {json.dumps(post.title)}" for half in ("first", "second")]

    async def send(self, chat: str, part: str) -> str:
        with self.path.open("a") as file:
            file.write(part + "\n")
        return str(time.monotonic_ns())

    def per_minute(self, chat: str) -> int:
        return sys.maxsize


class Soak:
    def __init__(self, folder: Path, seed: int) -> None:
        self.dice, self.now, self.chat = random.Random(seed), float(START), folder / "chat"
        self.homes = [Home(folder / "hermes"), Home(folder / "hermes/profiles/work")]
        for home in self.homes:
            conversations.furnish(home)
            home.skill("drill", STEP)
        given = {"state_dir": folder / "state", "hermes": {"home": folder / "hermes"}, "model": "none"}
        given |= {"schedule": {"timezone": "UTC", "quiet_hours": None}, "telegram": TELEGRAM}
        self.engine = open_engine(BotSettings.model_validate(given), lambda: self.now)
        self.review = self.engine.review
        self.spans = dict.fromkeys(KINDS, 0.05)  # seconds within which a kill should fall
        self.kills, self.counts = Counter[str](), Counter[str]()
        self.dream_seconds: list[float] = []
        self.violations: list[str] = []

    def live(self, night: int, kills_due: int) -> None:
        """One night and its morning. Each kind of work is killed until it has had its share."""
        self.now = START + night * DAY
        for number in range(SESSIONS_A_NIGHT):
            home = self.dice.choice(self.homes)
            home.add(self.conversation(home, night, number), self.now - self.dice.uniform(4, 20) * HOUR)
        self.dream(kills_due)
        self.now += 5 * HOUR
        while self.kills["send"] < kills_due:
            self.drill_sending()
        self.deliver()
        for patch in self.review.waiting():
            with suppress(Refused):  # local-pitfalls can be full
                decide = self.review.approve if self.dice.random() < 0.8 else self.review.reject
                self.counts[decide(patch.id, "owner").status] += 1
        while min(self.kills["apply"], self.kills["undo"]) < kills_due:
            self.drill_writing(kills_due)

    def conversation(self, home: Home, night: int, number: int) -> Messages:
        """Mostly clean work; also faults that never end, a new one with a cure each week, and a one-off each night."""
        week = night // 7
        if number < 3:
            return conversations.research(home, f"topic{night}-{number}")
        if number < 5:
            return conversations.redeclared("rows") if number == 3 else conversations.anti_bot(night)
        if number < 7:
            missing = shell(f"pack{week} report.txt", f"bash: pack{week}: command not found", 127)
            self.counts["planted_failures"] += 1
            return user("Pack the report.") + missing + shell("gzip report.txt", "") + agent("Done.")
        if number == 7:
            return user("Run it.") + shell("python3 job.py", f"ModuleNotFoundError: No module named 'lib{night}'", 1)
        calls = [message for n in range(4) for message in shell(f"git log -{number + n}", "commit 1a2b3c\n" * 20)]
        return user("What changed?") + calls + agent("Not much.")

    def dream(self, kills_due: int) -> None:
        before = self.skills()
        while self.kills["dream"] < kills_due:
            self.kill_during("dream", lambda: dream(self.engine))
            self.expect(self.skills() == before, "a dream changed a skill")
            for report in self.engine.settings.reports.glob(f"*_{self.engine.clock.local():%Y%m%d}.json"):
                self.expect(report.read_text().endswith("}\n"), "a report is cut short")
        started = time.process_time()
        dream(self.engine)
        self.dream_seconds.append(time.process_time() - started)
        counted = sum(
            each.counts.failures for each in self.engine.store.issues.every() if each.cause == "command_missing"
        )
        self.expect(counted == self.counts["planted_failures"], "a failure was lost or counted twice")

    def drill_writing(self, kills_due: int) -> None:
        """A patch to two copies, applied and undone. Every other one creates its skill."""
        is_new, old = self.dice.random() < 0.5, self.skills()
        name = "ops/fresh" if is_new else "drill"
        copies = [(profile, profile.home / "skills" / name / "SKILL.md") for profile in self.engine.profiles()]
        quoted, text = (
            ("", f"---\nname: fresh\ndescription: New.\n---\n{STEP}\n") if is_new else (STEP, f"{STEP}\n2. Go.")
        )
        drafted = aiming.patch_for(copies, quoted, text, source="import", type="create" if is_new else "update")
        patch = self.review.propose(drafted)
        new = {path: text.encode() if is_new else old[path].replace(STEP.encode(), text.encode()) for _, path in copies}
        for kind, act, to_do in (("apply", self.review.approve, "pending"), ("undo", self.review.undo, "applied")):
            if self.kills[kind] < kills_due:
                self.kill_during(kind, lambda act=act: act(patch.id, "owner"))
            if self.check_files(patch, old, new).targets_that_are(to_do):
                act(patch.id, "owner")
            self.expect(not self.check_files(patch, old, new).targets_that_are(to_do), "a retry did not finish")

    def check_files(self, patch: Patch, old: dict[Path, bytes], new: dict[Path, bytes]) -> Patch:
        patch = self.engine.store.patches.get(patch.id)
        written = [Path(target.path) for target in patch.targets_that_are("applied")]
        self.expect(self.skills() == old | {path: new[path] for path in written}, "files and record disagree")
        self.expect((patch.status == "applied") == bool(written), "a patch and its targets disagree")
        return patch

    def drill_sending(self) -> None:
        self.chat.write_text("")
        notices = [f"notice {n}" for n in range(5)]
        for notice in notices:
            self.engine.store.events.add(Event(kind="notice", text=notice), self.now)
        self.kill_during("send", self.deliver)
        self.deliver()
        sent = Counter(self.chat.read_text().splitlines())
        times = [sent[f'{half} "{notice}"'] for notice in notices for half in ("first", "second")]
        self.expect(min(times) >= 1, "a post was lost")
        self.expect(sum(times) <= len(times) + 1, "more than the message in flight was repeated")
        self.counts["messages_sent_twice"] += max(times) > 1

    def deliver(self) -> None:
        async def drain() -> None:
            outbox, people = Outbox(self.engine.store, self.engine.clock), people_of(self.engine)
            Router(self.engine.store, outbox, people, self.engine.settings).route_events()
            sender = Sender(self.engine, outbox, people, FileChat(self.chat))
            while await sender.round():
                pass

        async def in_this_thread(function: Callable[..., object], *args: object, **kwargs: object) -> object:
            return function(*args, **kwargs)

        with mock.patch("bot.delivery.sender.in_worker", in_this_thread):  # a worker thread would not survive a fork
            asyncio.run(drain())

    def kill_during(self, kind: str, work: Callable[[], object]) -> None:
        """A child that ends before its kill is not counted, and the next kill comes sooner."""
        self.engine.store.close()  # SQLite's locks do not survive a fork
        child, delay = multiprocessing.get_context("fork").Process(target=work), self.dice.uniform(0, self.spans[kind])
        child.start()
        child.join(delay)
        child.kill()
        child.join()
        was_killed = child.exitcode == -signal.SIGKILL
        self.expect(was_killed or child.exitcode == 0, f"{kind} failed by itself")
        self.spans[kind] *= 1.1 if was_killed else 0.7
        self.kills[kind] += was_killed
        self.counts["kills_with_a_write_open"] += bool(self.engine.store.writes.unfinished())
        self.engine.journal.recover()  # as every command does first
        self.expect(not self.engine.store.writes.unfinished(), "a write stayed open")

    def skills(self) -> dict[Path, bytes]:
        """Every file in skills/. An empty folder counts as a file, since it is a stray too."""
        paths = [path for home in self.homes for path in (home.path / "skills").rglob("*")]
        empty = {path: b"" for path in paths if path.is_dir() and not any(path.iterdir())}
        return empty | {path: path.read_bytes() for path in paths if path.is_file()}

    def expect(self, holds: bool, otherwise: str) -> None:
        if not holds:
            self.violations.append(f"{self.engine.clock.day()}: {otherwise}")

    def figures(self) -> dict[str, object]:
        store, state = self.engine.store, self.engine.settings.state_dir
        self.expect(store.value("PRAGMA integrity_check") == "ok", "the database is damaged")
        tables = ("episodes", "incidents", "issues", "patches", "writes")
        rows = {table: store.value(f"SELECT count(*) FROM {table}") for table in tables}
        store.close()
        sizes = {"database": [store.path], "reports": state.glob("reports/*"), "backups": state.glob("backups/*")}
        return {
            "violations": self.violations,
            "kills": self.kills,
            **self.counts,
            "dream_cpu_seconds_early": round(median(self.dream_seconds[:COMPARED_NIGHTS]), 3),
            "dream_cpu_seconds_late": round(median(self.dream_seconds[-COMPARED_NIGHTS:]), 3),
            "peak_memory_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024),
            "state_mb": {name: round(sum(f.stat().st_size for f in files) / 2**20, 2) for name, files in sizes.items()},
            "rows": rows,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"nights": 365, "kills": 1000, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    speak("en")
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder), options.seed)
        for night in range(1, options.nights + 1):
            soak.live(night, kills_due=options.kills * night // (options.nights * len(KINDS)))
            print(f"night {night}: dreamt in {soak.dream_seconds[-1]:.2f} s", file=sys.stderr)
        print(json.dumps(soak.figures(), indent=2))
    sys.exit(bool(soak.violations))


if __name__ == "__main__":
    main()
