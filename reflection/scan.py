"""Reads the agents' logs one episode at a time. It asks no model and stores nothing."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

from reflection.agents.base import UNREADABLE, Profile
from reflection.clock import Clock
from reflection.owners import Owners
from reflection.privacy.known import answered
from reflection.privacy.omitting import without_omissions
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY, HOUR
from reflection.records.incident import Cause
from reflection.records.transcript import (
    Call,
    Conversation,
    Counted,
    Message,
    Omissions,
    SkillLoad,
    Step,
    Transcript,
    mark,
)
from reflection.wording import say

REWRITE_SECONDS = 5  # a rewritten session's rows are all dated this close to its first

MarksByDay = Mapping[str, set[int]]


@dataclass
class Scanner:
    clock: Clock
    redact: Redactor
    owners: Owners
    omissions: dict[tuple[str, str], Omissions] = field(default_factory=dict)  # by profile and session
    # Given a profile, a session and its generation: each `mark` stored before the agent rewrote that session.
    marks_before_rewrite: Callable[[str, str, int], MarksByDay] = lambda *_: {}
    # Given a session and a day: what each profile has counted of it. A cloned profile's log may hold copies.
    counted: Callable[[str, str], list[Counted]] = lambda *_: []
    sessions: int = 0
    messages: int = 0
    warnings: list[str] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    _day: tuple[str, float, float] = ("", 0, 0)  # the last one looked up, with its start and end

    def transcripts(
        self, profile: Profile, since: float, until: float | None = None, sessions: set[str] | None = None
    ) -> Iterator[tuple[Transcript, Redactor]]:
        """The profile's episodes, each with a redactor that has heard the secrets named in its session so far.

        A log that cannot be read becomes a warning, so that the other profiles still are.
        """
        if until is None:  # a row dated far ahead would be in every window until then, and be counted anew each day
            until = self.clock.now() + DAY
        try:
            for conversation in profile.conversations(since, until, sessions):
                self.sessions += 1
                yield from self._episodes(profile.name, conversation, since)
                self.messages += conversation.messages
        except UNREADABLE as error:
            self.broken.add(profile.name)
            self.warnings.append(say("scan.broken", profile=profile.name, cause=self.redact(str(error))))

    def _episodes(self, profile: str, chat: Conversation, since: float) -> Iterator[tuple[Transcript, Redactor]]:
        generation = max(chat.openings, default=0)
        old_marks = self.marks_before_rewrite(profile, chat.session, generation)
        redact = self.redact.having_heard(chat.said_before) if chat.said_before else self.redact
        earlier = _EarlierDays()
        for day, steps, loads in self._days(self._steps_of(profile, chat), since):
            if not steps and not loads:
                continue
            earlier.fill_in(loads)
            redact = _having_heard(redact, earlier.answer, steps, loads)
            own = _without_copies(steps, profile, self.counted(chat.session, day)) if day else []
            if own and (new := _uncounted(own, day, chat, old_marks)):
                transcript = Transcript(
                    profile,
                    chat.session,
                    day,
                    steps=new,
                    skills=[SkillLoad(0, name, text) for name, text in earlier.skills.items()] + loads,
                    routes=chat.routes,
                    project=chat.project,
                    previous_answer=earlier.answer,
                    is_continued=not _begins_with(chat, steps, loads),
                    denied_earlier=list(earlier.denied),
                    generation=generation,
                    members=chat.members,
                )
                yield transcript, redact
            earlier.add(steps, loads)

    def _steps_of(self, profile: str, chat: Conversation) -> Iterator[Step | SkillLoad]:
        """Less what is to be left out, and with each speaker recognised."""
        omissions = self._omissions_in(chat.session)
        for step in without_omissions(chat.steps, omissions) if omissions else chat.steps:
            if isinstance(step, Message) and step.speaker:
                step.speaker = self.owners.recognise(profile, step.speaker)
            yield step

    def _omissions_in(self, session: str) -> Omissions | None:
        """Those of every profile, so that what was forgotten does not come back through a clone's log."""
        found = [omissions for (_, known), omissions in self.omissions.items() if known == session]
        forgotten = dict.fromkeys(span for each in found for span in each.forgotten)
        secrets = dict.fromkeys(place for each in found for place in each.secrets)
        return Omissions(list(forgotten), list(secrets)) if found else None

    def _days(
        self, session: Iterator[Step | SkillLoad], since: float
    ) -> Iterator[tuple[str, list[Step], list[SkillLoad]]]:
        """Groups the steps by local day. Those before the window come first, under "". A day never goes back."""
        day, ends = "", math.nextafter(since, math.inf)
        steps: list[Step] = []
        loads: list[SkillLoad] = []
        for step in session:
            if step.at >= ends:
                yield day, steps, loads
                day, _, ends = self._day_of(step.at)
                steps, loads = [], []
            if isinstance(step, SkillLoad):
                loads.append(step)
            else:
                steps.append(step)
        yield day, steps, loads

    def _day_of(self, at: float) -> tuple[str, float, float]:
        if not self._day[1] <= at < self._day[2]:
            starts = self.clock.start_of_day(at)
            self._day = self.clock.day(at), starts, self.clock.start_of_day(starts + 36 * HOUR)
        return self._day


