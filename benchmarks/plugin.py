"""The time that the plugin adds to a turn and to a tool call: python -m benchmarks.plugin

The profile has a full budget of standing lessons and 30 lessons about the terminal, spread over 20 skills.
No failure lesson names a program, so each is tried on every result. Times are CPU time.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.connecting import connect
from reflection.agents.hermes.reach.plugin_files import arrivals, publish
from reflection.records.lesson import LessonCopy, Trigger
from tests.standins.plugin_host import PluginHost, terminal_result

RUNS = 500
THINGS = "socket volume certificate index queue bucket lockfile session snapshot mirror".split()
FAULTS = ["error: the {} is already in use", "fatal: cannot open {} for writing", "{}ctl: command not found"]


def lessons_in(home: Path) -> list[LessonCopy]:
    triggers = [Trigger("terminal", "", [fault.format(thing)]) for fault in FAULTS for thing in THINGS]
    lessons = []
    for n, trigger in enumerate([None] * 60 + triggers):
        path, line = home / f"skills/skill-{n % 20}/SKILL.md", f"- Lesson {n} ".ljust(100, "字")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write("Some other line of the skill.\n" * 50 + line + "\n")
        lessons.append(LessonCopy(f"patch-{n:03}", path, [line], n, trigger))
    return lessons


def measure(name: str, run: Callable[[str], object]) -> None:
    """Each run is a new session, so each writes to the record."""
    times = []
    for n in range(RUNS):
        start = time.thread_time()
        run(f"{name}-{n}")
        times.append((time.thread_time() - start) * 1000)
    print(f"{name:36} first {times[0]:5.2f} ms, median {median(times):.2f}, p99 {quantiles(times, n=100)[98]:.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        profile = HermesHome("default", Path(scratch))
        connect(profile)
        publish(profile, lessons_in(profile.path))
        host = PluginHost(profile.path)
        before_turn, after_call = host.hooks["pre_llm_call"], host.hooks["transform_tool_result"]

        def turn(history: list[dict[str, str]]) -> Callable[[str], object]:
            return lambda session: before_turn(session_id=session, conversation_history=history)

        def call(tool: str, output: str, code: int) -> Callable[[str], object]:
            result, args = terminal_result(output, code), {"command": "make deploy"}
            return lambda session: after_call(tool_name=tool, args=args, result=result, session_id=session)

        measure("Turn, new chat", turn([]))
        host.turn()
        results = [{"role": "tool", "content": f"line {n} of some output\n" * 40} for n in range(500)]
        measure("Turn, 1,000 messages, 500 kB", turn(host.histories["chat"] + [{"role": "assistant"}] * 500 + results))
        log = "".join(f"building target number {n} of the project: done\n" for n in range(1100))
        measure("Call of a tool with no lessons", call("read_file", log, 0))
        measure("Call that fails, 1 kB", call("terminal", log[:1000] + "\nerror: the queue is already in use", 1))
        measure("Call that succeeds, 50 kB", call("terminal", log, 0))
        errors = "".join(f"error: cannot build target {n}, which is already broken\n" for n in range(950))
        measure("Call that fails, 50 kB of errors", call("terminal", errors, 1))
        print(f"{sum(1 for _ in arrivals(profile, 0)):,} deliveries recorded")


if __name__ == "__main__":
    main()
