"""A profile whose agent reads a file of instructions at the start of each session.

Its lessons stand in lists, as any profile's do. The block in that file is made from them whenever they change.
"""

import shutil
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from reflection.agents.base import Occasion, PluginState
from reflection.agents.instructions import choosing
from reflection.agents.instructions.block import without_blocks
from reflection.agents.instructions.places import MovingBlock
from reflection.agents.logs.profile import LoggedProfile
from reflection.agents.plugins.folder import PluginFolder
from reflection.errors import Refused
from reflection.files import disk, standing
from reflection.files.skills import Skills
from reflection.portable import book
from reflection.records.lesson import Arrival, LessonCopy, RuleBook
from reflection.records.stop import StopEvent
from reflection.wording import say


class InstructedProfile(LoggedProfile):
    instructions_name = "`AGENTS.md`"
    own_code: ClassVar[tuple[Path, ...]] = ()
    wording: ClassVar[str] = "block_state"

    @abstractmethod
    def skill_roots(self) -> list[Path]: ...

    @abstractmethod
    def instruction_files(self, project: str) -> list[Path]: ...

    @property
    @abstractmethod
    def block_file(self) -> Path: ...

    @property
    def room(self) -> int:
        """In characters, for the block."""
        return 16_000

    @property
    def block_is_the_owners_alone(self) -> bool:
        """A file that is a link may be another agent's too, or lie in a repository."""
        return not self.block_file.is_symlink()

    def expect_block_file_is_known(self) -> None:
        """Raises Refused while the settings that name it cannot be read."""

    # What it has been told.

    @cached_property
    def skills(self) -> Skills:
        """The list is no skill here, since the agent has its lessons already."""
        return Skills(self.home, self.skill_roots(), common_list=self.own_folder / standing.NAME / "SKILL.md")

    def instructions(self, project: str) -> str:
        texts = (without_blocks(disk.text_of(path)) for path in self.instruction_files(project))
        return "\n".join(dict.fromkeys(filter(None, texts)))

    # Its block.

    @property
    def own_folder(self) -> Path:
        return self.home / "dreambot"

    @property
    def plugin(self) -> PluginFolder:
        return PluginFolder(self.own_folder / "plugin", self.own_code)

    def connect(self) -> Path | None:
        self.expect_block_file_is_known()
        try:
            self._switched_off.unlink(missing_ok=True)
            self.plugin.install()
        except OSError as error:
            raise cannot_change(error) from None
        return None

    def disconnect(self) -> None:
        try:
            self._block.write("")
            disk.replace_file(self._switched_off, b"")
            with suppress(FileNotFoundError):
                shutil.rmtree(self.plugin.path)
        except OSError as error:
            raise cannot_change(error) from None

    def plugin_state(self) -> PluginState:
        if not self.takes_lessons():
            return PluginState("absent", wording="block_state")
        try:
            error = self._trouble()
        except (OSError, Refused) as problem:
            error = str(problem)
        return PluginState("failing" if error else "live", error, self.wording)

    def has_plugin(self) -> bool:
        return self.plugin.is_installed

    def takes_lessons(self) -> bool:
        return not self._switched_off.exists()

    def publish(self, rules: RuleBook) -> None:
        """It writes nothing until there is something to say."""
        if not (self.has_plugin() or any(path.exists() for path in standing.lists_in(self.skills))):
            return
        self.plugin.publish(rules)
        private = {each.id for each in rules.lessons if each.is_private and not self.block_is_the_owners_alone}
        lessons = choosing.within(self.room, (each for each in self.for_the_block() if each.id not in private))
        self._block.write(choosing.text_for(lessons, str(self.skills.common_list), numbered=self.can_stop_calls))

    def for_the_block(self) -> list[book.Lesson]:
        """What another skill says is read with that skill."""
        person = book.TERMINAL if self.block_is_the_owners_alone else ""
        return [each for each in book.read(self.plugin.path).for_person(person).lessons if each.is_listed]

    def published(self) -> list[LessonCopy]:
        return self.plugin.published()

    def can_publish_from(self, path: Path) -> bool:
        return self.plugin.is_in_reach(path)

    def occasion_of(self, lesson: LessonCopy, replaces: list[str]) -> Occasion:
        return self.plugin.occasion_of(lesson, replaces)

    def route_of(self, lesson: LessonCopy, replaces: list[str]) -> str:
        if not lesson.standing:
            return "skill"
        if self.plugin_state().status == "failing" or not self.takes_lessons():
            return "cut_off"
        is_personal = lesson.is_private or lesson.scope.person
        if lesson.scope.person not in ("", "owner") or (is_personal and not self.block_is_the_owners_alone):
            return "not_in_private"
        others = [each for each in self.published() if each.standing and each.id not in (lesson.id, *replaces)]
        if sum(len("".join(each.lines)) + choosing.FRAME_CHARS for each in (lesson, *others)) > self.room:
            return "crowded"
        return "naming_its_project" if lesson.scope.project else "block"

    def read_at_the_start(self) -> list[LessonCopy]:
        with suppress(OSError, Refused, ValueError):  # the plugin's state says so
            text = self._block.current.read()
            lessons = book.read(self.plugin.path).lessons if text else []
            ids = {each.id for each in lessons if choosing.stands_in(each, text)}
            return [each for each in self.published() if each.id in ids]
        return []

    def arrivals(self, since: float) -> Iterator[Arrival]:
        return self.plugin.arrivals(since)

    def stop_events(self, since: float) -> Iterator[StopEvent]:
        return self.plugin.stop_events(since)

    @property
    def _block(self) -> MovingBlock:
        """Raises Refused."""
        self.expect_block_file_is_known()
        return MovingBlock(self.block_file, self.name, self.own_folder)

    def _trouble(self) -> str:
        self._block.current.read()
        disk.expect_writable(self.block_file)
        return self.plugin.error() if self.has_plugin() else ""

    @property
    def _switched_off(self) -> Path:
        return self.own_folder / "disconnected"


def folders_down_to(project: str) -> list[Path]:
    """From the root of its repository, if it is in one."""
    folders = [Path(project), *Path(project).parents] if project.startswith("/") else []
    with suppress(OSError, ValueError):  # a log can name any path
        root = next((number for number, folder in enumerate(folders) if (folder / ".git").exists()), 0)
        return folders[: root + 1][::-1]
    return []


def cannot_change(error: OSError) -> Refused:
    return Refused(say("connect.failed", path=error.filename, cause=error.strerror or error))
