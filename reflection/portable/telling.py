"""What a plugin does in one conversation: says lessons at a message or after a call, and stops a call."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import blocks, choosing, record, stops
from .book import Lesson, Selection
from .shell import SHELL_TOOLS

RUN_CODE = (*SHELL_TOOLS, "execute_code")  # a program fails alike in each, so they share their lessons
MAX_PATHS, MAX_COMMAND_CHARS = 4, 2000
PATH_ARGUMENTS = ("workdir", "cwd", "path", "file_path")
PATH_IN_COMMAND = re.compile(
    r"""(?:\bcd|\s-C) +(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))|(?<![^\s='"(])(~?/[^\s;&|'")]+/[^\s;&|'")]*)"""
)


class Chat:
    def __init__(self) -> None:
        self.person = ""  # empty unless one known person is in it
        self.folder = ""
        self.conversation = choosing.Conversation()
        self.unanswered = ""  # the words of a message or call that could carry no lesson
        self.watch = stops.Watch()

    def paths_in(self, args: dict[str, Any]) -> list[str]:
        """Where a call works."""
        paths = [args[name] for name in PATH_ARGUMENTS if isinstance(args.get(name), str)]
        command = str(args.get("command") or args.get("code") or "")[:MAX_COMMAND_CHARS]
        paths += ["".join(groups) for groups in PATH_IN_COMMAND.findall(command)]
        paths = list(dict.fromkeys(paths))[:MAX_PATHS]
        return [f"{self.folder}/{path}" if self.folder and path[:1] not in "/~" else path for path in paths]

    def with_subjects(self, selection: Selection, due: list[choosing.Lesson], text: str) -> list[Lesson]:
        """Those that are due, and then those whose subject has come up."""
        for each in filter(None, [text, self.unanswered]):
            due = due + selection.chooser.about(each, self.conversation.after(due))
        self.unanswered = ""
        return [selection.by_label[lesson.label] for lesson in due]

    def say(self, introduction: str, lessons: Iterable[Lesson], withdrawn: list[str]) -> str:
        """Words as many as one block holds, and notes them as heard."""
        room, texts = blocks.MAX_CHARS - len(blocks.block(introduction, [], withdrawn)), dict[str, str]()
        for lesson in lessons:
            if len(lesson.text) <= room and lesson.label not in texts:
                texts[lesson.label] = lesson.text
                room -= len(lesson.text)
        said = blocks.block(introduction, list(texts.values()), withdrawn) if texts or withdrawn else ""
        self.conversation.heard.update(texts)
        self.conversation.spent += len(said)
        return said

    def lessons_for_failure(self, selection: Selection, tool: str, args: dict[str, Any], result: str) -> list[Lesson]:
        """The lessons about the way in which this call failed. They are said each time that it does."""
        tools = RUN_CODE if tool in RUN_CODE else (tool,)
        candidates = [
            (lesson, trigger)
            for lesson, trigger in selection.about_failures
            if trigger["tool"] in tools and self.conversation.may_hear(lesson.subject)
        ]
        if not candidates:
            return []
        from .matching import FinishedCall  # slow to load, and a hook that is a process loads it anew each time

        call = FinishedCall(args, result)
        return [lesson for lesson, trigger in candidates if call.failed_like(trigger["program"], trigger["errors"])]

    def rules(self, selection: Selection) -> stops.Rules:
        """The stops of the lessons that hold here."""
        return {each.label: rule for each, rule in selection.with_stops if self.conversation.may_hear(each.subject)}

    def stop(self, selection: Selection, attempt: stops.Attempt, batch: str, folder: Path, session: str) -> str:
        """What the agent is told in place of the call's result. Empty if the call is to run."""
        decision = self.watch.decide(self.rules(selection), attempt, batch)
        new = [selection.by_label[label].id for label in decision.new_stops]
        overridden = [selection.by_label[label].id for label in decision.overridden]
        if new or overridden:
            record.note_stops(folder, session, new, overridden)
        lessons = [selection.by_label[label] for label in decision.stopped_by]
        return "\n".join([blocks.NOT_RUN, *map(_with_its_required_step, lessons), blocks.WHAT_TO_DO]) if lessons else ""


def _with_its_required_step(lesson: Lesson) -> str:
    wanted = lesson.stop.unless_ran if lesson.stop else ()
    step = [blocks.RUN_FIRST.format(" or ".join(f"`{each}`" for each in wanted))] if wanted else []
    return "\n  ".join([f"- {lesson.subject.words}", *step])
