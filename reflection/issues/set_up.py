"""Asks Hermes whether a fault in its set-up is still there. That takes seconds: hold no lock, and keep it off chat."""

from collections.abc import Iterator
from dataclasses import dataclass
from shlex import quote

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.searxng import try_searxng
from reflection.agents.hermes.set_up.todos import missing_tool, steps_to_get, todo_for
from reflection.agents.hermes.set_up.tools import Answers, ask_hermes, state_of
from reflection.clock import Clock
from reflection.files.skills import find_skill
from reflection.issues.outages import is_still_out
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.records.patch import Patch
from reflection.settings import HermesSettings
from reflection.store import Store
from reflection.wording import say

ANSWERS = "hermes_tools"  # a stored fact: what Hermes said last, for the to-dos


@dataclass(frozen=True)
class SetUp:
    store: Store
    clock: Clock
    settings: HermesSettings
    profiles: list[Profile]

    def ask_about_open_issues(self) -> tuple[list[Issue], Answers]:
        """The open issues about a missing tool, and what Hermes says of its tools. With none, it is not started."""
        issues = [issue for issue in self.store.issues.notable() if missing_tool(issue) and not issue.is_settled]
        return issues, self._ask(self.profiles if issues else [])

    def can_check(self, issue: Issue) -> bool:
        """Whether `what_is_still_wrong` can find anything out. This starts no process."""
        failed, answers = self._named(issue.profiles), self.store.fact(ANSWERS, {})
        can_ask = missing_tool(issue) and any(profile.name in answers for profile in failed)
        can_search = issue.tool == "web_search" and any("SEARXNG_URL" in profile.env for profile in failed)
        return bool(can_ask or can_search or issue.cause is Cause.CRON_SKILL_MISSING or issue.cause.is_outage)

    def what_is_still_wrong(self, issue: Issue) -> str:
        """What is left to mend in the profiles where it failed. Empty if nothing is, or if that cannot be known."""
        failed, tool = self._named(issue.profiles), missing_tool(issue)
        if issue.cause.is_outage:
            goes_on = any(is_still_out(self.store, issue, profile, self.clock.now()) for profile in failed)
            return (goes_on and todo_for(issue, self.profiles, {})) or ""
        answers = self._ask(self.profiles) if tool or issue.tool == "web_search" else {}
        if tool and any(each.name in answers and not state_of(tool, each, answers).is_there for each in failed):
            return "\n".join(steps_to_get(tool, self.profiles, answers, []))
        if issue.tool == "web_search":
            return "\n".join(words for verdict, words in try_searxng(failed, answers) if verdict == "bad")
        if issue.cause is Cause.CRON_SKILL_MISSING:
            lacking = [profile for profile in failed if not find_skill(profile, issue.name)]
            if any(issue.name in (job.skills or []) for profile in lacking for job in running_jobs(profile)):
                return todo_for(issue, self.profiles, answers) or ""
        return ""

    def after_approval(self, patch: Patch) -> Iterator[str]:
        """What Hermes says of each profile that a settings patch changed, and what is left to do."""
        tool = missing_tool(self.store.issues.get(patch.issue or "")) or ""
        changed = self._named([target.profile for target in patch.targets_that_are("applied")])
        answers = self._ask(self.profiles)
        for profile in changed:
            state = state_of(tool, profile, answers)
            outcome = "unknown" if state.is_guess else "confirmed" if state.is_there else "unconfirmed"
            yield say(f"cure.{outcome}", tool=tool, profile=quote(profile.name))
        if tool == "web_search":
            yield from (words for _, words in try_searxng(changed, answers))
        if answers:
            yield from steps_to_get(tool, self.profiles, answers, [])

    def _ask(self, profiles: list[Profile]) -> Answers:
        answers = ask_hermes(self.settings, profiles) if profiles else {}
        self.store.set_fact(ANSWERS, answers)
        return answers

    def _named(self, names: list[str]) -> list[Profile]:
        return [profile for profile in self.profiles if profile.name in names]
