"""Carries out a decision on patches or issues, for chat and terminal alike."""

from typing import NamedTuple, cast

from reflection.engine import Engine
from reflection.ids import IdKind
from reflection.issues.decisions import mark_done, set_muted
from reflection.patches.transitions import Decision, expect
from reflection.wording import say

ISSUE_VERBS = ("done", "mute", "unmute")
NO_STOP = "--no-stop"  # after the ids of `approve`


class Decided(NamedTuple):
    line: str  # tells how the patch or issue now stands
    has_problem: bool = False  # some copy of the file could not be written
    needs_check: bool = False  # it changed Hermes's settings, so Hermes is to be asked about them


def id_kind_of(verb: str) -> IdKind:
    return "issue" if verb in (*ISSUE_VERBS, "fix") else "patch"


def checked(engine: Engine, verb: str, names: list[str], reason: str = "") -> list[str]:
    """Returns the ids, less repeats. Raises Refused, with nothing done, if one is unknown or in the wrong status."""
    if verb in ISSUE_VERBS:
        return list(dict.fromkeys(engine.store.issues.get(name).id for name in names))
    for patch in map(engine.store.patches.get, names):
        only_adds_a_reason = verb == "reject" and patch.status == "rejected" and reason
        rewords_a_lesson = verb == "revise" and engine.store.lessons.now_of(patch)
        if not (only_adds_a_reason or rewords_a_lesson):
            expect(patch, cast(Decision, verb))
    return names


def decide(engine: Engine, verb: str, name: str, by: str, reason: str = "", *, with_stop: bool = True) -> Decided:
    store, now = engine.store, engine.clock.now()
    match verb:
        case "done":
            return Decided(say("issue.done", id=mark_done(store, name, now).id))
        case "mute" | "unmute":
            return Decided(say(f"issue.{verb}", id=set_muted(store, name, now, muted=verb == "mute").id))
        case "approve":
            patch = engine.review.approve(name, by, with_stop=with_stop)
        case "reject":
            patch = engine.review.reject(name, by, reason)
        case "undo":
            patch = engine.review.undo(name, by)
        case _:
            patch = engine.review.reopen(name)
    outcome = engine.patch_views().outcome(patch).replace("\n", " · ") or say("outcome.pending")
    has_failed_copy = any(each.problem for each in patch.targets_that_are("pending", "applied"))
    return Decided(
        f"{patch.id} {outcome}",
        has_problem=patch.status == "applied" and has_failed_copy,
        needs_check=verb == "approve" and patch.kind == "settings",
    )
