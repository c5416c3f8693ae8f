"""A secret that only the reading model recognised is taken out of what is stored, and of every later reading."""

from dataclasses import replace

from reflection.privacy.omitting import replaced
from reflection.records.incident import EpisodeKey, Incident
from reflection.records.transcript import Message, SecretPlace, mark
from reflection.store import Store
from reflection.store.issues import IncidentRow
from reflection.study.passages import Logs

TEXTS = {"excerpt", "said", "request", "earlier", "call", "note", "answer", "later", "recovery"}


def hide_secret(store: Store, logs: Logs, episode: EpisodeKey, secret: str) -> None:
    profile, session, _ = episode
    with store.transaction():
        for place in _places_of(secret, logs, episode):
            store.omissions.add_secret(profile, session, place)
        for issue_id, row in store.incidents.in_session(profile, session):
            _hide_in(store, issue_id, row, secret)
        store.plan_wiping()
    logs.scanner.omissions = store.omissions.by_session()


def _places_of(secret: str, logs: Logs, episode: EpisodeKey) -> list[SecretPlace]:
    """In the messages as the log has them, so before any other secret is taken out."""
    found = Logs(replace(logs.scanner, omissions={}), logs.profiles).transcript(episode)
    messages = [step for step in found[0].steps if isinstance(step, Message)] if found else []
    starts = [(mark(message), message.text.find(secret)) for message in messages]
    return [SecretPlace(message, start, start + len(secret)) for message, start in starts if start >= 0]


def _hide_in(store: Store, issue_id: str, row: IncidentRow, secret: str) -> None:
    incident = Incident.model_validate_json(row.record or "")
    clean = Incident.model_validate(incident.model_dump() | replaced(incident.model_dump(include=TEXTS), [secret]))
    if clean == incident:
        return
    with store.issues.editing(issue_id) as issue:
        store.incidents.rewrite(row.key, clean)
        if clean.said != incident.said:
            store.incidents.expect_other_words(row.key)
        for quote in issue.evidence:
            quote.excerpt = replaced(quote.excerpt, [secret])
