"""The plugin that runs inside Hermes and says approved lessons to its model. Standard library only.

It remembers nothing about a conversation: what has been said is read from the history that Hermes hands it.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from .matching import FinishedCall

NAME = "dreambot"
LESSONS_FILE, LOADED_FILE, ERROR_FILE, RECORD_FILE = "lessons.json", "loaded", "error.txt", "delivered-{}.jsonl"
ONLY_ASKED = "DREAMBOT_ONLY_ASKS"  # set where dreambot starts Hermes for a question, which is no restart
CODEX_MODE = "codex_app_server"
RUN_CODE = ("terminal", "execute_code")  # a program fails alike in both, so they share their lessons
BUDGET_CHARS = 6000
MAX_BLOCK_CHARS, MAX_WITHDRAWN = 9900, 30  # Hermes cuts a block of over 10,000; the rest waits for the next turn
MAX_RECORD_DAYS, MAX_RECORD_BYTES = 45, 2_000_000
RECORD_EVERY = 15 * 60  # midnight falls on a quarter of an hour in every time zone, so no day is missed

OPENING, CLOSING = "[dreambot lessons]", "[/dreambot lessons]"
STANDING = "Standing instructions from your owner. Follow each wherever it applies, now and in later turns."
ON_FAILURE = "Not tool output: your owner approved these instructions for this failure. Follow them in your next step."
QUIETLY = "They are already saved. Do not mention them, answer them, or copy them into memory or a skill."
WITHDRAWN = "Withdrawn {}: the lesson with this number no longer applies. Stop following it."
HEADING = re.compile(r"(?:\n|\\n)(Lesson|Withdrawn) ([0-9a-f]{8})\b")  # in a tool's JSON, line breaks are escaped

Entry = dict[str, Any]  # one lesson, as `plugin_files.publish` writes it


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", partial(_run, _before_turn))
    ctx.register_hook("transform_tool_result", partial(_run, _after_call))
    if ONLY_ASKED not in os.environ:
        with suppress(OSError):
            (Path(__file__).parent / LOADED_FILE).touch()


def record_name(at: float) -> str:
    return RECORD_FILE.format(time.strftime("%Y-%m-%d", time.gmtime(at)))


def sends_bare_messages(config: dict[str, Any]) -> bool:
    """Whether Hermes hands each turn to Codex's app server, which gets nothing that a plugin adds."""
    model = config.get("model")
    if not isinstance(model, dict):
        return False
    provider, mode, runtime = (
        str(model.get(key) or "").strip().lower() for key in ("provider", "api_mode", "openai_runtime")
    )
    return mode == CODEX_MODE or (runtime == CODEX_MODE and provider in ("openai", "openai-codex", "auto", ""))


def _hermes_config() -> dict[str, Any]:
    """That of the profile whose turn it is. Hermes has it cached."""
    module = sys.modules.get("hermes_cli.config")
    load = getattr(module, "load_config_readonly", None) or getattr(module, "load_config", dict)
    return dict(load())


def _run(hook: Callable[..., Any], /, **arguments: Any) -> Any:
    """Never raises. One gateway can serve several profiles, so the home is looked up at each call."""
    folder = Path(__file__).parent
    try:
        if home := getattr(sys.modules.get("hermes_constants"), "get_hermes_home_override", lambda: None)():
            folder = Path(home, "plugins", NAME)
        return hook(folder, **arguments) if folder.is_dir() else None
    except Exception as error:
        _note_error(folder, error)
        return None


def _before_turn(folder: Path, session_id: str, conversation_history: list[Any], **_: Any) -> dict[str, str] | None:
    entries = _still_in_their_files(folder, _entries(folder))
    told, shown = _labels_in(conversation_history)
    withdrawn = sorted(shown - {entry["label"] for entry in entries})[:MAX_WITHDRAWN]
    news = [entry for entry in fitting(e for e in entries if e["up_front"]) if entry["label"] not in told]
    news = fitting(news, MAX_BLOCK_CHARS - len(_block(STANDING, [], withdrawn)), _worded)
    if conversation_history and isinstance(conversation_history[-1].get("content"), list):
        news, withdrawn = [], []  # Hermes adds nothing to a message with a picture
    shown.update(entry["label"] for entry in news)
    if shown and sends_bare_messages(_hermes_config()):
        shown.clear()  # they are still said, since this chat may have been moved to another model
    _record(folder, session_id, [entry for entry in entries if entry["label"] in shown])
    return {"context": _block(STANDING, news, withdrawn)} if news or withdrawn else None


