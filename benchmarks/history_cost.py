"""What a night costs after a year, against one after three days.

    python -m benchmarks.history_cost [--sessions 30] [--model] [--keep FOLDER]

A third of the conversations are clean, a third meet one of twenty faults that never end, and a third a fault that is
never seen again. The history is dreamt week by week, and the last three days night by night. Then the next
night runs on copies of each state in turn, as the real command and in this process,
and the least CPU time of each counts.
"""

import argparse
import json
import os
import random
import resource
import shutil
import sqlite3
import string
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bot.demo.home import Messages, agent, shell, user
from reflection.records.base import HOUR
from tests.standins.model import ScriptedModel
from tests.world import World

SHORT, LONG = 3, 365  # days
REPEATS = 5


def conversation(number: int, dice: random.Random) -> Messages:
    usual, unique = dice.choice(string.ascii_lowercase[:20]) * 5, "".join(dice.choices(string.ascii_lowercase, k=9))
    error = ("", f"KeyError: column {usual} is missing", f"ValueError: {unique} is out of range")[number % 3]
    job = shell("python3 job.py", f"Traceback (most recent call last):\n{error}" if error else "done", int(bool(error)))
    return user("Run today's job.") + shell("git pull", "Already up to date.") + job + agent("That is all.")


def add_a_day(world: World, sessions: int) -> None:
    """In one transaction, since a year has too many for one each."""
    start, dice = world.now() - 20 * HOUR, random.Random(world.skipped)
    with closing(sqlite3.connect(world.home.log)) as log, log:
        for number in range(sessions):
            at = start + 19 * HOUR * number / sessions
            log.execute("INSERT INTO sessions (id, source, started_at) VALUES (?1, 'cli', ?1)", (at,))
            for each in conversation(number, dice):
                calls = json.dumps(each["tool_calls"]) if "tool_calls" in each else None
                log.execute(
                    "INSERT INTO messages (session_id, timestamp, role, content, tool_call_id, tool_calls)"
                    " VALUES (?, ?, ?, ?, ?, ?)",
                    (at, at, each["role"], each.get("content"), each.get("tool_call_id"), calls),
                )


def live(world: World, days: int, sessions: int) -> None:
    """Ends with one more day in the log, which no dream has read."""
    world.wait(days=-days)
    for days_left in range(days, 0, -1):
        add_a_day(world, sessions)
        if days_left <= SHORT or days_left % 7 == 0:
            world.dream()
        world.wait(days=1)
    add_a_day(world, sessions)
    world.store.close()
    shutil.copytree(world.state, world.folder / "last night", ignore=shutil.ignore_patterns("reports"))


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def cost_of(night: Callable[[World], object], world: World) -> float:
    shutil.rmtree(world.state)
    shutil.copytree(world.folder / "last night", world.state)
    world.configure()
    before = cpu_seconds()
    night(world)
    world.store.close()
    return cpu_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sessions", type=int, default=30, help="a day")
    parser.add_argument("--model", action="store_true", help="with a stand-in model that notes nothing")
    parser.add_argument("--keep", type=Path, help="keeps the histories there, and uses them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ScriptedModel() as model:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or compiling at each start would flatter the ratio
        worlds = {days: World((options.keep or Path(scratch)) / str(days)) for days in (SHORT, LONG)}
        for days, world in worlds.items():
            world.configure(model=model.settings if options.model else "none")
            if not (world.folder / "last night").exists():
                live(world, days, options.sessions)
        for name, night in {"the command": lambda world: world.run("dream"), "without start-up": World.dream}.items():
            rounds = [[cost_of(night, world) for world in worlds.values()] for _ in range(REPEATS)]
            short, long = map(min, zip(*rounds, strict=True))
            print(f"{name}: {short:.2f} s after {SHORT} days, {long:.2f} s after {LONG}: {long / short:.2f} times")


if __name__ == "__main__":
    main()
