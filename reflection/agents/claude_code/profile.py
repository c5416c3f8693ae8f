"""Claude Code. A rules file of ours has the general lessons; with `connect`, hooks bring the others and the stops."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from reflection.agents.base import UNREADABLE, PluginState
from reflection.agents.claude_code import log, model
from reflection.agents.claude_code.agent import ClaudeCode
from reflection.agents.claude_code.hook_settings import EVENTS, HookSettings
from reflection.agents.claude_code.plugin.dreambot_hook import RULES_FILE
from reflection.agents.instructions.profile import InstructedProfile, cannot_change, folders_down_to
from reflection.agents.logs.rows import part
from reflection.agents.logs.sessions import Session
from reflection.agents.logs.settings import Parse
from reflection.errors import Refused
from reflection.portable import book, record
from reflection.records.endpoint import Endpoint, Response
from reflection.records.lesson import LessonCopy
from reflection.wording import say

IN_A_PROJECT = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


class _Borrowing(NamedTuple):
    endpoint: Endpoint | None
    why_not: str = ""


@dataclass(frozen=True)
class ClaudeCodeProfile(InstructedProfile):
    program: Path | None = None

    agent, tools, can_stop_calls = ClaudeCode.title, ClaudeCode.built_in_tools, True
    own_code = tuple(
        Path(__file__).parent / "plugin" / name for name in ("__init__.py", "memory.py", "dreambot_hook.py")
    )
    instructions_name, wording = f"`{RULES_FILE}`", "hooks_state"

    def sessions(self) -> list[Session]:
        return log.sessions_in(self.home)

    def settings_files(self) -> dict[Path, Parse]:
        names = ("settings.json", "settings.local.json", ".credentials.json")
        files: dict[Path, Parse] = {self.home / name: json.loads for name in names}
        return files | {folder / ".claude.json": _keys_and_servers for folder in (self.home, self.home.parent)}

    def skill_roots(self) -> list[Path]:
        return [self.home / "skills"]

    def instruction_files(self, project: str) -> list[Path]:
        files = [self.home / "CLAUDE.md", *sorted(self.home.glob("rules/*.md"))]
        for folder in folders_down_to(project):
            own = [folder / name for name in IN_A_PROJECT if os.path.exists(folder / name)]  # noqa: PTH110 - Path's may raise
            files += [*(own or [folder / "AGENTS.md"]), *sorted(folder.glob(".claude/rules/*.md"))]
        return files

    @property
    def block_file(self) -> Path:
        return self.home / RULES_FILE

    @property
    def block_is_the_owners_alone(self) -> bool:
        return not (self.block_file.is_symlink() or self.block_file.parent.is_symlink())

    # Its model.

    def describe_model(self) -> str:
        return endpoint.model if (endpoint := self.model_in_settings()) else ""

    def model_in_settings(self) -> Endpoint | None:
        return self._borrowing.endpoint

    def borrow_model(self) -> Endpoint:
        if not (endpoint := self._borrowing.endpoint):
            raise Refused(self._borrowing.why_not)
        model.find_program(self.program)
        return endpoint

    def relay(self, endpoint: Endpoint, request: dict[str, Any], seconds: int) -> Response:
        return model.ask(model.find_program(self.program), self.home, request, seconds)

    # Its hooks.

    def connect(self) -> Path | None:
        super().connect()
        try:
            (self.plugin.path / record.ERROR_FILE).unlink(missing_ok=True)
            return self._hooks.add()
        except OSError as error:
            raise cannot_change(error) from None

    def disconnect(self) -> None:
        try:
            self._hooks.remove()
        except OSError as error:
            raise cannot_change(error) from None
        super().disconnect()

    def has_plugin(self) -> bool:
        return super().has_plugin() or bool(self._interpreters())

    def plugin_state(self) -> PluginState:
        state, interpreters = super().plugin_state(), self._interpreters()
        if state.status != "live":
            return state
        if len(interpreters) < len(EVENTS) or not self.plugin.is_installed:
            return state._replace(status="absent")
        if not os.access(interpreters[0], os.X_OK):
            return state._replace(status="failing", error=say("claude_code.no_python"))
        return state._replace(status="unheard") if self._own_settings.get("disableAllHooks") else state

    def for_the_block(self) -> list[book.Lesson]:
        """With hooks, only those for every conversation. They say the others where these apply."""
        lessons = super().for_the_block()
        if not self._interpreters() or self._own_settings.get("disableAllHooks"):
            return lessons
        always = book.read(self.plugin.path).for_person(book.TERMINAL).chooser.always([])
        return [lesson for lesson in lessons if lesson.subject in always and not lesson.until]

    def route_of(self, lesson: LessonCopy, replaces: list[str]) -> str:
        is_for_the_owner = lesson.scope.person in ("", "owner")
        if self.plugin_state().status == "live" and is_for_the_owner and self.can_publish_from(lesson.path):
            return self.occasion_of(lesson, replaces)
        route = super().route_of(lesson, replaces)
        return "needs_hooks" if route == "naming_its_project" else route

    def _interpreters(self) -> list[str]:
        with suppress(OSError, Refused, ValueError):  # reading the log names the broken file
            return self._hooks.interpreters()
        return []

    @property
    def _hooks(self) -> HookSettings:
        return HookSettings(self.home / "settings.json", self.own_folder)

    @property
    def _own_settings(self) -> dict[str, Any]:
        return self.setting(self.home / "settings.json")

    @cached_property
    def _borrowing(self) -> _Borrowing:
        local_settings = self.setting(self.home / "settings.local.json")
        try:
            return _Borrowing(model.endpoint_for(model.last_route(self.sessions()), self._own_settings, local_settings))
        except UNREADABLE as error:
            return _Borrowing(None, why_not=str(error))


def _keys_and_servers(text: str) -> Any:
    """The rest of this file is history and statistics."""
    state = json.loads(text)
    if not isinstance(state, dict):
        return {}
    places = [state, *(each for each in part(state, "projects").values() if isinstance(each, dict))]
    return {"primaryApiKey": state.get("primaryApiKey"), "servers": [each.get("mcpServers") for each in places]}
