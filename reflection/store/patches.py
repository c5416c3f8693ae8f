"""Patches, and the journal of their writes."""

from typing import Any

from reflection.errors import Refused
from reflection.ids import id_of, number_in
from reflection.records.issue import Issue
from reflection.records.patch import Patch, PatchStatus, Write
from reflection.store.database import Table
from reflection.wording import say


class PatchTable(Table):
    def get(self, name: str) -> Patch:
        for patch in self._where("id = ?", number := number_in(name, "patch")):
            return patch
        raise Refused(say("store.no_such", id=id_of(number, "patch")))

    def every(self) -> list[Patch]:
        return self._where("1")

    def that_are(self, *statuses: PatchStatus) -> list[Patch]:
        return self._where(f"status IN ({', '.join('?' * len(statuses))})", *statuses)

    def for_issue(self, issue: Issue) -> list[Patch]:
        return self._where("issue = ?", issue.id)

    def created_since(self, at: float) -> list[Patch]:
        return self._where("created >= ?", at)

    def first_standing(self) -> str | None:
        """The id of the first standing lesson that was ever offered."""
        sql = """SELECT json_extract(record, '$.id') FROM patches WHERE status NOT IN ('dropped', 'superseded')
            AND json_extract(record, '$.targets[0].kind') = 'standing' ORDER BY id LIMIT 1"""
        return next(iter(self.db.column(sql)), None)

    def issues_with_one(self) -> set[str]:
        return set(self.db.column("SELECT DISTINCT issue FROM patches WHERE issue NOTNULL"))

    def save(self, patch: Patch) -> None:
        """Gives a new patch its id."""
        with self.db.transaction():
            patch.id = patch.id or id_of(self._new_row(), "patch")
            sql = "UPDATE patches SET status = ?, issue = ?, created = ?, record = ? WHERE id = ?"
            self.db.run(sql, patch.status, patch.issue, patch.created, patch.model_dump_json(), patch.number)

    def _new_row(self) -> int:
        """The last number is also kept in a file. After a lost database, an old button must not name a new patch."""
        counter = self.db.path.with_name("last-patch")
        counter.touch()
        number: int = max(self.db.value("SELECT max(id) FROM patches") or 0, int(counter.read_text() or 0)) + 1
        self.db.run("INSERT INTO patches (id, status) VALUES (?, '')", number)
        counter.write_text(str(number))
        return number

    def _where(self, condition: str, *values: Any) -> list[Patch]:
        """The oldest first."""
        return self.db.records(Patch, f"SELECT record FROM patches WHERE {condition} ORDER BY +id", *values)


class WriteTable(Table):
    def finished(self) -> list[Write]:
        return self._where("NOT open")

    def unfinished(self) -> list[Write]:
        return self._where("open")

    def to(self, path: str) -> list[Write]:
        return self._where("path = ? AND NOT open", path)

    def has_any(self, patch: Patch) -> bool:
        return bool(self._where("json_extract(record, '$.patch') = ?", patch.id))

    def last_id(self) -> int:
        return int(self.db.value("SELECT max(id) FROM writes") or 0)

    def open(self, write: Write) -> None:
        self.db.run("INSERT INTO writes (id, open, record, path) VALUES (?, 1, ?, ?)", *_columns(write))

    def close(self, write: Write, *, has_happened: bool) -> None:
        self.db.run(f"{'UPDATE writes SET open = 0' if has_happened else 'DELETE FROM writes'} WHERE id = ?", write.id)

    def follow_move(self, profile: str, old_path: str, new_path: str) -> None:
        for write in self.to(old_path):
            if write.profile == profile:
                write.path = new_path
                self.db.run("UPDATE writes SET record = ?2, path = ?3 WHERE id = ?1", *_columns(write))

    def _where(self, condition: str, *values: Any) -> list[Write]:
        """The oldest first."""
        return self.db.records(Write, f"SELECT record FROM writes WHERE {condition} ORDER BY id", *values)


def _columns(write: Write) -> tuple[int, str, str]:
    return write.id, write.model_dump_json(), write.path
