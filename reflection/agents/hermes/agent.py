"""An install of Hermes, and the `hermes` section of the settings."""

import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import Field

from reflection.agents.base import Agent, Profile
from reflection.agents.hermes.homes import HermesHome, all_homes, chosen_homes
from reflection.agents.hermes.profile import HermesProfile
from reflection.agents.hermes.runtime import FindRuntime, find_runtime
from reflection.agents.hermes.set_up.checkup import check_hermes
from reflection.agents.hermes.set_up.faults import HermesSetUp
from reflection.agents.set_up import CheckResult, Facts, SetUp
from reflection.setting_types import Location, Names


class Hermes(Agent):
    built_in_tools = HermesProfile.tools

    home: Location = Field(default_factory=lambda: Path(os.environ.get("HERMES_HOME") or "~/.hermes"))
    profiles: Names[str] = Field(default=["all"], min_length=1)
    python: Location | None = None  # Hermes's own interpreter, when it cannot be found
    borrow_coding_plan: bool = False  # use a profile's key even where its terms forbid unattended calls

    @property
    def is_named(self) -> bool:
        return "home" in self.model_fields_set

    def chosen_profiles(self) -> list[Profile]:
        return self._profiles_in(chosen_homes(self.home, self.profiles))

    def all_profiles(self) -> list[Profile]:
        return self._profiles_in(all_homes(self.home))

    def timezone(self) -> ZoneInfo | None:
        return HermesHome("default", self.home).timezone()

    def set_up(self, facts: Facts) -> SetUp:
        return HermesSetUp(facts, chosen_homes(self.home, self.profiles), self._runtime_finder())

    def checkup(self) -> Iterator[CheckResult]:
        return check_hermes(chosen_homes(self.home, self.profiles), find_runtime(self.home, self.python))

    def _profiles_in(self, homes: list[HermesHome]) -> list[Profile]:
        finder = self._runtime_finder()
        return [HermesProfile(home.name, home.path, finder, self.borrow_coding_plan) for home in homes]

    def _runtime_finder(self) -> FindRuntime:
        """It looks once, and only when it is called, since that may start a process."""
        return cache(partial(find_runtime, self.home, self.python))
