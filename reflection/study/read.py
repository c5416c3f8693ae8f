"""Has the model read conversations, and keeps each note whose quote is in the line that it cites."""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Annotated, NamedTuple, cast, get_args

from reflection.detect.causes import fingerprint
from reflection.llm.client import Model
from reflection.llm.replies import ANY_CASE, ReplyShape
from reflection.records.incident import CallSummary, EpisodeKey, Incident, IncidentKind
from reflection.records.issue import Quote
from reflection.records.patch import Conduct
from reflection.records.report import Finding
from reflection.study.knowledge import Knowledge
from reflection.study.passages import Entry, Passage
from reflection.study.prompting import is_quoted_from, prompt
from reflection.wording import cut

QUOTE_CHARS, NOTE_CHARS, CONTEXT_CHARS = 400, 400, 600
CALLS_AROUND = 3
MIN_QUOTE_LETTERS = 3
QUOTATION = re.compile(r"(?m)^>.*|\A「[\s\S]*」\n(?:- ){5}")  # in a reply, as Markdown and WeCom show it

# Whose line a note must quote. A tool's output can never pass for the person's wish.
SPEAKERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("correction", "wish", "request", "memory"), ("person",)),
    "false_claim": ("agent",),
    **dict.fromkeys(("wrong_result", "waste", "routine"), ("agent", "call")),
}


class Citation(ReplyShape):
    line: str = ""
    quote: str = ""


class Note(Citation):
    kind: Annotated[str, ANY_CASE] = ""
    note: str = ""
    lesson: str = ""  # the id of a lesson that it complains of


class PrincipleNote(Citation):
    principle: str = ""
    kept: bool | None = None
    note: str = ""


class LessonNote(Citation):
    id: str = ""
    was: Annotated[str, ANY_CASE] = ""


class Notes(ReplyShape):
    notes: list[Note] = []
    principles: list[PrincipleNote] = []
    lessons: list[LessonNote] = []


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


class Place(NamedTuple):
    passage: Passage
    position: int  # in its conversation

    @property
    def entry(self) -> Entry:
        return self.passage.conversation[self.position]


def read(model: Model, passages: list[Passage], knowledge: Knowledge, lessons: dict[str, str]) -> Noticed:
    """`lessons` are the texts of the applied lessons, by patch. Raises NoAnswer."""
    places, conversations = _lay_out(passages)
    shown = {"knowledge": knowledge, "lessons": lessons, "room": model.room, "conversations": conversations}
    reply, noticed = model.ask(prompt("read", **shown), Notes), Noticed()

    def cited(citation: Citation, speakers: tuple[str, ...] = ("person", "agent", "call")) -> Place | None:
        place = places.get(citation.line.strip("[] m"))
        is_true = place and place.entry.role in speakers and is_quoted_from(citation.quote, _own_words(place))
        return place if place and is_true and _says_something(citation.quote, place.entry.text) else None

    for note in reply.notes:
        if place := cited(note, SPEAKERS.get(note.kind, ())):
            words = knowledge.redact.one_line(note.note, NOTE_CHARS)
            incident = _incident(place, cast(IncidentKind, note.kind), note.quote, words)
            noticed.incidents.append((incident, note.lesson if note.lesson in lessons else ""))
    for each in reply.principles:
        if (place := cited(each)) and each.kept is not None and is_quoted_from(each.principle, knowledge.principles):
            noticed.alignments.append(_alignment(place, each, knowledge.redact.one_line(each.note, NOTE_CHARS)))
    for mark in reply.lessons:
        place = cited(mark, ("person",)) if mark.was == "withdrawn" else cited(mark)
        if place and mark.id in lessons and mark.was in get_args(Conduct):
            conduct, quote = cast(Conduct, mark.was), cut(mark.quote, QUOTE_CHARS)
            noticed.lessons.append(LessonMark(mark.id, place.passage.episode, place.entry.at, conduct, quote))
    return noticed


def _own_words(place: Place) -> str:
    return QUOTATION.sub("", place.entry.text) if place.entry.role == "person" else place.entry.text


def _says_something(quote: str, line: str) -> bool:
    """A mark or two letters can be found in any line, and so prove nothing."""
    return len(re.findall(r"\w", quote)) >= min(MIN_QUOTE_LETTERS, len(re.findall(r"\w", line)))


def _lay_out(passages: list[Passage]) -> tuple[dict[str, Place], list[list[tuple[str, Entry]]]]:
    """Numbers the lines. Where a conversation is taken up in the middle, the answer before comes first, unnumbered."""
    numbers, places = map(str, count(1)), {}
    conversations: dict[EpisodeKey, list[tuple[str, Entry]]] = {}
    for previous, passage in zip([None, *passages], passages, strict=False):
        lines = conversations.setdefault(passage.episode, [])
        if not (previous and previous.episode == passage.episode and previous.span.stop == passage.span.start):
            lines += [("", entry) for entry in passage.conversation[: passage.span.start][-1:] if entry.role == "agent"]
        for position in passage.span:
            places[number := next(numbers)] = Place(passage, position)
            lines.append((number, passage.conversation[position]))
    return places, list(conversations.values())


def _incident(place: Place, kind: IncidentKind, quote: str, note: str) -> Incident:
    (profile, session, day), entry = place.passage.episode, place.entry
    before, after = place.passage.conversation[: place.position], place.passage.conversation[place.position + 1 :]
    is_said, quote = entry.role == "person", cut(quote.strip(), QUOTE_CHARS)
    key = fingerprint(profile, session, day, kind, entry.text, quote).partition(":")[2]
    return Incident(
        key=key,
        fingerprint=f"note:{key}",  # an issue of its own, until the model joins it to others
        profile=profile,
        session=session,
        day=day,
        at=entry.at,
        kind=kind,
        tool=entry.call.tool if entry.call else "",
        excerpt=quote,
        said=quote if is_said else "",
        note=note,
        request=_around(quote, entry.text) if is_said else _last_words(before, "person", "task"),
        answer=entry.text if entry.role == "agent" else _last_words(before[-1:], "agent"),
        call=entry.call.call if entry.call else "",
        exit_code=0 if entry.call and not entry.call.failed else None,
        earlier=_calls(before[-3 * CALLS_AROUND :])[-CALLS_AROUND:],
        later=_calls(after[: 3 * CALLS_AROUND])[:CALLS_AROUND],
        wasted=kind == "waste",
        skills=place.passage.skills,
    )


def _alignment(place: Place, note: PrincipleNote, detail: str) -> Finding:
    (profile, session, _), principle = place.passage.episode, cut(" ".join(note.principle.split()), 200)
    evidence = [Quote(profile=profile, session=session, excerpt=cut(note.quote, QUOTE_CHARS))]
    return Finding(
        title=principle, detail=detail, principle=principle, kept=note.kept, evidence=evidence, at=place.entry.at
    )


def _around(quote: str, text: str) -> str:
    return cut(text[max(text.find(quote) - CONTEXT_CHARS // 3, 0) :], CONTEXT_CHARS)


def _last_words(entries: list[Entry], *speakers: str) -> str:
    return next((entry.text[-CONTEXT_CHARS:] for entry in reversed(entries) if entry.role in speakers), "")


def _calls(entries: list[Entry]) -> list[CallSummary]:
    return [entry.call for entry in entries if entry.call]
