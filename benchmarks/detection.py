"""Scores `dreambot scan` against labelled tool results: python -m benchmarks.detection DATA

Only labelled results count. Grouping is scored on the true failures that were found, by B-cubed: for each, the
share of its group that has its cause (precision), and the share of its cause that is in its group (recall).
"""

import json
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

from benchmarks import traces
from bot.demo.home import Home
from reflection.detect.corrections import is_correction
from reflection.records.base import HOUR

Key = tuple[str, str | int]  # a session, and a call or the index of a message


def fingerprints_of_failures(folder: Path) -> dict[Key, str]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        traces.fill(home, traces.conversations(folder), time.time() - HOUR)
        incidents = json.loads(subprocess.check_output(traces.scan_command(home)))["incidents"]
    failures = (each for each in incidents if each["kind"] == "failure")
    return {(each["session"], each["tool_call_id"]): each["fingerprint"] for each in failures}


def detection(keys: set[Key], flagged: set[Key], failed: set[Key]) -> str:
    flagged, failed = flagged & keys, failed & keys
    right = len(flagged & failed)
    precision, recall = right / max(len(flagged), 1), right / max(len(failed), 1)
    return f"precision {precision:.3f} ({right}/{len(flagged)}), recall {recall:.3f} ({right}/{len(failed)})"


def grouping(pairs: list[tuple[str, str]]) -> str:
    """Each pair is a failure's fingerprint and its labelled cause."""
    in_group, of_cause = Counter(group for group, _ in pairs), Counter(cause for _, cause in pairs)
    in_both = Counter(pairs)
    precision = fmean(in_both[group, cause] / in_group[group] for group, cause in pairs)
    recall = fmean(in_both[group, cause] / of_cause[cause] for group, cause in pairs)
    return f"precision {precision:.3f}, recall {recall:.3f} ({len(in_group)} groups, {len(of_cause)} causes)"


def corrections(folder: Path) -> str:
    """Messages labelled `unsure` are left out."""
    labels = {(row["session"], row["index"]): row["label"] for row in traces.json_lines(folder / "people-turns.jsonl")}
    said = {
        (chat["id"], index): message["content"] or ""
        for chat in traces.json_lines(folder / "people.jsonl.gz")
        for index, message in enumerate(chat["messages"])
        if message["role"] == "user" and labels.get((chat["id"], index)) != "unsure"
    }
    flagged = {key for key, words in said.items() if is_correction(words)}
    return detection(set(said), flagged, {key for key, label in labels.items() if label == "correction"})


def main() -> None:
    folder = traces.data_folder(__doc__)
    labels = {(row["session"], row["tool_call_id"]): row for row in traces.json_lines(folder / "labels.jsonl")}
    causes = {key: row["cause"] for key, row in labels.items() if row["label"] == "failure"}
    found = fingerprints_of_failures(folder)
    of_hermes: set[Key] = {(session, call) for session, call in labels if session.startswith("hermes")}
    print("Detection, all rows:     ", detection(set(labels), set(found), set(causes)))
    print("Detection, Hermes's rows:", detection(of_hermes, set(found), set(causes)))
    print("Grouping, B-cubed:       ", grouping([(found[key], causes[key]) for key in causes if key in found]))
    if (folder / "people-turns.jsonl").exists():
        print("Corrections:             ", corrections(folder))


if __name__ == "__main__":
    main()
