"""A night's patches: draft for the issues that deserve it, rehearse today's cards, and offer what holds up."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import journal
from reflection.llm.models import Models
from reflection.patches import review
from reflection.patches.sources.drafting import NothingToTeach, ask, deserves_a_draft, draft, give_it_a_rest
from reflection.patches.sources.grounds import Grounds
from reflection.patches.sources.trial import try_out
from reflection.records.base import LEVELS
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.study.rehearse import skipped
from reflection.window import GoodMoment, Window
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads
REHEARSAL_SHARE = 0.5
OBJECTIONS = {
    "failed": "In a rehearsal the agent made the mistake as often with this text as without it. Be more direct.",
    "harmful": "In a rehearsal this text led the agent away from a call that was right. Narrow when it applies.",
}


class Candidate(NamedTuple):
    grounds: Grounds
    patch: Patch
    is_stored: bool = False  # an earlier night's, whose card has not gone out yet


def teach(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[Patch]:
    """Returns the patches that it offered, or dropped, tonight."""
    candidates = [*_postponed(engine, models), *draft_all(engine, models, window, issues)]
    candidates.sort(key=lambda each: (LEVELS.index(each.patch.confidence), -each.grounds.issue.weight))
    tonight: list[Patch] = []
    with models.budget.share(REHEARSAL_SHARE):
        for grounds, patch, is_stored in candidates:
            is_for_today = sum(each.status == "pending" for each in tonight) < engine.settings.patches.cards_per_day
            with suppress(Refused, OSError):  # its skill changed in the meantime; the next dream drafts again
                if is_for_today:
                    rehearsed = _rehearsed(grounds, patch, window.good_moments)
                    tonight += _update(engine, patch.id, rehearsed) if is_stored else _offer(grounds, rehearsed)
                elif not is_stored:
                    patch.rehearsal = skipped("not_today" if grounds.model else "no_model")
                    patch.rehearsal.postponed = bool(grounds.model)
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


def _postponed(engine: Engine, models: Models) -> list[Candidate]:
    return [
        Candidate(Grounds(engine, models, engine.store.issue(patch.issue)), patch, is_stored=True)
        for patch in review.waiting(engine)
        if patch.issue and patch.rehearsal and patch.rehearsal.postponed and patch.shown is None
    ]


def _rehearsed(grounds: Grounds, patch: Patch, good_moments: list[GoodMoment]) -> Patch:
    """A patch that fails is redrafted once, and then dropped."""
    patch.rehearsal = try_out(grounds, patch, good_moments)
    if objection := OBJECTIONS.get(patch.rehearsal.outcome):
        with suppress(NothingToTeach, Refused):
            second = ask(grounds, replace(grounds.brief([]), earlier=patch, objection=objection))
            if second and second.diff != patch.diff:
                second.rehearsal = try_out(grounds, second, good_moments)
                patch = second
    if patch.rehearsal and patch.rehearsal.outcome in OBJECTIONS:
        patch.status, patch.decided = "dropped", grounds.engine.clock.now()
        give_it_a_rest(grounds)
    return patch


def _offer(grounds: Grounds, patch: Patch) -> list[Patch]:
    """Nothing, if the user has decided about the issue while the model was writing."""
    store = grounds.engine.store
    with journal.locked(grounds.engine):
        is_still_wanted = deserves_a_draft(store.issue(grounds.issue.id), store.patches())
        return [review.propose(grounds.engine, patch)] if is_still_wanted else []


def _update(engine: Engine, name: str, rehearsed: Patch) -> list[Patch]:
    """Gives a stored patch its rehearsal, or its redraft. Nothing, if the user has seen it in the meantime."""
    with journal.locked(engine), engine.store.transaction():
        stored = engine.store.patch(name)
        if stored.status != "pending" or stored.shown is not None:
            return []
        if rehearsed.id == name:
            journal.save(engine, rehearsed)
        else:
            stored.replaced_by = review.propose(engine, rehearsed).id
            review.close(engine, stored, "superseded")
    return [rehearsed]
