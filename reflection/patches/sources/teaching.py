"""A night's patches: draft for the issues that deserve it, and offer what holds up."""

from contextlib import suppress
from typing import NamedTuple

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import journal
from reflection.llm.models import Models
from reflection.patches import review
from reflection.patches.sources.drafting import NothingToTeach, deserves_a_draft, draft
from reflection.patches.sources.grounds import Grounds
from reflection.records.base import LEVELS
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.window import Window
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads


class Candidate(NamedTuple):
    grounds: Grounds
    patch: Patch


def teach(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[Patch]:
    """Returns the patches that it offered tonight."""
    candidates = draft_all(engine, models, window, issues)
    candidates.sort(key=lambda each: (LEVELS.index(each.patch.confidence), -each.grounds.issue.weight))
    tonight: list[Patch] = []
    for grounds, patch in candidates:
        with suppress(Refused, OSError):  # its skill changed in the meantime; the next dream drafts again
            tonight += _offer(grounds, patch)
    return tonight


def draft_all(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[Candidate]:
    """Faults come first, so that a mere saving does not take the place of their lesson."""
    patches = engine.store.patches()
    room = MAX_WAITING - sum(patch.source == "dream" for patch in review.waiting(engine))
    drafts: list[Candidate] = []
    for issue in sorted(issues, key=lambda issue: not issue.is_fault):
        if len(drafts) < room and deserves_a_draft(issue, patches):
            grounds = Grounds(engine, models, issue)
            try:
                drafts.append(Candidate(grounds, draft(grounds, [each.patch for each in drafts])))
            except NothingToTeach:
                continue
            except Refused as refusal:
                window.warnings.append(say("draft.refused", id=issue.id, reason=refusal))
    return drafts


def _offer(grounds: Grounds, patch: Patch) -> list[Patch]:
    """Nothing, if the user has decided about the issue while the model was writing."""
    store = grounds.engine.store
    with journal.locked(grounds.engine):
        is_still_wanted = deserves_a_draft(store.issue(grounds.issue.id), store.patches())
        return [review.propose(grounds.engine, patch)] if is_still_wanted else []
