"""Faults are found, a patch is approved, and a later night shows whether it held."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from bot import cards, digests
from bot.cli import terminal
from bot.demo import conversations
from bot.demo.home import Home
from bot.settings import Settings
from bot.tables import open_engine
from reflection import review
from reflection.dream import dream
from reflection.records import DAY, HOUR
from reflection.wording import say

TOPICS = ("sqlite", "systemd", "nginx", "rsync", "wireguard", "restic")


@dataclass
class Clock:
    now: float

    def __call__(self) -> float:
        return self.now


def tell() -> None:
    with TemporaryDirectory(prefix="dreambot-demo-") as folder:
        home, clock = Home(Path(folder, "hermes")), Clock(time.time() - 3 * DAY)
        given = {"state_dir": Path(folder, "state"), "hermes": {"home": home.path}, "model": "none"}
        engine = open_engine(Settings.model_validate(given), clock)

        _heading("first_night")
        _a_bad_week(home, clock.now)
        terminal.print_line(dream(engine).summary + "\n")
        terminal.print_post(digests.issues(engine))

        _heading("card")
        patch = review.waiting(engine)[0]
        terminal.print_post(cards.patch_card(engine, patch))
        if not terminal.is_attended() or typer.confirm("\n" + say("demo.approve"), default=True):
            patch = review.approve(engine, patch.id, by=say("demo.you"))
        else:
            patch = review.reject(engine, patch.id, by=say("demo.you"))
        terminal.print_line("\n" + cards.outcome(engine, patch), "bold")

        _heading("later_night")
        for number, topic in enumerate(TOPICS * 2, 1):
            home.add(conversations.research(home, topic), clock.now + 5 * number * HOUR)
        clock.now += 3 * DAY
        terminal.print_line(dream(engine).summary + "\n")
        terminal.print_post(digests.issues(engine))
    terminal.print_line("\n" + say("demo.next"), "dim")


def _a_bad_week(home: Home, until: float) -> None:
    conversations.furnish(home)
    week = [
        *(conversations.research(home, topic) for topic in TOPICS),
        *(conversations.anti_bot(page) for page in (1, 2)),
        *(conversations.nginx(home, site) for site in ("shop", "blog")),
        *(conversations.redeclared(name) for name in ("rows", "items")),
    ]
    for number, messages in enumerate(week, 1):
        home.add(messages, until - 11 * number * HOUR)


def _heading(name: str) -> None:
    terminal.print_line(f"\n── {say(f'demo.{name}')} ──\n", "bold magenta")
