"""Codex, taught through AGENTS.md. It runs a hook only once its user trusts that, so dreambot adds none."""

import json
import tomllib
from pathlib import Path

from reflection.agents.codex import log
from reflection.agents.codex.agent import Codex
from reflection.agents.instructions.block import without_blocks
from reflection.agents.instructions.profile import InstructedProfile, folders_down_to
from reflection.agents.logs.rows import word
from reflection.agents.logs.sessions import Session
from reflection.agents.logs.settings import Parse, parse_variables
from reflection.errors import Refused
from reflection.files.disk import text_of
from reflection.records.endpoint import Endpoint
from reflection.wording import say

USUAL, OVERRIDE = "AGENTS.md", "AGENTS.override.md"


class CodexProfile(InstructedProfile):
    agent, tools = Codex.title, Codex.built_in_tools

    def sessions(self) -> list[Session]:
        return log.sessions_in(self.home)

    def settings_files(self) -> dict[Path, Parse]:
        parsers: dict[str, Parse] = {"config.toml": tomllib.loads, "auth.json": json.loads, ".env": parse_variables}
        return {self.home / name: parse for name, parse in (parsers | {".credentials.json": json.loads}).items()}

    def skill_roots(self) -> list[Path]:
        return [self.home / "skills", self.home.with_name(".agents") / "skills"]

    def instruction_files(self, project: str) -> list[Path]:
        return [_read_in(folder) for folder in (self.home, *folders_down_to(project))]

    @property
    def block_file(self) -> Path:
        return _read_in(self.home)

    def describe_model(self) -> str:
        return word(self.setting(self.home / "config.toml"), "model")

    def borrow_model(self) -> Endpoint:
        raise Refused(say("codex.keeps_a_tool"))


def _read_in(folder: Path) -> Path:
    """Codex reads only one of the two."""
    return folder / (OVERRIDE if without_blocks(text_of(folder / OVERRIDE)) else USUAL)
