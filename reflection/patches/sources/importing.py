"""Takes patches from a file in the published dream-mode format."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.files import catalog, pitfalls
from reflection.hermes.profiles import Profile
from reflection.patches import review
from reflection.patches.sources import aiming
from reflection.records.patch import Edit, Patch
from reflection.records.report import Event
from reflection.settings_file import describe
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


def import_file(engine: Engine, path: Path, profile_name: str | None) -> Imported:
    profile, result = _profile(engine, profile_name), Imported()
    for position, item in enumerate(_items(path), 1):
        try:
            result.accepted.append(review.propose(engine, _patch(engine, profile, item)))
        except Refused as refusal:
            result.refused.append(Refusal(position=position, reason=str(refusal)))
        except OSError as error:
            result.refused.append(Refusal(position=position, reason=say("write.failed", cause=error.strerror)))
    if result.accepted:
        engine.store.announce(Event(kind="offer"), engine.clock.now())
    return result


def _profile(engine: Engine, name: str | None) -> Profile:
    profiles = {profile.name: profile for profile in engine.profiles()}
    if name and name not in profiles:
        raise BadSettings(say("hermes.no_profile", unknown=[name], known=list(profiles)))
    return profiles[name] if name else next(iter(profiles.values()))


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
    """Only the published fields are read, so a file cannot set a status, a source or a rehearsal."""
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


def _patch(engine: Engine, profile: Profile, item: Any) -> Patch:
    edit = _edit(item)
    old, new = (text.replace("\r\n", "\n") for text in (edit.old_text_pattern, edit.new_text))
    path = catalog.locate(profile, edit.skill_name.strip())
    if edit.type == "create" and (old or not catalog.SKILL_NAME.fullmatch(path.parent.name)):
        raise Refused(say("import.bad_create"))
    _expect_no_repeat(engine, path, old, new)
    fields = edit.model_dump(include={"type", "reason", "suggested_change", "confidence"})
    is_a_whole_file = edit.type == "create" and not new.startswith(pitfalls.preamble())
    if path.parent.name == pitfalls.NAME and not is_a_whole_file:
        fields["preamble"] = pitfalls.preamble()  # so a lesson fits whether or not another has created the file
    return aiming.patch_for([(profile, path)], old, new, source="import", **fields)


def _expect_no_repeat(engine: Engine, path: Path, old: str, new: str) -> None:
    for status in ("pending", "applied", "rejected"):
        for other in engine.store.patches(status):
            is_for_this_file = any(target.path == str(path) for target in other.targets)
            if is_for_this_file and (other.old_text_pattern, other.new_text) == (old, new):
                raise Refused(say("import.repeat", id=other.id, status=say(f"status.{status}")))
