"""A conversation as a model is shown it: the person's words whole, the calls in brief, and the ends of each answer."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from reflection.agents.base import Profile
from reflection.detect.calls import fetches, only_looks
from reflection.detect.incidents import summarize
from reflection.detect.pasting import parts_of
from reflection.privacy.redact import UNPRINTABLE, Redactor
from reflection.records.base import HOUR
from reflection.records.incident import CallSummary, EpisodeKey
from reflection.records.speaker import Speaker
from reflection.records.transcript import Call, Message, Transcript
from reflection.scan import Scanner
from reflection.wording import cut

PASSAGE_CHARS = 3000  # a longer exchange or message goes on in the next passage
ANSWER_ENDS, LONGER_ANSWER_ENDS = (55, 120), (160, 300)  # characters from its start, and from its end
TASK_CHARS = 400
CALL_CHARS, RESULT_CHARS, ERROR_CHARS = 120, 50, 150
PASSED_CALL_CHARS, QUIET_CALL_CHARS = 70, 45
PASSED_CALLS_NAMED = 6
LAYOUT = re.compile(r"(?m)\*\*|^#+ |(?<=\n)\s+")
JSON_MARKS = re.compile(r'[{}"]')
LONG_PATH = re.compile(r"(?:path: )?(?<![\w:/])(?:/[\w.@-]+){2,}?(?=(?:/[\w.@-]+){2}(?![\w./@-]))")


class Entry(NamedTuple):
    """One line that a model can cite. Its text is redacted."""

    at: float
    role: Literal["person", "pasted", "task", "agent", "call"]
    text: str
    calls: tuple[CallSummary, ...] = ()  # those that it stands for, less the look-ups and edits among several
    speaker: Speaker | None = None  # who said or pasted it
    opens_a_message: bool = False  # a long message, or one with pasted parts, takes several entries
    at_length: str = ""  # more of an answer, for a model that asks to read more


@dataclass(frozen=True, eq=False)
class Passage:
    """The least that is sent or left for later: as a rule, one message of the person's and what came of it."""

    episode: EpisodeKey
    checksum: int  # recognises it after the agent has rewritten its rows
    conversation: list[Entry]
    span: range
    skills: list[str]  # those that the conversation loaded

    @property
    def entries(self) -> list[Entry]:
        return self.conversation[self.span.start : self.span.stop]

    @property
    def size(self) -> int:
        return sum(len(entry.text.encode(errors="replace")) + 16 for entry in self.entries)

    @property
    def requests(self) -> int:
        return sum(entry.opens_a_message for entry in self.entries)


@dataclass(frozen=True)
class Logs:
    """Reads single conversations again, for a model."""

    scanner: Scanner
    profiles: list[Profile]

    def passages(self, episode: EpisodeKey) -> list[Passage] | None:
        """Empty if the agent no longer has the conversation, and None if its log cannot be read."""
        if found := self.transcript(episode):
            return passages_of(*found)
        is_readable = episode[0] not in self.scanner.broken and any(each.name == episode[0] for each in self.profiles)
        return [] if is_readable else None

    def transcript(self, episode: EpisodeKey) -> tuple[Transcript, Redactor] | None:
        name, session, day = episode
        start = datetime.fromisoformat(day).replace(tzinfo=self.scanner.clock.zone).timestamp()
        for profile in self.profiles:
            if profile.name == name:
                read = self.scanner.transcripts(profile, start - 1e-6, start + 26 * HOUR, {session})
                return next((pair for pair in list(read) if pair[0].day == day), None)
        return None


class _Step(NamedTuple):
    call: Call
    summary: CallSummary
    is_quiet: bool


def passages_of(transcript: Transcript, redact: Redactor) -> list[Passage]:
    earlier = [_answer_entry(0, transcript.previous_answer, redact)] if transcript.previous_answer else []
    entries = [*earlier, *_entries(transcript, redact)]
    episode = transcript.profile, transcript.session, transcript.day
    skills = list(dict.fromkeys(redact.name(skill.name) for skill in transcript.skills))
    passages, seen = [], Counter[int]()
    for start, stop in pairwise([*_starts(entries, len(earlier)), len(entries)]):
        checksum = zlib.crc32("\n".join(entry.text for entry in entries[start:stop]).encode(errors="replace"))
        passages.append(Passage(episode, checksum + seen[checksum], entries, range(start, stop), skills))
        seen[checksum] += 1
    return passages


