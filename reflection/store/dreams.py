"""Each dream with its report, what it found and mentioned, and the events that wait for the service."""

import uuid
from typing import Any, NamedTuple

from reflection.records.report import Event, Finding, Night, Report
from reflection.store.database import Table


class DreamTable(Table):
    def save(self, night: Night, report_json: str) -> int:
        sql = "INSERT INTO dreams (at, record, report) VALUES (?, ?, ?)"
        return self.db.run(sql, night.at, night.model_dump_json(), report_json).lastrowid or 0

    def between(self, start: float, end: float) -> list[Night]:
        return self.db.records(Night, "SELECT record FROM dreams WHERE at > ? AND at <= ? ORDER BY id", start, end)

    def last(self, until: float) -> Night | None:
        """A dream dated later than `until` was made under a clock that ran ahead."""
        sql = "SELECT record FROM dreams WHERE at <= ? ORDER BY at DESC, id DESC LIMIT 1"
        return next(iter(self.db.records(Night, sql, until)), None)

    def first_time(self) -> float | None:
        return self.db.value("SELECT min(at) FROM dreams")  # type: ignore[no-any-return]

    def tokens_between(self, start: float, end: float) -> int:
        return sum(night.metrics.tokens for night in self.between(start, end))

    def report(self, date: str | None = None) -> Report | None:
        """The latest report, or the latest of that date."""
        return self._report("ifnull(json_extract(record, '$.date') = ?, 1)", date)

    def report_numbered(self, number: int | None) -> Report | None:
        return self._report("id = ?", number)

    def _report(self, condition: str, value: Any) -> Report | None:
        sql = f"SELECT report FROM dreams WHERE report NOTNULL AND {condition} ORDER BY id DESC LIMIT 1"
        return next(iter(self.db.records(Report, sql, value)), None)


class FindingTable(Table):
    def save(self, key: str, finding: Finding) -> None:
        """Takes the place of an earlier finding with that key."""
        sql = "REPLACE INTO findings (key, at, record) VALUES (?, ?, ?)"
        self.db.run(sql, key, finding.at, finding.model_dump_json())

    def forget(self, key: str) -> None:
        self.db.run("DELETE FROM findings WHERE key = ?", key)

    def since(self, at: float) -> list[Finding]:
        """The latest first, and one of each title."""
        findings = self.db.records(Finding, "SELECT record FROM findings WHERE at > ? ORDER BY at, id", at)
        return list(reversed({(each.title, each.kept): each for each in findings}.values()))


class Mention(NamedTuple):
    at: float = 0
    status: str = "new"


class MentionTable(Table):
    """When a summary last told of each subject, so that it is not told again too soon."""

    def last(self, subject: str) -> Mention:
        return Mention(*self.db.run("SELECT at, status FROM mentions WHERE subject = ?", subject).fetchone() or ())

    def save(self, subject: str, mention: Mention) -> None:
        self.db.run("REPLACE INTO mentions VALUES (?, ?, ?)", subject, *mention)


class EventTable(Table):
    def add(self, event: Event, at: float) -> None:
        event.id = str(uuid.uuid4())
        self.db.run("INSERT INTO events (at, record) VALUES (?, ?)", at, event.model_dump_json())

    def take(self) -> list[Event]:
        """Call this in the transaction that queues their deliveries."""
        events = self.db.records(Event, "SELECT record FROM events ORDER BY id")
        self.db.run("DELETE FROM events")
        return events
