"""The hooks inside Claude Code: they say approved lessons to its model, or stop a call that breaks one.

Each event is a new process, with the event on standard input. The general lessons are in a rules file already.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from . import memory
from .portable import blocks, book, choosing, record, stops, telling

RULES_FILE = "rules/dreambot.md"  # in Claude Code's home
LABEL = re.compile(r"(?m)\(lesson ([0-9a-f]{8})\)$")
EXIT_CODE = re.compile(r"Exit code (-?\d{1,5})\b")

Event = dict[str, Any]


def main() -> None:
    """Never fails, so that no fault of ours is in the way of the work."""
    folder = Path(__file__).parent
    try:
        event = json.loads(sys.stdin.buffer.read())
        if answer := answer_to(event, folder):
            print(json.dumps({"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **answer}}), flush=True)
    except Exception as error:
        record.note_error(folder, error)
    os._exit(0)  # to take the interpreter down in order would be a tenth of the time


def answer_to(event: Event, folder: Path) -> dict[str, str]:
    rules = book.read(folder)
    selection = rules.for_person(book.TERMINAL)
    parent = str(event["session_id"])
    session = f"agent-{event['agent_id']}" if event.get("agent_id") else parent  # as its log is named
    name, tool, args = event["hook_event_name"], str(event.get("tool_name")), event.get("tool_input") or {}
    with memory.chat_of(folder, session, parent) as (chat, is_new):
        chat.folder = str(event.get("cwd") or "")
        if is_new or name == "SessionStart":
            _begin(chat, folder, keeps_its_history=event.get("source") == "resume")
        had = set(chat.conversation.heard)
        if name == "PreToolUse":
            selection.chooser.locate(chat.conversation, [chat.folder, *chat.paths_in(args)])
            if reason := chat.stop(selection, stops.Attempt(tool, args), "", folder, session):
                return {"permissionDecision": "deny", "permissionDecisionReason": reason}
            said = _before_call(chat, selection, tool, args)
        elif name == "PostToolUseFailure":
            said = chat.say(blocks.ON_FAILURE, chat.lessons_for_failure(selection, tool, args, _result_in(event)), [])
        else:
            said = _before_turn(chat, selection, str(event.get("prompt") or ""), may_withdraw=not rules.errors)
            had.clear()  # so that each day of a long conversation has its record
        new = chat.conversation.heard - had
    record.note_delivery(folder, session, [lesson.id for lesson in selection.lessons if lesson.label in new])
    return {"additionalContext": said} if said else {}


def _begin(chat: telling.Chat, folder: Path, *, keeps_its_history: bool) -> None:
    memory.forget_old_chats(folder)
    if not keeps_its_history:
        chat.conversation = choosing.Conversation()
    if (rules_file := folder.parents[1] / RULES_FILE).exists():
        chat.conversation.heard.update(LABEL.findall(rules_file.read_text("utf-8", "replace")))


def _before_turn(chat: telling.Chat, selection: book.Selection, message: str, *, may_withdraw: bool) -> str:
    conversation = chat.conversation
    withdrawn = sorted(conversation.heard - selection.in_force)[: blocks.MAX_WITHDRAWN] if may_withdraw else []
    conversation.heard.difference_update(withdrawn)
    conversation.projects, conversation.is_placed = set(), Path(chat.folder) != Path.home()
    selection.chooser.locate(conversation, [chat.folder], message)
    if message:
        chat.watch.begin_turn({lesson.label: rule for lesson, rule in selection.with_stops}, message, "")
    due = [each for each in selection.chooser.always(conversation.projects) if each.label not in conversation.heard]
    return chat.say(blocks.STANDING, chat.with_subjects(selection, due, message), withdrawn)


def _before_call(chat: telling.Chat, selection: book.Selection, tool: str, args: dict[str, Any]) -> str:
    asked = " ".join([tool, *(str(value)[: choosing.MAX_TEXT_CHARS] for value in args.values())])
    due = selection.chooser.of_its_projects(chat.conversation)
    return chat.say(blocks.ON_SUBJECT, chat.with_subjects(selection, due, asked), [])


def _result_in(event: Event) -> str:
    """In the shape that `portable/matching.py` takes."""
    error = str(event.get("error") or "")
    if code := EXIT_CODE.match(error):
        return json.dumps({"output": error[code.end() :].strip(), "exit_code": int(code[1])})
    return json.dumps({"error": error})
