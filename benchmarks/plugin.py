"""The time that the plugin adds to a turn and to a tool call: python -m benchmarks.plugin

The profile has 500 lessons: 400 in the lists and 100 in 20 other skills. A fifth are for one of 20 projects.
Thirty are about the terminal and name no program, so each is tried on every result. A hundred have a stop.
Times are CPU time.
"""

import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.connecting import connect
from reflection.agents.hermes.reach.plugin_files import files_of, publish
from reflection.portable import lists
from reflection.records.lesson import LessonCopy, RuleBook, Trigger
from reflection.records.scope import Scope
from reflection.records.stop import Stop
from tests.standins.plugin_host import PluginHost, terminal_result

RUNS = LESSONS = 500
COMMON_LIST = "skills/local-pitfalls/SKILL.md"
WORDS = [f"word{n}" if n % 4 else chr(0x4E00 + n) + chr(0x6000 + n) for n in range(3000)]
THINGS = "socket volume certificate index queue bucket lockfile session snapshot mirror".split()
FAULTS = ["error: the {} is already in use", "fatal: cannot open {} for writing", "{}ctl: command not found"]


def words(chance: random.Random, count: int) -> str:
    """As in real text, a few are common and most are rare."""
    return " ".join(chance.choices(WORDS, [1 / rank for rank in range(10, len(WORDS) + 10)], k=count))


def lessons_in(home: Path) -> list[LessonCopy]:
    chance = random.Random(1)
    triggers = [Trigger("terminal", "", [fault.format(thing)]) for fault in FAULTS for thing in THINGS]
    lessons = []
    for n, trigger in enumerate(triggers + [None] * (LESSONS - len(triggers))):
        scope = Scope(project=f"~/src/project-{n % 100}" if n % 5 == 0 and not trigger else "")
        line = lists.line_for(f"When {words(chance, 4)}, {words(chance, 14)}.", scope.project, "")
        is_listed = n >= 100
        path = home / (COMMON_LIST if n % 10 else "personal-lessons/owner.md")
        path = path if is_listed else home / f"skills/skill-{n % 20}/SKILL.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(("" if is_listed else "Some other line of the skill.\n" * 50) + line + "\n")
        cues = tuple(words(chance, 6).split())
        lesson = LessonCopy(f"patch-{n:03}", path, [line], n, trigger, is_listed, scope, cues, n % 50 == 1)
        stop = Stop(commands=[f"git task{n}"], unless_ran=[f"make check{n}"]) if n % 5 == 1 else None
        lessons.append(replace(lesson, stop=stop))
    return lessons


def measure(name: str, run: Callable[[str], object], runs: int = RUNS) -> None:
    """Each run is a new session, so each writes to the record."""
    times = []
    for n in range(runs):
        start = time.thread_time()
        run(f"{name}-{n}")
        times.append((time.thread_time() - start) * 1000)
    print(f"{name:36} first {times[0]:5.2f} ms, median {median(times):.2f}, p99 {quantiles(times, n=100)[98]:.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        profile = HermesHome("default", Path(scratch))
        connect(profile)
        publish(profile, RuleBook(lessons_in(profile.path), profile.path / COMMON_LIST, [], 0))
        host = PluginHost(profile.path)
        before_turn, after_call = host.hooks["pre_llm_call"], host.hooks["transform_tool_result"]

        def turn(history: list[dict[str, str]], length: int = 20) -> Callable[[str], object]:
            said = words(random.Random(2), length)
            return lambda session: before_turn(
                session_id=session, conversation_history=history, user_message=said, platform="cli"
            )

        def call(tool: str, output: str, code: int) -> Callable[[str], object]:
            result, args = (
                terminal_result(output, code),
                {"command": f"cd ~/src/project-5 && make {words(random.Random(3), 10)}"},
            )
            return lambda session: after_call(tool_name=tool, args=args, result=result, session_id=session)

        def attempt(command: str) -> Callable[[str], object]:
            return lambda session: host.attempt("terminal", {"command": f"{command} # {session}"}, session)

        measure("Turn, new chat", turn([]))
        measure("Turn, a message of 2,000 words", turn([], 2000))
        host.turn()
        results = [{"role": "tool", "content": f"line {n} of some output\n" * 40} for n in range(500)]
        measure("Turn, 1,000 messages, 500 kB", turn(host.histories["chat"] + [{"role": "assistant"}] * 500 + results))
        log = "".join(f"building target number {n} of the project: done\n" for n in range(1100))
        measure("Call that reads 50 kB", call("read_file", log, 0))
        measure("Call that fails, 1 kB", call("terminal", log[:1000] + "\nerror: the queue is already in use", 1))
        measure("Call that succeeds, 50 kB", call("terminal", log, 0))
        errors = "".join(f"error: cannot build target {n}, which is already broken\n" for n in range(950))
        measure("Call that fails, 50 kB of errors", call("terminal", errors, 1))
        measure("Before a call that passes", attempt("cd src && git status && make build"))
        measure("Before a call that is stopped", attempt("cd src && git task401 --all"))
        for size in (10, 100, 1000):
            measure(f"Before a command of {size} kB", attempt("git task401; " + "echo 'a b';" * 91 * size), runs=20)
        print(f"{sum(1 for _ in files_of(profile).arrivals(0)):,} deliveries recorded")


if __name__ == "__main__":
    main()
