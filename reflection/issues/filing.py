"""Files incidents under issues, keeping each issue's totals as it goes, and merges issues that are one."""

from reflection.records.incident import Cause, EpisodeKey, Incident
from reflection.records.issue import Counts, Issue, Quote, Verdict
from reflection.records.patch import Patch
from reflection.records.report import Event
from reflection.store import Store
from reflection.store.dreams import Mention
from reflection.store.issues import IncidentRow

QUOTES = 3


def file_incident(store: Store, incident: Incident, tonight: float, under: str | None = None) -> str:
    """Files it `under` the given issue, or else by its fingerprint, and returns that issue's id.

    Filing the same incident again changes no count. `tonight` is the time of this dream.
    """
    row = IncidentRow.of(incident)
    found = store.incidents.find(incident.key)
    if not found and store.incidents.rekey(incident):
        found = store.incidents.find(incident.key)
    issue_id, stored = found or (None, None)
    if issue_id and stored == row:
        return issue_id
    with store.transaction():
        # One that was read before keeps its issue, so ids outlive a change to how fingerprints are made.
        issue_id = issue_id or under or store.issues.with_fingerprint(incident.fingerprint)
        issue = store.issues.get(issue_id) if issue_id else _open_issue(store, incident, tonight)
        if stored:
            _add(issue.counts, store.incidents.share_of(issue, stored), times=-1)
            _rename(issue, stored, incident)
        else:
            _notice_return(store, issue, incident.at, tonight)
            _notice_breaches(store, issue, [incident])
            _quote(issue, incident)
        _count(store, issue, row)
        issue.is_erased = False
        issue.add_speaker(incident.speaker)
        if incident.kind == "memory" or incident.is_personal:
            make_private(store, issue)
        store.issues.add_fingerprint(issue, incident.fingerprint)
        store.issues.save(issue)
    return issue.id


def merge(store: Store, one: str, other: str, tonight: float) -> str | None:
    """Joins two issues and returns the id that stays. None if they must stay apart, or both have patches."""
    with store.transaction():
        pair = store.issues.get(one), store.issues.get(other)
        kept, duplicate = sorted(pair, key=lambda issue: (not store.patches.for_issue(issue), issue.number))
        if kept.id == duplicate.id:
            return kept.id
        if store.patches.for_issue(duplicate) or _must_stay_apart(kept, duplicate):
            return None
        _notice_return(store, kept, duplicate.counts.last_seen, tonight)
        _notice_breaches(store, kept, store.incidents.of(duplicate))
        for row in store.incidents.rows_of(duplicate):
            _count(store, kept, row)
        if _precedence(duplicate) > _precedence(kept):
            kept.kind, kept.cause = duplicate.kind, duplicate.cause
            kept.name, kept.tool = duplicate.name, duplicate.tool
        for speaker in duplicate.speakers:
            kept.add_speaker(speaker)
        if duplicate.is_private:
            make_private(store, kept)
        kept.explanation = kept.explanation or duplicate.explanation
        kept.evidence = [*(each for each in duplicate.evidence[:1] if each not in kept.evidence), *kept.evidence][
            :QUOTES
        ]
        store.tallies.forget(duplicate)
        store.findings.forget(duplicate.id)
        store.issues.redirect(duplicate, to=kept)
        store.issues.save(kept)
    return kept.id


def make_private(store: Store, issue: Issue) -> None:
    """Its patches become private too. The caller saves the issue."""
    issue.is_private = True
    store.findings.forget(issue.id)
    for patch in store.patches.for_issue(issue):
        patch.is_private = True
        store.patches.save(patch)


def count_as_breach(store: Store, complaint: Incident, wording: Patch) -> None:
    if complaint.said and held_in(store, wording, complaint.episode, complaint.at):
        store.lesson_uses.mark_conduct(wording.id, complaint.episode, "broken", complaint.said)


