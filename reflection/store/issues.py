"""Issues, and the incidents filed under them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from reflection.errors import Refused
from reflection.ids import id_of, number_in
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.issue import Counts, Issue
from reflection.store.database import Table
from reflection.wording import say

COUNTS = list(Counts.model_fields)
WHOLE_ISSUE = f"json_set(record, '$.counts', json_object({', '.join(f'{name!r}, {name}' for name in COUNTS)}))"
QUERIED = ["status", "is_current", "is_notable", "pivot", "weight", *COUNTS]
MAX_ONE_OFFS = 1000  # in a report, unless the night itself had more


class IncidentRow(NamedTuple):
    """An incident as it is stored. Its `record` is deleted after a time, and the rest is kept for good."""

    key: str
    profile: str
    session: str
    day: str
    at: float
    kind: str
    probe: bool
    wasted: int
    work: str
    record: str | None

    @classmethod
    def of(cls, incident: Incident) -> "IncidentRow":
        columns = [getattr(incident, name) for name in cls._fields[:-1]]
        return cls._make([*columns, incident.model_dump_json(exclude_defaults=True)])


COLUMNS = ", ".join(IncidentRow._fields)


class Correction(NamedTuple):
    profile: str
    session: str
    day: str
    at: float
    issue: str
    is_the_owners: bool


class IssueTable(Table):
    def get(self, name: str) -> Issue:
        """The issue of that id, or the one that it was merged into."""
        number = number_in(name, "issue")
        for issue in self._where("id = (SELECT ifnull(merged_into, id) FROM issues WHERE id = ?)", number):
            return issue
        raise Refused(say("store.no_such", id=id_of(number, "issue")))

    def every(self) -> list[Issue]:
        return self._where("json_extract(record, '$.is_erased') IS NULL")

    def notable(self) -> list[Issue]:
        return self._where("is_notable = 1")

    def worth_explaining(self, since: float) -> list[Issue]:
        """Those seen since that time, less the calls that failed in one conversation and drew no complaint."""
        return self._where("last_seen > ? AND (episodes > 1 OR is_notable OR NOT failures)", since)

    def about_missing_tools(self, since: float) -> list[Issue]:
        """The notable ones, and any seen since that time."""
        cause = "json_extract(record, '$.cause') IN ('tool_missing', 'not_configured')"
        return self._where(f"(is_notable = 1 OR last_seen > ?) AND {cause}", since)

    def tracked(self, dormant_before: float, tonight: float) -> list[Issue]:
        """All but the fixed issues and one-offs that have long been silent, and the oldest of too many one-offs."""
        return self._where(
            f"""id IN (SELECT id FROM issues WHERE last_seen > ?2
                UNION SELECT id FROM issues WHERE is_notable = 1 AND (status != 'fixed' OR last_seen > ?1)
                UNION SELECT * FROM (SELECT id FROM issues WHERE last_seen > ?1 AND NOT is_notable
                    ORDER BY last_seen DESC LIMIT {MAX_ONE_OFFS}))""",
            dormant_before,
            tonight,
        )

    def to_judge(self, since_day: str) -> list[Issue]:
        """Those whose verdict may have changed: they are new, were just filed under, or their work was done."""
        return self._where(
            """id IN (SELECT id FROM issues WHERE is_current = 0 UNION SELECT id FROM issues WHERE status = 'new'
                UNION SELECT issue FROM watched WHERE shape IN (
                    SELECT shape FROM episodes CROSS JOIN work_done USING (profile, session, day) WHERE day >= ?))""",
            since_day,
        )

    def quoting(self, profile: str, session: str) -> list[Issue]:
        """Also those whose incidents there have lost their text with age."""
        seen_there = self._where(
            "id IN (SELECT issue FROM incidents WHERE profile = ? AND session = ?)", profile, session
        )
        return [issue for issue in seen_there if any(quote.session == session for quote in issue.evidence)]

    def with_speakers(self) -> list[Issue]:
        return self._where("json_extract(record, '$.speakers') NOTNULL")

    def with_pivot_after(self, at: float) -> list[Issue]:
        return self._where("pivot > ?", at)

    def save(self, issue: Issue) -> None:
        """Gives a new issue its id."""
        issue.id = issue.id or id_of(self.db.run("INSERT INTO issues DEFAULT VALUES").lastrowid, "issue")
        verdict = issue.verdict
        queried = [verdict.status, verdict.is_current, issue.is_notable, verdict.pivot, issue.weight]
        record = issue.model_dump_json(exclude={"counts"}, exclude_defaults=True)
        sql = f"UPDATE issues SET {' = ?, '.join(QUERIED)} = ?, record = ? WHERE id = ?"
        self.db.run(sql, *queried, *issue.counts.model_dump().values(), record, issue.number)

    @contextmanager
    def editing(self, name: str) -> Iterator[Issue]:
        """Changes an issue as it is now, so that a mute made during a long dream is not overwritten."""
        with self.db.transaction():
            yield (issue := self.get(name))
            self.save(issue)

    def with_fingerprint(self, fingerprint: str) -> str | None:
        number = self.db.value("SELECT issue FROM fingerprints WHERE fingerprint = ?", fingerprint)
        return id_of(number, "issue") if number else None

    def add_fingerprint(self, issue: Issue, fingerprint: str) -> None:
        self.db.run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", fingerprint, issue.number)

    def change_fingerprints(self, changes: dict[str, str]) -> None:
        """From old to new, all at once, so that two can swap."""
        sql = "SELECT issue FROM fingerprints WHERE fingerprint = ?"
        issues = {new: self.db.value(sql, old) for old, new in changes.items()}
        for old in changes:
            self.db.run("DELETE FROM fingerprints WHERE fingerprint = ?", old)
        for new, number in issues.items():
            if number:
                self.db.run("REPLACE INTO fingerprints VALUES (?, ?)", new, number)

    def redirect(self, duplicate: Issue, to: Issue) -> None:
        """The duplicate's id and fingerprints lead to the other issue from now on."""
        self.db.run("UPDATE fingerprints SET issue = ? WHERE issue = ?", to.number, duplicate.number)
        emptied = ", ".join(f"{name} = NULL" for name in [*QUERIED, "record"])
        sql = f"UPDATE issues SET merged_into = ?1, {emptied} WHERE id = ?2 OR merged_into = ?2"
        self.db.run(sql, to.number, duplicate.number)

    def _where(self, condition: str, *values: Any) -> list[Issue]:
        """The weightiest first."""
        sql = f"SELECT {WHOLE_ISSUE} FROM issues WHERE record NOTNULL AND {condition} ORDER BY weight DESC, +id"
        return self.db.records(Issue, sql, *values)


