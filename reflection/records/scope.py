"""Where a lesson holds, within its profiles. Each part that is empty sets no limit."""

from typing import NamedTuple

from pydantic import ConfigDict

from reflection.records.base import Record


class Scope(Record):
    model_config = ConfigDict(frozen=True)

    project: str = ""  # a folder, or only a project's name
    person: str = ""  # a `Speaker.id`, or `lists.OWNER`
    until: str = ""  # its last day, as YYYY-MM-DD

    @property
    def is_limited(self) -> bool:
        return bool(self.project or self.person or self.until)

    def has_ended_by(self, day: str) -> bool:
        return bool(self.until) and self.until < day


EVERYWHERE = Scope()


class ScopeChoice(NamedTuple):
    """What the owner asks for. None leaves a part as it is, and "" lifts its limit."""

    project: str | None = None
    person: str | None = None
    until: str | None = None

    def applied_to(self, scope: Scope) -> Scope:
        return scope.model_copy(update={name: value for name, value in self._asdict().items() if value is not None})


NO_CHOICE = ScopeChoice()
