"""Rewrites a patch the way the user asks."""

from contextlib import suppress
from dataclasses import replace

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import catalog, journal
from reflection.llm.models import Models
from reflection.patches import review
from reflection.patches.sources import aiming
from reflection.patches.sources.drafting import NothingToTeach, ask
from reflection.patches.sources.grounds import Grounds
from reflection.records.patch import Patch
from reflection.study.draft import Brief, ask_for_draft
from reflection.wording import say

MAX_WISH_CHARS = 1000
REVISABLE = ("pending", "rejected", "stale", "expired", "dropped", "undone")


def revise(engine: Engine, models: Models, name: str, wish: str) -> Patch:
    """Returns the patch that takes its place."""
    old = _revisable(engine, name)
    if len(wish) > MAX_WISH_CHARS:
        raise Refused(say("revise.too_long", limit=MAX_WISH_CHARS))
    wish = engine.redact(wish)
    grounds = Grounds(engine, models, engine.store.issue(old.issue)) if old.issue and not old.reverts else None
    new = _redrafted(grounds, old, wish) if grounds and grounds.model else _reworded(engine, models, old, wish)
    new.source = "revision"
    with journal.locked(engine), engine.store.transaction():
        old = _revisable(engine, name)  # it may have been decided while the model wrote
        new.record, old.record = old.record, None
        old.replaced_by = review.propose(engine, new).id
        review.close(engine, old, "superseded")
    return new


def _revisable(engine: Engine, name: str) -> Patch:
    patch = engine.store.patch(name)
    review.expect(patch, patch.status in REVISABLE)
    review.expect_no_rival(engine, patch)
    return patch


def _redrafted(grounds: Grounds, old: Patch, wish: str) -> Patch:
    with suppress(NothingToTeach):
        if new := ask(grounds, replace(grounds.brief([]), earlier=old, wish=wish)):
            return new
    raise Refused(_why_none(grounds.models))


def _reworded(engine: Engine, models: Models, old: Patch, wish: str) -> Patch:
    """For a patch with no evidence to show, such as an imported one: the model sees the skill and the patch alone."""
    copies = aiming.copies_of(engine, old.targets)
    if not (model := copies and models.of(copies[0][0].name)):
        raise Refused(say("revise.no_model"))
    skills = {old.skill: engine.redact(catalog.text_of(copies[0][1]))}
    brief = Brief([], skills, None, keywords=old.old_text_pattern.split("\n")[:1], earlier=old, wish=wish)
    if not (draft := ask_for_draft(model, brief)) or not draft.skill:
        raise Refused(_why_none(models))
    new = old.preamble + draft.new_text if old.type == "create" else draft.new_text
    kept = old.model_dump(include={"type", "preamble", "issue", "confidence"})
    return aiming.patch_for(copies, draft.old_text, new, reason=draft.reason, suggested_change=draft.summary, **kept)


def _why_none(models: Models) -> str:
    return next((problem for model in models for problem in model.problems), say("revise.declined"))
