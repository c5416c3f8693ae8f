"""Patches that give a lesson a stop, change its stop, or take it away. The lesson's words stay as they are."""

from dataclasses import dataclass

from reflection.errors import Refused
from reflection.lessons.publishing import is_for_the_plugin
from reflection.lessons.stop_trial import Candidate, StopTrial, evidence_of
from reflection.patches.review import Review
from reflection.records.patch import Patch
from reflection.records.stop import Stop, are_the_same
from reflection.store import Store
from reflection.wording import say


@dataclass(frozen=True)
class Stopper:
    store: Store
    review: Review
    trial: StopTrial

    def change(self, patch_id: str, stop: Stop | None) -> Patch:
        """For the owner's own stop, or None for no stop. Returns a waiting patch."""
        old = wording_meant_by(self.store, self.store.patches.get(patch_id))
        return self.offer(patch_id, with_stop(old, stop and self.tried(old, stop)))

    def tried(self, patch: Patch, stop: Stop) -> Stop:
        """The owner's own stop for that patch, after its trial. Raises Refused."""
        profiles, evidence = [each.profile for each in patch.places], evidence_of(self.store, patch.issue)
        return self.trial.tried(Candidate(stop, profiles, patch.scope, evidence, is_typed=True))

    def offer(self, patch_id: str, new: Patch) -> Patch:
        """In place of that patch, if it has not been applied."""
        old = self.store.patches.get(patch_id)
        if old.status == "applied" or self.store.lessons.now_of(old):
            return self.review.propose(new)
        return self.review.propose_instead(old.id, new)


def wording_meant_by(store: Store, patch: Patch) -> Patch:
    """The patch that words its lesson now, or the patch itself if it has not been applied."""
    lesson = store.lessons.now_of(store.patches.get(patch.stop_for) if patch.stop_for else patch)
    return lesson.patch if lesson else patch


def with_stop(old: Patch, stop: Stop | None) -> Patch:
    """A patch that changes the stop of an applied one; or else `old` over again, with that stop."""
    if not is_for_the_plugin(old):
        raise Refused(say("stop.no_lesson", id=old.id))
    if are_the_same(old.stop, stop):
        raise Refused(say("revise.unchanged", id=old.id))
    if old.status != "applied":
        anew = {"id": "", "status": "pending", "shown": None, "decided": None, "decided_by": None, "rejected_for": ""}
        return old.model_copy(update=anew | {"stop": stop}, deep=True)
    places = [each for each in old.places if each.status == "applied"]
    return Patch(
        source="stop",
        skill_name=old.skill_name,
        new_text="",
        suggested_change=say("stop.summary" if stop else "stop.summary_off", id=old.id),
        targets=[each.model_copy(update={"status": "pending", "hunks": [], "edit": None}) for each in places],
        stop=stop,
        stop_for=old.id,
        stop_before=old.stop,
        is_private=old.is_private,
    )
