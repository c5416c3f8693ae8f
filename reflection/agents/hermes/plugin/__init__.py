"""The plugin that runs inside Hermes and says approved lessons to its model. Standard library only.

What has been said in a conversation is read at each turn from the history that Hermes hands it.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from . import blocks, book, chats
from .book import Lesson, Selection
from .chats import Chat
from .matching import FinishedCall, fields_of
from .portable import choosing

NAME = "dreambot"
LOADED_FILE, ERROR_FILE, RECORD_FILE = "loaded", "error.txt", "delivered-{}.jsonl"
ONLY_ASKED = "DREAMBOT_ONLY_ASKS"  # set where dreambot starts Hermes for a question, which is no restart
CODEX_MODE = "codex_app_server"
RUN_CODE = ("terminal", "execute_code")  # a program fails alike in both, so they share their lessons
MAX_OUTPUT_CHARS = 600  # of what a call printed, to tell its subject by
MAX_RECORD_DAYS, MAX_RECORD_BYTES = 45, 2_000_000
RECORD_EVERY = 15 * 60  # midnight falls on a quarter of an hour in every time zone, so no day is missed


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", partial(_run, _before_turn))
    ctx.register_hook("transform_tool_result", partial(_run, _after_call))
    known = getattr(sys.modules.get("hermes_cli.plugins"), "VALID_HOOKS", None)
    if known is None or "subagent_start" in known:  # an older Hermes would warn at each start
        ctx.register_hook("subagent_start", partial(_run, _before_subagent))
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


def _before_subagent(folder: Path, parent_session_id: str = "", child_session_id: str = "", **_: Any) -> None:
    if parent_session_id and child_session_id:
        parent, child = chats.chat_of(parent_session_id), chats.chat_of(child_session_id)
        child.person, child.folder = parent.person, parent.folder


def _before_turn(
    folder: Path,
    session_id: str,
    conversation_history: list[Any],
    user_message: Any = "",
    platform: str = "",
    sender_id: Any = "",
    **_: Any,
) -> dict[str, str] | None:
    chat = chats.chat_of(session_id) if session_id else Chat()
    chat.begin_turn(platform, str(sender_id or ""))
    rules, context = book.read(folder), blocks.context_of(conversation_history)
    for error in rules.errors:
        _note_error(folder, error)
    selection = rules.for_person(chat.person)
    # A file that cannot be read just now has not withdrawn its lessons.
    withdrawn = [] if rules.errors else sorted(context.shown - selection.in_force)[: blocks.MAX_WITHDRAWN]
    message = _text_of(user_message)
    is_placed = chats.is_started_in_a_project(platform, chat.folder)
    chat.conversation = choosing.Conversation(context.shown, context.spent, is_placed=is_placed)
    selection.chooser.locate(chat.conversation, filter(None, [chat.folder]), message)
    said = ""
    if conversation_history and isinstance(conversation_history[-1].get("content"), list):
        chat.unanswered = message  # Hermes adds nothing to a message with a picture
    else:
        # Any tool's result can quote a block, so that does not count for a lesson that everyone is to hear.
        always = selection.chooser.always(chat.conversation.projects)
        due = [each for each in always if each.label not in (context.shown if each.project else context.told)]
        topic = f"{message} {Path(chat.folder).name if is_placed else ''}"
        said = _say(chat, blocks.STANDING, _with_subjects(selection, chat, due, topic), withdrawn)
    _record(folder, session_id, _arrived(selection, chat.conversation.heard))
    return {"context": said} if said else None


def _arrived(selection: Selection, heard: set[str]) -> list[Lesson]:
    if heard and sends_bare_messages(_hermes_config()):
        return []  # they are still said, since this chat may have been moved to another model
    return [lesson for lesson in selection.lessons if lesson.label in heard]


def _after_call(folder: Path, tool_name: str, args: Any, result: Any, session_id: str = "", **_: Any) -> str | None:
    if not session_id:  # a script's own calls come with none
        return None
    chat, args = chats.chat_of(session_id), args if isinstance(args, dict) else {}
    selection = book.read(folder).for_person(chat.person)
    asked = " ".join([tool_name, *(str(value)[: choosing.MAX_TEXT_CHARS] for value in args.values())])
    with chat.lock:
        conversation = chat.conversation
        selection.chooser.locate(conversation, chat.paths_in(args))
        if not isinstance(result, str) or book.OUT_OF_REACH.fullmatch(tool_name):
            chat.unanswered = asked
            return None
        cures = _cures(selection, conversation, tool_name, args, result)
        due = selection.chooser.of_its_projects(conversation)
        fields = fields_of(result)
        printed = choosing.ends_of(str(fields.get("output") or fields.get("error") or ""), MAX_OUTPUT_CHARS)
        lessons = cures + _with_subjects(selection, chat, due, f"{asked} {printed}")
        said = _say(chat, blocks.ON_FAILURE if cures else blocks.ON_SUBJECT, lessons, [])
    if not said:
        return None
    _record(folder, session_id, [lesson for lesson in lessons if lesson.label in conversation.heard])
    return _added_to(result, said, is_json=bool(fields))


def _added_to(result: str, said: str, *, is_json: bool) -> str:
    if is_json:  # text after the JSON would hide a failure from Hermes's loop guard
        field = json.dumps(f"\n\n{said}", ensure_ascii=False)
        return f'{result.rstrip()[:-1]}, "{NAME}": {field}}}'
    return f"{result}\n\n{said}"


def _cures(
    selection: Selection, conversation: choosing.Conversation, tool: str, args: dict[str, Any], result: str
) -> list[Lesson]:
    """The lessons about the way in which this call failed. They are said each time that it does."""
    tools = RUN_CODE if tool in RUN_CODE else (tool,)
    candidates = [
        (lesson, trigger)
        for lesson, trigger in selection.about_failures
        if trigger["tool"] in tools and conversation.may_hear(lesson.subject)
    ]
    if not candidates:
        return []
    call = FinishedCall(args, result)
    return [lesson for lesson, trigger in candidates if call.failed_like(trigger["program"], trigger["errors"])]


def _with_subjects(selection: Selection, chat: Chat, due: list[choosing.Lesson], text: str) -> list[Lesson]:
    """Those that are due, and then those whose subject has come up."""
    for each in filter(None, [text, chat.unanswered]):
        due = due + selection.chooser.about(each, chat.conversation.after(due))
    chat.unanswered = ""
    return [selection.by_label[lesson.label] for lesson in due]


def _say(chat: Chat, introduction: str, lessons: Iterable[Lesson], withdrawn: list[str]) -> str:
    """Words as many as one block holds, and notes them as heard."""
    room, texts = blocks.MAX_CHARS - len(blocks.block(introduction, [], withdrawn)), dict[str, str]()
    for lesson in lessons:
        if len(lesson.text) <= room and lesson.label not in texts:
            texts[lesson.label] = lesson.text
            room -= len(lesson.text)
    said = blocks.block(introduction, list(texts.values()), withdrawn) if texts or withdrawn else ""
    chat.conversation.heard.update(texts)
    chat.conversation.spent += len(said)
    return said


def _text_of(message: Any) -> str:
    if isinstance(message, list):
        return " ".join(str(part.get("text", "")) for part in message if isinstance(part, dict))
    return str(message or "")


def _record(folder: Path, session: str, lessons: list[Lesson]) -> None:
    try:
        _append(folder, session, tuple(lesson.id for lesson in lessons if lesson.id), time.time() // RECORD_EVERY)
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
