"""A night's patches: draft for the issues that deserve it, rehearse today's cards, and offer what holds up."""

from contextlib import suppress

from reflection import review
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.lessons.drafting import Drafter, deserves_a_draft
from reflection.lessons.trial import try_out
from reflection.llm.models import Models
from reflection.llm.rehearse import skipped
from reflection.records import LEVELS, Issue, Patch
from reflection.skills import journal
from reflection.window import GoodMoment, Window
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads
REHEARSAL_SHARE = 0.5
OBJECTIONS = {
    "failed": "In a rehearsal the agent made the mistake as often with this text as without it. Be more direct.",
    "harmful": "In a rehearsal this text led the agent away from a call that was right. Narrow when it applies.",
}


def teach(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[Patch]:
    """Returns the patches that it offered, or dropped, tonight."""
    postponed = [(drafter, patch) for drafter, patch in _waiting(engine, models) if _is_postponed(patch)]
    candidates = [*postponed, *draft_all(engine, models, window, issues)]
    candidates.sort(key=lambda each: (LEVELS.index(each[1].confidence), -each[0].issue.weight))
    tonight: list[Patch] = []
    with models.budget.share(REHEARSAL_SHARE):
        for drafter, patch in candidates:
            is_for_today = sum(each.status == "pending" for each in tonight) < engine.settings.patches.cards_per_day
            with suppress(Refused, OSError):  # its skill changed in the meantime; the next dream drafts again
                if is_for_today:
                    tonight.append(_offer(engine, _rehearsed(drafter, patch, window.good_moments), patch.id))
                elif not patch.id:
                    patch.rehearsal = skipped("not_today" if drafter.readable[0] else "no_model")
                    patch.rehearsal.postponed = bool(drafter.readable[0])
                    tonight.append(review.propose(engine, patch))
    return tonight


def draft_all(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[tuple[Drafter, Patch]]:
    patches, waiting = engine.store.patches(), _waiting(engine, models)
    drafts: list[tuple[Drafter, Patch]] = []
    for issue in issues:
        if len(waiting) + len(drafts) < MAX_WAITING and deserves_a_draft(issue, patches):
            drafter = Drafter(engine, models, issue, others=waiting + drafts)
            if patch := drafter.draft():
                drafts.append((drafter, patch))
            elif drafter.refusal:
                window.warnings.append(say("draft.refused", id=issue.id, reason=drafter.refusal))
    return drafts


def _waiting(engine: Engine, models: Models) -> list[tuple[Drafter, Patch]]:
    """Earlier nights' drafts."""
    return [
        (Drafter(engine, models, engine.store.issue(patch.issue)), patch)
        for patch in review.waiting(engine)
        if patch.issue and patch.source == "dream"
    ]


def _is_postponed(patch: Patch) -> bool:
    return bool(patch.rehearsal and patch.rehearsal.postponed and patch.shown is None)


def _offer(engine: Engine, patch: Patch, stored_as: str) -> Patch:
    """Stores a rehearsed patch, in the place of its postponed self if nobody has seen that since."""
    if not stored_as:
        return review.propose(engine, patch)
    with journal.locked(engine), engine.store.transaction():
        stored = engine.store.patch(stored_as)
        if stored.status != "pending" or stored.shown is not None:
            return stored
        if patch.id:
            stored.status, stored.decided, stored.rehearsal = patch.status, patch.decided, patch.rehearsal
            journal.save(engine, stored)
            return stored
        stored.replaced_by = review.propose(engine, patch).id
        review.close(engine, stored, "superseded")
    return patch


def _rehearsed(drafter: Drafter, patch: Patch, good_moments: list[GoodMoment]) -> Patch:
    """A patch that fails is redrafted once, and then dropped."""
    patch.rehearsal = try_out(drafter, patch, good_moments)
    if objection := OBJECTIONS.get(patch.rehearsal.outcome):
        second, _ = drafter.ask(patch, objection)
        if second and second.diff != patch.diff:
            second.rehearsal = try_out(drafter, second, good_moments)
            patch = second
    if patch.rehearsal and patch.rehearsal.outcome in OBJECTIONS:
        patch.status, patch.decided = "dropped", drafter.engine.clock()
        drafter.give_it_a_rest()
    return patch
