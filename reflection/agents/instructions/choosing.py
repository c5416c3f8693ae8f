"""Which lessons go into a block, and how they are worded there."""

import re
from collections.abc import Iterable

from reflection.portable import book

HEADING = """## Standing instructions from your owner

Follow each wherever it applies. dreambot writes this part from {source}, so change them there."""
FRAME_CHARS = 40  # about what is added to a lesson's words
IMPORT = re.compile(r"(`[^`]*`)|(?<!\S)(@[^\s`]+)")


def within(room: int, lessons: Iterable[book.Lesson]) -> list[book.Lesson]:
    """As many as fit, the general and the lately needed first."""
    chosen = []
    for lesson in sorted(lessons, key=lambda each: (not each.subject.is_general, -each.subject.needed)):
        if (chars := max(len(lesson.text), len(_line_for(lesson)) + 1)) <= room:
            room -= chars
            chosen.append(lesson)
    return chosen


def text_for(lessons: list[book.Lesson], source: str, *, numbered: bool) -> str:
    """A number lets a hook withdraw the lesson from a conversation that has read it."""
    lines = [_line_for(lesson) + (f" (lesson {lesson.label})" if numbered else "") for lesson in lessons]
    return "\n".join([HEADING.format(source=source), "", *lines]) if lines else ""


def stands_in(lesson: book.Lesson, text: str) -> bool:
    return _line_for(lesson) in text


def _line_for(lesson: book.Lesson) -> str:
    project = f"Only when you work in the project `{lesson.subject.project}`: " if lesson.subject.project else ""
    until = f" (This ends after {lesson.until}.)" if lesson.until else ""
    # Outside backticks, `@path` would have the agent read that file into every conversation.
    words = IMPORT.sub(lambda found: found[1] or f"`{found[2]}`", lesson.subject.words.removeprefix("- "))
    return f"- {project}{words}{until}"
