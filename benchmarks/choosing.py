"""Whether the right lesson is said in time when there are hundreds: python -m benchmarks.choosing DATA

One person's conversations are played to the installed plugin. Its list holds the lessons that were drawn from them,
shuffled among bullets from published skills. All have the same age, and none has a project or a failure.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.traces import json_lines
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.reach.connecting import connect
from reflection.agents.hermes.reach.plugin_files import publish
from reflection.lessons.publishing import LATELY
from reflection.portable import lists
from reflection.records.base import DAY
from reflection.records.lesson import LessonCopy, RuleBook
from tests.standins.plugin_host import PluginHost

OTHERS = 200
LIST = "skills/local-pitfalls/SKILL.md"
MIN_CHARS, MAX_CHARS = 60, 300  # a shorter bullet is seldom a whole instruction

Message = dict[str, Any]


def mixed(data: Path, lessons: list[str], seed: int) -> list[str]:
    bullets = {each.words for skill in json_lines(data / "skills.jsonl.gz") for each in lists.bullets_in(skill["text"])}
    chance = random.Random(seed)
    words = lessons + chance.sample(sorted(each for each in bullets if MIN_CHARS <= len(each) <= MAX_CHARS), OTHERS)
    chance.shuffle(words)
    return words


def host_with(home: Path, words: list[str]) -> PluginHost:
    connect(HermesHome("default", home))
    (home / LIST).parent.mkdir(parents=True)
    (home / LIST).write_text("".join(f"- {each}\n" for each in words), "utf-8")
    return PluginHost(home)


def give(home: Path, words: list[str], judged: dict[str, Any], needed: Counter[str]) -> None:
    profile, path = HermesHome("default", home), home / LIST
    copies = []
    for n, each in enumerate(words):
        cues, is_general = (judged[each]["cues"], judged[each]["is_general"]) if judged else ((), None)
        copy = LessonCopy(str(n), path, [f"- {each}"], 0, standing=True, cues=tuple(cues), is_general=is_general)
        copies.append(replace(copy, needed=needed[each]))
    publish(profile, RuleBook(copies, path, [], 0))


def needed_before(day: int, lessons: list[dict[str, Any]], day_of: dict[str, int]) -> Counter[str]:
    """What the dreams of earlier nights would know, if their reader missed no evidence."""
    evidence = {(lesson["lesson"], each["session"]) for lesson in lessons for each in lesson["evidence"]}
    return Counter(words for words, session in evidence if day - LATELY / DAY <= day_of[session] < day)


def play(host: PluginHost, session: str, messages: list[Message]) -> list[str]:
    """What the plugin added to each message."""
    calls, added = {}, []
    for message in messages:
        said, content = "", message.get("content") or ""
        calls.update({call["id"]: call["function"] for call in message.get("tool_calls") or []})
        if message["role"] == "user":
            said = host.turn(session, content)
        elif call := calls.get(message.get("tool_call_id")):
            args = {}
            with suppress(ValueError):
                args = json.loads(call["arguments"])
            result = host.call(call["name"], args, content, session)
            if result != content:
                said = result[len(content) :] if result.startswith(content) else json.loads(result)["dreambot"]
        added.append(said)
    return added


def deadlines(messages: list[Message], evidence: int) -> tuple[int, int]:
    """A lesson is in time if it comes before this message: by the usual count, and by the strict one.

    The agent went wrong in the call or answer that the evidence shows or follows. Where the evidence is the person's
    complaint, that may have been anywhere in the turn, so the strict count wants the lesson at the turn's start.
    """
    acts = [at for at in range(evidence + 1) if messages[at]["role"] == "assistant"]
    if not acts:  # the person opened with it
        return evidence + 1, evidence + 1
    if messages[evidence]["role"] != "user":
        return acts[-1], acts[-1]
    return acts[-1], max((at for at in range(acts[-1]) if messages[at]["role"] == "user"), default=0) + 1


def measure(data: Path, seed: int, judged: dict[str, Any], *, with_record: bool) -> str:
    lessons = json_lines(data / "people-lessons.jsonl")
    sessions = {each["id"]: each["messages"] for each in json_lines(data / "people.jsonl.gz")}
    words = mixed(data, [each["lesson"] for each in lessons], seed)
    day_of = {session: int(messages[0]["at"] // DAY) for session, messages in sessions.items()}
    added = {}
    with tempfile.TemporaryDirectory() as scratch:
        host = host_with(Path(scratch), words)
        for day, of_that_day in groupby(sorted(sessions, key=day_of.__getitem__), day_of.__getitem__):
            give(Path(scratch), words, judged, needed_before(day, lessons, day_of) if with_record else Counter())
            added |= {session: play(host, session, sessions[session]) for session in of_that_day}
    in_time = []
    for lesson in lessons:
        for session in {each["session"] for each in lesson["evidence"]}:
            first = min(each["index"] for each in lesson["evidence"] if each["session"] == session)
            ends = deadlines(sessions[session], first)
            in_time.append([lesson["lesson"] in "".join(added[session][:end]) for end in ends])
    usual, strict = (sum(column) for column in zip(*in_time, strict=True))
    sizes = [sum(map(len, said)) for said in added.values()]
    return (
        f"seed {seed}: in time in {usual} of {len(in_time)} ({usual / len(in_time):.0%}), strictly {strict} "
        f"({strict / len(in_time):.0%}); characters: median {median(sizes):,.0f}, "
        f"95th percentile {quantiles(sizes, n=20)[18]:,.0f}, most {max(sizes):,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with people.jsonl.gz, people-lessons.jsonl, skills.jsonl.gz")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="each draws other bullets")
    parser.add_argument("--judged", type=Path, help='JSON: for each lesson\'s words, its "cues" and "is_general"')
    parser.add_argument("--record", action="store_true", help="count the evidence of earlier days as recent need")
    options = parser.parse_args()
    judged = json.loads(options.judged.read_bytes()) if options.judged else {}
    for seed in options.seeds:
        print(measure(options.data, seed, judged, with_record=options.record))


if __name__ == "__main__":
    main()
