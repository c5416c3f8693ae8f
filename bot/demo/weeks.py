"""Two invented weeks of a Hermes with three profiles, and of Claude Code. Each ends in a real dream."""

import time
from pathlib import Path

from bot.actions.connecting import connect_profiles
from bot.demo.claude_code import ClaudeCodeHome
from bot.demo.conversations import anti_bot, furnish, nginx, redeclared, search
from bot.demo.home import Home, Messages
from bot.engine import open_engine
from bot.settings import BotSettings
from reflection.dream import dream
from reflection.records.base import DAY
from reflection.records.patch import Patch
from reflection.records.report import Report
from reflection.records.stop import Stop
from reflection.wording import say
from reflection.workshop import Workshop

TOPICS = ("sqlite", "systemd", "nginx", "rsync", "wireguard", "restic")
SITES = ("shop", "blog", "wiki", "docs")
WEEK = 7 * DAY


class TwoWeeks:
    def __init__(self, folder: Path) -> None:
        self.now = time.time() - 2 * WEEK
        self.default = Home(folder / "hermes")
        self.work, self.study = (Home(self.default.path / "profiles" / name) for name in ("work", "study"))
        for home in (self.default, self.work, self.study):
            furnish(home)
            (home.path / "config.yaml").write_text("model:\n  default: a-model\n", encoding="utf-8")
        (self.study.path / ".env").write_text("SEARXNG_URL=http://searx.example\n", encoding="utf-8")
        hermes = {"home": self.default.path, "python": folder / "no-python"}  # so that no real Hermes is ever started
        self.claude_code = ClaudeCodeHome(folder / "claude")
        for session in ("a", "b"):
            self.claude_code.add(session, ["make build", f"git commit -m step-{session}"], self.now - DAY)
        agents = {"hermes": hermes, "claude_code": {"home": self.claude_code.path}}
        given = agents | {"state_dir": folder / "state", "schedule": {"timezone": "UTC"}, "model": "none"}
        self.engine = open_engine(BotSettings.model_validate(given), lambda: self.now)

    def teach(self) -> Patch:
        """One lesson with a stop, for both agents."""
        connect_profiles(self.engine)
        for home in (self.default, self.work, self.study):
            (home.path / "plugins/dreambot/loaded").touch()  # as Hermes does when it has been restarted
        stop = Stop(commands=["git commit"], unless_ran=["make lint"])
        profiles = self.engine.profiles_named(["default", "claude-code"])
        return Workshop(self.engine).teacher.teach(say("demo.lesson"), profiles, exactly=True, stop=stop)

    def first(self) -> Report:
        """Search works in one profile alone, and three other things go wrong."""
        return self._live(
            *((home, search(home, topic)) for topic in TOPICS[:3] for home in (self.default, self.work, self.study)),
            *((self.default, nginx(self.default, site)) for site in SITES),
            *((self.default, anti_bot(page)) for page in (1, 2)),
            *((self.work, redeclared(name)) for name in ("rows", "items")),
        )

    def second(self) -> Report:
        """The agent goes by its settings and skills as they are now. Nobody runs the export script again."""
        return self._live(
            *((home, search(home, topic)) for topic in TOPICS for home in (self.default, self.work)),
            *((self.default, nginx(self.default, site)) for site in SITES * 3),
            (self.default, anti_bot(3)),
        )

    def _live(self, *conversations: tuple[Home, Messages]) -> Report:
        """Deals them out over the week's last six days."""
        self.now += WEEK
        for number, (home, messages) in enumerate(conversations):
            home.add(messages, self.now - number % 6 * DAY - 60 * (number + 1))
        return dream(self.engine)
