"""Faults are found, a patch is approved, and a later night shows whether it held."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten

from bot.chat import cards
from bot.cli import terminal
from bot.demo import conversations
from bot.demo.home import Home
from bot.settings import BotSettings
from bot.tables import open_engine
from reflection.dream import dream
from reflection.engine import Engine
from reflection.patches import review
from reflection.records.base import DAY, HOUR
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.wording import say

TOPICS = ("sqlite", "systemd", "nginx", "rsync", "wireguard", "restic")
EXCERPT_CHARS = 76


@dataclass
class Clock:
    now: float

    def __call__(self) -> float:
        return self.now


def tell() -> None:
    with TemporaryDirectory(prefix="dreambot-demo-") as folder:
        home, clock = Home(Path(folder, "hermes")), Clock(time.time() - 3 * DAY)
        given = {"state_dir": Path(folder, "state"), "hermes": {"home": home.path}, "schedule": {"timezone": "UTC"}}
        engine = open_engine(BotSettings.model_validate(given | {"model": "none"}), clock)

        _heading("first_night")
        _a_bad_week(home, clock.now)
        summary = dream(engine).summary
        _show_faults(engine)

        _heading("morning")
        terminal.print_line(summary + "\n")
        patch = _decide(engine, review.waiting(engine)[0])

        _heading("later_night")
        for number, topic in enumerate(TOPICS * 2, 1):
            home.add(conversations.research(home, topic), clock.now + 5 * number * HOUR)
        clock.now += 3 * DAY
        terminal.print_line(dream(engine).summary + "\n")
        _show_verdicts(engine)
        terminal.print_line("\n" + say("demo.followed" if patch.status == "applied" else "demo.declined"))
    terminal.print_line("\n" + say("demo.next"), "dim")


def _show_faults(engine: Engine) -> None:
    for number, issue in enumerate(_commonest_first(engine), 1):
        words = say("demo.fault", number=number, title=issue.title, episodes=issue.episodes)
        terminal.print_line(words, "bold")
        terminal.print_line("   " + shorten(issue.evidence[0].excerpt, EXCERPT_CHARS, placeholder=" …"), "cyan")
    terminal.print_line("\n" + say("demo.one_patch"))


def _decide(engine: Engine, patch: Patch) -> Patch:
    terminal.print_post(cards.patch_card(engine, patch))
    terminal.print_line("")
    if not terminal.is_attended():
        patch = review.approve(engine, patch.id, by=say("demo.itself"))
    elif terminal.confirm(say("demo.approve")):
        patch = review.approve(engine, patch.id, by=say("demo.you"))
    else:
        patch = review.reject(engine, patch.id, by=say("demo.you"))
    terminal.print_line(cards.outcome(engine, patch), "bold")
    return patch


def _show_verdicts(engine: Engine) -> None:
    rows = [[each.title, each.before, each.after, say(f"status.{each.status}")] for each in _commonest_first(engine)]
    terminal.print_table(say("demo.verdict_headings"), rows)


def _commonest_first(engine: Engine) -> list[Issue]:
    return sorted((issue for issue in engine.store.issues() if issue.notable), key=lambda issue: -issue.episodes)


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
