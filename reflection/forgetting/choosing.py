"""What is to be erased: a conversation that was deleted from the agent's log, or what the owner names."""

import json
from contextlib import suppress
from pathlib import Path

from reflection.agents.base import UNREADABLE, Profile
from reflection.errors import Refused
from reflection.forgetting.erasing import Erasure
from reflection.records.patch import Patch
from reflection.records.transcript import Forgotten, Message, Step, mark
from reflection.store import Store
from reflection.study.passages import Logs
from reflection.wording import say

MIN_BYTES = 20  # a shorter message, such as "go on", will be said again about other things


def erase_deleted_conversations(store: Store, profiles: list[Profile], reports: Path, now: float) -> None:
    """A log that cannot be read, or is not the one that was read before, has had nothing deleted from it."""
    erasure = Erasure(store, now)
    for profile in profiles:
        with suppress(*UNREADABLE):
            for session in profile.deleted_sessions(store.episodes.last_rows(profile.name)):
                erasure.add_session(profile.name, session)
    if erasure.sessions:
        erasure.carry_out(reports)


def forget_session(store: Store, logs: Logs, session: str, reports: Path, now: float) -> list[Patch]:
    """All of it so far; what is said in that chat later is read as usual. Returns the lessons that rest on it."""
    transcripts = [
        transcript
        for profile in logs.profiles
        for transcript, _ in logs.scanner.transcripts(profile, 0, sessions={session})
    ]
    profiles = {*store.episodes.profiles_with(session), *(each.profile for each in transcripts)}
    if not profiles and not any(known == session for _, known in store.omissions.by_session()):
        raise Refused(say("forget.no_session"))
    erasure = Erasure(store, now)
    for profile in profiles:
        steps = [step for each in transcripts if each.profile == profile for step in each.steps]
        store.omissions.forget(profile, session, Forgotten(0, now, _marks_of(steps)))
        erasure.add_session(profile, session)
    return erasure.carry_out(reports)


def forget_issue(store: Store, logs: Logs, name: str, reports: Path, now: float) -> list[Patch]:
    """Each turn in which it came up is skipped from now on. Returns the lessons that rest on it."""
    issue = store.issues.get(name)
    rows = store.incidents.rows_of(issue)
    for episode in {(row.profile, row.session, row.day) for row in rows if row.record}:
        found = logs.transcript(episode)
        steps = found[0].steps if found else []
        for at in {row.at for row in rows if (row.profile, row.session, row.day) == episode}:
            marks = _marks_of([step for step in steps if step.at == at])
            store.omissions.forget(*episode[:2], Forgotten(at, at, marks))
    erasure = Erasure(store, now)
    erasure.add_issue(issue)
    return erasure.carry_out(reports)


def _marks_of(steps: list[Step]) -> str:
    said = [step for step in steps if isinstance(step, Message) and step.role == "person"]
    return json.dumps([mark(each) for each in said if len(each.text.encode(errors="replace")) >= MIN_BYTES])
