"""How soon a tap reaches the file, alone and during dreams, and how much memory the idle service holds. Linux only.

Runs the real `dreambot run` against the tests' Telegram stand-in, with the plugin connected and 60 lessons applied.
From the project's root: python -m benchmarks.tap
"""

import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.history_cost import add_a_day
from reflection.patches.aiming import standing_lesson
from reflection.records.base import DAY
from tests.standins.telegram import Telegram
from tests.world import STEPS, World, eventually

TAPS = 20  # with their cards and edits, within a minute's allowance for one chat
LESSONS = 60
UNREAD_DAYS, SESSIONS_A_DAY = 10, 300
PAUSE_SECONDS = 0.5
IDLE_SECONDS = 3


def seconds_until(condition: Callable[[], object], since: float) -> float:
    while not condition():
        time.sleep(0.0005)
    return time.perf_counter() - since


def cpu_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def tap(telegram: Telegram, skill: Path, pid: int) -> tuple[float, float, float]:
    """Seconds from the press until the file has changed and until the card has, and the service's CPU for both."""
    card = next(card for card in telegram.cards("Approve") if skill.parent.name in card.text)
    inode = skill.stat().st_ino
    time.sleep(PAUSE_SECONDS)
    used, pressed = cpu_seconds(pid), time.perf_counter()
    telegram.press(card, card.button("Approve"))
    to_file = seconds_until(lambda: skill.stat().st_ino != inode, pressed)
    return to_file, seconds_until(lambda: card.button("Undo"), pressed), cpu_seconds(pid) - used


def idle_megabytes(pid: int) -> float:
    time.sleep(IDLE_SECONDS)
    [kilobytes] = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024


def describe(name: str, seconds: tuple[float, ...]) -> None:
    first, median, worst = (1000 * each for each in (seconds[0], statistics.median(seconds), max(seconds)))
    print(f"{name}: median {median:.1f} ms, first {first:.1f} ms, worst {worst:.1f} ms, of {len(seconds)}")


def furnish(world: World) -> list[Path]:
    """Returns the skills that have a waiting patch."""
    review, profiles = world.engine.review, world.engine.profiles()
    profiles[0].connect()
    for number in range(LESSONS):
        lesson = standing_lesson(profiles, f"When the report of team {number} is due, check its totals first.")
        review.approve(review.propose(lesson).id, "owner")
    skills = [world.home.skill(f"skill{number:02}", STEPS) for number in range(TAPS)]
    for skill in skills:
        world.propose(skill)
    world.dream()
    return skills


def keep_dreaming(world: World, until: threading.Event) -> None:
    while not until.is_set():
        world.run("dream", f"--hours={24 * UNREAD_DAYS}")


def measure(*, during_dreams: bool) -> None:
    with tempfile.TemporaryDirectory() as folder, Telegram() as telegram:
        world, is_over = World(Path(folder)), threading.Event()
        world.configure(telegram=telegram.settings, patches={"cards_per_day": TAPS})
        skills, dreamer = furnish(world), threading.Thread(target=keep_dreaming, args=(world, is_over))
        with world.spawn("run", stderr=subprocess.DEVNULL) as service:
            try:
                eventually(lambda: len(telegram.cards()) == TAPS)
                if during_dreams:
                    for day in range(UNREAD_DAYS):
                        world.skipped = -day * DAY
                        add_a_day(world, SESSIONS_A_DAY)
                    dreamer.start()
                    eventually(lambda: world.store.value("SELECT 1 FROM episodes"))
                else:
                    print(f"idle, cards sent: {idle_megabytes(service.pid):.1f} MiB resident")
                taps = [tap(telegram, skill, service.pid) for skill in skills]
                for name, seconds in zip(("to file", "to card", "CPU"), zip(*taps, strict=True), strict=True):
                    describe(f"{'during dreams' if during_dreams else 'alone'}, {name}", seconds)
            finally:
                is_over.set()
                service.terminate()
        if during_dreams:
            dreamer.join()


def main() -> None:
    measure(during_dreams=False)
    measure(during_dreams=True)


if __name__ == "__main__":
    main()
