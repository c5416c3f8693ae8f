"""For each wording of a lesson, the conversations that it reached, and what the model saw of it in them."""

import json
from typing import NamedTuple

from reflection.records.incident import EpisodeKey
from reflection.records.issue import Issue, Tally
from reflection.records.lesson import Conduct, TrackRecord
from reflection.records.patch import Patch
from reflection.store.database import Table

SAME_EPISODE = "profile = use.profile AND session = use.session AND day = use.day"


class LessonEffect(NamedTuple):
    with_lesson: Tally  # the chances in which the agent had the lesson before it
    wasted_before: float  # calls lost in an episode that failed
    wasted_after: float


class LessonUseTable(Table):
    def mark_reached(self, patch: str, episode: EpisodeKey) -> None:
        sql = """INSERT INTO lesson_uses (patch, profile, session, day, reached) VALUES (?, ?, ?, ?, 1)
            ON CONFLICT (patch, profile, session, day) DO UPDATE SET reached = 1 WHERE NOT reached"""
        self.db.run(sql, patch, *episode)

    def mark_conduct(self, patch: str, episode: EpisodeKey, conduct: Conduct, quote: str) -> None:
        """A lesson that was broken once in a conversation was not kept in it."""
        sql = """INSERT INTO lesson_uses (patch, profile, session, day, conduct, quote) VALUES (?, ?, ?, ?, ?5, ?6)
            ON CONFLICT (patch, profile, session, day) DO UPDATE SET conduct = ?5, quote = ?6
            WHERE conduct IS NULL OR conduct = 'kept' OR ?5 = 'withdrawn'"""
        self.db.run(sql, patch, *episode, conduct, quote)

    def has_reached(self, patch: str, episode: EpisodeKey) -> bool:
        sql = "SELECT reached FROM lesson_uses WHERE (patch, profile, session, day) = (?, ?, ?, ?)"
        return bool(self.db.value(sql, patch, *episode))

    def track_record(self, wordings: list[str]) -> TrackRecord:
        """Of these patches together. A conversation that had several of them counts once."""
        sql = """SELECT total(reached), total(kept AND NOT broken), total(broken), total(broken AND reached),
            total(withdrawn) FROM (
                SELECT max(reached) AS reached, max(conduct IS 'kept') AS kept, max(conduct IS 'broken') AS broken,
                    max(conduct IS 'withdrawn') AS withdrawn
                FROM lesson_uses WHERE patch IN (SELECT value FROM json_each(?)) GROUP BY profile, session, day)"""
        return TrackRecord(*map(int, self.db.run(sql, json.dumps(wordings)).fetchone()))

    def judged_since(self, day: str) -> set[str]:
        """The patches that the model saw kept, broken or withdrawn in a conversation of that day or later."""
        return set(self.db.column("SELECT patch FROM lesson_uses WHERE conduct NOTNULL AND day >= ?", day))

    def occasions_since(self, day: str) -> dict[str, int]:
        """By patch: the conversations in which the model saw it kept or broken."""
        sql = "SELECT patch, count(*) FROM lesson_uses WHERE conduct IN ('kept', 'broken') AND day >= ? GROUP BY patch"
        return dict(self.db.run(sql, day))

    def kept_and_judged_since(self, day: str) -> tuple[int, int]:
        """Over all lessons."""
        sql = """SELECT total(conduct = 'kept'), count(*) FROM lesson_uses
            WHERE (conduct = 'kept' OR (conduct = 'broken' AND reached)) AND day >= ?"""
        kept, judged = self.db.run(sql, day).fetchone()
        return int(kept), judged

    def quotes(self, patch: Patch, conduct: Conduct, limit: int = 3) -> list[str]:
        sql = "SELECT quote FROM lesson_uses WHERE patch = ? AND conduct = ? AND quote != '' ORDER BY day DESC LIMIT ?"
        return self.db.column(sql, patch.id, conduct, limit)

    def erase_quotes(self, profile: str, session: str) -> list[str]:
        """Returns them."""
        where = "WHERE profile = ? AND session = ? AND quote != ''"
        quotes = self.db.column(f"SELECT quote FROM lesson_uses {where}", profile, session)
        self.db.run(f"UPDATE lesson_uses SET quote = '' {where}", profile, session)
        return quotes

    def effect(self, patch: Patch, issue: Issue) -> LessonEffect:
        after = f"""SELECT count(wasted), count(*), ifnull(avg(wasted), 0) FROM (
            SELECT (SELECT sum(wasted) FROM incidents WHERE issue = ?2 AND {SAME_EPISODE} AND at > ?3) AS wasted,
                EXISTS (SELECT 1 FROM work_done CROSS JOIN watched USING (shape)
                    WHERE issue = ?2 AND {SAME_EPISODE} AND fits(work, success)) AS ok
            FROM lesson_uses AS use WHERE patch = ?1 AND reached) WHERE wasted NOTNULL OR ok"""
        before = """SELECT ifnull(avg(wasted), 0) FROM (
            SELECT sum(wasted) AS wasted FROM incidents WHERE issue = ? AND at <= ? GROUP BY profile, session, day)"""
        since = issue.number, issue.verdict.pivot
        failures, chances, wasted = self.db.run(after, patch.id, *since).fetchone()
        return LessonEffect(Tally(failures=failures, chances=chances), self.db.value(before, *since), wasted)
