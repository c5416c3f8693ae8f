"""All that dreambot asks of an agent. The rest of the code knows no more of one than this.

An `Agent` is an installed program. It has one or more `Profile`s, each with a log, files, a model and a plugin of its
own. A method that is not abstract has a default for an agent that lacks the thing.
"""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple
from zoneinfo import ZoneInfo

from reflection.agents.set_up import CheckResult, Facts, SetUp
from reflection.errors import Refused
from reflection.files.base import FileKind
from reflection.files.project_file import ProjectFile
from reflection.files.skill_file import SkillFile
from reflection.files.skills import Skills
from reflection.files.standing import StandingLessons
from reflection.records.endpoint import Endpoint, Response
from reflection.records.incident import Outage
from reflection.records.lesson import Arrival, LessonCopy, RuleBook
from reflection.records.patch import QueuedWrite, SkillOwner, TargetKind
from reflection.records.speaker import Speaker
from reflection.records.spending import Spending
from reflection.records.stop import StopEvent
from reflection.records.transcript import Conversation
from reflection.setting_types import Section
from reflection.wording import say

UNREADABLE = (OSError, sqlite3.Error, Refused)  # their text is not redacted

Occasion = Literal["next_turn", "with_subject", "with_failure"]  # when a working plugin says a lesson


class PluginState(NamedTuple):
    status: Literal["absent", "not_enabled", "needs_restart", "live", "failing", "unheard"]
    error: str = ""
    wording: str = "plugin_state"  # the section of sentences that suits what this agent's plugin is

    def describe(self) -> str:
        return say(f"{self.wording}.{self.status}", error=self.error)


