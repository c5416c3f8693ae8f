"""The upgrade from format 1. It works on plain JSON, so that later changes to the records cannot alter it."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from reflection.store.database import Database

Json = dict[str, Any]

TABLES = """
    ALTER TABLE episodes RENAME TO old_episodes;
    CREATE TABLE episodes (
        profile TEXT, session TEXT, day TEXT, started REAL NOT NULL, ended REAL NOT NULL, calls INTEGER NOT NULL,
        failures INTEGER NOT NULL, requests INTEGER NOT NULL DEFAULT 0, endpoint TEXT NOT NULL DEFAULT '',
        last_row INTEGER NOT NULL DEFAULT 0, read_row INTEGER NOT NULL DEFAULT 0,
        read_requests INTEGER NOT NULL DEFAULT 0, read_passages TEXT, PRIMARY KEY (profile, session, day));
    CREATE INDEX episodes_by_day ON episodes (day);
    CREATE INDEX episodes_unread ON episodes (started) WHERE read_row != last_row;
    CREATE TABLE work_done (
        profile TEXT, session TEXT, day TEXT, work TEXT, at REAL NOT NULL,
        PRIMARY KEY (profile, session, day, work)) WITHOUT ROWID;
    CREATE INDEX work_done_by_work ON work_done (work, day, at);
    CREATE TABLE lesson_uses (
        patch TEXT, profile TEXT, session TEXT, day TEXT, reached INTEGER NOT NULL DEFAULT 0, conduct TEXT, quote TEXT,
        PRIMARY KEY (patch, profile, session, day)) WITHOUT ROWID;
    CREATE INDEX lesson_uses_judged ON lesson_uses (day) WHERE conduct NOTNULL;
    INSERT INTO episodes (profile, session, day, started, ended, calls, failures)
        SELECT profile, session, day, json_extract(record, '$.started'), json_extract(record, '$.ended'),
            ifnull(json_extract(record, '$.calls'), 0), ifnull(json_extract(record, '$.failures'), 0) FROM old_episodes;
    INSERT INTO work_done SELECT profile, session, day, value, json_extract(record, '$.started')
        FROM old_episodes, json_each(record, '$.worked');
    INSERT INTO lesson_uses (patch, profile, session, day, reached)
        SELECT value, profile, session, day, 1 FROM old_episodes, json_each(record, '$.lessons');
    DROP TABLE old_episodes;
    CREATE INDEX marks_by_day ON marks (day);

    ALTER TABLE incidents ADD work TEXT NOT NULL DEFAULT '';
    CREATE INDEX incidents_by_episode ON incidents (issue, profile, session, day);
    CREATE INDEX incidents_by_issue_and_day ON incidents (issue, day);
    CREATE INDEX incidents_by_day ON incidents (day);
    CREATE INDEX incidents_with_text ON incidents (at) WHERE record NOTNULL;
    UPDATE incidents SET kind = CASE kind
        WHEN 'finding' THEN 'correction' WHEN 'optimization' THEN 'waste' WHEN 'preference' THEN 'wish' ELSE kind END;
    UPDATE incidents SET key = 'old:' || key WHERE kind != 'failure';
    CREATE INDEX incidents_with_old_keys ON incidents (at) WHERE key GLOB 'old:*';
    CREATE TABLE watched (issue INTEGER, success TEXT, stands_for TEXT NOT NULL, PRIMARY KEY (issue, success));
    CREATE TABLE tallies (
        issue INTEGER, profile TEXT, work TEXT, failures_before INTEGER, chances_before INTEGER,
        failures_after INTEGER, chances_after INTEGER, failures_later INTEGER, chances_later INTEGER,
        clean_run INTEGER, seen_working INTEGER, PRIMARY KEY (issue, profile, work));
    CREATE TABLE mentions (subject TEXT PRIMARY KEY, at REAL NOT NULL, status TEXT NOT NULL);
    CREATE INDEX fingerprints_by_issue ON fingerprints (issue);

    ALTER TABLE findings ADD key TEXT;
    CREATE UNIQUE INDEX findings_by_key ON findings (key);
    ALTER TABLE patches ADD issue TEXT;
    ALTER TABLE patches ADD created REAL;
    CREATE INDEX patches_by_issue ON patches (issue);
    ALTER TABLE writes ADD path TEXT;
    CREATE INDEX writes_by_path ON writes (path);
    CREATE INDEX writes_open ON writes (id) WHERE open;
    CREATE INDEX dreams_by_time ON dreams (at);
    UPDATE dreams SET record = json_set(record, '$.warnings', json_extract(report, '$.warnings')) WHERE report NOTNULL;
    DELETE FROM notes WHERE name IN ('reviewed_until', 'asked_to_load_pitfalls')
