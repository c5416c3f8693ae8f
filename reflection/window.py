"""Everything that one dream reads from the logs, gathered before anything is stored."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reflection.detect.incidents import examine
from reflection.engine import Engine
from reflection.llm.models import Models
from reflection.privacy.redact import Redactor
from reflection.records.base import DAY, HOUR
from reflection.records.incident import Episode, Incident
from reflection.records.report import Metrics
from reflection.records.transcript import Transcript
from reflection.scan import Scanner, mark
from reflection.wording import say

FIRST_DREAM_DAYS = 30
EPISODES_TO_REVIEW = 12
MIN_CALLS_TO_REVIEW = 3


class Reading(NamedTuple):
    transcript: Transcript
    redact: Redactor
    endpoint: str
    episode: Episode


@dataclass
class Window:
    until: float
    since: dict[str, float]  # for each profile
    reviewed_until: dict[str, float]  # how far a model has looked through it
    episodes: list[Episode] = field(default_factory=list)
    marks: list[tuple[Episode, int, list[int]]] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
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
    scan = Scanner(
        engine.clock, engine.redact, store.marks_before_rewrite, warnings=window.warnings, broken=window.broken
    )
    applied, closed = store.patches("applied"), _read_in_another_zone(engine, read_until)
    unsent = set()
    for profile in profiles:
        # An episode is a whole day, so it is read whole, however the window cuts it.
        start = max(engine.clock.start_of_day(since[profile.name]) - 1e-6, closed.get(profile.name, 0))
        unreviewed = max(since[profile.name], window.reviewed_until.get(profile.name, 0))
        for transcript, redact in scan.transcripts(profile, start):
            episode, incidents = examine(transcript, redact)
            episode.lessons = {patch.id for patch in applied for skill in transcript.skills if patch.is_in(skill.text)}
            endpoint = models.endpoint_that_saw(profile.name, transcript.routes) if models else ""
            if models and models.of(profile.name) and not endpoint:
                unsent.add((profile.name, transcript.session))
            for incident in incidents:
                incident.endpoint = endpoint
            window.episodes.append(episode)
            window.marks.append((episode, transcript.origin, [mark(step) for step in transcript.steps]))
            window.incidents += incidents
            reading = Reading(transcript, redact, endpoint, episode)
            if episode.ended > unreviewed and _interest(reading):
                window.to_review = sorted([reading, *window.to_review], key=_interest)[-EPISODES_TO_REVIEW:]
    window.messages = scan.messages
    if unsent and engine.settings.model is None:
        window.warnings.append(say("scan.held_elsewhere", n=len(unsent), total=scan.sessions))
        window.is_all_unsent = len(unsent) == scan.sessions
    return window


def _read_in_another_zone(engine: Engine, read_until: dict[str, float]) -> dict[str, float]:
    """Another zone cuts the days differently, so reading that far back again would count things twice."""
    zone, until = engine.store.note("zone", (str(engine.clock.zone), {}))
    closed: dict[str, float] = until if zone == str(engine.clock.zone) else read_until
    engine.store.set_note("zone", (str(engine.clock.zone), closed))
    return closed


def _interest(reading: Reading) -> int:
    """Long work hides wasted steps, and a back-and-forth hides corrections. Code already saw the failed calls."""
    calls, requests = reading.episode.calls - reading.episode.failures, max(reading.episode.requests, 1)
    if calls < MIN_CALLS_TO_REVIEW and requests < 2:
        return 0
    return min(calls, 20) + 3 * min(requests, 5) + 10 * bool(reading.episode.corrections)
