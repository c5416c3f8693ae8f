"""What every part of the engine works with: the settings, Hermes's profiles, the store and the time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from typing_extensions import TypeVar
from tzlocal import get_localzone

from reflection.clock import Clock
from reflection.hermes.profiles import Profile, all_profiles, chosen_profiles
from reflection.privacy.redact import Redactor
from reflection.settings import Settings
from reflection.store.tables import Store

S_co = TypeVar("S_co", bound=Settings, default=Settings, covariant=True)


@dataclass(frozen=True)
class Engine(Generic[S_co]):
    settings: S_co
    now: Callable[[], float] = time.time

    @cached_property
    def store(self) -> Store:
        return Store(self.settings.state_dir)

    @cached_property
    def redact(self) -> Redactor:
        """Knows our own secrets and those of every profile, also the profiles that are not read."""
        theirs = [secret for profile in all_profiles(self.settings.hermes.home) for secret in profile.secrets()]
        return Redactor([*self.settings.secrets(), *theirs])

    @cached_property
    def clock(self) -> Clock:
        root = Profile("default", self.settings.hermes.home)
        return Clock(self.now, self.settings.schedule.timezone or root.timezone() or get_localzone())

    def profiles(self) -> list[Profile]:
        return chosen_profiles(self.settings.hermes)
