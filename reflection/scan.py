"""Reads Hermes's logs one episode at a time. It asks no model and stores nothing."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from reflection.detect.incidents import Reading
from reflection.detect.turns import turns_of
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.hermes.profiles import Profile
from reflection.hermes.sessions import read_conversations
from reflection.hermes.transcript import Call, Conversation, Step
from reflection.llm.models import Models
from reflection.records.base import DAY, HOUR
from reflection.records.transcript import Route
from reflection.wording import say

REWRITE_SECONDS = 5  # a rewritten session's rows are all dated this close to its first

MarksByDay = Mapping[str, set[int]]


@dataclass
class Scan:
    engine: Engine
    marks_before_rewrite: Callable[[str, str, int], MarksByDay] = lambda *_: {}
    models: Models | None = None  # to label each conversation with the model that saw it
    sessions: int = 0
    messages: int = 0
    warnings: list[str] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    held_elsewhere: int = 0  # sessions that their profile's own model has not seen

    def readings(self, profile: Profile, since: float) -> Iterator[Reading]:
        """The profile's episodes. A log that cannot be read becomes a warning, so that the others still are."""
        try:
            yield from self._readings(profile, since)
        except (sqlite3.Error, OSError, Refused) as error:
            self.broken.add(profile.name)
            self.warnings.append(say("scan.broken", profile=profile.name, cause=self.engine.redact(str(error))))

    def unsent(self) -> str | None:
        """Says why a borrowed model is not asked about some sessions."""
        if self.engine.settings.model is None and self.held_elsewhere:
            return say("scan.held_elsewhere", n=self.held_elsewhere, total=self.sessions)
        return None

    def _readings(self, profile: Profile, since: float) -> Iterator[Reading]:
        profile.expect_readable()
        calendar = _Calendar(self.engine)
        # A row dated far ahead would be in every window until then, and be counted anew each day.
        for conversation in read_conversations(profile.home, since, until=self.engine.clock.now() + DAY):
            self.sessions += 1
            self.messages += conversation.messages
            session, origin = conversation.session, conversation.origin
            routes = [Route(*each) for each in conversation.endpoints]
            endpoint = self.models.endpoint_that_saw(profile.name, routes) if self.models else ""
            self.held_elsewhere += bool(self.models and self.models.of(profile.name) and not endpoint)
            old_marks = self.marks_before_rewrite(profile.name, session, origin)
            redact = self.engine.redact
            redact = redact.having_heard(conversation.said_before) if conversation.said_before else redact
            reading = None
            for day, group in calendar.days_of(conversation.steps):
                if steps := _uncounted(list(group), day, conversation, old_marks):
                    turns = turns_of(steps, agent_has_spoken=steps[0].row != min(conversation.openings, default=0))
                    redactor = reading.redact if reading else redact  # with the secrets said so far
                    yield (reading := Reading(profile.name, session, day, endpoint, origin, steps, turns, redactor))


def mark(step: Step) -> int:
    """Recognises a step after Hermes has written it again with a new id and time."""
    return zlib.crc32((step.id if isinstance(step, Call) else step.text).encode(errors="replace"))


def _uncounted(steps: list[Step], day: str, conversation: Conversation, old_marks: MarksByDay) -> list[Step]:
    """`/retry` can rewrite a whole session with today's time. What was counted on another day is not counted again."""
    if not old_marks:
        return steps
    if steps[-1].row < conversation.origin and {*map(mark, steps)} < old_marks.get(day, set()):
        return []  # the rewrite moved a part of this day away, so what is stored of it is the fuller record
    elsewhere = {known for other, marks in old_marks.items() if other != day for known in marks}

    def is_copy(step: Step) -> bool:
        return mark(step) in elsewhere and any(
            abs(step.at - at) < REWRITE_SECONDS for at in conversation.openings.values()
        )

    return [step for step in steps if not is_copy(step)]


@dataclass
class _Calendar:
    """The local day of each step. Within a conversation it never goes back, whatever the clock did."""

    engine: Engine
    day: str = ""
    starts: float = 0
    ends: float = 0
    is_first_step: bool = True

    def days_of(self, steps: Iterator[Step]) -> Iterator[tuple[str, Iterator[Step]]]:
        self.is_first_step = True
        return groupby(steps, self._day_of)

    def _day_of(self, step: Step) -> str:
        if step.at >= self.ends or (self.is_first_step and step.at < self.starts):
            self.day, self.starts = self.engine.clock.day(step.at), self.engine.clock.start_of_day(step.at)
            self.ends = self.engine.clock.start_of_day(self.starts + 36 * HOUR)
        self.is_first_step = False
        return self.day
