"""Everyone who has chatted with each profile, and which of them the owner has said that they are."""

from collections.abc import Iterable

from reflection.records.speaker import Speaker
from reflection.store.database import Table


class PeopleTable(Table):
    def by_profile(self) -> dict[str, list[Speaker]]:
        found: dict[str, list[Speaker]] = {}
        for person, profile, name in self.db.run("SELECT * FROM people ORDER BY rowid"):
            found.setdefault(profile, []).append(Speaker(id=person, name=name))
        return found

    def remember(self, profile: str, people: Iterable[Speaker]) -> None:
        """An agent prunes its log, and whoever is left in it must not become the only person."""
        for person in people:
            self.db.run("INSERT OR IGNORE INTO people VALUES (?, ?, ?)", person.id, profile, person.name)

    def answers(self) -> dict[str, bool]:
        """By id: whether that person is the owner. Those whom the owner was never asked about are left out."""
        return dict(self.db.fact("who is the owner", {}))

    def save_answers(self, answers: dict[str, bool]) -> None:
        self.db.set_fact("who is the owner", self.answers() | answers)
