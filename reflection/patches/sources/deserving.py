"""Which issues are drafted for, and in what order."""

from reflection.patches.sources.grounds import has_grounds, may_show_a_cure
from reflection.records.base import LEVELS
from reflection.records.incident import Incident
from reflection.records.issue import ENOUGH_EPISODES, Issue
from reflection.records.patch import Patch
from reflection.store import Store

LAPSED = ("stale", "superseded", "dropped", "gone")  # closed, but not by the owner's answer or silence


def deserves_a_draft(store: Store, issue: Issue) -> bool:
    is_over = issue.muted or issue.verdict.has_stopped or issue.done_at
    was_just_tried = issue.failed_draft and issue.counts.episodes < issue.failed_draft.episodes_for_a_retry
    if not issue.is_notable or issue.cause.is_outage or is_over or was_just_tried:
        return False
    return _may_have_another_patch(store, issue) or outgrown_wording(store, issue) is not None


def outgrown_wording(store: Store, issue: Issue) -> Patch | None:
    """Its lesson, if the person has raised the matter more often since than before. It may have been too narrow."""
    last = next((each for each in reversed(store.patches.for_issue(issue)) if each.status not in LAPSED), None)
    if not (last and last.status == "applied" and last.source == "dream" and last.teaches and last.grounds):
        return None
    return last if _times_raised_since(store, issue, last) > last.grounds.episodes else None


def _times_raised_since(store: Store, issue: Issue, patch: Patch) -> int:
    """The conversations in which a person has spoken of it since the patch was decided."""
    return len({each.episode for each in store.incidents.of(issue) if each.said and each.at > (patch.decided or 0)})


def _may_have_another_patch(store: Store, issue: Issue) -> bool:
    """An issue has one open patch at a time. Once that is answered it gets no other, but for one second wording."""
    patches = store.patches.for_issue(issue)
    # Once a change of settings is declined, a way round the fault may be welcome.
    patches = [each for each in patches if each.kind != "settings" or each.status in ("pending", "applied")]
    has_happened_since = all(issue.counts.last_seen > (each.decided or 0) for each in patches if each.status != "stale")
    answered = [patch for patch in patches if patch.status not in LAPSED]
    has_earned_a_second_try = len(answered) == 1 and rejected_but_still_asked_for(store, issue) is not None
    return has_happened_since and (not answered or has_earned_a_second_try)


def is_worth_asking_about(issue: Issue, incidents: list[Incident]) -> bool:
    """Whether there are grounds, and any hint of what the agent should do instead."""
    has_a_lesson = bool(issue.explanation and issue.explanation.lesson)
    has_a_hint = has_a_lesson or any(each.recovery or each.said or may_show_a_cure(each) for each in incidents)
    return has_a_hint and has_grounds(issue, incidents)


def rejected_but_still_asked_for(store: Store, issue: Issue) -> Patch | None:
    """The owner said no to one wording, and has kept having to step in. That earns one more, in other words."""
    for patch in store.patches.for_issue(issue):
        if patch.status == "rejected" and patch.teaches:
            return patch if _times_raised_since(store, issue, patch) >= ENOUGH_EPISODES else None
    return None


def drafting_order(issue: Issue) -> tuple[bool, bool, bool, int]:
    """A wrong memory first, since it beats any lesson, and then stated wishes. Few single remarks are lessons."""
    return issue.kind != "memory", issue.kind != "wish", issue.counts.episodes == 1, LEVELS.index(issue.severity)