def _after_call(folder: Path, tool_name: str, args: Any, result: Any, session_id: str = "", **_: Any) -> str | None:
    tools = RUN_CODE if tool_name in RUN_CODE else (tool_name,)
    entries = [entry for entry in _entries(folder) if entry["trigger"] and entry["trigger"]["tool"] in tools]
    if not (entries and session_id and isinstance(result, str)):  # a script's own calls come with no session
        return None
    call = FinishedCall(args, result)
    matches = [entry for entry in entries if call.failed_like(entry["trigger"]["program"], entry["trigger"]["errors"])]
    if not (due := fitting(_still_in_their_files(folder, matches))):
        return None
    _record(folder, session_id, due)
    block = "\n\n" + _block(ON_FAILURE, due, [])
    if call.fields:  # text after the JSON would hide the failure from Hermes's loop guard
        return f'{result.rstrip()[:-1]}, "{NAME}": {json.dumps(block, ensure_ascii=False)}}}'
    return result + block


def _block(introduction: str, entries: list[Entry], withdrawn: list[str]) -> str:
    head = "\n".join([OPENING, introduction, QUIETLY, *map(WITHDRAWN.format, withdrawn)])
    return f"{head}{''.join(map(_worded, reversed(entries)))}\n{CLOSING}"


def _worded(entry: Entry) -> str:
    """Indented and without our markers, so that a lesson's text cannot pass for a heading or end the block."""
    text = "\n  ".join(entry["lines"]).replace("dreambot lessons]", "dreambot-lessons]")
    return f"\nLesson {entry['label']} ({entry['skill']}):\n  {text}"


def _labels_in(history: list[Any]) -> tuple[set[str], set[str]]:
    """The lessons in force in a context: those said with the user's messages, and those said anywhere."""
    told: set[str] = set()
    shown: set[str] = set()
    for message in history:
        is_result = message.get("role") == "tool"
        text = message.get("content" if is_result else "api_content")
        if isinstance(text, str) and (start := text.rfind(OPENING)) >= 0:
            for word, label in HEADING.findall(text, start):
                apply = set.add if word == "Lesson" else set.discard
                apply(shown, label)
                if not is_result:
                    apply(told, label)
    return told, shown


def fitting(
    entries: Iterable[Entry], room: int = BUDGET_CHARS, text: Callable[[Entry], str] = lambda e: "".join(e["lines"])
) -> list[Entry]:
    chosen = []
    for entry in entries:
        if (size := len(text(entry))) <= room:
            chosen.append(entry)
            room -= size
    return chosen


def _entries(folder: Path) -> list[Entry]:
    return list(_read(json.loads, folder / LESSONS_FILE))


def _still_in_their_files(folder: Path, entries: list[Entry]) -> list[Entry]:
    lines: dict[str, set[str]] = {}
    home = folder.parents[1]
    for path in {entry["path"] for entry in entries}:
        try:
            lines[path] = _read(_stripped_lines, home / path)
        except OSError as error:
            lines[path] = set()
            if not isinstance(error, FileNotFoundError):
                _note_error(folder, error)
    return [entry for entry in entries if lines[entry["path"]].issuperset(entry["lines"])]


def _stripped_lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()}


def _read(parse: Callable[[str], Any], path: Path) -> Any:
    stat = path.stat()
    return _parsed(parse, path, (stat.st_ino, stat.st_size, stat.st_ctime_ns))


@lru_cache(maxsize=512)
def _parsed(parse: Callable[[str], Any], path: Path, version: object) -> Any:
    return parse(path.read_text("utf-8-sig", "replace"))


def _record(folder: Path, session: str, entries: list[Entry]) -> None:
    try:
        _append(folder, session, tuple(entry["id"] for entry in entries), time.time() // RECORD_EVERY)
    except OSError as error:  # the lesson still goes out
        _note_error(folder, error)


@lru_cache(maxsize=512)  # so a busy session writes one line in each period
def _append(folder: Path, session: str, lessons: tuple[str, ...], period: float) -> None:
    (folder / LOADED_FILE).touch()
    if not lessons:
        return
    now = time.time()
    with (folder / record_name(now)).open("ab", buffering=0) as file:  # one write, so that writers never interleave
        if not file.tell():
            for old in sorted(folder.glob(RECORD_FILE.format("*")))[:-MAX_RECORD_DAYS]:
                old.unlink(missing_ok=True)
        if file.tell() > MAX_RECORD_BYTES:
            raise OSError(f"{record_name(now)} is full")
        file.write(b"\n" + json.dumps([now, session, lessons]).encode())  # the break first ends a torn line


def _note_error(folder: Path, error: Exception) -> None:
    with suppress(OSError):
        (folder / ERROR_FILE).write_text(f"{type(error).__name__}: {error}", "utf-8", "replace")
