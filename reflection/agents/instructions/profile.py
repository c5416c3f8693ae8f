"""A profile whose agent keeps a log for each session, and reads a file of instructions at the start of each.

Its lessons stand in lists, as any profile's do. The block in that file is made from them whenever they change.
"""

import shutil
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from reflection.agents.base import Occasion, PluginState, Profile
from reflection.agents.instructions import choosing
from reflection.agents.instructions.block import Block, without_blocks
from reflection.agents.logs.sessions import Session, conversation_in
from reflection.agents.logs.settings import Parse, settings_in
from reflection.agents.plugins.folder import PluginFolder
from reflection.errors import Refused
from reflection.files import disk, standing
from reflection.files.skills import Skills
from reflection.portable import book
from reflection.privacy.settings import named_values, secrets_in_settings
from reflection.records.lesson import Arrival, LessonCopy, RuleBook
from reflection.records.stop import StopEvent
from reflection.records.transcript import Conversation
from reflection.wording import say

CLOCK_SLACK = 5  # seconds by which a file's time may lag behind its rows


class InstructedProfile(Profile):
    instructions_name = "`AGENTS.md`"
    own_code: ClassVar[tuple[Path, ...]] = ()
    wording: ClassVar[str] = "block_state"

    @abstractmethod
    def sessions(self) -> list[Session]:
        """The least recently changed first."""

    @abstractmethod
    def settings_files(self) -> dict[Path, Parse]:
        """Each that may hold a secret."""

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

    # Its log.

    def has_log(self) -> bool:
        return bool(self.sessions())

    def conversations(self, since: float, until: float, sessions: set[str] | None) -> Iterator[Conversation]:
        for path, parse in self.settings_files().items():
            settings_in(path, parse)  # a log is safe to quote only if the secrets to take out of it are known
        for session in self.sessions():
            is_wanted = session.changed + CLOCK_SLACK > since and (sessions is None or session.id in sessions)
            if is_wanted and (conversation := conversation_in(session, since, until)):
                yield conversation

    def changed_sessions(self, since: float) -> set[str] | None:
        return {session.id for session in self.sessions() if session.changed + CLOCK_SLACK > since}

    def deleted_sessions(self, last_rows: dict[str, int]) -> set[str]:
        gone = last_rows.keys() - {session.id for session in self.sessions()}
        return gone if len(gone) < len(last_rows) else set()

    # Its settings, and what it has been told.

    def setting(self, path: Path) -> dict[str, Any]:
        """Empty if the file cannot be read."""
        return self._settings.get(path, {})

    def secrets(self) -> list[str]:
        return secrets_in_settings(list(named_values(list(self._settings.values()))))

    def setting_values(self) -> list[str]:
        return [value.strip() for _, value in named_values(list(self._settings.values()))]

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
        try:
            self._switched_off.unlink(missing_ok=True)
            self.plugin.install()
        except OSError as error:
            raise cannot_change(error) from None
        return None

    def disconnect(self) -> None:
        try:
            for block in self._blocks():
                block.write("")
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

    def publish(self, book: RuleBook) -> None:
        """It writes nothing until there is something to say."""
        if not (self.has_plugin() or any(path.exists() for path in standing.lists_in(self.skills))):
            return
        self.plugin.publish(book)
        private = {each.id for each in book.lessons if each.is_private and not self.block_is_the_owners_alone}
        lessons = choosing.within(self.room, (each for each in self.for_the_block() if each.id not in private))
        own, *unread = self._blocks()
        own.write(choosing.text_for(lessons, str(self.skills.common_list), numbered=self.can_stop_calls))
        for block in unread:
            block.write("")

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
            text = self._blocks()[0].read()
            lessons = book.read(self.plugin.path).lessons if text else []
            ids = {each.id for each in lessons if choosing.stands_in(each, text)}
            return [each for each in self.published() if each.id in ids]
        return []

    def arrivals(self, since: float) -> Iterator[Arrival]:
        return self.plugin.arrivals(since)

    def stop_events(self, since: float) -> Iterator[StopEvent]:
        return self.plugin.stop_events(since)

    def files_it_no_longer_reads(self) -> list[Path]:
        """In which a block of ours may be left."""
        return []

    def _blocks(self) -> list[Block]:
        paths = [self.block_file, *self.files_it_no_longer_reads()]
        return [Block(path, self.name, self.own_folder / "backups") for path in paths]

    def _trouble(self) -> str:
        self._blocks()[0].read()
        disk.expect_writable(self.block_file)
        return self.plugin.error() if self.has_plugin() else ""

    @property
    def _switched_off(self) -> Path:
        return self.own_folder / "disconnected"

    @cached_property
    def _settings(self) -> dict[Path, dict[str, Any]]:
        found = {}
        for path, parse in self.settings_files().items():
            with suppress(Refused):  # `conversations` then refuses to read the log
                found[path] = settings_in(path, parse)
        return found


def folders_down_to(project: str) -> list[Path]:
    """From the root of its repository, if it is in one."""
    folders = [Path(project), *Path(project).parents] if project.startswith("/") else []
    with suppress(OSError, ValueError):  # a log can name any path
        root = next((number for number, folder in enumerate(folders) if (folder / ".git").exists()), 0)
        return folders[: root + 1][::-1]
    return []


def cannot_change(error: OSError) -> Refused:
    return Refused(say("connect.failed", path=error.filename, cause=error.strerror or error))
