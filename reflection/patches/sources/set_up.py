"""Offers the settings that give a missing tool to the profiles that lack it. No model takes part."""

from contextlib import suppress

from reflection.agents.hermes.set_up.todos import missing_tool
from reflection.agents.hermes.set_up.tools import Answers
from reflection.agents.hermes.set_up.web_tools import plan_cure
from reflection.errors import Refused
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.records.issue import Issue
from reflection.records.patch import ASKED
from reflection.wording import say


def offer_cures(review: Review, issues: list[Issue], answers: Answers) -> None:
    for issue in issues:
        with suppress(Refused):  # its to-do still says what to do by hand
            _offer(review, issue, answers)


def _offer(review: Review, issue: Issue, answers: Answers) -> None:
    """A profile is offered each cure once, though several issues can be about one tool."""
    tool = missing_tool(issue) or ""
    cure = plan_cure(tool, review.profiles(), answers)
    if not cure or any(patch.status == "pending" for patch in review.store.patches.for_issue(issue)):
        return
    text = "\n".join(f"{key}={value}" for key, value in cure.values.items())
    earlier = review.store.patches.that_are(*ASKED)
    asked = {target.profile for patch in earlier if patch.new_text == text for target in patch.targets}
    copies = [(profile, profile.home / name) for profile, name in cure.files() if profile.name not in asked]
    patch = aiming.patch_for(copies, "", text, kind="settings", issue=issue.id)
    patch.confidence = "high" if cure.source.name in answers else "medium"
    patch.suggested_change = say("cure.change", tool=tool, backend=cure.backend, source=cure.source.name)
    patch.reason = say("cure.reason", tool=tool, n=issue.counts.times, profiles=issue.profiles)
    patch.reason += "" if cure.source.name in answers else f" {say('todo.guessed')}"
    review.propose(patch)
