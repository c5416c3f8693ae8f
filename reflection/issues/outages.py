"""Makes a to-do of each job or chat that is not working, and closes it once that works."""

from contextlib import suppress

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.detect.causes import fingerprint
from reflection.errors import Refused
from reflection.issues.filing import file_incident
from reflection.privacy.redact import Redactor
from reflection.records.incident import Incident, Outage
from reflection.records.issue import Issue
from reflection.records.report import Event
from reflection.records.window import Window
from reflection.store import Store
from reflection.store.profiles import Rename

DETAIL_CHARS = 300


def file_outages(store: Store, clock: Clock, redact: Redactor, profiles: list[Profile], window: Window) -> None:
    """Where a profile cannot be looked at, its to-dos stay as they are."""
    tonight = window.until
    for profile in profiles:
        if profile.name in window.unreadable:
            continue
        try:
            outages = profile.outages(tonight)
        except Refused as problem:
            window.unchecked.add(profile.name)
            window.warnings.append(redact(str(problem)))
            continue
        incidents = [_incident(profile.name, outage, redact, clock, tonight) for outage in outages]
        current = {file_incident(store, incident, tonight) for incident in incidents}
        for issue in store.issues.notable():
            if issue.cause.is_outage and issue.profiles == [profile.name]:
                _update(store, issue, tonight, goes_on=issue.id in current)


def is_still_out(store: Store, issue: Issue, profile: Profile, now: float) -> bool:
    """Raises Refused if that cannot be known."""
    current = (_fingerprint(profile.name, outage) for outage in profile.outages(now))
    return issue.id in map(store.issues.with_fingerprint, current)


def carry_over(store: Store, renames: list[Rename], profiles: dict[str, Profile], now: float) -> None:
    """An outage's fingerprint and key are hashed from its profile's name. Call this once the records are renamed."""
    old_names = {rename.new: rename.old for rename in renames}
    changes = {}
    for issue in store.issues.every():
        for row in store.incidents.rows_of(issue) if issue.cause.is_outage else []:
            if old := old_names.get(row.profile):
                changes[fingerprint(issue.cause, old, row.session)] = fingerprint(issue.cause, row.profile, row.session)
    for new in old_names.keys() & profiles.keys():
        with suppress(Refused):
            for outage in profiles[new].outages(now):
                changes[_fingerprint(old_names[new], outage)] = _fingerprint(new, outage)
                store.incidents.change_key(_key(old_names[new], outage), _key(new, outage))
    store.issues.change_fingerprints(changes)


def _update(store: Store, issue: Issue, now: float, *, goes_on: bool) -> None:
    was_over = bool(issue.cleared_at or issue.done_at)
    if goes_on and was_over:
        with store.issues.editing(issue.id) as current:
            current.cleared_at = current.done_at = None
            store.events.add(Event(kind="reopened", issue=issue.id), now)
    elif not goes_on and not was_over:
        with store.issues.editing(issue.id) as current:
            current.cleared_at = now
            store.events.add(Event(kind="change", issue=issue.id), now)


def _incident(profile: str, outage: Outage, redact: Redactor, clock: Clock, now: float) -> Incident:
    return Incident(
        key=_key(profile, outage),
        fingerprint=_fingerprint(profile, outage),
        profile=profile,
        session=redact.name(outage.subject),
        day=clock.day(now),
        at=now,
        kind="failure",
        tool="",
        cause=outage.cause,
        name=redact.one_line(outage.name, 100),
        excerpt=redact.one_line(outage.detail, DETAIL_CHARS),
    )


def _fingerprint(profile: str, outage: Outage) -> str:
    return fingerprint(outage.cause, profile, outage.subject)


def _key(profile: str, outage: Outage) -> str:
    return fingerprint(_fingerprint(profile, outage), outage.latest).partition(":")[2]
