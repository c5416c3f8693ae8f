"""Carries out one decision on one or several patches or issues. These are chat's only calls that decide."""

from typing import NamedTuple

from bot.chat import cards
from bot.chat.parsing import ISSUE_VERBS
from reflection.engine import Engine
from reflection.issues import tracking
from reflection.patches import review
from reflection.wording import say


class Decided(NamedTuple):
    line: str  # tells how the patch or issue now stands
    has_problem: bool = False  # some copy of the skill could not be written


def checked(engine: Engine, verb: str, names: list[str], reason: str = "") -> list[str]:
    """Returns the ids, less repeats. Raises Refused, with nothing done, if one is unknown or in the wrong status."""
    if verb in ISSUE_VERBS:
        return list(dict.fromkeys(engine.store.issue(name).id for name in names))
    for patch in map(engine.store.patch, names):
        allowed = {
            "approve": patch.status in ("pending", "applied") and bool(patch.targets_that_are("pending")),
            "reject": patch.status in ("pending", "stale") or (patch.status == "rejected" and bool(reason)),
            "undo": patch.status == "applied",
            "reopen": patch.status in review.REOPENABLE,
            "revise": patch.status in ("pending", *review.REOPENABLE),
        }
        review.expect(patch, allowed[verb])
    return names


def decide(engine: Engine, verb: str, name: str, by: str, reason: str = "") -> Decided:
    match verb:
        case "done":
            return Decided(say("issue.done", id=tracking.mark_done(engine, name).id))
        case "mute" | "unmute":
            return Decided(say(f"issue.{verb}", id=tracking.set_muted(engine, name, muted=verb == "mute").id))
        case "approve":
            patch = review.approve(engine, name, by)
        case "reject":
            patch = review.reject(engine, name, by, reason)
        case "undo":
            patch = review.undo(engine, name, by)
        case _:
            patch = review.reopen(engine, name)
    outcome = cards.outcome(engine, patch).replace("\n", " · ") or say("outcome.pending")
    return Decided(f"{patch.id} {outcome}", any(target.problem for target in patch.targets))
