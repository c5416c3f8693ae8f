"""Measures what redaction misses, what it masks needlessly, and its cost: python -m benchmarks.redaction DATA

Published logs and skills have had their secrets removed, so a mask in them is suspect, and invented secrets are
planted between their lines. No rule was fitted to redaction_forms.txt or redaction_prose.txt: to mend a miss, move its
line to the tests.
"""

import argparse
import json
import random
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from benchmarks.traces import json_lines
from reflection.privacy.redact import MASK, Redactor
from tests.privacy import forms

SECRET_FORMS, ORDINARY = forms.read(Path(__file__).with_name("redaction_forms.txt"))
TYPED_SECRETS, TALK = forms.read_prose(Path(__file__).with_name("redaction_prose.txt"))
PLANTINGS = 10  # of each secret in each form


def texts_in(value: Any) -> Iterator[str]:
    """Arguments and results are often JSON inside a string."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif isinstance(value, str):
        try:
            yield from texts_in(json.loads(value)) if value.startswith("{") else [value]
        except ValueError:
            yield value


def texts_of(path: Path) -> set[str]:
    rows = json_lines(path)
    messages = [message for row in rows for message in row.get("messages", [{"content": row.get("text")}])]
    arguments = [call["function"]["arguments"] for message in messages for call in message.get("tool_calls") or []]
    return set(texts_in([arguments, [message.get("content") for message in messages]]))


def changed_lines(texts: set[str]) -> dict[str, str]:
    redact, changed = Redactor(), {}
    for text in texts:
        before, after = text.splitlines(), redact(text).splitlines()
        kept, old = set(after), set(before)
        masked = [line for line in after if line not in old]
        changed |= dict(zip_longest((line for line in before if line not in kept), masked, fillvalue=""))
    return changed


def missed(lines: list[str]) -> tuple[list[str], int]:
    redact, choose = Redactor(), random.Random(0).choice
    cases = [case for form in SECRET_FORMS for case in forms.filled(form)] * PLANTINGS
    planted = ((text, secret, redact(f"{choose(lines)}\n{text}\n{choose(lines)}")) for text, secret in cases)
    return [text for text, secret, result in planted if forms.shows(result, secret)], len(cases)


def measure_prose(data: Path, *, show: bool) -> None:
    """A person's messages are masked more generously. What counts as lost is what tool output would have kept."""
    redact = Redactor()
    for path in sorted(data.glob("*.jsonl.gz")):
        messages = [message for row in json_lines(path) for message in row.get("messages", [])]
        said = [message["content"] for message in messages if message["role"] == "user" and message["content"]]
        lost = [text for text in said if redact.typed(text) != redact(text)]
        if said:
            report(f"{path.name}, users' messages that lose words", lost, len(said), show=show)
    leaks = [text for text, secrets in TYPED_SECRETS if forms.leaks(text, secrets, redact.typed(text))]
    report("typed secrets missed", leaks, len(TYPED_SECRETS), show=show)
    report("talk about secrets masked", [text for text in TALK if redact.typed(text) != text], len(TALK), show=show)


def report(what: str, texts: list[str], total: int, *, show: bool) -> None:
    print(f"{what}: {len(texts):,} of {total:,}")
    for text in texts if show else []:
        print(f"  {Redactor().typed(text)[:200]!r}")


def long_session(messages: int) -> None:
    redact = Redactor().having_heard(f"The password is tulip{number}x!" for number in range(messages))
    for number in range(messages):
        assert redact.brief(f"tulip{number}x!: not found", 200) == f"{MASK}: not found"


def large_results(count: int) -> None:
    for number in range(count):
        result = f"password=tulip{number:03}x " * 50_000
        assert "tulip" not in Redactor().having_heard([result], [("terminal", {"command": result})]).brief(result, 500)


def cost(work: Callable[[int], None], size: int) -> str:
    start = time.process_time()
    work(size)
    seconds = time.process_time() - start
    tracemalloc.start()
    work(size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 2**20:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of *.jsonl.gz, whose rows have `messages` or `text`")
    parser.add_argument("--show", action="store_true", help="print each miss and each masked line")
    options = parser.parse_args()
    every_line: set[str] = set()
    for path in sorted(options.data.glob("*.jsonl.gz")):
        texts = texts_of(path)
        lines = {line for text in texts for line in text.splitlines() if line.strip()}
        changed = changed_lines(texts)
        print(f"{path.name}: {len(changed):,} of {len(lines):,} distinct lines masked")
        every_line |= lines
        for before, after in sorted(changed.items()) if options.show else []:
            at = after.find(MASK)
            print(f"  {before[max(at - 50, 0) : at]}▶{before[at : at + 50]}")
    if not every_line:
        parser.error(f"there is no *.jsonl.gz with text in {options.data}")
    misses, total = missed(sorted(line for line in every_line if len(line) < 200))
    print(f"planted secrets: {total - len(misses):,} of {total:,} hidden")
    for text in sorted(set(misses)) if options.show else []:
        print(f"  {text}")
    print(f"lines that resemble secrets: {sum(map(Redactor().finds_secret, ORDINARY))} of {len(ORDINARY)} masked")
    measure_prose(options.data, show=options.show)
    for size in (1000, 10_000):
        print(f"{size:,} messages, each with a new secret: {cost(long_session, size)}")
    for size in (10, 100):
        print(f"{size} messages, calls and results of 900 KB: {cost(large_results, size)}")


if __name__ == "__main__":
    main()
