"""Each conversation's day: its totals, the work that succeeded in it, and how much of it a model has read."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from reflection.records.incident import Episode, EpisodeKey
from reflection.records.transcript import Counted
from reflection.records.work import shape_of
from reflection.store.database import Table
from reflection.store.profiles import WITH_NAMES

IS_EPISODE = "(profile, session, day) = (?, ?, ?)"


class UnreadEpisode(NamedTuple):
    profile: str
    session: str
    day: str
    endpoint: str
    started: float
    requests: int  # the person's messages that wait


class DayTotals(NamedTuple):
    day: str
    calls: int
    failures: int
    conversations: int  # in which a person spoke
    read: int  # those of them whose every message a model has read. Code alone finds few corrections
    corrected: int  # of those


class EpisodeTable(Table):
    def save(self, episode: Episode, endpoint: str, last_row: int) -> str:
        """Returns the endpoint that saw it, which stays as first recorded unless the episode has grown since."""
        self.db.run(
            """INSERT INTO episodes
                (profile, session, day, started, ended, calls, failures, requests, endpoint, last_row)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (profile, session, day) DO UPDATE SET
                started = ?4, ended = ?5, calls = ?6, failures = ?7, requests = ?8, is_erased = 0,
                endpoint = iif(last_row = ?10 AND endpoint != '', endpoint, ?9), last_row = ?10""",
            *(*episode.key, episode.started, episode.ended, episode.calls, episode.failures, episode.requests),
            *(endpoint, last_row),
        )
        if episode.worked != set(self.db.column(f"SELECT work FROM work_done WHERE {IS_EPISODE}", *episode.key)):
            self.db.run(f"DELETE FROM work_done WHERE {IS_EPISODE}", *episode.key)
            for work in episode.worked:
                sql = "INSERT INTO work_done VALUES (?, ?, ?, ?, ?, ?)"
                self.db.run(sql, *episode.key, shape_of(work), work, episode.started)
        return self.endpoint_of(episode.key)

    def ending_after(self, profile: str, at: float) -> list[Episode]:
        """Their totals."""
        fields = "profile", "session", "day", "started", "ended", "calls", "failures", "requests"
        sql = f"SELECT {', '.join(fields)} FROM episodes WHERE profile = ? AND ended > ?"
        return [Episode(**dict(zip(fields, row, strict=True))) for row in self.db.run(sql, profile, at)]

    def endpoint_of(self, key: EpisodeKey) -> str:
        return str(self.db.value(f"SELECT endpoint FROM episodes WHERE {IS_EPISODE}", *key) or "")

    def last_rows(self, profile: str) -> dict[str, int]:
        """Each session that has not been erased, with the last row that was read of it."""
        sql = "SELECT session, max(last_row) FROM episodes WHERE profile = ? AND NOT is_erased GROUP BY session"
        return dict(self.db.run(sql, profile))

    def count_read(self, profiles: list[str], since_day: str) -> int:
        """Those in which a person spoke, and that a model has read."""
        sql = """SELECT count(*) FROM episodes WHERE day >= ? AND requests AND read_row = last_row AND NOT is_erased
            AND profile IN (SELECT value FROM json_each(?))"""
        return int(self.db.value(sql, since_day, json.dumps(profiles)))

    def profiles_with(self, session: str) -> list[str]:
        return self.db.column("SELECT DISTINCT profile FROM episodes WHERE session = ?", session)

    def erase(self, profile: str, session: str) -> None:
        """Its totals stay."""
        sql = "UPDATE episodes SET is_erased = 1, read_row = last_row WHERE profile = ? AND session = ?"
        self.db.run(sql, profile, session)
        self.db.run("DELETE FROM work_done WHERE profile = ? AND session = ?", profile, session)

    def totals_by_day(self, first_day: str = "") -> list[DayTotals]:
        sql = """SELECT day, sum(calls), sum(failures), sum(requests > 0), sum(is_read), sum(is_read AND is_corrected)
            FROM (SELECT *, requests > 0 AND read_requests >= requests AS is_read,
                (profile, session, day) IN
                    (SELECT profile, session, day FROM incidents WHERE kind = 'correction' AND day >= ?1)
                    AS is_corrected
                FROM episodes WHERE day >= ?1)
            GROUP BY day ORDER BY day"""
        return [DayTotals(*row) for row in self.db.run(sql, first_day)]

    def marks_before_rewrite(self, profile: str, session: str, generation: int) -> dict[str, set[int]]:
        """Day by day, what was read of the session in its other generations. That column is called `origin`."""
        sql = "SELECT day, marks FROM marks WHERE profile = ? AND session = ? AND origin != ?"
        return {day: set(json.loads(marks)) for day, marks in self.db.run(sql, profile, session, generation)}

    def counted(self, session: str, day: str) -> list[Counted]:
        """In every profile."""
        sql = f"""SELECT profile, started, ended, marks FROM episodes LEFT JOIN marks USING (profile, session, day)
            WHERE profile IN ({WITH_NAMES} SELECT name FROM names) AND session = ? AND day = ?"""
        rows = self.db.run(sql, session, day)
        return [
            Counted(name, start, end, set(json.loads(marks)) if marks else None) for name, start, end, marks in rows
        ]

    def save_marks(self, key: EpisodeKey, generation: int, marks: list[int]) -> None:
        self.db.run("REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", *key, generation, json.dumps(marks))

    def unread(self) -> list[UnreadEpisode]:
        """Those with a person's words first, then the latest day first."""
        sql = """SELECT profile, session, day, endpoint, started, max(requests - read_requests, 0) FROM episodes
            WHERE read_row != last_row ORDER BY requests <= read_requests, day DESC, started"""
        return [UnreadEpisode(*row) for row in self.db.run(sql)]

    def passages_read(self, key: EpisodeKey) -> set[int]:
        return set(json.loads(self.db.value(f"SELECT read_passages FROM episodes WHERE {IS_EPISODE}", *key) or "[]"))

    def mark_read(self, key: EpisodeKey, passages: Iterable[int], requests: int) -> None:
        read = json.dumps(sorted({*self.passages_read(key), *passages}))
        sql = f"UPDATE episodes SET read_passages = ?, read_requests = read_requests + ? WHERE {IS_EPISODE}"
        self.db.run(sql, read, requests, *key)

    def mark_all_read(self, key: EpisodeKey) -> None:
        self.db.run(f"UPDATE episodes SET read_row = last_row, read_requests = requests WHERE {IS_EPISODE}", *key)
