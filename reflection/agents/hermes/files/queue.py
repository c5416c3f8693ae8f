"""Hermes's own approval queue (`skills.write_approval`)."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from reflection.agents.hermes.homes import HermesHome
from reflection.files.disk import text_of
from reflection.files.skills import Skills
from reflection.json_text import parse_json
from reflection.records.patch import QueuedWrite

MAX_RECORD_BYTES = 1_000_000


def queued_writes(home: HermesHome, skills: Skills) -> list[QueuedWrite]:
    """Everything that waits, memory writes included."""
    return [_read(path, skills) for path in sorted(home.path.glob("pending/*/*.json"))]


def _read(path: Path, skills: Skills) -> QueuedWrite:
    try:
        record: Any = parse_json(path.read_bytes()) if path.stat().st_size <= MAX_RECORD_BYTES else None
        payload = record["payload"]
        operations = payload["operations"] if payload["action"] == "batch" else [payload]
        first, *rest = (_operation(path, {"name": payload.get("name")} | each) for each in operations)
    except (OSError, KeyError, TypeError, ValueError):
        return QueuedWrite(path)
    write = first
    if rest and first.action:
        skill = skills.find(first.skill)
        write = _combined(first, rest, text_of(skill) if skill else "")
    return replace(write, summary=str(record.get("summary") or "")) if write.action else write


def _combined(first: QueuedWrite, rest: list[QueuedWrite], text: str) -> QueuedWrite:
    """A batch is all or nothing, so it is ours only if it comes to one new text for one skill."""
    for write in [first, *rest]:
        if write.skill != first.skill or (write.action == "patch" and text.count(write.old) != 1):
            return QueuedWrite(first.path)
        text = text.replace(write.old, write.new) if write.action == "patch" else write.new
    return replace(first, action="create" if first.action == "create" else "edit", old="", new=text)


def _operation(path: Path, payload: dict[str, Any]) -> QueuedWrite:
    action, skill = payload["action"], payload["name"]
    if action == "patch" and payload.get("content") and not payload.get("old_string"):
        action = "edit"  # how newer Hermes asks for a whole new text
    new = payload.get("new_string" if action == "patch" else "content")
    is_ours = (
        path.parent.name == "skills"
        and action in ("patch", "edit", "create")
        and payload.get("file_path") in (None, "", "SKILL.md")
        and isinstance(skill, str)
        and isinstance(new, str)
        and (action != "patch" or payload.get("old_string"))
    )
    if not is_ours:
        return QueuedWrite(path)
    category, old = str(payload.get("category") or ""), str(payload.get("old_string") or "")
    return QueuedWrite(path, "", action, str(skill), category, old, str(new))