"""
COUNTS = {
    "incidents": "count(*)",
    "failures": "sum(kind = 'failure')",
    "sessions": "count(DISTINCT json_array(profile, session))",
    "episodes": "count(DISTINCT json_array(profile, session, day))",
    "days": "count(DISTINCT day)",
    "wasted_calls": "sum(wasted)",
    "real_episodes": "count(DISTINCT iif(probe, NULL, json_array(profile, session, day)))",
    "corrected_episodes": "count(DISTINCT iif(kind = 'correction', json_array(profile, session, day), NULL))",
    "last_seen": "max(at)",
}
QUERIED = ("status", "is_current", "is_notable", "pivot", "weight")
KINDS = {"finding": "correction", "optimization": "waste", "preference": "wish"}
MISSING = ("tool_missing", "not_configured", "command_missing", "module_missing", "broken_program")
OUR_WORDS = re.compile(r"^(?:Anti-bot page instead of the content: (?:an obfuscated script)?|Bot detection: |\d+× )")
REREAD_SECONDS = 30 * 24 * 3600


def upgrade_to_format_2(db: Database) -> None:
    db.run_script(TABLES)
    for column in (*QUERIED, *COUNTS):
        db.run(f"ALTER TABLE issues ADD {column}")
    for column in ("status", "is_current", "is_notable", "pivot", "last_seen", "merged_into"):
        db.run(f"CREATE INDEX issues_by_{column} ON issues ({column})")
    for number, issue in _records(db, "issues"):
        _upgrade_issue(db, number, issue)
    for number, incident in _records(db, "incidents"):
        _rewrite(db, "incidents", number, _incident(incident), work=_work(incident, incident.get("subject", "")))
    for number, write in _records(db, "writes"):
        targets = json.loads(db.value("SELECT record FROM patches WHERE id = ?", int(write["patch"][6:])))["targets"]
        profile = next(target["profile"] for target in targets if target["path"] == write["path"])
        backup = f"{number:05}-{write['patch']}-{PurePath(write['path']).parent.name}.md"
        _rewrite(db, "writes", number, write | {"id": number, "profile": profile, "backup": backup}, path=write["path"])
    for number, patch in _records(db, "patches"):
        _rewrite(db, "patches", number, _patch(patch), issue=patch["issue"], created=patch["created"])
        if patch["reverts"]:
            db.set_fact(f"removal of {patch['reverts']}", patch["id"])
    for number, event in _records(db, "events"):
        _rewrite(db, "events", number, _event(db, number, event))
    _read_again(db)


def _read_again(db: Database) -> None:
    """Format 1 did not record which work succeeded, and showed a model little. So the last month is read again.

    So is the last incident of each issue that the owner has acted on, which teaches that issue its new fingerprint.
    """
    acted_on = """SELECT min(last_seen) - 1 FROM issues WHERE failures AND (json_extract(record, '$.muted')
        OR json_extract(record, '$.done_at') OR json_extract(record, '$.id') IN (SELECT issue FROM patches))"""
    oldest, read_until = db.value(acted_on) or float("inf"), db.fact("read_until", {})
    db.set_fact("read_until", {name: min(at - REREAD_SECONDS, oldest) for name, at in read_until.items()})


def _records(db: Database, table: str) -> Iterator[tuple[int, Json]]:
    for number in db.column(f"SELECT rowid FROM {table} WHERE record NOTNULL"):
        yield number, json.loads(db.value(f"SELECT record FROM {table} WHERE rowid = ?", number))


def _rewrite(db: Database, table: str, number: int, record: Json, **columns: Any) -> None:
    names = "".join(f", {name} = ?" for name in columns)
    db.run(f"UPDATE {table} SET record = ?{names} WHERE rowid = ?", json.dumps(record), *columns.values(), number)


def _upgrade_issue(db: Database, number: int, old: Json) -> None:
    totals = db.run(f"SELECT {', '.join(COUNTS.values())} FROM incidents WHERE issue = ?", number).fetchone()
    counts = {name: total or 0 for name, total in zip(COUNTS, totals, strict=True)}
    works = sorted(filter(None, (_work(old, subject) for subject in old["subjects"])))
    verdict = _verdict(old, has_work=bool(works))
    issue = {name: old[name] for name in ("id", "name", "tool", "first_dream", "muted")} | _kind(old)
    seen_by = db.run("SELECT profile, json_extract(record, '$.endpoint') FROM incidents WHERE issue = ?", number)
    endpoints = dict(seen_by.fetchall())
    issue["profiles"] = sorted(endpoints)
    issue["evidence"] = [quote | {"excerpt": OUR_WORDS.sub("", quote["excerpt"])} for quote in old["evidence"]]
    issue |= {"verdict": verdict, "done_at": old["pivot"] if old["done"] and old["last_seen"] <= old["pivot"] else None}
    if old["explained_at"]:
        issue["explanation"] = _explanation(old, endpoints)
    if old["fruitless_at"]:
        issue["failed_draft"] = {"outcome": "declined", "episodes": old["fruitless_at"]}
    weight = old["episodes"] + 2 * counts["corrected_episodes"] + min(old["wasted"], 10 * old["episodes"]) / 5
    queried = (verdict["status"], verdict["is_current"], old["notable"], old["pivot"], weight)
    _rewrite(db, "issues", number, issue, **dict(zip(QUERIED, queried, strict=True)), **counts)
    db.run("INSERT INTO mentions VALUES (?, ?, ?)", old["id"], old["mentioned"], old["announced"])
    _watch(db, number, old, works)


def _verdict(old: Json, *, has_work: bool) -> Json:
    is_missing = old["cause"] in MISSING
    verdict = {name: old[name] for name in ("status", "pivot", "before", "after")}
    verdict |= {"has_work": has_work, "is_current": not is_missing, "seen_working": old["worked_since"]}
    if old["status"] == "fixed" and is_missing and old["with_lesson"] and not old["worked_since"]:
        verdict["status"] = "worked_around"
    return verdict


def _explanation(old: Json, endpoints: dict[str, str | None]) -> Json:
    title = "" if old["title"] == old["label"] else old["title"]
    explanation = {"title": title, "episodes": old["explained_at"]}
    explanation |= {name: old[name] for name in ("root_cause", "severity")}
    if len(endpoints) == 1:  # or else it is not known whose text it was written from
        [(profile, endpoint)] = endpoints.items()
        explanation |= {"profile": profile, "endpoint": endpoint or ""}
    return explanation


def _watch(db: Database, number: int, old: Json, works: list[str]) -> None:
    workarounds = set(old["signs"]) - set(old["subjects"]) if old["cause"] in MISSING and works else set()
    for success in (*works, *workarounds):
        db.run("INSERT INTO watched VALUES (?, ?, ?)", number, success, success if success in works else works[0])
    if len(works) == len(old["subjects"]) == 1:  # also for the incidents whose text is pruned
        db.run("UPDATE incidents SET work = ? WHERE issue = ?", works[0], number)


def _work(old: Json, subject: str) -> str:
    """Any success of the same program used to count. That holds only where the program itself was missing."""
    return "" if subject.startswith("program:") and old.get("cause") not in MISSING else subject


def _kind(old: Json) -> Json:
    kind, cause = old["kind"], old.get("cause", "other")
    return {"kind": KINDS.get(kind, kind), "cause": "other" if cause in KINDS else cause}


def _incident(old: Json) -> Json:
    moment, excerpt = old.pop("moment", None) or {}, OUR_WORDS.sub("", old["excerpt"])
    incident: Json = (
        old | _kind(old) | {"request": moment.get("request", ""), "call": moment.get("call", ""), "earlier": []}
    )
    for line in moment.get("earlier", []):
        call, _, result = line.partition(" -> ")
        summary = {"tool": call.split(" ")[0].rstrip(":"), "call": call, "result": result.removeprefix("FAILED: ")}
        incident["earlier"].append(summary | {"failed": result.startswith("FAILED: ")})
    if old["kind"] in KINDS:  # a model's note, whose wasted calls were stored as if they were a cure
        calls = (incident.pop("recovery", None) or {}).get("calls", [""])
        incident |= {"note": excerpt, "request": old.get("said", ""), "call": calls[0].partition(" -> ")[0]}
        excerpt = old.get("said") or incident["call"] or excerpt
    elif silent := re.fullmatch(r"Exit code (-?\d+)", excerpt):
        incident["exit_code"], excerpt = int(silent[1]), ""
    return incident | {
        "excerpt": excerpt,
        "work": _work(old, old.get("subject", "")),
        "denied": old.get("cause") == "denied",
    }


def _patch(old: Json) -> Json:
    targets = [
        target
        | {"kind": "standing" if "/local-pitfalls/" in target["path"] else "skill", "hunks": _hunks(target["diff"])}
        for target in old["targets"]
    ]
    return old | {
        "targets": targets,
        "check": old["rehearsal"],
        "acts_after_the_error": old["lesson"] == "recovering",
        "replaces": [old["reverts"]] if old["reverts"] else [],
        "changes_listing": old["needs_restart"],
        "queue_record": old["record"] and "/".join(PurePath(old["record"]).parts[-3:]),
    }


def _hunks(diff: str) -> list[Json]:
    hunks: list[Json] = []
    for line in filter(None, diff.split("\n")):
        if header := re.fullmatch(r"@@ -(\d+),\d+ \+(\d+),\d+ @@", line):
            hunks.append({"old_start": int(header[1]), "new_start": int(header[2])})
        else:
            hunks[-1].setdefault({" ": "context", "-": "removed", "+": "added"}[line[0]], []).append(line[1:])
    return hunks


def _event(db: Database, number: int, old: Json) -> Json:
    def summary(text: str) -> Json:
        return {"text": text, "verdicts": [line for line in text.split("\n") if line.startswith(("🔁", "✅", "📉"))]}

    if report := old.pop("report"):
        dream = db.value("SELECT max(id) FROM dreams WHERE at <= (SELECT at FROM events WHERE id = ?)", number)
        db.run("UPDATE dreams SET report = ? WHERE id = ?", json.dumps(report), dream)
        return old | {
            "dream": dream,
            "summary": summary(report["summary"]),
            "shared_summary": summary(old["text"]),
            "text": "",
        }
    return old | {"patch": old["patch"] and _patch(old["patch"])}