def held_in(store: Store, wording: Patch, episode: EpisodeKey, at: float) -> bool:
    """Whether the lesson held at that moment. Only the plugin knows if one for a person or a project did."""
    scope = wording.scope
    if at <= (wording.decided or 0) or scope.has_ended_by(episode[2]):  # a backlog may be older than the lesson
        return False
    return not (scope.person or scope.project) or store.lesson_uses.has_reached(wording.id, episode)


def _notice_breaches(store: Store, issue: Issue, incidents: list[Incident]) -> None:
    """A complaint that the model found, under the issue of an applied lesson, shows that the lesson was broken."""
    complaints = [each for each in incidents if each.note and each.kind in ("correction", "request")]
    for complaint in complaints:
        for lesson in store.lessons.for_issue(issue):
            if lesson.lines_in(complaint.profile):
                count_as_breach(store, complaint, lesson.patch)


def _open_issue(store: Store, incident: Incident, tonight: float) -> Issue:
    shared = incident.model_dump(include={"kind", "cause", "name", "tool"})
    store.issues.save(issue := Issue(first_dream=tonight, verdict=Verdict(pivot=tonight), **shared))
    return issue


def _count(store: Store, issue: Issue, row: IncidentRow) -> None:
    _add(issue.counts, store.incidents.share_of(issue, row))
    store.incidents.save(issue, row)
    issue.counts.last_seen = max(issue.counts.last_seen, row.at)
    issue.verdict.is_current = False
    if row.day < issue.verdict.counted_until or row.profile not in issue.profiles:
        issue.verdict.counted_until = ""
    issue.profiles = sorted({*issue.profiles, row.profile})


def _add(totals: Counts, share: Counts, times: int = 1) -> None:
    for name, amount in share:
        setattr(totals, name, getattr(totals, name) + times * amount)


def _rename(issue: Issue, stored: IncidentRow, incident: Incident) -> None:
    """An issue that was named after this incident takes the cause that a newer dreambot reads in it."""
    earlier = Incident.model_validate_json(stored.record) if stored.record else None
    if earlier and (earlier.kind, earlier.cause, earlier.name) == (issue.kind, issue.cause, issue.name):
        issue.cause, issue.name = incident.cause, incident.name


def _notice_return(store: Store, issue: Issue, at: float, tonight: float) -> None:
    """A fault that was thought to be over is news again."""
    if issue.verdict.has_stopped and at > issue.counts.last_seen:
        issue.verdict.status = "regressed"
    if issue.done_at and at > issue.done_at:
        issue.done_at, issue.was_done_in_vain = None, True
        store.mentions.save(issue.id, Mention(status="done"))
        store.events.add(Event(kind="reopened", issue=issue.id), tonight)


def _quote(issue: Issue, incident: Incident) -> None:
    excerpt, speaker = incident.excerpt or incident.call, incident.speaker and incident.speaker.label
    quote = Quote(profile=incident.profile, session=incident.session, excerpt=excerpt, speaker=speaker)
    if quote not in issue.evidence and (incident.kind == issue.kind or not issue.evidence):
        issue.evidence = [quote, *issue.evidence][:QUOTES]


def _must_stay_apart(one: Issue, other: Issue) -> bool:
    """Whatever a model says, the owner's mute covers only what they saw, and each to-do keeps an issue of its own."""
    if one.muted != other.muted:
        return True
    if one.is_set_up_fault or other.is_set_up_fault:
        return not (_is_remark(one) or _is_remark(other))
    return one.cause == other.cause == Cause.HTTP and one.name != other.name


def _is_remark(issue: Issue) -> bool:
    """A complaint, or a note on what the agent made of a failure. It has no cause of its own."""
    return not (issue.counts.failures or issue.is_set_up_fault or issue.kind == "memory")


def _precedence(issue: Issue) -> tuple[bool, ...]:
    """A merged issue takes its kind from the one that says most about what to do."""
    return issue.is_set_up_fault, issue.kind == "memory", issue.kind == "failure", issue.is_fault
