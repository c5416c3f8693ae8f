"""The records, in and out of their tables."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from reflection.errors import Refused
from reflection.records.base import Record, number_in
from reflection.records.incident import Episode, Incident
from reflection.records.issue import Issue
from reflection.records.patch import Patch, Write
from reflection.records.report import Event, Finding, Night, Report
from reflection.store.database import Database
from reflection.store.migrations import MIGRATIONS
from reflection.wording import say

R = TypeVar("R", bound=Record)


class Strike(NamedTuple):
    """What is kept of an incident for good, after its text is pruned."""

    profile: str
    session: str
    day: str
    at: float
    kind: str
    probe: bool
    wasted: int

    @property
    def episode(self) -> tuple[str, str, str]:
        return self.profile, self.session, self.day


class Store(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.migrate("engine", MIGRATIONS)

    def records(self, kind: type[R], sql: str, *values: Any) -> list[R]:
        return [kind.model_validate_json(text) for text in self.column(sql, *values)]

    # Episodes

    def episodes(self) -> list[Episode]:
        return self.records(Episode, "SELECT record FROM episodes ORDER BY day")

    def save_episode(self, episode: Episode) -> None:
        record = episode.model_dump_json(exclude_defaults=True)
        self.run("REPLACE INTO episodes VALUES (?, ?, ?, ?)", *episode.key, record)

    def marks_before_rewrite(self, profile: str, session: str, origin: int) -> dict[str, set[int]]:
        """Day by day, what was read of a session before its rows were rewritten and its origin became `origin`."""
        sql = "SELECT day, marks FROM marks WHERE profile = ? AND session = ? AND origin != ?"
        return {day: set(json.loads(marks)) for day, marks in self.run(sql, profile, session, origin)}

    def save_marks(self, episode: Episode, origin: int, marks: list[int]) -> None:
        self.run("REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", *episode.key, origin, json.dumps(marks))

    # Issues and their incidents

    def issues(self) -> list[Issue]:
        """The weightiest first."""
        issues = self.records(Issue, "SELECT record FROM issues WHERE merged_into IS NULL")
        return sorted(issues, key=lambda issue: -issue.weight)

    def issue(self, name: str) -> Issue:
        """The issue of that id, or the one that it was merged into."""
        sql = "SELECT record FROM issues WHERE id = (SELECT ifnull(merged_into, id) FROM issues WHERE id = ?)"
        for issue in self.records(Issue, sql, number := number_in(name, "issue")):
            return issue
        raise Refused(say("store.no_issue", id=f"issue-{number:03}"))

    def save_issue(self, issue: Issue) -> None:
        """Gives a new issue its id."""
        issue.id = issue.id or f"issue-{self.run('INSERT INTO issues DEFAULT VALUES').lastrowid:03}"
        self.run("UPDATE issues SET record = ? WHERE id = ?", issue.model_dump_json(), issue.number)

    @contextmanager
    def editing(self, name: str) -> Iterator[Issue]:
        """Changes an issue as it is now, so that a mute made during a long dream is not overwritten."""
        with self.transaction():
            yield (issue := self.issue(name))
            self.save_issue(issue)

    def merge_issues(self, duplicate: Issue, into: Issue) -> None:
        numbers = into.number, duplicate.number
        for table in ("incidents", "fingerprints"):
            self.run(f"UPDATE {table} SET issue = ? WHERE issue = ?", *numbers)
        self.run("UPDATE issues SET merged_into = ?, record = NULL WHERE ? IN (id, merged_into)", *numbers)

    def issue_of(self, incident: Incident) -> str | None:
        """An incident that was read before keeps its issue, so ids outlive a change to how fingerprints are made."""
        number = self.value("SELECT issue FROM incidents WHERE key = ?", incident.key) or self.value(
            "SELECT issue FROM fingerprints WHERE fingerprint = ?", incident.fingerprint
        )
        return f"issue-{number:03}" if number else None

    def save_incident(self, incident: Incident, issue: str) -> None:
        number = number_in(issue, "issue")
        self.run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", incident.fingerprint, number)
        strike = [getattr(incident, name) for name in Strike._fields]
        record = incident.model_dump_json(exclude_defaults=True)
        self.run("REPLACE INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", incident.key, number, *strike, record)

    def incidents(self, issue: Issue, limit: int = 200) -> list[Incident]:
        """The newest first."""
        sql = "SELECT record FROM incidents WHERE issue = ? AND record NOTNULL ORDER BY at DESC, rowid DESC LIMIT ?"
        return self.records(Incident, sql, issue.number, limit)

    def strikes(self, issue: Issue) -> list[Strike]:
        sql = f"SELECT {', '.join(Strike._fields)} FROM incidents WHERE issue = ? ORDER BY at"
        return [Strike(*row) for row in self.run(sql, issue.number)]

    def findings(self, since: float) -> list[Finding]:
        return self.records(Finding, "SELECT record FROM findings WHERE at > ? ORDER BY id DESC", since)

    def save_finding(self, finding: Finding) -> None:
        self.run("INSERT INTO findings (at, record) VALUES (?, ?)", finding.at, finding.model_dump_json())

    # Patches and the journal of writes

    def patches(self, status: str | None = None) -> list[Patch]:
        if status:
            return self.records(Patch, "SELECT record FROM patches WHERE status = ? ORDER BY id", status)
        return self.records(Patch, "SELECT record FROM patches ORDER BY id")

    def patch(self, name: str) -> Patch:
        for patch in self.records(Patch, "SELECT record FROM patches WHERE id = ?", number := number_in(name, "patch")):
            return patch
        raise Refused(say("store.no_patch", id=f"patch-{number:03}"))

    def save_patch(self, patch: Patch) -> None:
        """Gives a new patch its id."""
        with self.transaction():
            patch.id = patch.id or f"patch-{self.run('INSERT INTO patches (status) VALUES (0)').lastrowid:03}"
            sql = "UPDATE patches SET status = ?, record = ? WHERE id = ?"
            self.run(sql, patch.status, patch.model_dump_json(), patch.number)

    def writes(self, *, still_open: bool = False) -> list[Write]:
        sql = "SELECT json_set(record, '$.id', id) FROM writes WHERE open = ? ORDER BY id"
        return self.records(Write, sql, still_open)

    def open_write(self, write: Write) -> None:
        write.id = self.run("INSERT INTO writes (open, record) VALUES (1, ?)", write.model_dump_json()).lastrowid or 0

    def close_write(self, write: Write, *, happened: bool) -> None:
        self.run(f"{'UPDATE writes SET open = 0' if happened else 'DELETE FROM writes'} WHERE id = ?", write.id)

    # Dreams and events

    def nights(self) -> list[Night]:
        return self.records(Night, "SELECT record FROM dreams ORDER BY id")

    def tokens_since(self, since: float) -> int:
        return sum(night.metrics.tokens for night in self.nights() if night.at > since)

    def report(self, date: str | None = None) -> Report | None:
        """The latest report, or the latest of that date."""
        sql = (
            "SELECT report FROM dreams WHERE report NOTNULL AND ifnull(json_extract(record, '$.date') = ?, 1)"
            " ORDER BY id DESC LIMIT 1"
        )
        return next(iter(self.records(Report, sql, date)), None)

    def save_dream(self, report: Report, at: float) -> None:
        night = Night(at=at, date=report.date, model_status=report.model_status, metrics=report.metrics)
        sql = "INSERT INTO dreams (at, record, report) VALUES (?, ?, ?)"
        self.run(sql, at, night.model_dump_json(), report.model_dump_json())

    def announce(self, event: Event, at: float) -> None:
        event.id = str(uuid.uuid4())
        self.run("INSERT INTO events (at, record) VALUES (?, ?)", at, event.model_dump_json())

    def take_events(self) -> list[Event]:
        """Call this in the transaction that queues their deliveries."""
        events = self.records(Event, "SELECT record FROM events ORDER BY id")
        self.run("DELETE FROM events")
        return events
