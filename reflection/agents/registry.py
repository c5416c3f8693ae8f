"""The agents. A new one is a folder here, with its import and its field below."""

from pydantic import Field

from reflection.agents.base import Agent
from reflection.agents.hermes.agent import Hermes
from reflection.setting_types import Section, unset


class Agents(Section):
    hermes: Hermes = Field(default_factory=unset)

    @property
    def agents(self) -> list[Agent]:
        """Those that are read. An optional agent's field is None until the settings name it."""
        return [section for _, section in self if isinstance(section, Agent)]


def is_a_built_in_tool(name: str) -> bool:
    return any(name in kind.built_in_tools for kind in Agent.__subclasses__())
