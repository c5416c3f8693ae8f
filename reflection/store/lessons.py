"""Each lesson's own record. Its words are those of the patch that it is looked up by."""

import json

from reflection.records.issue import Issue
from reflection.records.lesson import FollowUp, Lesson
from reflection.records.patch import Patch
from reflection.store.database import Table

JOINED = """SELECT lessons.record, patches.record FROM patches
    CROSS JOIN lessons ON lessons.id = json_extract(patches.record, '$.lesson') WHERE status = 'applied'"""


class LessonTable(Table):
    def in_force(self) -> list[Lesson]:
        """In the order in which their present words were proposed."""
        return self._select(f"{JOINED} ORDER BY +patches.id")

    def for_issue(self, issue: Issue) -> list[Lesson]:
        """Those in force."""
        return self._select(f"{JOINED} AND issue = ? ORDER BY +patches.id", issue.id)

    def worded_by(self, patch: Patch) -> Lesson | None:
        """Whether or not it is in force. None if the patch was never applied, or does not teach."""
        record = self.db.value("SELECT record FROM lessons WHERE id = ?", patch.lesson)
        return Lesson(**json.loads(record), patch=patch) if record else None

    def now_of(self, patch: Patch) -> Lesson | None:
        """The lesson in force that this patch words, or did before a later one. None if that has been taken out."""
        if patch.status == "applied":
            lesson = self.worded_by(patch)
            return lesson if lesson and lesson.has_words else None
        later = self.wordings_in_force(patch.lesson or "") if patch.status == "superseded" else []
        return next(iter(later), None)

    def wordings_in_force(self, lesson_id: str) -> list[Lesson]:
        """More than one if it was edited by hand in only some of its profiles."""
        return self._select(f"{JOINED} AND lessons.id = ?", lesson_id)

    def save(self, lesson: Lesson) -> None:
        self.db.run("REPLACE INTO lessons VALUES (?, ?)", lesson.id, lesson.model_dump_json())

    def add_follow_up(self, lesson: Lesson, follow_up: FollowUp) -> None:
        """Changes nothing else in the stored record, which a tap may have changed since `lesson` was read."""
        lesson.follow_ups.append(follow_up)
        sql = "UPDATE lessons SET record = json_insert(record, '$.follow_ups[#]', json(?)) WHERE id = ?"
        self.db.run(sql, follow_up.model_dump_json(), lesson.id)

    def _select(self, sql: str, *values: str) -> list[Lesson]:
        rows = self.db.run(sql, *values)
        return [Lesson(**json.loads(record), patch=Patch.model_validate_json(patch)) for record, patch in rows]