@dataclass(frozen=True)
class Profile(ABC):
    name: str  # it must differ from those of all other agents, so name it after its agent
    home: Path
    agent: ClassVar[str] = ""  # the program's name, as people know it
    tools: ClassVar[frozenset[str]] = frozenset()  # its built-in ones
    instructions_name: ClassVar[str] = ""  # of the file in which it reads its lessons, if it needs no plugin for that
    can_stop_calls: ClassVar[bool] = False  # whether its plugin sees a call before it runs

    # Its log. None of these writes to it, and each may raise one of `UNREADABLE`.

    @abstractmethod
    def has_log(self) -> bool: ...

    @abstractmethod
    def conversations(self, since: float, until: float, sessions: set[str] | None) -> Iterator[Conversation]:
        """Those with a message between the two times; if `sessions` are given, only those."""

    def changed_sessions(self, since: float) -> set[str] | None:
        """Those whose log was written since then. None if it is as quick to read the whole window."""
        return None

    @abstractmethod
    def deleted_sessions(self, last_rows: dict[str, int]) -> set[str]:
        """Which of these sessions were deleted, given a row that each had. None, if the log was replaced."""

    def held_sessions(self, moments: dict[str, float]) -> set[str]:
        """Which of these sessions it holds, given the time of a message in each. A renamed profile is known by them."""
        return set()

    def people(self) -> list[Speaker]:
        """Everyone whom the log names, the latest first."""
        return []

    def spending(self, since: float) -> list[Spending]:
        """Of the sessions that began since then."""
        return []

    def outages(self, now: float) -> list[Outage]:
        """Its scheduled jobs and chats that are not working. Raises only Refused."""
        return []

    # Its settings.

    def home_if_named(self, name: str) -> Path | None:
        """Where its home would be under that name. None if the agent cannot rename it from or to that."""
        return None

    @abstractmethod
    def secrets(self) -> list[str]:
        """Values to mask wherever they turn up."""

    def setting_values(self) -> list[str]:
        """To be searched for a chat bot's token, since dreambot must not use the agent's own bot."""
        return []

    # What it has been told, and which of that a patch may change.

    @property
    @abstractmethod
    def skills(self) -> Skills: ...

    def owner_of(self, skill: Path) -> SkillOwner:
        return "user"

    def is_disabled(self, skill: Path) -> bool:
        """Whether its owner has switched that skill off."""
        return False

    def principles(self) -> str:
        """What its owner has written for it to go by in every conversation."""
        return ""

    def instructions(self, project: str) -> str:
        """What it reads by itself at the start of a conversation in that folder, less what dreambot wrote."""
        return ""

    def memory_files(self) -> list[Path]:
        return []

    def memory(self) -> list[tuple[Path, str]]:
        """Each as (file, entry)."""
        return []

    def check_memory_entry(self, entry: str) -> None:
        """Refuses an entry that the agent would not load. This may start the agent, so hold no lock."""
        return

    def file_kinds(self) -> dict[TargetKind, FileKind]:
        return {"skill": SkillFile(self.skills), "standing": StandingLessons(self.skills), "project": ProjectFile()}

    def queued_writes(self) -> list[QueuedWrite]:
        """The edits that the agent has proposed itself, and that wait for approval."""
        return []

    # Its model.

    def describe_model(self) -> str:
        """For people, from its settings alone. Empty if they name none."""
        return ""

    def model_in_settings(self) -> Endpoint | None:
        """If its settings spell one out. This starts no process."""
        return None

    @abstractmethod
    def borrow_model(self) -> Endpoint:
        """Raises Refused, unredacted, with what to set instead."""

    def relay(self, endpoint: Endpoint, request: dict[str, Any], seconds: int) -> Response:
        """Has the agent send a request to an endpoint that `needs_relay`. Raises Refused or TimeoutError."""
        raise Refused(say("model.not_relayed"))

    # Its plugin: whatever puts lessons before its model. To change anything here takes the journal's lock.

    @abstractmethod
    def connect(self) -> Path | None:
        """Installs it. Returns the backup of a settings file that had to change. Raises Refused."""

    @abstractmethod
    def disconnect(self) -> None:
        """Raises Refused."""

    @abstractmethod
    def plugin_state(self) -> PluginState: ...

    @abstractmethod
    def has_plugin(self) -> bool:
        """Whether any part of it is there, working or not. Unlike `plugin_state`, this is quick."""

    def takes_lessons(self) -> bool:
        """Whether to `publish`."""
        return self.has_plugin()

    @abstractmethod
    def publish(self, book: RuleBook) -> None:
        """Gives it this in place of all that it had. Raises OSError or Refused."""

    def published(self) -> list[LessonCopy]:
        """What it was last given, from which a lost database is made good."""
        return []

    @abstractmethod
    def can_publish_from(self, path: Path) -> bool:
        """Whether it can say a lesson that stands in this file."""

    @abstractmethod
    def occasion_of(self, lesson: LessonCopy, replaces: list[str]) -> Occasion:
        """When a working plugin says the lesson, or would say it once it took the place of these patches."""

    def route_of(self, lesson: LessonCopy, replaces: list[str]) -> str | None:
        """For an agent that needs no plugin: how the lesson would reach it, as the name of a sentence under `reach`."""
        return None

    def read_at_the_start(self) -> list[LessonCopy]:
        """The lessons that stand in a file which it reads by itself in every conversation."""
        return []

    @abstractmethod
    def arrivals(self, since: float) -> Iterator[Arrival]:
        """Each lesson at least once for each session and day that had it."""

    def stop_events(self, since: float) -> Iterator[StopEvent]:
        yield from ()


class Agent(Section, ABC):
    """Its fields are its section of the settings file."""

    built_in_tools: ClassVar[frozenset[str]] = frozenset()  # anyone may hear these names

    @property
    def is_named(self) -> bool:
        """Whether the settings ask for it."""
        return True

    @abstractmethod
    def chosen_profiles(self) -> list[Profile]:
        """Those that dreambot is to read. Raises BadSettings if the settings name what is not there."""

    @abstractmethod
    def all_profiles(self) -> list[Profile]:
        """Also those that are not read, since any may hold a secret. Raises BadSettings likewise."""

    def timezone(self) -> ZoneInfo | None:
        return None

    def set_up(self, facts: Facts) -> SetUp:
        return SetUp()

    def checkup(self) -> Iterator[CheckResult]:
        """What `doctor` says of it, beyond what it checks for every profile."""
        yield from ()
