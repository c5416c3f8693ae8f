"""A profile whose agent keeps a log for each session, and has its secrets in a few settings files."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from reflection.agents.base import UNREADABLE, Profile
from reflection.agents.logs.sessions import Found, Session, conversation_in
from reflection.agents.logs.settings import Parse, settings_in
from reflection.errors import Refused
from reflection.privacy.settings import named_values, secrets_in_settings
from reflection.records.transcript import Conversation

CLOCK_SLACK = 5  # seconds by which a file's time may lag behind its rows
CAUSES_NAMED = 3


class LoggedProfile(Profile):
    @abstractmethod
    def sessions(self) -> list[Session]:
        """The least recently changed first."""

    @abstractmethod
    def settings_files(self) -> dict[Path, Parse]:
        """Each that may hold a secret."""

    def has_log(self) -> bool:
        return bool(self.sessions())

    def conversations(self, since: float, until: float, sessions: set[str] | None) -> Iterator[Conversation]:
        """If some logs cannot be read, it raises Refused only after it has given all the others."""
        for path, parse in self.settings_files().items():
            settings_in(path, parse)  # a log is safe to quote only if the secrets to take out of it are known
        causes: list[str] = []
        for session in self.sessions():
            is_wanted = session.changed + CLOCK_SLACK > since and (sessions is None or session.id in sessions)
            readable = session._replace(read=partial(_as_far_as_readable, session, causes))
            if is_wanted and (conversation := conversation_in(readable, since, until)):
                yield conversation
        if causes:
            more = f" (+{len(causes) - CAUSES_NAMED})" if len(causes) > CAUSES_NAMED else ""
            raise Refused("; ".join(causes[:CAUSES_NAMED]) + more)

    def changed_sessions(self, since: float) -> set[str] | None:
        return {session.id for session in self.sessions() if session.changed + CLOCK_SLACK > since}

    def deleted_sessions(self, last_rows: dict[str, int]) -> set[str]:
        present = {session.id for session in self.sessions()}
        log_was_replaced = present.isdisjoint(last_rows)
        return set() if log_was_replaced else last_rows.keys() - present

    def setting(self, path: Path) -> dict[str, Any]:
        """Empty if the file cannot be read."""
        return self._settings.get(path, {})

    def secrets(self) -> list[str]:
        return secrets_in_settings(list(named_values(list(self._settings.values()))))

    def setting_values(self) -> list[str]:
        return [value.strip() for _, value in named_values(list(self._settings.values()))]

    @cached_property
    def _settings(self) -> dict[Path, dict[str, Any]]:
        found = {}
        for path, parse in self.settings_files().items():
            with suppress(Refused):  # `conversations` then refuses to read the log
                found[path] = settings_in(path, parse)
        return found


def _as_far_as_readable(session: Session, causes: list[str], since: float) -> Iterator[Found]:
    """Adds to `causes` if the log breaks off."""
    try:
        yield from session.read(since)
    except UNREADABLE as error:
        causes.append(str(error))
