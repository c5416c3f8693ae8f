"""The chances that an issue had, and their running counts."""

from dataclasses import astuple

from reflection.records.chances import Chance, Tallies, WorkTally
from reflection.records.issue import Issue
from reflection.store.database import Table

# One row an episode. If it failed, that is what counts, and at the time of its last failure.
CHANCES = """
    SELECT at, 1, profile, day, work, 0 FROM (
        SELECT max(at) AS at, profile, day, max(work) AS work FROM incidents
        WHERE issue = ?1 AND day >= ?2 GROUP BY day, profile, session)
    UNION ALL
    SELECT at, 0, profile, day, max(stands_for), max(success = stands_for)
    FROM watched CROSS JOIN work_done AS done ON work = success AND day >= ?2
    WHERE issue = ?1 AND NOT EXISTS (
        SELECT 1 FROM incidents WHERE (issue, profile, session, day) = (?1, done.profile, done.session, done.day))
    GROUP BY day, profile, session
    ORDER BY 1, 2
"""


class TallyTable(Table):
    def of(self, issue: Issue) -> Tallies:
        rows = self.db.run("SELECT * FROM tallies WHERE issue = ?", issue.number)
        return {(profile, work): WorkTally(*counts) for _, profile, work, *counts in rows}

    def save(self, issue: Issue, tallies: Tallies) -> None:
        self.db.run("DELETE FROM tallies WHERE issue = ?", issue.number)
        for key, tally in tallies.items():
            values = (issue.number, *key, *astuple(tally))
            self.db.run(f"INSERT INTO tallies VALUES ({', '.join('?' * len(values))})", *values)

    def chances(self, issue: Issue, since_day: str) -> list[Chance]:
        """In order of time, in the profiles where the issue has happened."""
        chances = (Chance(*row) for row in self.db.run(CHANCES, issue.number, since_day))
        return [chance for chance in chances if chance.profile in issue.profiles]

    def watch(self, issue: Issue, since_day: str, workaround: tuple[str, str] | None) -> bool:
        """Makes a success of the work that failed, or of its workaround, a chance. Returns whether there is any."""
        sql = """INSERT OR IGNORE INTO watched
            SELECT DISTINCT issue, work, work FROM incidents WHERE issue = ? AND day >= ? AND work != ''"""
        self.db.run(sql, issue.number, since_day)
        if workaround:
            self.db.run("DELETE FROM watched WHERE issue = ? AND success != stands_for", issue.number)
            self.db.run("INSERT OR IGNORE INTO watched VALUES (?, ?, ?)", issue.number, *workaround)
        return bool(self.db.value("SELECT 1 FROM watched WHERE issue = ?", issue.number))

    def forget(self, issue: Issue) -> None:
        for table in ("tallies", "watched"):
            self.db.run(f"DELETE FROM {table} WHERE issue = ?", issue.number)

    def first_failure(self, issue: Issue) -> float:
        return float(self.db.value("SELECT min(at) FROM incidents WHERE issue = ?", issue.number) or 0)
