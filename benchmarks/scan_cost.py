"""CPU time and peak memory of `dreambot scan`, start-up included: python -m benchmarks.scan_cost DATA

The commands take turns, and each one's best round counts, since other work on the machine only adds time.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks import traces
from bot.demo.home import Home

ROUNDS = 5
HOUR = 3600
BUSY_COPIES = 10
OLD_COPIES = 30


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command: list[str]) -> Cost:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def build(data: Path, home: Home, recent: int, old: int) -> None:
    sessions = traces.conversations(data)
    for copy in range(old):
        traces.fill(home, sessions, time.time() - 30 * 24 * HOUR, f"old{copy}/")
    for copy in range(recent):
        traces.fill(home, sessions, time.time() - HOUR, f"recent{copy}/")


def commands(data: Path, scratch: Path, builder: Executor) -> dict[str, list[str]]:
    copies = {"empty": (0, 0), "usual": (1, 0), "with history": (1, OLD_COPIES), "busy": (BUSY_COPIES, 0)}
    homes = {name: Home(scratch / name) for name in copies}
    for name, (recent, old) in copies.items():
        builder.submit(build, data, homes[name], recent, old).result()
    floor = [sys.executable, "-m", "benchmarks.read_only", str(homes["busy"].log), str(time.time() - 48 * HOUR)]
    return {name: traces.scan_command(home) for name, home in homes.items()} | {"busy, only read": floor}


def main() -> None:
    data = traces.data_folder(__doc__)
    # A child inherits its parent's peak memory, so the data is loaded in another process.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as builder:
        to_run = commands(data, Path(scratch), builder)
        rounds = [{name: cost_of(command) for name, command in to_run.items()} for _ in range(ROUNDS)]
    best = {name: min(each[name] for each in rounds) for name in to_run}
    for name, cost in best.items():
        print(f"{name:16} {cost.seconds:5.2f} s CPU {cost.megabytes:4.0f} MB")
    print(f"Scan against only reading: {best['busy'].seconds / best['busy, only read'].seconds:.2f}x")
    print(f"With {OLD_COPIES}x old history:      {best['with history'].seconds / best['usual'].seconds:.2f}x")


if __name__ == "__main__":
    main()
