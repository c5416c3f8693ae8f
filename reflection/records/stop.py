"""A stop: the part of a lesson that a plugin can check on a call. `portable/stops.py` says what each field means."""

from typing import NamedTuple

from pydantic import Field

from reflection.portable.stops import Rule, rule_of
from reflection.records.base import Record
from reflection.records.issue import Quote


class Tried(Record):
    calls: int = 0
    stops: int = 0


class Stop(Record):
    commands: list[str] = []
    files: list[str] = []
    tools: list[str] = []
    unless: list[str] = []
    unless_ran: list[str] = []
    since_edit: bool = False
    unless_said: list[str] = []
    tried: Tried = Field(default_factory=Tried)  # on the log, before it was offered
    tried_at: float = 0
    examples: list[Quote] = []  # of the calls that it would have stopped

    @property
    def rule(self) -> Rule:
        return rule_of(dict(self))

    @property
    def phrases(self) -> list[str]:
        return [*self.commands, *self.files, *self.tools, *self.unless, *self.unless_ran, *self.unless_said]


def are_the_same(one: Stop | None, other: Stop | None) -> bool:
    return (one and one.rule) == (other and other.rule)


class StopEvent(NamedTuple):
    """The plugin stopped a call, or the agent then made it all the same."""

    patch: str  # a `LessonCopy.id`
    session: str
    at: float
    is_override: bool


class StopRecord(NamedTuple):
    stopped: int = 0
    overridden: int = 0

    @property
    def heeded(self) -> int:
        return max(self.stopped - self.overridden, 0)
