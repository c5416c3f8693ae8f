"""Files incidents under issues, and keeps each issue's totals and verdict up to date."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

from reflection.detect.summaries import evidence_line
from reflection.engine import Engine
from reflection.hermes.profiles import Profile
from reflection.hermes.todos import todo_for
from reflection.issues.verdicts import Chance, confidence, judge, tally
from reflection.records.base import DAY
from reflection.records.incident import Episode, Incident
from reflection.records.issue import Issue, Quote, Tally
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.store.tables import Strike
from reflection.window import Window
from reflection.wording import say

QUOTES = 3
DORMANT_DAYS = 90  # a one-off that has been silent this long is no longer tracked


def record(engine: Engine, window: Window) -> None:
    """Stores what was read, all or nothing. Reading the same events again changes no count."""
    store = engine.store
    with store.transaction():
        for episode, origin, marks in window.marks:
            store.save_episode(episode)
            store.save_marks(episode, origin, marks)
        file_incidents(engine, window.incidents, window.until)
        read = {name: since if name in window.broken else window.until for name, since in window.since.items()}
        store.set_note("read_until", store.note("read_until", {}) | read)


def file_incidents(engine: Engine, incidents: Iterable[Incident], tonight: float) -> None:
    store = engine.store
    for incident in incidents:
        if not (name := store.issue_of(incident)):
            shared = incident.model_dump(include={"kind", "cause", "name", "tool"})
            store.save_issue(issue := Issue(id="", first_dream=tonight, pivot=tonight, **shared))
            name = issue.id
        store.save_incident(incident, name)


def update(engine: Engine, tonight: float) -> None:
    """Recounts and judges every issue that is still tracked."""
    store, profiles = engine.store, engine.profiles()
    episodes, applied = store.episodes(), store.patches("applied")
    for known in store.issues():
        strikes = store.strikes(known)
        if len(strikes) == known.count and is_dormant(known, tonight):
            continue
        incidents = store.incidents(known)
        with store.editing(known.id) as issue:
            struck_anew = strikes[-1].at > issue.last_seen
            _count(issue, strikes)
            _describe(issue, incidents, profiles)
            chances = chances_of(issue, strikes, episodes)
            is_new = issue.first_dream == tonight
            judge(issue, list(chances.values()), is_new=is_new, struck_anew=struck_anew)
            _measure_lesson(issue, strikes, chances, episodes, applied)


def is_dormant(issue: Issue, now: float) -> bool:
    return (issue.status == "fixed" or not issue.notable) and now - issue.last_seen > DORMANT_DAYS * DAY


def chances_of(issue: Issue, strikes: list[Strike], episodes: list[Episode]) -> dict[tuple[str, str, str], Chance]:
    """In order of time. An episode that spans the pivot counts after it only if it struck after it.

    One in which the attempt only failed in some other way is none: it may never have come as far as this fault.
    """
    chances = {
        episode.key: Chance(episode.started, struck=False, profile=episode.profile)
        for episode in episodes
        if not issue.signs.isdisjoint(episode.worked) and episode.profile in issue.profiles
    }
    chances |= {strike.episode: Chance(strike.at, struck=True, profile=strike.profile) for strike in strikes}
    return dict(sorted(chances.items(), key=lambda item: item[1]))


def start_afresh(issue: Issue, at: float) -> None:
    """Moves the line between before and after to `at`, when a patch is applied or the user says it is mended."""
    issue.before = issue.overall
    issue.after, issue.pivot, issue.harmed = Tally(), at, False
    if issue.status not in ("new", "fixed"):
        issue.status = "unverified"


def mark_done(engine: Engine, name: str) -> Issue:
    with engine.store.editing(name) as issue:
        if not issue.is_mended_by_hand:  # a second tap must not discard the clean run
            start_afresh(issue, engine.clock.now())
        issue.done = True
        engine.store.announce(Event(kind="change", issue=issue.id), engine.clock.now())
    return issue


def set_muted(engine: Engine, name: str, *, muted: bool) -> Issue:
    with engine.store.editing(name) as issue:
        issue.muted = muted
        engine.store.announce(Event(kind="change", issue=issue.id), engine.clock.now())
    return issue


def merge(engine: Engine, one: str, other: str) -> None:
    """Joins two issues under the older id, unless code knows better or the newer has patches of its own."""
    store = engine.store
    with store.transaction():
        older, newer = sorted((store.issue(one), store.issue(other)), key=lambda issue: issue.number)
        is_named = older.cause.endswith(("missing", "http"))
        differ = older.is_fault != newer.is_fault or (
            is_named and older.cause == newer.cause and older.name != newer.name
        )
        if older.id == newer.id or differ or any(patch.issue == newer.id for patch in store.patches()):
            return
        older.muted = older.muted or newer.muted
        store.merge_issues(newer, into=older)
        store.save_issue(older)


def _count(issue: Issue, strikes: list[Strike]) -> None:
    issue.count = len(strikes)
    issue.sessions = len({(strike.profile, strike.session) for strike in strikes})
    issue.episodes = len({strike.episode for strike in strikes})
    issue.days = len({strike.day for strike in strikes})
    issue.profiles = sorted({strike.profile for strike in strikes})
    issue.wasted = sum(strike.wasted for strike in strikes)
    issue.corrections = sum(strike.kind in ("correction", "finding") for strike in strikes)
    issue.last_seen = strikes[-1].at
    in_earnest = {strike.episode for strike in strikes if not strike.probe}
    issue.notable = len(in_earnest) >= 2 or issue.corrections > 0 or issue.kind == "preference"
    issue.confidence = confidence(issue)
    if not issue.explained_at:
        issue.severity = issue.confidence if issue.notable else "low"


def _describe(issue: Issue, incidents: list[Incident], profiles: list[Profile]) -> None:
    issue.label = say(f"label.{issue.cause}", name=issue.name, tool=issue.tool)
    issue.title = (issue.explained_at and issue.title) or issue.label
    issue.todo = todo_for(issue, profiles)
    if not incidents:  # their text is pruned
        return
    telling = sorted(incidents, key=lambda incident: incident.kind != issue.kind)
    one_an_episode = {incident.episode: incident for incident in reversed(telling)}
    quoted = [incident for incident in telling if one_an_episode[incident.episode] is incident][:QUOTES]
    issue.evidence = [Quote(profile=each.profile, session=each.session, excerpt=evidence_line(each)) for each in quoted]
    if not issue.explained_at:
        issue.root_cause = say(f"cause.{issue.cause}", name=issue.name, tool=issue.tool)
    issue.subjects |= {incident.work for incident in incidents if incident.work}
    issue.signs |= issue.subjects | _signs_of_recovery(incidents)


def _signs_of_recovery(incidents: list[Incident]) -> set[str]:
    """What the usual recovery uses and the failing call did not: an episode that goes straight there is a chance."""
    brought = Counter(each.recovery.work for each in incidents if each.recovery and each.recovery.work)
    return {sign for sign, _ in brought.most_common(1)}


def _measure_lesson(
    issue: Issue,
    strikes: list[Strike],
    chances: dict[tuple[str, str, str], Chance],
    episodes: list[Episode],
    applied: list[Patch],
) -> None:
    lessons = {patch.id for patch in applied if patch.issue == issue.id and not patch.reverts}
    if not lessons:
        issue.with_lesson = None
        return
    held = {episode.key for episode in episodes if not lessons.isdisjoint(episode.lessons)}
    issue.with_lesson = tally([chance for key, chance in chances.items() if key in held])
    wasted: Counter[tuple[str, str, str]] = Counter()
    for strike in strikes:
        wasted[strike.episode] += strike.wasted
    issue.wasted_before = fmean([calls for key, calls in wasted.items() if chances[key].at <= issue.pivot] or [0])
    issue.wasted_after = fmean([calls for key, calls in wasted.items() if key in held] or [0])
    later = [each for each in episodes if each.started > issue.last_seen and each.profile in issue.profiles]
    issue.worked_since = sum(not issue.subjects.isdisjoint(episode.worked) for episode in later)
