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
from reflection.window import GoodMoment, Window
from reflection.wording import say

MAX_WAITING = 10  # a longer queue is one that nobody reads
REHEARSAL_SHARE = 0.5
OBJECTIONS = {
    "failed": "In a rehearsal the agent made the mistake as often with this text as without it. Be more direct.",
    "harmful": "In a rehearsal this text led the agent away from a call that was right. Narrow when it applies.",
}


def teach(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[Patch]:
    """Returns tonight's patches, the dropped ones too."""
    drafts = sorted(draft_all(engine, models, window, issues), key=lambda pair: LEVELS.index(pair[1].confidence))
    cards_left = engine.settings.patches.cards_per_day
    patches = []
    with models.budget.share(REHEARSAL_SHARE):
        for drafter, patch in drafts:
            with suppress(Refused, OSError):  # its skill changed in the meantime; the next dream drafts again
                if cards_left:
                    patch = _rehearsed(drafter, patch, window.good_moments)
                else:
                    patch.rehearsal = skipped("not_today" if drafter.readable[0] else "no_model")
                patches.append(review.propose(engine, patch))
                cards_left -= bool(cards_left and patch.status == "pending")
    return patches


def draft_all(engine: Engine, models: Models, window: Window, issues: list[Issue]) -> list[tuple[Drafter, Patch]]:
    patches = engine.store.patches()
    room = MAX_WAITING - sum(patch.source == "dream" for patch in review.waiting(engine))
    drafts: list[tuple[Drafter, Patch]] = []
    for issue in issues:
        if len(drafts) < room and deserves_a_draft(issue, patches):
            drafter = Drafter(engine, models, issue)
            if patch := drafter.draft():
                drafts.append((drafter, patch))
            elif drafter.refusal:
                window.warnings.append(say("draft.refused", id=issue.id, reason=drafter.refusal))
    return drafts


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
    return patch
