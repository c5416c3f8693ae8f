"""Takes each question about a fault in the set-up to the agents in whose profiles it happened."""

from collections.abc import Iterator

from reflection.agents.base import Agent, Profile
from reflection.agents.set_up import SettingsChange, SetUp
from reflection.clock import Clock
from reflection.issues.outages import is_still_out
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.store import Store


class SetUps:
    def __init__(self, store: Store, clock: Clock, agents: list[Agent]) -> None:
        self._store, self._clock = store, clock
        self._set_ups = [agent.set_up(store) for agent in agents]
        self._profiles: dict[str, Profile] = {}
        self._set_up_of: dict[str, SetUp] = {}
        for agent, set_up in zip(agents, self._set_ups, strict=True):
            for profile in agent.chosen_profiles():
                self._profiles[profile.name], self._set_up_of[profile.name] = profile, set_up

    def todo(self, issue: Issue) -> str | None:
        return "\n".join(filter(None, (each.todo(issue) for each in self._concerned(issue)))) or None

    def can_check(self, issue: Issue) -> bool:
        return issue.cause.is_outage or any(each.can_check(issue) for each in self._concerned(issue))

    def what_is_still_wrong(self, issue: Issue) -> str:
        """Empty if nothing is, or if that cannot be known. This may take seconds."""
        if not issue.cause.is_outage:
            return "\n".join(filter(None, (each.what_is_still_wrong(issue) for each in self._concerned(issue))))
        failed = [self._profiles[name] for name in issue.profiles if name in self._profiles]
        goes_on = any(is_still_out(self._store, issue, profile, self._clock.now()) for profile in failed)
        return (self.todo(issue) or "") if goes_on else ""

    def look_into_open_issues(self) -> list[SettingsChange]:
        issues = [issue for issue in self._store.issues.notable() if not issue.is_settled]
        changes = []
        for set_up in self._set_ups:
            changes += set_up.look_into([issue for issue in issues if set_up in self._concerned(issue)])
        return changes

    def after_approval(self, patch: Patch) -> Iterator[str]:
        """What came of a settings patch, and what is left to do."""
        issue = self._store.issues.get(patch.issue or "")
        changed = [target.profile for target in patch.targets_that_are("applied")]
        for set_up in self._concerned(issue):
            yield from set_up.after_change(issue, changed)

    def _concerned(self, issue: Issue) -> list[SetUp]:
        """An issue whose profiles are all gone is left to the first agent."""
        own = [self._set_up_of.get(name) for name in issue.profiles]
        return [each for each in self._set_ups if each in own] or self._set_ups[:1]