@dataclass
class _EarlierDays:
    """What an episode needs to know of its conversation so far."""

    answer: str = ""  # the agent's last words
    denied: list[Call] = field(default_factory=list)
    skills: dict[str, str] = field(default_factory=dict)  # their texts, by name

    def add(self, steps: list[Step], loads: list[SkillLoad]) -> None:
        self.skills.update((load.name, load.text) for load in loads)
        for step in steps:
            if isinstance(step, Call):
                if step.result.cause is Cause.DENIED:
                    self.denied.append(step)
            elif step.role == "agent":
                self.answer = step.text

    def fill_in(self, loads: list[SkillLoad]) -> None:
        """A skill that is loaded again may come without its text."""
        texts = dict(self.skills)
        for load in loads:
            load.text = load.text or texts.get(load.name, "")
            texts[load.name] = load.text


def _begins_with(chat: Conversation, steps: list[Step], loads: list[SkillLoad]) -> bool:
    first_row = min(chat.openings, default=0)
    return steps[0].row == first_row or (bool(loads) and loads[0].row == first_row)


def _having_heard(redact: Redactor, last_answer: str, steps: list[Step], loads: list[SkillLoad]) -> Redactor:
    said = (step.text for step in steps if isinstance(step, Message) and step.role != "agent")
    calls = ((step.tool, step.arguments) for step in steps if isinstance(step, Call))
    skills = (load.text for load in loads)
    return redact.having_heard(chain(said, _passwords_answered(last_answer, steps)), calls, skills)


def _passwords_answered(question: str, steps: list[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, Call):
            if step.answer:
                yield from answered(*step.answer)
        elif step.role == "agent":
            question = step.text
        else:
            yield from answered(question, step.text)


def _without_copies(steps: list[Step], profile: str, counted: list[Counted]) -> list[Step]:
    """Less those that another profile counted first. Two sessions can share an id, but not also their first moment."""
    originals = [each for each in counted if each.profile != profile and any(s.at == each.started for s in steps)]
    if not originals:
        return steps
    own = [each for each in counted if each.profile == profile]

    def is_copy(step: Step) -> bool:
        return any(each.holds(step) for each in originals) and not any(each.holds(step) for each in own)

    return [step for step in steps if not is_copy(step)]


def _uncounted(steps: list[Step], day: str, chat: Conversation, old_marks: MarksByDay) -> list[Step]:
    """`/retry` can rewrite a whole session with today's time. What was counted on another day is not counted again."""
    if not old_marks:
        return steps
    is_before_the_rewrite = steps[-1].row < max(chat.openings, default=0)
    marks, stored = set(map(mark, steps)), old_marks.get(day, set())
    if is_before_the_rewrite and marks.issubset(stored) and marks != stored:
        return []  # the rewrite moved a part of this day away, so what is stored of it is the fuller record
    elsewhere = {known for other, marks in old_marks.items() if other != day for known in marks}

    def is_copy(step: Step) -> bool:
        return mark(step) in elsewhere and any(abs(step.at - at) < REWRITE_SECONDS for at in chat.openings.values())

    return [step for step in steps if not is_copy(step)]