class IncidentTable(Table):
    def of(self, issue: Issue, limit: int = 100) -> list[Incident]:
        """Those that still have their text, the newest first."""
        sql = "SELECT record FROM incidents WHERE issue = ? AND record NOTNULL ORDER BY at DESC, rowid DESC LIMIT ?"
        return self.db.records(Incident, sql, issue.number, limit)

    def rows_of(self, issue: Issue) -> list[IncidentRow]:
        sql = f"SELECT {COLUMNS} FROM incidents WHERE issue = ? ORDER BY at"
        return [IncidentRow(*row) for row in self.db.run(sql, issue.number)]

    def find(self, key: str) -> tuple[str, IncidentRow] | None:
        """The stored incident of that key, with its issue."""
        row = self.db.run(f"SELECT issue, {COLUMNS} FROM incidents WHERE key = ?", key).fetchone()
        return (id_of(row[0], "issue"), IncidentRow(*row[1:])) if row else None

    def rekey(self, incident: Incident) -> bool:
        """Gives its key to the same event, if that was stored in other words or under another profile's name."""
        sql = """UPDATE incidents SET key = ?1 WHERE key = (
            SELECT key FROM (SELECT *, json_extract(record, '$.said') AS said
                FROM incidents INDEXED BY incidents_with_old_keys WHERE key GLOB 'old:*')
            WHERE (at, kind, profile, session) = (?2, ?3, ?4, ?5) AND (json_extract(record, '$.note') NOTNULL) = ?7
                AND (kind != 'wish' OR instr(said, ?6) OR instr(?6, said))
                AND (kind != 'failure' OR record IS NULL OR json_extract(record, '$.tool_call_id') IS ?8)
            ORDER BY key != 'old:' || ?1, said IS NOT nullif(?6, '') LIMIT 1)"""
        event = incident.at, incident.kind, incident.profile, incident.session
        details = incident.said, bool(incident.note), incident.tool_call_id
        return bool(self.db.run(sql, incident.key, *event, *details).rowcount)

    def change_key(self, expecting: str, key: str) -> None:
        """For an incident that `rekey` would look for, where its new key is known."""
        self.db.run("UPDATE OR IGNORE incidents SET key = ? WHERE key = 'old:' || ?", key, expecting)

    def expect_other_words(self, key: str) -> None:
        """Lets `rekey` find the incident."""
        self.db.run("UPDATE incidents SET key = 'old:' || key WHERE key = ? AND key NOT GLOB 'old:*'", key)

    def rewrite(self, key: str, incident: Incident) -> None:
        """Changes its text, and no count."""
        self.db.run("UPDATE incidents SET record = ? WHERE key = ?", IncidentRow.of(incident).record, key)

    def erase(self, keys: list[str]) -> None:
        """They still count."""
        sql = "UPDATE incidents SET record = NULL WHERE key IN (SELECT value FROM json_each(?))"
        self.db.run(sql, json.dumps(keys))

    def in_session(self, profile: str, session: str) -> list[tuple[str, IncidentRow]]:
        """Those that still have their text, each with its issue."""
        sql = f"SELECT issue, {COLUMNS} FROM incidents WHERE profile = ? AND session = ? AND record NOTNULL"
        return [(id_of(issue, "issue"), IncidentRow(*row)) for issue, *row in self.db.run(sql, profile, session)]

    def in_episode(self, episode: EpisodeKey) -> list[Incident]:
        sql = "SELECT record FROM incidents WHERE day = ?3 AND profile = ?1 AND session = ?2 AND record NOTNULL"
        return self.db.records(Incident, sql, *episode)

    def save(self, issue: Issue, row: IncidentRow) -> None:
        self.db.run(f"REPLACE INTO incidents (issue, {COLUMNS}) VALUES (?{', ?' * len(row)})", issue.number, *row)

    def share_of(self, issue: Issue, row: IncidentRow) -> Counts:
        """What this incident adds to the issue's totals, beyond what the issue's other incidents do."""
        other = "SELECT 1 FROM incidents WHERE issue = ?1 AND key != ?2"
        in_episode = f"{other} AND profile = ?3 AND session = ?4 AND day = ?5"
        sql = f"""SELECT NOT EXISTS ({other} AND profile = ?3 AND session = ?4), NOT EXISTS ({in_episode}),
            NOT EXISTS ({other} AND day = ?5), NOT EXISTS ({in_episode} AND NOT probe),
            NOT EXISTS ({in_episode} AND kind = 'correction')"""
        session, episode, day, real, correction = self.db.run(sql, issue.number, *row[:4]).fetchone()
        return Counts(
            incidents=1,
            failures=row.kind == "failure",
            sessions=session,
            episodes=episode,
            days=day,
            wasted_calls=row.wasted,
            real_episodes=real and not row.probe,
            corrected_episodes=correction and row.kind == "correction",
        )

    def corrections_since(self, at: float) -> list[Correction]:
        """One for each message, though code and the model may both have noted it."""
        sql = """SELECT profile, session, day, at, min(issue), max(json_extract(record, '$.speaker.is_owner') IS 1)
            FROM incidents INDEXED BY incidents_by_day
            WHERE day >= date(?1, 'unixepoch', '-1 day') AND kind = 'correction' AND at > ?1
            GROUP BY profile, session, at"""
        return [
            Correction(profile, session, day, said_at, id_of(issue, "issue"), bool(is_owner))
            for profile, session, day, said_at, issue, is_owner in self.db.run(sql, at)
        ]

    def latest_by_issue(self, since_day: str) -> list[tuple[str, str, float]]:
        """Each issue and profile with an incident from that day on, and when the last one was."""
        sql = """SELECT issue, profile, max(at) FROM incidents INDEXED BY incidents_by_day WHERE day >= ?
            GROUP BY issue, profile"""
        return [(id_of(number, "issue"), profile, at) for number, profile, at in self.db.run(sql, since_day)]
