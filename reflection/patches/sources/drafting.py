"""From an issue to a patch that has passed the guard."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from reflection.errors import Refused
from reflection.files import pitfalls
from reflection.patches import review
from reflection.patches.guard import Sources
from reflection.patches.sources import aiming, rules
from reflection.patches.sources.grounds import Grounds
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.study.draft import Brief, Draft, ask_for_draft
from reflection.wording import say

LAPSED = ("stale", "superseded", "dropped", "gone")  # closed, but not by the user's answer or silence


class NothingToTeach(Exception):
    """The model saw no edit worth making, or the user has been asked for this one before."""


def deserves_a_draft(issue: Issue, patches: list[Patch]) -> bool:
    """One open patch an issue, and nothing is asked twice."""
    if not issue.notable or issue.muted or issue.stopped or issue.is_mended_by_hand:
        return False
    own = [patch for patch in patches if patch.issue == issue.id]
    has_struck_since = all(issue.last_seen > (each.decided or 0) for each in own if each.status in ("gone", "dropped"))
    return has_struck_since and all(patch.status in LAPSED for patch in own)


def draft(grounds: Grounds, tonight: list[Patch]) -> Patch:
    """The model's patch, or code's own if the model could not give one. Raises NothingToTeach, or Refused."""
    engine, issue = grounds.engine, grounds.issue
    if cue := rules.better_description(engine, issue, grounds.incidents):
        with suppress(Refused):
            return _new(grounds, _vetted(grounds, cue), tonight)
    failure: Exception = NothingToTeach()
    if grounds.is_enough:
        if issue.episodes < 2 * issue.fruitless_at:
            raise NothingToTeach
        try:
            if patch := ask(grounds, grounds.brief(tonight)):
                return _new(grounds, patch, tonight)
        except NothingToTeach:
            give_it_a_rest(grounds)
            raise
        except Refused as refusal:
            give_it_a_rest(grounds)
            failure = refusal
    if rule := rules.rule_for(engine, issue, grounds.incidents):
        # A rule's summary names its substitution, whichever error it quotes.
        return _new(grounds, _vetted(grounds, rule), tonight, gist=lambda patch: patch.suggested_change)
    raise failure


def ask(grounds: Grounds, brief: Brief, *, is_second_try: bool = False) -> Patch | None:
    """None if the model failed. A draft that the guard refuses gets a second try, with the reason."""
    if not (grounds.model and (answer := ask_for_draft(grounds.model, brief))):
        return None
    if not answer.skill:
        raise NothingToTeach
    patch = _aimed(grounds, answer)
    try:
        return _vetted(grounds, patch, grounds.sources(brief))
    except Refused as refusal:
        if is_second_try:
            raise
        return ask(grounds, replace(brief, earlier=patch, objection=f"It was refused: {refusal}"), is_second_try=True)


def give_it_a_rest(grounds: Grounds) -> None:
    """The model is not asked again until the issue has struck twice as many episodes."""
    with grounds.engine.store.editing(grounds.issue.id) as issue:
        issue.fruitless_at = issue.episodes


def _aimed(grounds: Grounds, answer: Draft) -> Patch:
    fields = {"reason": answer.reason, "suggested_change": answer.summary, "lesson": answer.lesson}
    if answer.skill in grounds.skills:
        return aiming.patch_for(grounds.skills[answer.skill], answer.old_text, answer.new_text, **fields)
    copies = aiming.pitfalls_of(grounds.engine, grounds.issue)
    if answer.old_text:
        return aiming.patch_for(copies, answer.old_text, answer.new_text, preamble=pitfalls.preamble(), **fields)
    return aiming.pitfall_for(copies, answer.new_text, **fields)


def _vetted(grounds: Grounds, patch: Patch, sources: Sources | None = None) -> Patch:
    if not patch.addition.strip("- \n"):
        raise Refused(say("guard.no_change"))
    patch.issue, patch.confidence = grounds.issue.id, grounds.confidence
    review.vet(grounds.engine, patch, sources)
    return patch


def _new(
    grounds: Grounds, patch: Patch, tonight: list[Patch], gist: Callable[[Patch], str] = lambda patch: patch.addition
) -> Patch:
    """Two issues can bring one lesson, and a no to it is a no to both."""
    for other in [*grounds.engine.store.patches(), *tonight]:
        shares_a_file = {target.path for target in other.targets} & {target.path for target in patch.targets}
        if gist(other) == gist(patch) and shares_a_file and other.status not in LAPSED:
            raise NothingToTeach
    return patch
