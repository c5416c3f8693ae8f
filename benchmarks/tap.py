"""How soon a tap reaches the file, and how much memory the idle service holds. Linux only.

Runs the real `dreambot run` against the tests' Telegram stand-in. From the project's root: python -m benchmarks.tap
"""

import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.standins.telegram import Telegram
from tests.world import STEPS, World, eventually

TAPS = 20  # with their cards and edits, within a minute's allowance for one chat
PAUSE_SECONDS = 0.3
IDLE_SECONDS = 3


def seconds_until(condition: Callable[[], object], since: float) -> float:
    while not condition():
        time.sleep(0.0002)
    return time.perf_counter() - since


def tap(telegram: Telegram, skill: Path) -> tuple[float, float]:
    """Seconds from the press being ready at Telegram until the file has changed, and until the card has."""
    card = next(card for card in telegram.cards("Approve") if skill.parent.name in card.text)
    inode = skill.stat().st_ino
    time.sleep(PAUSE_SECONDS)
    pressed = time.perf_counter()
    telegram.press(card, card.button("Approve"))
    to_file = seconds_until(lambda: skill.stat().st_ino != inode, pressed)
    return to_file, seconds_until(lambda: card.button("Undo"), pressed)


def idle_megabytes(pid: int) -> float:
    time.sleep(IDLE_SECONDS)
    [kilobytes] = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024


def describe(name: str, seconds: tuple[float, ...]) -> None:
    first, median, worst = (1000 * each for each in (seconds[0], statistics.median(seconds), max(seconds)))
    print(f"{name}: median {median:.1f} ms, first {first:.1f} ms, worst {worst:.1f} ms, of {len(seconds)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Telegram() as telegram:
        world = World(Path(folder))
        world.configure(telegram=telegram.settings, patches={"cards_per_day": TAPS})
        skills = [world.home.skill(f"skill{number:02}", STEPS) for number in range(TAPS)]
        for skill in skills:
            world.propose(skill)
        world.dream()
        with world.spawn("run", stderr=subprocess.DEVNULL) as service:
            try:
                eventually(lambda: len(telegram.cards()) == TAPS)
                print(f"idle, cards sent: {idle_megabytes(service.pid):.1f} MiB resident")
                to_file, to_card = zip(*(tap(telegram, skill) for skill in skills), strict=True)
                describe("tap to file", to_file)
                describe("tap to card", to_card)
                print(f"idle, after the taps: {idle_megabytes(service.pid):.1f} MiB resident")
            finally:
                service.terminate()


if __name__ == "__main__":
    main()
