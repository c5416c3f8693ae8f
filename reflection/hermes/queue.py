"""Hermes's own approval queue (`skills.write_approval`)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reflection.hermes.profiles import Profile
from reflection.json_text import parse_json

MAX_RECORD_BYTES = 1_000_000


@dataclass(frozen=True)
class QueuedWrite:
    path: Path
    summary: str = ""
    action: str = ""  # patch, edit or create; empty for the kinds that only Hermes can carry out
    skill: str = ""
    category: str = ""
    old: str = ""
    new: str = ""  # for edit and create, the whole file


def queued_writes(profile: Profile) -> list[QueuedWrite]:
    """Everything that waits, memory writes included."""
    return [_read(path) for path in sorted(profile.home.glob("pending/*/*.json"))]


def settle(record: str) -> bool:
    """Takes a record that a person has decided out of the queue, as Hermes does. Returns whether it is gone."""
    try:
        Path(record).unlink(missing_ok=True)
    except OSError:
        return False
    return True


def _read(path: Path) -> QueuedWrite:
    try:
        record: Any = parse_json(path.read_bytes()) if path.stat().st_size <= MAX_RECORD_BYTES else None
        payload = record["payload"]
        action, skill = payload["action"], str(payload["name"])
    except (OSError, KeyError, TypeError):
        return QueuedWrite(path)
    new = payload.get("new_string" if action == "patch" else "content")
    is_ours = (
        path.parent.name == "skills"
        and action in ("patch", "edit", "create")
        and payload.get("file_path") in (None, "", "SKILL.md")
        and isinstance(new, str)
        and (action != "patch" or payload.get("old_string"))
    )
    if not is_ours:
        return QueuedWrite(path)
    category, old = str(payload.get("category") or ""), str(payload.get("old_string") or "")
    return QueuedWrite(path, str(record.get("summary") or ""), action, skill, category, old, new)
