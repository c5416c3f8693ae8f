"""What is left out whenever a conversation is read. Only places are stored, never the words."""

from reflection.records.transcript import Forgotten, Omissions, SecretPlace
from reflection.store.database import Table


class OmissionTable(Table):
    def by_session(self) -> dict[tuple[str, str], Omissions]:
        """By profile and session."""
        found: dict[tuple[str, str], Omissions] = {}
        for profile, session, *span in self.db.run("SELECT * FROM forgotten"):
            found.setdefault((profile, session), Omissions()).forgotten.append(Forgotten(*span))
        for profile, session, *place in self.db.run("SELECT * FROM secret_places"):
            found.setdefault((profile, session), Omissions()).secrets.append(SecretPlace(*place))
        return found

    def forget(self, profile: str, session: str, span: Forgotten) -> None:
        self.db.run("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?, ?, ?)", profile, session, *span)

    def add_secret(self, profile: str, session: str, place: SecretPlace) -> None:
        self.db.run("INSERT OR IGNORE INTO secret_places VALUES (?, ?, ?, ?, ?)", profile, session, *place)
