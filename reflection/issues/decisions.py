"""What the owner does about an issue: mends it, patches it, or mutes it."""

from reflection.records.issue import Issue, Tally
from reflection.records.report import Event
from reflection.store import Store


def mark_done(store: Store, issue_id: str, now: float) -> Issue:
    with store.issues.editing(issue_id) as issue:
        if not issue.done_at:  # a second tap must not discard the clean run
            issue.done_at = now
            _move_pivot(issue, now)
        store.events.add(Event(kind="change", issue=issue.id), now)
    return issue


def set_muted(store: Store, issue_id: str, now: float, *, muted: bool) -> Issue:
    with store.issues.editing(issue_id) as issue:
        issue.muted = muted
        store.events.add(Event(kind="change", issue=issue.id), now)
    return issue


def patch_applied(store: Store, issue_id: str, at: float) -> None:
    with store.issues.editing(issue_id) as issue:
        _move_pivot(issue, at)
        store.findings.forget(issue.id)  # a tip that has become a lesson is no longer news


def patch_left(store: Store, issue_id: str, at: float) -> None:
    """The issue's patch was undone or overwritten. What happens from now on says nothing about it."""
    with store.issues.editing(issue_id) as issue:
        verdict = issue.verdict
        if at > verdict.pivot:
            verdict.patch_left, verdict.counted_until, verdict.is_current = at, "", False


def _move_pivot(issue: Issue, at: float) -> None:
    """All that has happened so far becomes `before`, but for the time in which a patch stood that has left."""
    verdict, issue.was_done_in_vain = issue.verdict, False
    if verdict.patch_left:
        verdict.earlier_spans, verdict.after = [*verdict.earlier_spans, (verdict.pivot, verdict.patch_left)], None
    verdict.before = sum(filter(None, (verdict.before, verdict.after, verdict.since_patch_left)), Tally())
    verdict.pivot, verdict.after = at, Tally()
    verdict.patch_left = verdict.since_patch_left = None
    verdict.is_worse = False
    verdict.counted_until, verdict.is_current = "", False
    if verdict.status != "new" and not verdict.has_stopped:
        verdict.status = "unverified"
