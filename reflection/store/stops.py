"""Each call that a plugin stopped, and each that the agent then made all the same."""

import json
from collections.abc import Iterable

from reflection.records.stop import StopEvent, StopRecord
from reflection.store.database import Table

COUNT = "SELECT count(*) - total(is_override), total(is_override) FROM stops WHERE at > ?"


class StopTable(Table):
    def add(self, profile: str, events: Iterable[StopEvent]) -> None:
        """To add the same event again changes no count."""
        with self.db.transaction():
            for event in events:
                self.db.run("INSERT OR IGNORE INTO stops VALUES (?, ?, ?, ?, ?)", profile, *event)

    def latest_in(self, profile: str) -> float:
        return float(self.db.value("SELECT max(at) FROM stops WHERE profile = ?", profile) or 0)

    def record_of(self, wordings: list[str], since: float = 0) -> StopRecord:
        sql = f"{COUNT} AND patch IN (SELECT value FROM json_each(?))"
        return StopRecord(*map(int, self.db.run(sql, since, json.dumps(wordings)).fetchone()))

    def record_since(self, at: float) -> StopRecord:
        """Over all lessons."""
        return StopRecord(*map(int, self.db.run(COUNT, at).fetchone()))