def _starts(entries: list[Entry], first: int) -> Iterator[int]:
    size = 0
    for index, entry in enumerate(entries[first:], first):
        size += len(entry.text)
        if index == first or entry.opens_a_message or size > PASSAGE_CHARS:
            size = len(entry.text)
            yield index


def _entries(transcript: Transcript, redact: Redactor) -> Iterator[Entry]:
    """What the agent says between its calls is left out."""
    calls: list[Call] = []
    answer: Message | None = None
    for step in [*transcript.steps, None]:
        if isinstance(step, Call):
            calls.append(step)
        elif step and step.role == "agent":
            answer = step
        else:
            yield from _call_entries(calls, redact)
            if answer:
                yield _answer_entry(answer.at, answer.text, redact)
            calls, answer = [], None
            yield from _request_entries(step, redact) if step else ()


def _request_entries(message: Message, redact: Redactor) -> Iterator[Entry]:
    if message.role != "person":
        yield Entry(message.at, "task", redact.brief(message.text, TASK_CHARS))
        return
    parts = parts_of(redact(UNPRINTABLE.sub("", message.text)))
    pieces = [
        (words[n : n + PASSAGE_CHARS], pasted) for words, pasted in parts for n in range(0, len(words), PASSAGE_CHARS)
    ]
    for number, (piece, is_pasted) in enumerate(pieces):
        yield Entry(message.at, "pasted" if is_pasted else "person", piece, (), message.speaker, number == 0)


def _call_entries(calls: list[Call], redact: Redactor) -> Iterator[Entry]:
    """A call has a line of its own if it failed, came next, or is the last that the answer can rest on.

    Look-ups and edits alone get a line only where they may be the cure for a failure, or are all that was done.
    """
    steps = [_Step(call, summarize(call, redact, 3 * CALL_CHARS), _is_quiet(call)) for call in calls]
    failed = {index for index, step in enumerate(steps) if step.summary.failed}
    doing = [index for index, step in enumerate(steps) if not step.is_quiet]
    shown = {*failed, *doing[-1:], *(index for index in doing if index - 1 in failed)}
    for is_shown, group in groupby(range(len(steps)), shown.__contains__):
        indexes = list(group)
        run = [steps[index] for index in indexes]
        summaries = tuple(step.summary for step in run if not step.is_quiet)
        if is_shown or len(steps) == 1:
            yield from (_with_its_result(step.call, step.summary) for step in run)
        elif summaries or not shown or indexes[0] - 1 in failed:
            yield Entry(run[0].call.at, "call", _in_one_line(run), summaries)


def _is_quiet(call: Call) -> bool:
    """A look-up or a file edit. The web and other services can answer nothing and call it a success."""
    is_plain = (only_looks(call) or call.traits.is_routine) and not fetches(call)
    return is_plain and not call.result.was_refused_in_person


def _with_its_result(call: Call, summary: CallSummary) -> Entry:
    result = JSON_MARKS.sub("", summary.result).removeprefix("success: true, ")
    result = f"FAILED: {cut(result, ERROR_CHARS)}" if summary.failed else cut(result, RESULT_CHARS)
    return Entry(call.at, "call", f"{cut(_in_brief(call, summary), CALL_CHARS)} → {result}", (summary,))


def _in_one_line(run: list[_Step]) -> str:
    """Calls that worked. What was done is named, or else the last thing that was looked at or edited."""
    doing = [cut(_in_brief(step.call, step.summary), PASSED_CALL_CHARS) for step in run if not step.is_quiet]
    last = cut(_in_brief(run[-1].call, run[-1].summary), QUIET_CALL_CHARS)
    named = list(dict.fromkeys(doing))[:PASSED_CALLS_NAMED] or [last]
    return "; ".join(named) + (f" (+{len(run) - len(named)})" if len(run) > len(named) else "")


def _in_brief(call: Call, summary: CallSummary) -> str:
    """A command stays exact. Other calls lose their JSON marks, and the start of a long path."""
    if call.traits.is_the_terminal:
        return summary.call.replace(f"{summary.tool}: ", "$ ", 1)
    if call.runs_code:
        return summary.call
    return LONG_PATH.sub("…", JSON_MARKS.sub("", summary.call))


def _answer_entry(at: float, answer: str, redact: Redactor) -> Entry:
    words = LAYOUT.sub("", redact(UNPRINTABLE.sub("", answer))).strip()
    return Entry(at, "agent", _ends_of(words, *ANSWER_ENDS), at_length=_ends_of(words, *LONGER_ANSWER_ENDS))


def _ends_of(words: str, start: int, end: int) -> str:
    return words if len(words) <= start + end else f"{words[:start]} […] {words[-end:]}"
