"""Code's pass over the logs: files every failed call, loop and correction, and notes which work succeeded."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from reflection.agents.base import UNREADABLE, Profile
from reflection.clock import Clock
from reflection.detect.incidents import examine
from reflection.issues.filing import file_incident
from reflection.llm.models import Models
from reflection.records.base import DAY, HOUR
from reflection.records.incident import Episode, Incident
from reflection.records.lesson import Lesson
from reflection.records.transcript import mark
from reflection.records.window import Window
from reflection.scan import Scanner
from reflection.store import Store

FIRST_DREAM_DAYS = 30
EPISODES_PER_TRANSACTION = 10  # few, so that a tap never waits long for the database


class Examined(NamedTuple):
    """All that is stored of one transcript."""

    episode: Episode
    incidents: list[Incident]
    endpoint: str
    last_row: int
    generation: int
    marks: list[int]
    lessons: list[str]  # the patches that reached the agent: in a skill as it was loaded, a plugin or its own file


def open_window(store: Store, clock: Clock, profiles: list[Profile], hours: int) -> Window:
    """The last hours of every profile, and whatever came since that profile was last read."""
    now, read_until = clock.now(), store.fact("read_until", {})
    last_dream = night.at if (night := store.dreams.last(until=now)) else 0
    never = now - FIRST_DREAM_DAYS * DAY

    def start(profile: Profile) -> float:
        read = read_until.get(profile.name, never)
        if read > now:  # noted under a clock that ran ahead
            read = last_dream or never
        return float(min(now - hours * HOUR, read))

    return Window(now, {profile.name: start(profile) for profile in profiles}, last_dream)


def count_window(
    store: Store, scanner: Scanner, models: Models, profiles: list[Profile], window: Window, *, afresh: bool = False
) -> None:
    """Examines each transcript in the window, and stores its episode and incidents.

    Reading the same events again changes no count, so a dream that is killed here loses nothing. Unless it is to
    read `afresh`, it leaves out the sessions that are known not to have changed.
    """
    not_again = _read_in_another_zone(store, scanner.clock)
    lessons = store.lessons.in_force()
    read_before = store.fact("read_until", {})
    # A new profile goes last: it may be a clone, and a session counts for the first profile in which it is read.
    for profile in sorted(profiles, key=lambda each: each.name not in read_before):
        # An episode is a whole day, so it is read whole, however the window cuts it.
        start = max(scanner.clock.start_of_day(window.since[profile.name]) - 1e-6, not_again.get(profile.name, 0))
        changed = None if afresh else _changed_since(profile, read_before.get(profile.name, 0), window.until)
        if changed is not None:
            stored = store.episodes.ending_after(profile.name, start)
            window.episodes += [episode for episode in stored if episode.session not in changed]
        examined = _examine_all(scanner, models, profile, start, changed, lessons)
        while batch := list(islice(examined, EPISODES_PER_TRANSACTION)):
            with store.transaction():
                for each in batch:
                    _save(store, each, window)
    window.messages = scanner.messages
    window.unreadable = set(scanner.broken)
    window.warnings = list(scanner.warnings)
    read = {name: since if name in window.unreadable else window.until for name, since in window.since.items()}
    store.set_fact("read_until", store.fact("read_until", {}) | read)


def _changed_since(profile: Profile, last_read: float, now: float) -> set[str] | None:
    with suppress(*UNREADABLE):  # the scanner then reports it
        return profile.changed_sessions(last_read) if 0 < last_read <= now else None
    return None


def _examine_all(
    scanner: Scanner, models: Models, profile: Profile, since: float, sessions: set[str] | None, lessons: list[Lesson]
) -> Iterator[Examined]:
    wordings = {lesson.patch.id: lines for lesson in lessons if (lines := lesson.lines_in(profile.name))}
    arrived = _arrivals(profile, scanner.clock, since)
    in_its_file = profile.read_at_the_start()
    for transcript, redact in scanner.transcripts(profile, since, sessions=sessions):
        episode, incidents = examine(transcript, redact)
        loaded = "\n".join(skill.text for skill in transcript.skills)
        in_skills = [name for name, lines in wordings.items() if loaded and all(line in loaded for line in lines)]
        by_plugin = [name for session in transcript.members for name in arrived.get((session, transcript.day), ())]
        by_file = [lesson.id for lesson in in_its_file if lesson.approved_at < episode.started]
        yield Examined(
            episode,
            incidents,
            endpoint=models.endpoint_that_saw(profile.name, transcript.routes),
            last_row=transcript.steps[-1].row,
            generation=transcript.generation,
            marks=[mark(step) for step in transcript.steps],
            lessons=in_skills + by_plugin + by_file,
        )


def _arrivals(profile: Profile, clock: Clock, since: float) -> dict[tuple[str, str], set[str]]:
    """What the plugin has said, by session and day."""
    found: dict[tuple[str, str], set[str]] = {}
    for arrival in profile.arrivals(since):
        found.setdefault((arrival.session, clock.day(arrival.at)), set()).add(arrival.patch)
    return found


def _save(store: Store, examined: Examined, window: Window) -> None:
    episode = examined.episode
    endpoint = store.episodes.save(episode, examined.endpoint, examined.last_row)
    store.episodes.save_marks(episode.key, examined.generation, examined.marks)
    for incident in examined.incidents:
        incident.endpoint = endpoint
        file_incident(store, incident, window.until)
    for patch in examined.lessons:
        store.lesson_uses.mark_reached(patch, episode.key)
    window.episodes.append(episode.model_copy(update={"worked": set()}))
    window.held_elsewhere[episode.profile] += not endpoint


def _read_in_another_zone(store: Store, clock: Clock) -> dict[str, float]:
    """How far each profile was read before the time zone changed. Reading that again would count it on other days."""
    last_zone, before_last_change = store.fact("zone", (str(clock.zone), {}))
    has_just_changed = last_zone != str(clock.zone)
    read_until: dict[str, float] = store.fact("read_until", {}) if has_just_changed else before_last_change
    store.set_fact("zone", (str(clock.zone), read_until))
    return read_until
