"""An agent that is read only once the settings give its home."""

import os
from abc import abstractmethod
from pathlib import Path
from typing import ClassVar

from reflection.agents.base import Agent, Profile
from reflection.agents.set_up import Facts, SetUp
from reflection.errors import BadSettings
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.setting_types import Location
from reflection.wording import say

MENDED_ON_THE_MACHINE = (Cause.COMMAND_MISSING, Cause.MODULE_MISSING, Cause.LOGIN_EXPIRED, Cause.DISK_FULL)


class OptionalAgent(Agent):
    title: ClassVar[str]
    home_variable: ClassVar[str]  # by which its user can move its home
    usual_home: ClassVar[str]

    home: Location | None = None

    @classmethod
    def likely_home(cls) -> Path:
        return Path(os.environ.get(cls.home_variable) or cls.usual_home).expanduser()

    @property
    def is_named(self) -> bool:
        return self.home is not None

    def chosen_profiles(self) -> list[Profile]:
        return self.all_profiles()

    def all_profiles(self) -> list[Profile]:
        if not (self.home and self.home.is_dir()):
            raise BadSettings(say("agent.no_home", agent=self.title, path=self.home))
        return self.profiles_in(self.home)

    @abstractmethod
    def profiles_in(self, home: Path) -> list[Profile]:
        """Import them here, so that nobody waits for the code of an agent that they do not use."""

    def set_up(self, facts: Facts) -> SetUp:
        return MachineSetUp(self.title)


class MachineSetUp(SetUp):
    """Knows only the faults of the machine, which are the same under any agent."""

    def __init__(self, agent: str) -> None:
        self._agent = agent

    def todo(self, issue: Issue) -> str | None:
        if issue.cause not in MENDED_ON_THE_MACHINE:
            return None
        return say(f"machine_todo.{issue.cause}", name=issue.name, agent=self._agent)
