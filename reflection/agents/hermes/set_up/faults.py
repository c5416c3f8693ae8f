"""Asks Hermes about the faults in its set-up: what would mend one, and whether it is still there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from shlex import quote

from reflection.agents.hermes.files.skills import skills_in
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.runtime import FindRuntime
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.searxng import try_searxng
from reflection.agents.hermes.set_up.todos import missing_tool, steps_to_get, todo_for
from reflection.agents.hermes.set_up.tools import Answers, ask_hermes, state_of
from reflection.agents.hermes.set_up.web_tools import plan_for
from reflection.agents.set_up import Facts, SettingsChange, SetUp
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.wording import say

ANSWERS = "hermes_tools"  # a stored fact: what Hermes said last, for the to-dos


@dataclass(eq=False)
class HermesSetUp(SetUp):
    facts: Facts
    homes: list[HermesHome]
    find_runtime: FindRuntime

    def todo(self, issue: Issue) -> str | None:
        return todo_for(issue, self.homes, self._last_answers)

    def can_check(self, issue: Issue) -> bool:
        failed = self._named(issue.profiles)
        can_ask = missing_tool(issue) and any(home.name in self._last_answers for home in failed)
        can_search = issue.tool == "web_search" and any("SEARXNG_URL" in home.env for home in failed)
        return bool(can_ask or can_search or issue.cause is Cause.CRON_SKILL_MISSING)

    def what_is_still_wrong(self, issue: Issue) -> str:
        failed, tool = self._named(issue.profiles), missing_tool(issue)
        if issue.cause is Cause.CRON_SKILL_MISSING:
            is_still_missing = any(_has_a_job_without(issue.name, home) for home in failed)
            return (self.todo(issue) or "") if is_still_missing else ""
        answers = self._ask() if tool or issue.tool == "web_search" else {}
        asked = [home for home in failed if home.name in answers]
        if tool and not all(state_of(tool, home, answers).is_there for home in asked):
            return "\n".join(steps_to_get(tool, self.homes, answers, failed=[]))
        searches = try_searxng(failed, answers) if issue.tool == "web_search" else []
        return "\n".join(result.words for result in searches if result.grade == "bad")

    def look_into(self, open_issues: list[Issue]) -> list[SettingsChange]:
        """Hermes is started only while an issue about a missing tool is open."""
        about_tools = [(issue, tool) for issue in open_issues if (tool := missing_tool(issue))]
        if not about_tools:
            self.facts.set_fact(ANSWERS, {})
            return []
        answers = self._ask()
        return [change for issue, tool in about_tools if (change := self._change_for(issue, tool, answers))]

    def after_change(self, issue: Issue, profile_names: list[str]) -> Iterator[str]:
        tool, changed, answers = missing_tool(issue) or "", self._named(profile_names), self._ask()
        for home in changed:
            state = state_of(tool, home, answers)
            outcome = "unknown" if state.is_guess else "confirmed" if state.is_there else "unconfirmed"
            yield say(f"settings_patch.{outcome}", tool=tool, profile=quote(home.name))
        if tool == "web_search":
            yield from (result.words for result in try_searxng(changed, answers))
        if answers:
            yield from steps_to_get(tool, self.homes, answers, failed=[])

    def _change_for(self, issue: Issue, tool: str, answers: Answers) -> SettingsChange | None:
        if not (plan := plan_for(tool, self.homes, answers)):
            return None
        reason = say("settings_patch.reason", tool=tool, n=issue.counts.times, profiles=issue.profiles)
        is_guess = plan.source.name not in answers
        return SettingsChange(
            issue,
            files=[(home.name, home.path / name) for home, name in plan.files()],
            text="\n".join(f"{key}={value}" for key, value in plan.values.items()),
            summary=say("settings_patch.change", tool=tool, backend=plan.backend, source=plan.source.name),
            reason=f"{reason} {say('todo.guessed')}" if is_guess else reason,
            confidence="medium" if is_guess else "high",
        )

    @cached_property
    def _last_answers(self) -> Answers:
        return dict(self.facts.fact(ANSWERS, {}))

    def _ask(self) -> Answers:
        answers = ask_hermes(self.find_runtime(), self.homes)
        self.facts.set_fact(ANSWERS, answers)
        return answers

    def _named(self, names: list[str]) -> list[HermesHome]:
        return [home for home in self.homes if home.name in names]


def _has_a_job_without(skill: str, home: HermesHome) -> bool:
    is_needed = any(skill in (job.skills or []) for job in running_jobs(home))
    return is_needed and not skills_in(home).find(skill)
