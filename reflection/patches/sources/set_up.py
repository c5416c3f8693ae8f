"""Offers the settings that an agent's set-up lacks, such as those of a missing tool. No model takes part."""

from contextlib import suppress

from reflection.agents.base import Profile
from reflection.agents.set_up import SettingsChange
from reflection.errors import Refused
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.records.patch import ASKED
from reflection.store import Store


def offer_settings(store: Store, review: Review, profiles: list[Profile], change: SettingsChange) -> None:
    """A profile is offered each change once, though several issues can be about one tool."""
    if any(patch.status == "pending" for patch in store.patches.for_issue(change.issue)):
        return
    earlier = [patch for patch in store.patches.that_are(*ASKED) if patch.new_text == change.text]
    asked = {target.profile for patch in earlier for target in patch.targets}
    unasked = {profile.name: profile for profile in profiles if profile.name not in asked}
    copies = [(unasked[name], path) for name, path in change.files if name in unasked]
    with suppress(Refused):  # its to-do still says what to do by hand
        patch = aiming.patch_for(copies, "", change.text, kind="settings", issue=change.issue.id)
        patch.suggested_change, patch.reason, patch.confidence = change.summary, change.reason, change.confidence
        review.propose(patch)
