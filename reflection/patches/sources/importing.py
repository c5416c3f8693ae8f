"""Takes patches from a file in the published dream-mode format."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import skills
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.privacy.redact import Redactor
from reflection.records.patch import Edit, Patch
from reflection.records.report import Event
from reflection.settings_file import describe
from reflection.store import Store
from reflection.wording import say

MAX_FILE_BYTES = 2_000_000
MAX_PATCHES = 200
MAX_FIELD_CHARS = 50_000


class Refusal(BaseModel):
    position: int
    reason: str


class Imported(BaseModel):
    accepted: list[Patch] = []
    refused: list[Refusal] = []


@dataclass(frozen=True)
class Importer:
    store: Store
    clock: Clock
    redact: Redactor
    review: Review

    def import_file(self, path: Path, profiles: list[Profile]) -> Imported:
        """Each patch is offered to those of the profiles that have its skill."""
        result = Imported()
        for position, item in enumerate(_items(path), 1):
            try:
                result.accepted.append(self.review.propose(_patch(self.store, profiles, item)))
            except (Refused, OSError) as error:
                reason = str(error) if isinstance(error, Refused) else say("write.failed", cause=error.strerror)
                result.refused.append(Refusal(position=position, reason=_naming(item, reason, self.redact)))
        if result.accepted:
            self.store.events.add(Event(kind="offer"), self.clock.now())
        return result


def _naming(item: Any, reason: str, redact: Redactor) -> str:
    """The reason, with the skill and the text that it is about."""
    if not (isinstance(item, dict) and isinstance(skill := item.get("skill_name"), str)):
        return reason
    text = redact.one_line(str(item.get("old_text_pattern") or item.get("new_text") or ""), 60)
    return say("import.about", skill=redact.brief(skill, 100), text=text, reason=reason)


def _items(path: Path) -> list[Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
        if len(raw) > MAX_FILE_BYTES:
            raise Refused(say("input.too_large", path=path, limit=MAX_FILE_BYTES))
        given = json.loads(raw, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise Refused(say("input.unreadable", path=path, cause=error.strerror)) from None
    except UnicodeError:
        raise Refused(say("input.not_utf8", path=path)) from None
    except RecursionError:
        raise Refused(say("input.too_deep", path=path)) from None
    except ValueError as error:
        raise Refused(say("import.not_json", path=path, cause=error)) from None
    if isinstance(given, dict) and "patches" in given:
        if given.get("format") not in (None, 1, "1"):
            raise Refused(say("import.newer", path=path))
        given = given["patches"]
    items = given if isinstance(given, list) else [given]
    if len(items) > MAX_PATCHES:
        raise Refused(say("import.too_many", path=path, limit=MAX_PATCHES))
    return items


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields and fields[key] != value:
            raise ValueError(say("settings.twice", key=repr(key[:40])))
        fields[key] = value
    return fields


def _edit(item: Any) -> Edit:
    """Only the published fields are read, so a file cannot set a kind, a status, a source or a check."""
    if isinstance(item, dict):
        item = {key: value for key, value in item.items() if value is not None}
        item |= {key: item[key].strip().lower() for key in ("type", "confidence") if isinstance(item.get(key), str)}
    try:
        edit = Edit.model_validate(item)
    except ValidationError as error:
        raise Refused(describe(error)) from None
    if max(map(len, edit.model_dump().values())) > MAX_FIELD_CHARS:
        raise Refused(say("import.too_long", limit=MAX_FIELD_CHARS))
    return edit


def _patch(store: Store, profiles: list[Profile], item: Any) -> Patch:
    edit = _edit(item)
    old, new = (text.replace("\r\n", "\n") for text in (edit.old_text_pattern, edit.new_text))
    copies = _copies(edit, profiles)
    if edit.type == "create" and (old or not skills.SKILL_NAME.fullmatch(copies[0][1].parent.name)):
        raise Refused(say("import.bad_create"))
    asked = store.patches.that_are("pending", "applied", "rejected")
    twins = [other for other in asked if (other.old_text_pattern, other.new_text) == (old, new)]
    covered = {target.path: other for other in twins for target in other.targets}
    if not (fresh := [copy for copy in copies if str(copy[1]) not in covered]):
        twin = covered[str(copies[0][1])]
        raise Refused(say("import.repeat", id=twin.id, status=say(f"status.{twin.status}")))
    fields = edit.model_dump(include={"type", "reason", "suggested_change", "confidence"})
    return aiming.patch_for(fresh, old, new, source="import", **fields)


def _copies(edit: Edit, profiles: list[Profile]) -> aiming.Copies:
    """The files that the edit names. With several profiles, a path also finds that skill in another category."""
    name = edit.skill_name.strip()
    is_a_path = name.endswith(".md")
    if edit.type == "create" or (is_a_path and (len(profiles) == 1 or not name.endswith("/SKILL.md"))):
        return [(profile, profile.skills.locate(name)) for profile in profiles]
    if copies := aiming.copies_of_skill(Path(name).parent.name if is_a_path else name, profiles, profiles):
        return copies
    if not is_a_path:
        raise Refused(say("edit.no_file"))
    return [(profiles[0], profiles[0].skills.locate(name))]
