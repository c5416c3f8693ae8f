"""One Hermes profile, behind the interface that every agent shares. The folders beside this file do the work."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from reflection.agents.base import Occasion, PluginState, Profile
from reflection.agents.hermes.files import memory, queue, skills
from reflection.agents.hermes.files.memory_file import MemoryFile
from reflection.agents.hermes.files.settings_file import SettingsFile
from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.log import sessions as log
from reflection.agents.hermes.log.spending import spending_in
from reflection.agents.hermes.model import endpoints, relay
from reflection.agents.hermes.reach import connecting, plugin_files
from reflection.agents.hermes.runtime import FindRuntime, HermesFailed
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.outages import outages_of
from reflection.agents.plugins.folder import PluginFolder
from reflection.errors import Refused
from reflection.files.base import FileKind
from reflection.files.skills import Skills, declared_name
from reflection.records.endpoint import Endpoint, Response
from reflection.records.incident import Outage
from reflection.records.lesson import Arrival, LessonCopy, RuleBook
from reflection.records.patch import QueuedWrite, SkillOwner, TargetKind
from reflection.records.speaker import Speaker
from reflection.records.spending import Spending
from reflection.records.stop import StopEvent
from reflection.records.transcript import Conversation
from reflection.wording import say

TOOLS = """terminal process patch memory todo clarify cronjob execute_code delegate_task send_message search_files
    read_file write_file web_search web_extract session_search skill_view skills_list skill_manage vision_analyze
    image_generate text_to_speech browser browser_navigate browser_click browser_type browser_snapshot browser_scroll
    browser_back browser_press browser_console browser_vision""".split()


@dataclass(frozen=True)
class HermesProfile(Profile):
    find_runtime: FindRuntime = field(compare=False)
    may_borrow_coding_plan: bool
    agent, tools, can_stop_calls = "Hermes", frozenset(TOOLS), True

    @cached_property
    def _home(self) -> HermesHome:
        return HermesHome(self.name, self.home)

    @property
    def _plugin(self) -> PluginFolder:
        return plugin_files.files_of(self._home)

    def has_log(self) -> bool:
        return (self.home / "state.db").exists()

    def conversations(self, since: float, until: float, sessions: set[str] | None) -> Iterator[Conversation]:
        self._home.expect_readable()
        return log.conversations_in(self.home, since, until, sessions)

    def deleted_sessions(self, last_rows: dict[str, int]) -> set[str]:
        return log.deleted_from(self.home, last_rows)

    def held_sessions(self, moments: dict[str, float]) -> set[str]:
        return log.held_in(self.home, moments)

    def people(self) -> list[Speaker]:
        return log.people_in(self.home)

    def spending(self, since: float) -> list[Spending]:
        return spending_in(self.home, since, {job.id: job.name or "" for job in running_jobs(self._home)})

    def outages(self, now: float) -> list[Outage]:
        return outages_of(self._home, now)

    def home_if_named(self, name: str) -> Path | None:
        return None if "default" in (self.name, name) else self.home.with_name(name)

    def secrets(self) -> list[str]:
        return self._home.secrets()

    def setting_values(self) -> list[str]:
        """A name that begins with DREAMBOT is ours, kept in Hermes's .env."""
        theirs = [value for name, value in self._home.values() if not name.startswith("DREAMBOT")]
        return [self._home.expand(value).strip() for value in theirs]

    @cached_property
    def skills(self) -> Skills:
        return skills.skills_in(self._home)

    def owner_of(self, skill: Path) -> SkillOwner:
        return skills.owner_of(self._home, skill)

    def is_disabled(self, skill: Path) -> bool:
        """Hermes goes by either of its names, and takes one name in place of a list."""
        listed = self._home.setting("skills.disabled") or []
        names = {str(name).strip() for name in (listed if isinstance(listed, list) else [listed])}
        return bool(names) and not names.isdisjoint({skill.parent.name, declared_name(skill)})

    def principles(self) -> str:
        return self._home.soul()

    def memory_files(self) -> list[Path]:
        return memory.paths_in(self._home)

    def memory(self) -> list[tuple[Path, str]]:
        return memory.entries_of(self._home)

    def check_memory_entry(self, entry: str) -> None:
        if entry and (runtime := self.find_runtime()):
            memory.expect_unblocked(entry, self._home, runtime)

    def file_kinds(self) -> dict[TargetKind, FileKind]:
        return super().file_kinds() | {"memory": MemoryFile(self._home), "settings": SettingsFile(self._home)}

    def queued_writes(self) -> list[QueuedWrite]:
        return queue.queued_writes(self._home, self.skills)

    def describe_model(self) -> str:
        return endpoints.model_in_config(self._home)

    def model_in_settings(self) -> Endpoint | None:
        return endpoints.plain_endpoint(self._home)

    def borrow_model(self) -> Endpoint:
        endpoint = endpoints.endpoint_of(self._home, self.find_runtime())
        if endpoint.forbids_unattended_use and not self.may_borrow_coding_plan:
            raise Refused(say("model.coding_plan"))
        return endpoint

    def relay(self, endpoint: Endpoint, request: dict[str, Any], seconds: int) -> Response:
        if not (runtime := self.find_runtime()):
            raise Refused(say("model.no_python"))
        given = {"base_url": endpoint.base_url, "request": request}
        try:
            return Response(**runtime.run(relay, self._home, given, seconds))
        except HermesFailed as error:
            raise Refused(say("model.no_relay", cause=error)) from None

    def connect(self) -> Path | None:
        return connecting.connect(self._home)

    def disconnect(self) -> None:
        connecting.disconnect(self._home)

    def plugin_state(self) -> PluginState:
        return plugin_files.state_of(self._home)

    def has_plugin(self) -> bool:
        return self._plugin.is_installed or plugin_files.is_enabled(self._home)

    def publish(self, book: RuleBook) -> None:
        plugin_files.publish(self._home, book)

    def published(self) -> list[LessonCopy]:
        return self._plugin.published()

    def can_publish_from(self, path: Path) -> bool:
        return self._plugin.is_in_reach(path)

    def occasion_of(self, lesson: LessonCopy, replaces: list[str]) -> Occasion:
        return self._plugin.occasion_of(lesson, replaces)

    def arrivals(self, since: float) -> Iterator[Arrival]:
        return self._plugin.arrivals(since)

    def stop_events(self, since: float) -> Iterator[StopEvent]:
        return self._plugin.stop_events(since)
