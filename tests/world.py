"""A Hermes home, a settings file and a clock, with dreambot driven in this process or as its real command."""

import json
import subprocess
import sys
import time
from pathlib import Path

import yaml

from bot.demo.conversations import research
from bot.demo.home import Home
from bot.engine import open_engine
from bot.settings import BotSettings
from reflection.agents.hermes.homes import all_homes
from reflection.dream import dream
from reflection.patches.aiming import patch_for
from reflection.records.base import HOUR
from reflection.settings_file import read_settings

STEPS = "## Steps\n\n1. Gather the facts.\n2. Write them up."
RESEARCH = "1. Find sources with `web_search`.\n2. Write them up."


class World:
    def __init__(self, folder):
        self.folder, self.config, self.state = folder, folder / "config.yaml", folder / "state"
        self.home = Home(folder / "hermes")
        self.skipped = 0.0  # seconds that the clock of `engine` runs ahead; a command keeps the real time
        self.given = {}
        self.configure(
            language="en",
            state_dir=str(self.state),
            hermes={"home": str(self.home.path)},
            schedule={"timezone": "Asia/Shanghai", "quiet_hours": None},
            model="none",
        )

    def configure(self, **sections):
        """Replaces top-level settings; None takes one out."""
        self.given = {key: value for key, value in (self.given | sections).items() if value is not None}
        self.config.write_text(yaml.safe_dump(self.given, allow_unicode=True), encoding="utf-8")
        self._engine = None

    @property
    def engine(self):
        self._engine = self._engine or open_engine(read_settings(BotSettings, self.config), self.now)
        return self._engine

    @property
    def store(self):
        return self.engine.store

    def now(self):
        return time.time() + self.skipped

    def wait(self, *, hours=0, days=0):
        self.skipped += (hours + 24 * days) * HOUR

    def profile(self, name):
        return Home(self.home.path / "profiles" / name)

    def hermes_homes(self):
        return all_homes(self.home.path)

    def say(self, *conversations, hours_ago=0, home=None, session=""):
        """Adds each conversation to Hermes's log."""
        return [(home or self.home).add(each, self.now() - hours_ago * HOUR, session) for each in conversations]

    def trouble(self, times=4, home=None):
        """A missing `web_search`, with the recovery in plain sight. Returns the skill that was in use."""
        home = home or self.home
        skill = home.skill("web-research", RESEARCH)
        self.say(*(research(home, f"topic{n}") for n in range(times)), hours_ago=1, home=home)
        return skill

    def dream(self, hours=None):
        return dream(self.engine, hours)

    def nights(self):
        return self.store.dreams.between(0, float("inf"))

    def propose(self, skill, old="2. Write them up.", new="2. Write them up.\n3. Name the sources.", **fields):
        """A waiting patch for a skill of the default profile. No card is offered for it."""
        patch = patch_for([(self.engine.profiles()[0], skill)], old, new, **{"source": "import"} | fields)
        return self.engine.review.propose(patch)

    def spawn(self, *words, **options):
        command = [sys.executable, "-m", "bot", f"--config={self.config}", *map(str, words)]
        return subprocess.Popen(command, cwd=Path(__file__).parent.parent, encoding="utf-8", **options)

    def run(self, *words, status=0, typed=""):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.spawn(*words, **pipes) as process:
            out, err = process.communicate(typed, timeout=120)
        assert "Traceback" not in err, err
        assert process.returncode == status, out + err
        return subprocess.CompletedProcess(words, status, out, err)

    def json(self, *words, status=0):
        return json.loads(self.run(*words, "--json", status=status).stdout)


def eventually(condition, seconds=30):
    """Waits for something that another thread or process does, and returns it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found
