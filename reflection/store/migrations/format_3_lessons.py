"""The part of the upgrade from format 2 that gives each lesson a record. Until then it was only an applied patch."""

import json
from typing import Any

from reflection.store.database import Database

Json = dict[str, Any]

# Follow-ups were facts, named "<step> of <patch>". Each held the id of the patch that was offered, or "" for none.
STEPS = {"removal of": "removal", "rewording of": "rewording", "delivery of": "moving", "advice of": "advice"}
STEPS |= {"harm told": "warning"}


def upgrade_lessons(db: Database) -> None:
    db.run("CREATE TABLE lessons (id TEXT PRIMARY KEY, record TEXT NOT NULL)")
    ever_applied = set(db.column("SELECT json_extract(record, '$.patch') FROM writes WHERE NOT open"))
    lesson_of: dict[str, Json] = {}  # by patch
    for number, record in db.run("SELECT id, record FROM patches WHERE record NOTNULL ORDER BY id").fetchall():
        patch = json.loads(record)
        if patch.get("source") in ("follow_up", "merge"):
            patch["rewords"] = patch.get("replaces", [])
        if _teaches(patch) and (patch["id"] in ever_applied or patch.get("status") == "applied"):
            lesson_of[patch["id"]] = _lesson_for(patch, lesson_of)
            patch["lesson"] = lesson_of[patch["id"]]["id"]
        # A rewording that still waits has its follow-ups kept with the lesson that it would reword.
        owners = [lesson_of[name] for name in (patch["id"], *patch.get("rewords", [])) if name in lesson_of]
        if owners:
            owners[0]["follow_ups"] += _follow_ups(db, patch["id"])
        db.run("UPDATE patches SET record = ? WHERE id = ?", json.dumps(patch), number)
    for lesson in lesson_of.values():
        db.run("REPLACE INTO lessons VALUES (?, ?)", lesson["id"], json.dumps(lesson))
    for name in STEPS:
        db.run("DELETE FROM notes WHERE name GLOB ?", f"{name} patch-*")


def _teaches(patch: Json) -> bool:
    is_in_a_skill = any(target.get("kind", "skill") in ("skill", "standing") for target in patch.get("targets", []))
    return is_in_a_skill and patch.get("source") not in ("removal", "restore")


def _lesson_for(patch: Json, lesson_of: dict[str, Json]) -> Json:
    continued = [lesson_of[name] for name in patch.get("rewords", []) if name in lesson_of]
    lesson, *merged = continued or [{"id": patch["id"], "wordings": [], "follow_ups": []}]
    inherited = [name for other in merged for name in other["wordings"]] if patch.get("status") != "undone" else []
    lesson["wordings"] = list(dict.fromkeys([*lesson["wordings"], *inherited, patch["id"]]))
    return lesson


def _follow_ups(db: Database, patch: str) -> list[Json]:
    found = []
    for name, step in STEPS.items():
        offered = db.fact(f"{name} {patch}")
        if offered and isinstance(offered, str):
            found.append({"step": step, "wording": patch, "outcome": "card", "card": offered})
        elif offered is not None:
            outcome = "no_other_words" if step == "rewording" else "notice"
            found.append({"step": step, "wording": patch, "outcome": outcome})
    return found
