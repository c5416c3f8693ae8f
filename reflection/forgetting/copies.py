"""Erases text from the places that repeat it: reports, findings, and news that still waits to be sent."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from reflection.files.disk import replace_file
from reflection.json_text import parse_json
from reflection.privacy.omitting import replaced
from reflection.store import Store

ERASED = "[…]"
NAMES = {"id", "kind", "cause", "status", "profile", "session", "day", "date", "path", "tool", "source"}  # not quotes
# An erased patch's copies lose these whole, since their words are too short or too common to look for.
EMPTIED: dict[str, Any] = {"cues": [], "stop": None, "owners_sentences": [], "ops": []}


class Erased(NamedTuple):
    sessions: set[tuple[str, str]]  # by profile
    ids: set[str]  # of issues and patches
    texts: list[str]


def erase_from_database(store: Store, erased: Erased) -> None:
    for table, column in [*store.copies, ("findings", "record")]:
        for number, text in store.run(f"SELECT rowid, {column} FROM {table} WHERE json_valid({column})").fetchall():
            value = json.loads(text)
            clean = _without(value, erased)
            if table == "findings" and clean != value:
                store.run("DELETE FROM findings WHERE rowid = ?", number)
            elif clean != value:
                store.run(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", json.dumps(clean), number)


def erase_from_files(reports: Path, state: Path, erased: Erased) -> None:
    (state / "report.html").unlink(missing_ok=True)  # `report` makes it again
    for path in [*reports.glob("dream_????????.json"), *reports.glob("patches_????????.json")]:
        value = parse_json(path.read_bytes())
        if (clean := _without(value, erased)) != value:
            replace_file(path, json.dumps(clean, ensure_ascii=False).encode(errors="replace") + b"\n")


def _without(value: Any, erased: Erased) -> Any:
    if isinstance(value, dict):
        if str(value.get("id")) in erased.ids:
            value = {name: EMPTIED.get(name, item) for name, item in value.items()}
        return {name: item if name in NAMES else _without(item, erased) for name, item in value.items()}
    if isinstance(value, list):
        return [_without(item, erased) for item in value if not _is_erased_whole(item, erased)]
    return replaced(value, erased.texts, ERASED)


def _is_erased_whole(item: Any, erased: Erased) -> bool:
    """A quote from an erased conversation, an erased issue or patch, or a finding that rests on nothing else."""
    if not isinstance(item, dict):
        return False
    if "detail" in item and (evidence := item.get("evidence")):
        return all(_is_erased_whole(quote, erased) for quote in evidence)
    return (str(item.get("profile")), str(item.get("session"))) in erased.sessions or str(item.get("id")) in erased.ids
