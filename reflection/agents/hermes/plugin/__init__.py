"""The plugin inside Hermes: it says approved lessons to its model, or stops a call that breaks one.

It uses only the standard library. What has been said in a conversation is read at each turn from the history
that Hermes hands it.
"""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from . import chats
from .chats import Chat
from .portable import blocks, book, choosing, matching, record, stops

NAME = "dreambot"
ONLY_ASKED = "DREAMBOT_ONLY_ASKS"  # set where dreambot starts Hermes for a question, which is no restart
CODEX_MODE = "codex_app_server"
MAX_OUTPUT_CHARS = 600  # of what a call printed, to tell its subject by


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", partial(_run, _before_turn))
    ctx.register_hook("pre_tool_call", partial(_run, _before_call))
    ctx.register_hook("transform_tool_result", partial(_run, _after_call))
    known = getattr(sys.modules.get("hermes_cli.plugins"), "VALID_HOOKS", None)
    if known is None or "subagent_start" in known:  # an older Hermes would warn at each start
        ctx.register_hook("subagent_start", partial(_run, _before_subagent))
    if ONLY_ASKED not in os.environ:
        with suppress(OSError):
            (Path(__file__).parent / record.LOADED_FILE).touch()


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
        record.note_error(folder, error)
        return None


def _before_subagent(folder: Path, parent_session_id: str = "", child_session_id: str = "", **_: Any) -> None:
    if parent_session_id and child_session_id:
        parent, child = chats.chat_of(parent_session_id), chats.chat_of(child_session_id)
        child.person, child.folder = parent.person, parent.folder
        child.watch.met, child.watch.waived = set(parent.watch.met), parent.watch.waived | parent.watch.let_through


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
        record.note_error(folder, error)
    selection = rules.for_person(chat.person)
    # A file that cannot be read just now has not withdrawn its lessons.
    withdrawn = [] if rules.errors else sorted(context.shown - selection.in_force)[: blocks.MAX_WITHDRAWN]
    message = _text_of(user_message)
    is_placed = chats.is_started_in_a_project(platform, chat.folder)
    chat.conversation = choosing.Conversation(context.shown, context.spent, is_placed=is_placed)
    selection.chooser.locate(chat.conversation, filter(None, [chat.folder]), message)
    if selection.with_stops and platform != "subagent":
        _watch_turn(chat, selection, conversation_history, message if rules.is_owner(chat.person) else "")
    chat.is_new = False
    said = ""
    if conversation_history and isinstance(conversation_history[-1].get("content"), list):
        chat.unanswered = message  # Hermes adds nothing to a message with a picture
    else:
        # Any tool's result can quote a block, so that does not count for a lesson that everyone is to hear.
        always = selection.chooser.always(chat.conversation.projects)
        due = [each for each in always if each.label not in (context.shown if each.project else context.told)]
        topic = f"{message} {Path(chat.folder).name if is_placed else ''}"
        said = chat.say(blocks.STANDING, chat.with_subjects(selection, due, topic), withdrawn)
    _record(folder, session_id, _arrived(selection, chat.conversation.heard))
    return {"context": said} if said else None


def _watch_turn(chat: Chat, selection: book.Selection, history: list[Any], owners_words: str) -> None:
    rules = {lesson.label: rule for lesson, rule in selection.with_stops}
    answers = [each for each in history if each.get("role") == "assistant"]
    for answer in answers if chat.is_new else []:
        for call in answer.get("tool_calls") or []:
            function = call.get("function") or {}
            args = matching.fields_of(str(function.get("arguments")))
            chat.watch.note(rules, stops.Attempt(str(function.get("name")), args))
    chat.watch.begin_turn(rules, owners_words, _text_of(answers[-1].get("content")) if answers else "")


def _before_call(
    folder: Path, tool_name: str, args: Any, session_id: str = "", api_request_id: str = "", **_: Any
) -> dict[str, str] | None:
    if not session_id or not isinstance(args, dict):  # a script cannot read a lesson and try again
        return None
    chat = chats.chat_of(session_id)
    selection = book.read(folder).for_person(chat.person)
    if not selection.with_stops:
        return None
    with chat.lock:
        selection.chooser.locate(chat.conversation, chat.paths_in(args))
        message = chat.stop(selection, stops.Attempt(tool_name, args), api_request_id or "", folder, session_id)
    return {"action": "block", "message": message} if message else None


def _arrived(selection: book.Selection, heard: set[str]) -> list[book.Lesson]:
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
        cures = chat.lessons_for_failure(selection, tool_name, args, result)
        due = selection.chooser.of_its_projects(conversation)
        fields = matching.fields_of(result)
        printed = choosing.ends_of(str(fields.get("output") or fields.get("error") or ""), MAX_OUTPUT_CHARS)
        lessons = cures + chat.with_subjects(selection, due, f"{asked} {printed}")
        said = chat.say(blocks.ON_FAILURE if cures else blocks.ON_SUBJECT, lessons, [])
    if not said:
        return None
    _record(folder, session_id, [lesson for lesson in lessons if lesson.label in conversation.heard])
    return _added_to(result, said, is_json=bool(fields))


def _added_to(result: str, said: str, *, is_json: bool) -> str:
    if is_json:  # text after the JSON would hide a failure from Hermes's loop guard
        field = json.dumps(f"\n\n{said}", ensure_ascii=False)
        return f'{result.rstrip()[:-1]}, "{NAME}": {field}}}'
    return f"{result}\n\n{said}"


def _text_of(message: Any) -> str:
    if isinstance(message, list):
        return " ".join(str(part.get("text", "")) for part in message if isinstance(part, dict))
    return str(message or "")


def _record(folder: Path, session: str, lessons: list[book.Lesson]) -> None:
    record.note_delivery(folder, session, [lesson.id for lesson in lessons])
