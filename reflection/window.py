"""Everything that one dream reads from the logs, gathered before anything is stored."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reflection.detect import attempts, moments
from reflection.detect.incidents import Reading, incidents_in
from reflection.engine import Engine
from reflection.llm.models import Models
from reflection.records.base import DAY, HOUR
from reflection.records.incident import Episode, Incident, Moment
from reflection.records.patch import Patch
from reflection.records.report import Metrics
from reflection.scan import Scan, mark

FIRST_DREAM_DAYS = 30
EPISODES_TO_REVIEW = 12
MIN_CALLS_TO_REVIEW = 3


class GoodMoment(NamedTuple):
    """A call that worked, in a turn where nothing failed."""

    profile: str
    endpoint: str
    skills: set[str]
    moment: Moment


@dataclass
class Window:
    until: float
    since: dict[str, float]  # for each profile
    reviewed_until: dict[str, float]  # how far a model has looked through it
    episodes: list[Episode] = field(default_factory=list)
    marks: list[tuple[Episode, int, list[int]]] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    good_moments: list[GoodMoment] = field(default_factory=list)
    to_review: list[Reading] = field(default_factory=list)  # the episodes most worth a model's look
    messages: int = 0
    is_all_unsent: bool = False  # no borrowed model may read any of it
    warnings: list[str] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)

    def holds(self, profile: str, at: float) -> bool:
        return at > self.since.get(profile, float("inf"))

    def metrics(self, profiles: list[str]) -> Metrics:
        episodes = [each for each in self.episodes if each.profile in profiles and self.holds(each.profile, each.ended)]
        return Metrics(
            profiles=len(profiles),
            sessions=len({(episode.profile, episode.session) for episode in episodes}),
            episodes=len(episodes),
            messages=self.messages,
            calls=sum(episode.calls for episode in episodes),
            failures=sum(episode.failures for episode in episodes),
        )


def read_window(engine: Engine, hours: int | None = None, models: Models | None = None) -> Window:
    """The last hours of every profile, and whatever came since that profile was last read."""
    store, now, profiles = engine.store, engine.clock.now(), engine.profiles()
    wanted = now - (hours or engine.settings.window_hours) * HOUR
    read_until = store.note("read_until", {})
    since = {each.name: min(wanted, read_until.get(each.name, now - FIRST_DREAM_DAYS * DAY)) for each in profiles}
    window = Window(now, since, store.note("reviewed_until", {}))
    scan = Scan(engine, store.marks_before_rewrite, models, warnings=window.warnings, broken=window.broken)
    applied, closed = store.patches("applied"), _read_in_another_zone(engine, read_until)
    for profile in profiles:
        # An episode is a whole day, so it is read whole, however the window cuts it.
        start = max(engine.clock.start_of_day(since[profile.name]) - 1e-6, closed.get(profile.name, 0))
        unreviewed = max(since[profile.name], window.reviewed_until.get(profile.name, 0))
        for reading in scan.readings(profile, start):
            window.episodes.append(episode := _episode(reading, applied))
            window.marks.append((episode, reading.origin, [mark(step) for step in reading.steps]))
            window.incidents += incidents_in(reading, with_moments=True)
            window.good_moments += _good_moment(reading, episode)
            if episode.ended > unreviewed and _interest(reading):
                window.to_review = sorted([reading, *window.to_review], key=_interest)[-EPISODES_TO_REVIEW:]
    window.messages = scan.messages
    if unsent := scan.unsent():
        window.warnings.append(unsent)
        window.is_all_unsent = scan.held_elsewhere == scan.sessions
    return window


def _read_in_another_zone(engine: Engine, read_until: dict[str, float]) -> dict[str, float]:
    """Another zone cuts the days differently, so reading that far back again would count things twice."""
    zone, until = engine.store.note("zone", (str(engine.clock.zone), {}))
    closed: dict[str, float] = until if zone == str(engine.clock.zone) else read_until
    engine.store.set_note("zone", (str(engine.clock.zone), closed))
    return closed


def _episode(reading: Reading, applied: list[Patch]) -> Episode:
    tries = [attempt for turn in reading.turns for attempt in turn.tries]
    worked = {sign for attempt in tries if not attempt.error for sign in attempts.signs(attempt.call)}
    return Episode(
        profile=reading.profile,
        session=reading.session,
        day=reading.day,
        started=reading.steps[0].at,
        ended=max(step.at for step in reading.steps),
        calls=len(tries),
        failures=sum(bool(attempt.error) for attempt in tries),
        worked=moments.safe_signs(worked, reading.redact),
        skills={name for _, name, _ in reading.skills},
        lessons={patch.id for patch in applied for _, _, text in reading.skills if patch.is_in(text)},
    )


def _good_moment(reading: Reading, episode: Episode) -> list[GoodMoment]:
    for turn, following in zip(reading.turns, [*reading.turns[1:], None], strict=True):
        went_well = not any(attempt.error or attempt.looped for attempt in turn.tries)
        work = [index for index, attempt in enumerate(turn.tries) if attempt.call.tool != "skill_view"]
        if went_well and work and turn.request and not (following and following.corrects):
            moment = moments.moment_of(turn, work[0], reading.tools, reading.redact)
            return [GoodMoment(reading.profile, reading.endpoint, episode.skills, moment)]
    return []


def _interest(reading: Reading) -> int:
    """Long work hides wasted steps, and a back-and-forth hides corrections. Code already saw the failed calls."""
    calls = sum(not attempt.error for turn in reading.turns for attempt in turn.tries)
    requests = sum(bool(turn.request) for turn in reading.turns)
    if not requests or (calls < MIN_CALLS_TO_REVIEW and requests < 2):
        return 0
    return min(calls, 20) + 3 * min(requests, 5) + 10 * any(turn.corrects for turn in reading.turns)
