"""Makes a conversation of what a reader finds in one session's log, and bounds the memory that this takes."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from reflection.records.base import DAY
from reflection.records.transcript import Call, Conversation, Message, Route, SkillLoad, Step

STEPS_BEFORE, MESSAGES_BEFORE, CHARS_BEFORE = 200, 5000, 2000  # what is kept of the time before the window
# Of a longer text the two ends are read. The limit drops once a day of one conversation holds MAX_DAY_CHARS.
MAX_TEXT_CHARS, SHORT_TEXT_CHARS, MAX_DAY_CHARS = 100_000, 500, 5_000_000
MAX_DAY_STEPS = 15_000  # past this, only the person's messages are read
MAX_OPEN_CALLS = 200

CJK = r"[\u3040-\u30ff\u4e00-\u9fff]"
# No secret goes on across one of these: a space, the end of a sentence, the start of a JSON field or object, or the
# middle of a long run of Chinese or Japanese.
BREAK = rf'\s|(?<=[。！？])|(?<=,)(?=\{{|\\*"[\w-]{{1,99}}\\*":)|(?<={CJK}{{8}})(?={CJK}{{8}})'
FIRST_BREAK, UP_TO_THE_LAST_BREAK = re.compile(BREAK), re.compile(f".*(?:{BREAK})", re.S)


class Project(NamedTuple):
    folder: str


Found = Step | SkillLoad | Route | Project


class Session(NamedTuple):
    id: str
    changed: float  # when its log was last written
    read: Callable[[float], Iterator[Found]]  # given the start of the window; it may leave out what is long before


class OpenCalls(dict[str, tuple[str, dict[str, Any]]]):
    """The tool and the arguments of each call that has no result yet, by id."""

    def open(self, call_id: str, tool: str, arguments: dict[str, Any]) -> None:
        self[call_id] = tool or "unknown", _shortened(arguments, MAX_TEXT_CHARS)
        if len(self) > MAX_OPEN_CALLS:
            del self[next(iter(self))]


def with_times(paths: Iterable[Path]) -> Iterator[tuple[Path, float]]:
    """Each file with the time of its last change."""
    for path in paths:
        try:
            yield path, path.stat().st_mtime
        except FileNotFoundError:
            continue
        except OSError:  # so that it is tried, and named as unreadable
            yield path, time.time()


def conversation_in(session: Session, since: float, until: float) -> Conversation | None:
    """None if it has no step between the two times."""
    chat = Conversation(session.id, [session.id], {}, [], "", 0, iter(()), [])
    steps = _within_bounds(_steps(chat, session.read(since), until))
    earlier, said = deque[Step | SkillLoad](maxlen=STEPS_BEFORE), deque[str](maxlen=MESSAGES_BEFORE)
    skills: dict[str, SkillLoad] = {}
    for step in steps:
        if step.at > since:
            chat.said_before = list(said)
            chat.steps = chain(skills.values(), earlier, _counted(chat, chain([step], steps)))
            return chat
        if isinstance(step, SkillLoad):
            skills[step.name] = step
        else:
            earlier.append(step)
        if isinstance(step, Message) and step.role == "person":
            said.append(step.text[:CHARS_BEFORE])
    return None


def _steps(chat: Conversation, found: Iterator[Found], until: float) -> Iterator[Step | SkillLoad]:
    for each in found:
        if isinstance(each, Route):
            chat.routes = [each]  # the last model was sent the earlier turns too
        elif isinstance(each, Project):
            chat.project = chat.project or each.folder
        elif 0 < each.at < until:
            chat.openings = chat.openings or {each.row: each.at}
            yield each


def _counted(chat: Conversation, steps: Iterable[Step | SkillLoad]) -> Iterator[Step | SkillLoad]:
    for step in steps:
        chat.messages += 1
        yield step


def _within_bounds(steps: Iterator[Step | SkillLoad]) -> Iterator[Step | SkillLoad]:
    day_ends, chars, count = 0.0, 0, 0
    for step in steps:
        if step.at >= day_ends:
            day_ends, chars, count = step.at + DAY, 0, 0
        count += 1
        is_said = isinstance(step, Message) and step.role == "person"
        if is_said or count <= MAX_DAY_STEPS:
            chars += _shorten(step, MAX_TEXT_CHARS if is_said or chars < MAX_DAY_CHARS else SHORT_TEXT_CHARS)
            yield step


def _shorten(step: Step | SkillLoad, limit: int) -> int:
    """Returns about how many characters it still holds."""
    if not isinstance(step, Call):
        step.text = _ends_of(step.text, limit)
        return len(step.text)
    step.arguments = _shortened(step.arguments, limit)
    step.command, step.code = _ends_of(step.command, limit), _ends_of(step.code, limit)
    step.result.output, step.result.error = _ends_of(step.result.output, limit), _ends_of(step.result.error, limit)
    return len(step.result.output) + len(step.result.error) + len(str(step.arguments))


def _shortened(value: Any, limit: int) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(item, limit) for name, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item, limit) for item in value[:limit]]
    return _ends_of(value, limit) if isinstance(value, str) else value


def _ends_of(text: str, limit: int) -> str:
    """Cut at breaks, so that no half of a secret is left which the redactor would not know."""
    if len(text) <= limit:
        return text
    start = UP_TO_THE_LAST_BREAK.match(text, 0, limit // 2)
    resumes = FIRST_BREAK.search(text, len(text) - limit // 2)
    head = start[0].rstrip() if start else ""
    tail = text[resumes.end() :].lstrip() if resumes else ""
    return " ".join(filter(None, (head, "…", tail)))
