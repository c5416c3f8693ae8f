"""One of OpenClaw's agents, taught through the AGENTS.md of its workspace."""

import json
import os
import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import json5

from reflection.agents.instructions.profile import InstructedProfile
from reflection.agents.logs.rows import Row, blocks_in, part, word
from reflection.agents.logs.sessions import Session
from reflection.agents.logs.settings import Parse, parse_variables, settings_in
from reflection.agents.openclaw import stores
from reflection.agents.openclaw.agent import MAIN, OpenClaw
from reflection.errors import Refused
from reflection.files.disk import text_of
from reflection.files.skills import path_under
from reflection.records.endpoint import Endpoint
from reflection.wording import say

MAX_FILE_CHARS = 19_500  # OpenClaw cuts a file at 20,000; the rest is for the block's heading
VARIABLE = re.compile(r"\$\{(\w+)\}")


class OpenClawProfile(InstructedProfile):
    agent, tools = OpenClaw.title, OpenClaw.built_in_tools

    def sessions(self) -> list[Session]:
        return stores.sessions_in(self.home)

    def settings_files(self) -> dict[Path, Parse]:
        logins = [*self.home.glob("agent/*.json"), *self._root.glob("credentials/*.json")]
        files: dict[Path, Parse] = {self._root / "openclaw.json": _parsed, self._root / ".env": parse_variables}
        return files | dict.fromkeys(logins, json.loads)

    def skill_roots(self) -> list[Path]:
        shared = self._root.with_name(".agents") / "skills"
        return [self._workspace / "skills", self._workspace / ".agents/skills", shared, self._root / "skills"]

    def instruction_files(self, project: str) -> list[Path]:
        return [self._workspace / name for name in ("AGENTS.md", "USER.md", "MEMORY.md")]

    def principles(self) -> str:
        return text_of(self._workspace / "SOUL.md")

    @property
    def block_file(self) -> Path:
        return self._workspace / "AGENTS.md"

    @property
    def room(self) -> int:
        """Other agents may share the workspace, and have blocks in the same file."""
        return min(super().room, MAX_FILE_CHARS - self._block.current.chars_around())

    def expect_block_file_is_known(self) -> None:
        settings_in(self._root / "openclaw.json", _parsed)
        for name in VARIABLE.findall(self._workspace_as_written):
            if not word(self._variables, name):
                raise Refused(say("openclaw.unset_variable", name=name))

    @property
    def block_is_the_owners_alone(self) -> bool:
        """It is read in groups too."""
        return False

    def describe_model(self) -> str:
        given = self._own.get("model") or self._defaults.get("model")
        return word(given, "primary") if isinstance(given, dict) else str(given or "")

    def model_in_settings(self) -> Endpoint | None:
        name, _, model = self.describe_model().partition("/")
        provider = part(part(part(self._config, "models"), "providers"), name)
        url, key = self._expanded(word(provider, "baseUrl")), self._expanded(word(provider, "apiKey"))
        is_reachable = url.startswith("http://") or (url.startswith("https://") and key)
        if not (model and is_reachable and provider.get("api") == "openai-completions"):
            return None
        return Endpoint(url.rstrip("/"), model, key, provider=name)

    def borrow_model(self) -> Endpoint:
        if not (endpoint := self.model_in_settings()):
            raise Refused(say("openclaw.no_plain_model"))
        return endpoint

    @property
    def _root(self) -> Path:
        return self.home.parents[1]

    @property
    def _config(self) -> Row:
        return self.setting(self._root / "openclaw.json")

    @property
    def _defaults(self) -> Row:
        return part(part(self._config, "agents"), "defaults")

    @cached_property
    def _own(self) -> Row:
        agents = part(self._config, "agents")
        listed = (each for each in blocks_in(agents.get("list")) if each.get("id") == self.home.name)
        return part(part(agents, "entries"), self.home.name) or next(listed, {})

    @property
    def _workspace(self) -> Path:
        return path_under(self._root, self._expanded(self._workspace_as_written))

    @property
    def _workspace_as_written(self) -> str:
        if self.home.name == MAIN or self._own.get("default"):
            usual = word(self._defaults, "workspace") or "workspace"
        else:
            usual = f"workspace-{self.home.name}"
        return word(self._own, "workspace") or usual

    @property
    def _variables(self) -> Row:
        return self.setting(self._root / ".env") | part(self._config, "env") | os.environ

    def _expanded(self, value: str) -> str:
        return VARIABLE.sub(lambda name: word(self._variables, name[1]), value)


@lru_cache(maxsize=4)  # profiles are looked up afresh for each card, and JSON5 is slow
def _parsed(config: str) -> Any:
    return json5.loads(config)
