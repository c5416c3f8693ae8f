"""Measures what redaction misses, what it masks needlessly, and its cost: python -m benchmarks.redaction DATA

Published logs and skills have had their secrets removed, so a mask in them is suspect, and invented secrets are
planted between their lines. No rule was fitted to redaction_forms.txt: to mend a miss, move its line to the tests.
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
    for size in (1000, 10_000):
        print(f"{size:,} messages, each with a new secret: {cost(long_session, size)}")
    for size in (10, 100):
        print(f"{size} messages, calls and results of 900 KB: {cost(large_results, size)}")


if __name__ == "__main__":
    main()
