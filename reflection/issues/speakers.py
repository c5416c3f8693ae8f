"""Keeps stored quotes true when it turns out who the owner is."""

from reflection.owners import Owners
from reflection.records.incident import Incident
from reflection.records.issue import Issue
from reflection.records.report import Event
from reflection.store import Store

LAST_SEEN = "owners as last seen"  # a note


def choose_owner(store: Store, owners: Owners, chosen: str | None, now: float) -> None:
    """Stores the owner's answer. Everyone else on that platform, and with no choice everyone, is somebody else."""
    platform = f"{chosen.partition(':')[0]}:" if chosen else ""
    people = [person.id for profile in owners.profiles for person in owners.people_of(profile.name)]
    with store.transaction():
        store.people.save_answers({each: each == chosen for each in people if each.startswith(platform)})
        store.events.add(Event(kind="owner"), now)


def has_unrecognised_speakers(store: Store) -> bool:
    """True after an upgrade has marked whose words must be looked into."""
    return bool(store.fact(LAST_SEEN) == "never")


def recognise_again(store: Store, owners: Owners) -> None:
    """Does nothing unless a person has appeared, or who the owner is has changed."""
    today = {each.name: [[p.id, p.is_owner] for p in owners.people_of(each.name)] for each in owners.profiles}
    if today == store.fact(LAST_SEEN):
        return
    for issue in store.issues.with_speakers():
        with store.issues.editing(issue.id) as current:
            _recognise_in_issue(store, owners, current)
    with store.transaction():
        for patch in store.patches.every():
            if patch.grounds and patch.grounds.example.speaker:
                _recognise(owners, patch.grounds.example)
                store.patches.save(patch)
        for profile in owners.profiles:
            store.people.remember(profile.name, owners.people_of(profile.name))
        store.set_fact(LAST_SEEN, today)


def _recognise_in_issue(store: Store, owners: Owners, issue: Issue) -> None:
    stored = {row.key: Incident.model_validate_json(row.record) for row in store.incidents.rows_of(issue) if row.record}
    spoken = {key: incident for key, incident in stored.items() if incident.speaker}
    if spoken:
        issue.speakers = []
    for key, incident in spoken.items():
        _recognise(owners, incident)
        store.incidents.rewrite(key, incident)
        issue.add_speaker(incident.speaker)
        for quote in issue.evidence:
            if incident.speaker and (quote.session, quote.excerpt) == (incident.session, incident.excerpt):
                quote.speaker = incident.speaker.label


def _recognise(owners: Owners, incident: Incident) -> None:
    incident.speaker = incident.speaker and owners.recognise(incident.profile, incident.speaker)
