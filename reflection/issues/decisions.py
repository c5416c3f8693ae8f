"""What the owner does about an issue: mends it, patches it, or mutes it."""

from reflection.records.issue import Issue, Tally
from reflection.records.report import Event
from reflection.store import Store


def mark_done(store: Store, name: str, now: float) -> Issue:
    with store.issues.editing(name) as issue:
        if not issue.done_at:  # a second tap must not discard the clean run
            issue.done_at = now
            _move_pivot(issue, now)
        store.events.add(Event(kind="change", issue=issue.id), now)
    return issue


def set_muted(store: Store, name: str, now: float, *, muted: bool) -> Issue:
    with store.issues.editing(name) as issue:
        issue.muted = muted
        store.events.add(Event(kind="change", issue=issue.id), now)
    return issue


def patch_applied(store: Store, name: str, at: float) -> None:
    with store.issues.editing(name) as issue:
        _move_pivot(issue, at)


def patch_left(store: Store, name: str, at: float) -> None:
    """What happens from now on says nothing about the patch, so it is counted apart."""
    with store.issues.editing(name) as issue:
        verdict = issue.verdict
        if at > verdict.pivot:
            verdict.patch_left, verdict.counted_until, verdict.is_current = at, "", False


def _move_pivot(issue: Issue, at: float) -> None:
    """All that has happened so far becomes `before`."""
    verdict = issue.verdict
    verdict.before = sum(filter(None, (verdict.before, verdict.after, verdict.since_patch_left)), Tally())
    verdict.after, verdict.since_patch_left, verdict.is_worse = Tally(), None, False
    verdict.pivot, verdict.patch_left, verdict.counted_until = at, None, ""
    if verdict.status != "new" and not verdict.has_stopped:
        verdict.status = "unverified"
