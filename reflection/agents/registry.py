"""The agents. A new one is a folder here, with its import and its field below."""

from pydantic import Field

from reflection.agents.base import Agent
from reflection.agents.claude_code.agent import ClaudeCode
from reflection.agents.codex.agent import Codex
from reflection.agents.hermes.agent import Hermes
from reflection.agents.openclaw.agent import OpenClaw
from reflection.agents.optional import OptionalAgent
from reflection.setting_types import Section, unset

OPTIONAL: dict[str, type[OptionalAgent]] = {"claude_code": ClaudeCode, "codex": Codex, "openclaw": OpenClaw}
BUILT_IN_TOOLS = Hermes.built_in_tools.union(*(kind.built_in_tools for kind in OPTIONAL.values()))


class Agents(Section):
    hermes: Hermes = Field(default_factory=unset)
    claude_code: ClaudeCode = Field(default_factory=unset)
    codex: Codex = Field(default_factory=unset)
    openclaw: OpenClaw = Field(default_factory=unset)

    @property
    def agents(self) -> list[Agent]:
        """Those that are read: each that the settings name, and Hermes if it is there or no other is named."""
        others: list[Agent] = [each for _, each in self if isinstance(each, Agent) and each is not self.hermes]
        named = [each for each in others if each.is_named]
        return [self.hermes, *named] if not named or self.hermes.is_named or self.hermes.home.is_dir() else named
