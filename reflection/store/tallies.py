"""The chances that an issue had, and their running counts."""

from collections import defaultdict
from dataclasses import astuple

from reflection.records.chances import Chance, Tallies, WorkTally
from reflection.records.incident import EpisodeKey
from reflection.records.issue import Issue
from reflection.records.work import UNKNOWN, fits, shape_of
from reflection.store.database import Table

# The successes that fit what issue ?1 watches for, in episodes from day ?2 on in which it did not happen.
SUCCESSES = """
    FROM watched CROSS JOIN work_done AS done ON done.shape = watched.shape AND day >= ?2 AND fits(work, success)
    WHERE issue = ?1 AND NOT EXISTS (
        SELECT 1 FROM incidents WHERE (issue, profile, session, day) = (?1, done.profile, done.session, done.day))
"""

Watched = dict[str, str]  # each pattern whose success is a chance, and the pattern of the failures that it stands for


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
        """One for each episode, in order of time, in the profiles where the issue has happened."""
        chances = [*self._failures(issue, since_day), *self._successes(issue, since_day)]
        return sorted(each for each in chances if each.profile in issue.profiles)

    def latest_failures(self, issue: Issue, episodes: int) -> dict[EpisodeKey, str]:
        """The work that failed first in each of the latest episodes. What follows it is mostly retries."""
        sql = """SELECT profile, session, day, work FROM incidents WHERE issue = ? AND work NOT IN ('', ?)
            ORDER BY at DESC, rowid DESC"""
        works: dict[EpisodeKey, str] = {}
        for profile, session, day, work in self.db.run(sql, issue.number, UNKNOWN):
            if len(works) == episodes and (profile, session, day) not in works:
                break
            works[profile, session, day] = work
        return works

    def latest_successes(self, issue: Issue, since_day: str) -> list[tuple[EpisodeKey, str]]:
        """The episodes since the last failure in which its own work succeeded, the latest first, with that work."""
        sql = f"SELECT profile, session, day, work {SUCCESSES} AND success = stands_for AND at > ?3 ORDER BY at DESC"
        rows = self.db.run(sql, issue.number, since_day, issue.counts.last_seen)
        works = {(profile, session, day): work for profile, session, day, work in rows if profile in issue.profiles}
        return list(works.items())

    def has_succeeded(self, pattern: str, since_day: str, before_day: str) -> bool:
        sql = "SELECT 1 FROM work_done WHERE shape = ? AND day >= ? AND day < ? AND fits(work, ?) LIMIT 1"
        return bool(self.db.value(sql, shape_of(pattern), since_day, before_day, pattern))

    def watched(self, issue: Issue) -> Watched:
        return dict(self.db.run("SELECT success, stands_for FROM watched WHERE issue = ?", issue.number))

    def watch(self, issue: Issue, watched: Watched) -> None:
        with self.db.transaction():
            self.db.run("DELETE FROM watched WHERE issue = ?", issue.number)
            for success, stands_for in watched.items():
                sql = "INSERT INTO watched VALUES (?, ?, ?, ?)"
                self.db.run(sql, issue.number, shape_of(success), success, stands_for)

    def forget(self, issue: Issue) -> None:
        for table in ("tallies", "watched"):
            self.db.run(f"DELETE FROM {table} WHERE issue = ?", issue.number)

    def prune_successes(self, before_day: str) -> None:
        """Of days that old, only the successes that some issue watches for are kept."""
        since_day = self.db.fact("successes_pruned_until", "")
        sql = """DELETE FROM work_done WHERE shape NOT IN (SELECT shape FROM watched)
            AND (profile, session, day) IN (SELECT profile, session, day FROM episodes WHERE day >= ? AND day < ?)"""
        self.db.run(sql, since_day, before_day)
        self.db.set_fact("successes_pruned_until", before_day)

    def first_failure(self, issue: Issue) -> float:
        return float(self.db.value("SELECT min(at) FROM incidents WHERE issue = ?", issue.number) or 0)

    def _failures(self, issue: Issue, since_day: str) -> list[Chance]:
        """Each is dated by its episode's last failure, and has the pattern of its first."""
        patterns = defaultdict(list)
        for success, stands_for in self.watched(issue).items():
            if success == stands_for:
                patterns[shape_of(success)].append(success)
        sql = "SELECT profile, session, day, at, work FROM incidents WHERE issue = ? AND day >= ? ORDER BY +at, rowid"
        episodes: dict[EpisodeKey, tuple[float, str]] = {}
        for profile, session, day, at, work in self.db.run(sql, issue.number, since_day):
            _, first_work = episodes.get((profile, session, day), (0, ""))
            episodes[profile, session, day] = at, first_work or work
        return [
            Chance(at, True, profile, day, work and _closest(work, patterns[shape_of(work)]))
            for (profile, _, day), (at, work) in episodes.items()
        ]

    def _successes(self, issue: Issue, since_day: str) -> list[Chance]:
        episodes = defaultdict(list)
        sql = f"SELECT profile, session, day, at, stands_for, success = stands_for {SUCCESSES}"
        for profile, session, day, at, work, is_own in self.db.run(sql, issue.number, since_day):
            episodes[at, profile, session, day].append((work, is_own))
        chances = []
        for (at, profile, _, day), done in episodes.items():
            own = {work for work, is_own in done if is_own}
            avoided = {work for work, _ in done if work != UNKNOWN}
            work, *others = sorted(own or avoided or {UNKNOWN})
            chances.append(Chance(at, False, profile, day, work, bool(own), tuple(others)))
        return chances


def _closest(work: str, patterns: list[str]) -> str:
    return max((each for each in patterns if fits(work, each)), key=len, default=UNKNOWN)
