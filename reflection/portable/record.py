"""What a plugin writes down for dreambot: the lessons that it said, the calls that it stopped, and its last error."""

import json
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

LOADED_FILE, ERROR_FILE = "loaded", "error.txt"
DELIVERED, STOPS = "delivered", "stops"  # each has a file for each day
MAX_DAYS, MAX_BYTES = 45, 2_000_000
NOTE_EVERY = 15 * 60  # midnight falls on a quarter of an hour in every time zone, so no day is missed


def file_name(kind: str, at: float) -> str:
    return f"{kind}-{time.strftime('%Y-%m-%d', time.gmtime(at))}.jsonl"


def note_delivery(folder: Path, session: str, lessons: list[str]) -> None:
    try:
        _note_once(folder, session, tuple(filter(None, lessons)), time.time() // NOTE_EVERY)
    except OSError as error:  # the lesson still goes out
        note_error(folder, error)


def note_stops(folder: Path, session: str, stopped: list[str], overridden: list[str]) -> None:
    try:
        _append(folder, STOPS, [session, stopped, overridden])
    except OSError as error:
        note_error(folder, error)


def note_error(folder: Path, error: Exception) -> None:
    with suppress(OSError):
        (folder / ERROR_FILE).write_text(f"{type(error).__name__}: {error}", "utf-8", "replace")


@lru_cache(maxsize=512)  # so a busy session writes one line in each period
def _note_once(folder: Path, session: str, lessons: tuple[str, ...], period: float) -> None:
    (folder / LOADED_FILE).touch()
    if lessons:
        _append(folder, DELIVERED, [session, lessons])


def _append(folder: Path, kind: str, fields: list[object]) -> None:
    now = time.time()
    with (folder / file_name(kind, now)).open("ab", buffering=0) as file:  # one write, so that writers never interleave
        if not file.tell():
            for old in sorted(folder.glob(f"{kind}-*.jsonl"))[:-MAX_DAYS]:
                old.unlink(missing_ok=True)
        if file.tell() > MAX_BYTES:
            raise OSError(f"{file_name(kind, now)} is full")
        file.write(b"\n" + json.dumps([now, *fields]).encode())  # the break first ends a torn line
