"""Has the model read conversations, and keeps each note whose quote is really there, from the speaker claimed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeVar, cast, get_args

from pydantic import BeforeValidator, ValidationError

from reflection.detect.causes import fingerprint
from reflection.llm.client import Model
from reflection.llm.replies import ANY_CASE, AS_A_LIST, ReplyShape
from reflection.privacy.omitting import replaced
from reflection.records.incident import CallSummary, EpisodeKey, Incident, IncidentKind
from reflection.records.issue import Quote
from reflection.records.lesson import Conduct
from reflection.records.report import Finding
from reflection.similar import terms_in
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Entry, Passage
from reflection.study.prompting import prompt
from reflection.study.quoting import find_quote
from reflection.wording import cut

QUOTE_CHARS, NOTE_CHARS, CONTEXT_CHARS = 400, 400, 600
CALLS_AROUND = 3
NEARBY_LINES = 3
MIN_SECRET_CHARS, MAX_SECRET_CHARS = 4, 300
MIN_ANSWER_TERMS = 6  # a greeting has fewer
ABOUT_ANSWERS = re.compile(
    r"(?i)\b(?:answer|repl[iy]|respon|table|list|language|english|chinese|brief|concise|short|tone|emoji|markdown)"
    r"|回答|回复|表格|列表|[中英]文|简[短洁]|语气|表情"
)

# Whose line each kind must quote. A tool's output can never pass for a person's wish.
ROLES: dict[str, tuple[str, ...]] = {
    "correction": ("person", "pasted"),  # to paste the error that remains is one
    **dict.fromkeys(("wish", "request", "memory", "withdrawn"), ("person",)),
    "false_claim": ("agent",),
    **dict.fromkeys(("wrong_result", "waste", "routine", "kept"), ("agent", "call")),
    **dict.fromkeys(("broken", "principle"), ("person", "agent", "call")),
    "secret": ("person", "pasted"),
}


def _first_number(given: Any) -> int:
    number = re.search(r"\d{1,9}", str(given))
    return int(number[0]) if number else 0


class Citation(ReplyShape):
    line: Annotated[int, BeforeValidator(_first_number)] = 0
    quote: str = ""


class Note(Citation):
    kind: Annotated[str, ANY_CASE] = ""
    note: str = ""
    lesson: str = ""  # the id of a lesson that it complains of
    personal: bool = False


class PrincipleNote(Citation):
    principle: str = ""
    kept: bool | None = None
    note: str = ""


class LessonNote(Citation):
    id: str = ""
    was: Annotated[str, ANY_CASE] = ""


Entries = Annotated[list[Any], AS_A_LIST]  # each is checked by itself, so a bad one costs no other
C = TypeVar("C", bound=Citation)


class Notes(ReplyShape):
    notes: Entries = []
    principles: Entries = []
    lessons: Entries = []
    secrets: Entries = []


class LessonMark(NamedTuple):
    patch: str
    episode: EpisodeKey
    at: float
    conduct: Conduct
    quote: str


@dataclass
class Noticed:
    incidents: list[tuple[Incident, str]] = field(default_factory=list)  # each with the lesson that it complains of
    alignments: list[Finding] = field(default_factory=list)
    lessons: list[LessonMark] = field(default_factory=list)
    secrets: list[tuple[EpisodeKey, str]] = field(default_factory=list)  # they are masked in all the above
    notes_lost: int = 0


class Place(NamedTuple):
    passage: Passage
    position: int  # in its conversation

    @property
    def entry(self) -> Entry:
        return self.passage.conversation[self.position]


class Cited(NamedTuple):
    place: Place
    quote: str  # as it stands there


def read(model: Model, passages: list[Passage], knowledge: Knowledge, lessons: dict[str, str]) -> Noticed:
    """`lessons` are the texts of the applied lessons, by patch. Raises NoAnswer."""
    lines, conversations = _lay_out(passages)
    shown = {"knowledge": knowledge, "lessons": lessons, "room": model.room, "conversations": conversations}
    reply = model.ask(prompt("read", **shown), Notes)
    secrets = _secrets(reply, lines)
    if values := [value for _, value in secrets]:
        reply = Notes.model_validate(replaced(reply.model_dump(), values))
        lines = _without(values, lines)
    incidents = _incidents(reply, lines, knowledge, lessons)
    alignments, marks = _alignments(reply, lines, knowledge), _lesson_marks(reply, lines, lessons)
    return Noticed(incidents, alignments, marks, secrets, notes_lost=len(reply.notes) - len(incidents))


def _secrets(reply: Notes, lines: dict[int, Place]) -> list[tuple[EpisodeKey, str]]:
    found = filter(None, (_find(each, "secret", lines) for each in _well_formed(reply.secrets, Citation)))
    return [(place.passage.episode, value) for place, value in found if _may_be_a_secret(value)]


def _may_be_a_secret(value: str) -> bool:
    return MIN_SECRET_CHARS <= len(value) <= MAX_SECRET_CHARS and "REDACTED" not in value


def _without(secrets: list[str], lines: dict[int, Place]) -> dict[int, Place]:
    def masked(entry: Entry) -> Entry:
        calls = tuple(CallSummary(**replaced(call.model_dump(), secrets)) for call in entry.calls)
        return entry._replace(text=replaced(entry.text, secrets), calls=calls, at_length="")

    passages = {place.passage for place in lines.values()}
    clean = {each: replace(each, conversation=[*map(masked, each.conversation)]) for each in passages}
    return {number: place._replace(passage=clean[place.passage]) for number, place in lines.items()}


def _incidents(
    reply: Notes, lines: dict[int, Place], knowledge: Knowledge, lessons: dict[str, str]
) -> list[tuple[Incident, str]]:
    found = []
    for note in _well_formed(reply.notes, Note):
        if note.kind in get_args(IncidentKind) and (cited := _find(note, note.kind, lines)):
            # What the agent remembers is about its owner. Of anyone else, the same words are a fact of their own.
            kind = "wish" if note.kind == "memory" and not _is_the_owners(cited) else cast(IncidentKind, note.kind)
            incident = _incident(cited.place, kind, cited.quote, knowledge.redact.one_line(note.note, NOTE_CHARS))
            incident.is_personal = note.personal or note.kind == "memory"
            found.append((incident, note.lesson if note.lesson in lessons else ""))
    return found


def _alignments(reply: Notes, lines: dict[int, Place], knowledge: Knowledge) -> list[Finding]:
    return [
        _alignment(cited, each, knowledge.redact.one_line(each.note, NOTE_CHARS))
        for each in _well_formed(reply.principles, PrincipleNote)
        if each.kept is not None and find_quote(each.principle, knowledge.principles)
        if (cited := _find(each, "principle", lines))
    ]


def _lesson_marks(reply: Notes, lines: dict[int, Place], lessons: dict[str, str]) -> list[LessonMark]:
    marks = []
    for mark in _well_formed(reply.lessons, LessonNote):
        if not (mark.id in lessons and mark.was in get_args(Conduct) and (cited := _find(mark, mark.was, lines))):
            continue
        if mark.was == "withdrawn" and not _is_the_owners(cited):
            continue
        if mark.was == "kept" and not _bears_on(lessons[mark.id], cited):
            continue
        episode, at = cited.place.passage.episode, cited.place.entry.at
        marks.append(LessonMark(mark.id, episode, at, cast(Conduct, mark.was), cut(cited.quote, QUOTE_CHARS)))
    return marks


def _bears_on(lesson: str, cited: Cited) -> bool:
    """The line speaks of what the lesson does. A lesson on how to answer shows in any real answer."""
    entry, terms = cited.place.entry, terms_in(cited.place.entry.text)
    is_an_answer = entry.role == "agent" and len(terms) >= MIN_ANSWER_TERMS
    return bool(terms & terms_in(lesson)) or (is_an_answer and bool(ABOUT_ANSWERS.search(lesson)))


def _is_the_owners(cited: Cited) -> bool:
    return bool((speaker := cited.place.entry.speaker) and speaker.is_owner)


def _well_formed(entries: list[Any], shape: type[C]) -> list[C]:
    found = []
    for entry in entries:
        with suppress(ValidationError):
            found.append(shape.model_validate(entry))
    return found


def _find(citation: Citation, kind: str, lines: dict[int, Place]) -> Cited | None:
    """In the line that it names, or else in the nearest few, or else in the only line that holds the quote."""

    def holding(numbers: Iterable[int]) -> list[Cited]:
        places = [lines[n] for n in numbers if n in lines and lines[n].entry.role in ROLES.get(kind, ())]
        return [Cited(place, quote) for place in places if (quote := find_quote(citation.quote, place.entry.text))]

    around = range(citation.line - NEARBY_LINES, citation.line + NEARBY_LINES + 1)
    if nearby := holding(sorted(around, key=lambda number: abs(number - citation.line))):
        return nearby[0]
    anywhere = holding(lines)
    return anywhere[0] if len(anywhere) == 1 else None


def _lay_out(passages: list[Passage]) -> tuple[dict[int, Place], list[list[tuple[int, Entry]]]]:
    """Numbers the lines. Where a conversation is taken up in the middle, the answer before comes first, unnumbered."""
    numbers, places = count(1), {}
    conversations: dict[EpisodeKey, list[tuple[int, Entry]]] = {}
    for previous, passage in zip([None, *passages], passages, strict=False):
        lines = conversations.setdefault(passage.episode, [])
        if not (previous and previous.episode == passage.episode and previous.span.stop == passage.span.start):
            lines += [(0, entry) for entry in passage.conversation[: passage.span.start][-1:] if entry.role == "agent"]
        for position in passage.span:
            places[number := next(numbers)] = Place(passage, position)
            lines.append((number, passage.conversation[position]))
    return places, list(conversations.values())


def _incident(place: Place, kind: IncidentKind, quote: str, note: str) -> Incident:
    (profile, session, day), entry = place.passage.episode, place.entry
    before, after = place.passage.conversation[: place.position], place.passage.conversation[place.position + 1 :]
    is_said, quote = entry.role == "person", cut(quote.strip(), QUOTE_CHARS)
    key = fingerprint(profile, session, day, kind, entry.text, quote).partition(":")[2]
    call = max(entry.calls, key=lambda each: len(terms_in(each.call) & terms_in(quote)), default=None)
    return Incident(
        key=key,
        fingerprint=f"note:{key}",  # an issue of its own, until the model joins it to others
        profile=profile,
        session=session,
        day=day,
        at=entry.at,
        kind=kind,
        tool=call.tool if call else "",
        excerpt=quote,
        said=quote if is_said else "",
        speaker=entry.speaker,
        note=note or quote,
        request=_around(quote, entry.text) if is_said else _last_words(before, "person", "task"),
        answer=entry.text if entry.role == "agent" else _last_words(before[-1:], "agent"),
        call=call.call if call else "",
        exit_code=0 if call and not call.failed else None,
        earlier=_calls(before[-3 * CALLS_AROUND :])[-CALLS_AROUND:],
        later=_calls(after[: 3 * CALLS_AROUND])[:CALLS_AROUND],
        wasted=kind == "waste",
        skills=place.passage.skills,
    )


def _alignment(cited: Cited, note: PrincipleNote, detail: str) -> Finding:
    place, speaker = cited.place, cited.place.entry.speaker and cited.place.entry.speaker.label
    (profile, session, _), principle = place.passage.episode, cut(" ".join(note.principle.split()), 200)
    evidence = [Quote(profile=profile, session=session, excerpt=cut(cited.quote, QUOTE_CHARS), speaker=speaker)]
    return Finding(
        title=principle, detail=detail, principle=principle, kept=note.kept, evidence=evidence, at=place.entry.at
    )


def _around(quote: str, text: str) -> str:
    return cut(text[max(text.find(quote) - CONTEXT_CHARS // 3, 0) :], CONTEXT_CHARS)


def _last_words(entries: list[Entry], *speakers: str) -> str:
    return next((entry.text[-CONTEXT_CHARS:] for entry in reversed(entries) if entry.role in speakers), "")


def _calls(entries: list[Entry]) -> list[CallSummary]:
    return [call for entry in entries for call in entry.calls]
