"""Picks the lessons to say at a person's message or at a call, going by their words. It asks no model."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log, sqrt

from . import projects
from .terms import terms_in

ROOM = 6000  # characters that a conversation gets, as a rule
ROOM_FOR_GENERAL = 4000  # of those, for lessons that are judged general, or are of the project at hand
ROOM_FOR_GUESSES = 1000  # lessons that only sound general are added until this much is taken
# What a lesson must score to be said: in an empty conversation, and in a full one.
FAIR_MATCH, CLEAR_MATCH = 0.3, 0.7
USUAL_TERMS = 8  # a text with more meets a lesson's words by chance, so each counts for less
MAX_TEXT_CHARS = 2000

CONDITION = re.compile(
    r"(?i)\W*(?:(?:when|whenever|if|before|after|while|once|unless|for|in|on|to|during)\b[^,:;]*"
    r"|(?:如果|若|当|遇到|凡是)[^，,：:]*|[^，,。]{2,40}?(?:时|时候|前|后|的话)[，,])"
)
PARTICULAR = re.compile(r"`|\w[/_.]\w|--\w")  # code, a path or an option


@dataclass(frozen=True, eq=False)
class Lesson:
    label: str
    words: str
    size: int  # the characters that saying it adds
    project: str = ""
    cues: tuple[str, ...] = ()
    is_general: bool | None = None  # None if nobody has judged that


@dataclass
class Conversation:
    """What one context holds, and where its present turn takes place."""

    heard: set[str] = field(default_factory=set)  # labels
    spent: int = 0  # characters
    projects: set[str] = field(default_factory=set)
    is_placed: bool = False  # it is known where the work is, even if no lesson is for that project

    def may_hear(self, lesson: Lesson) -> bool:
        """A project's lesson is not said where the work is known to be in another."""
        return not lesson.project or lesson.project in self.projects or not self.is_placed

    def after(self, lessons: list[Lesson]) -> "Conversation":
        heard = self.heard | {lesson.label for lesson in lessons}
        return replace(self, heard=heard, spent=self.spent + sum(lesson.size for lesson in lessons))


class Chooser:
    """Chooses among the lessons that hold for one person on one day."""

    def __init__(self, lessons: Iterable[Lesson], known_projects: Iterable[str] = ()) -> None:
        self._lessons = list({lesson.label: lesson for lesson in lessons}.values())
        self._projects = {lesson.project for lesson in self._lessons if lesson.project} | set(known_projects)
        self._always: dict[frozenset[str], list[Lesson]] = {}

    def locate(self, conversation: Conversation, paths: Iterable[str], message: str = "") -> None:
        """Notes the projects in which these paths lie, and those that the person names."""
        if not self._projects:
            return
        folded = message[: 10 * MAX_TEXT_CHARS].casefold()
        conversation.projects.update(each for each in self._projects if projects.is_named(each, folded))
        for place in map(projects.place_of, paths):
            conversation.projects.update(each for each in self._projects if projects.is_in(place, each))
            conversation.is_placed |= place.is_in_a_repository
        conversation.is_placed |= bool(conversation.projects)

    def always(self, at_hand: Iterable[str]) -> list[Lesson]:
        """Those that are said in these projects whatever the subject: all of them, while they fit."""
        key = frozenset(at_hand)
        if key not in self._always:
            holding = [lesson for lesson in self._lessons if not lesson.project or lesson.project in key]
            do_all_fit = sum(len(lesson.words) for lesson in holding) <= ROOM
            self._always[key] = holding if do_all_fit else _most_general(holding)
        return self._always[key]

    def about(self, text: str, conversation: Conversation) -> list[Lesson]:
        """Those not yet heard whose subject the text is about, the best first. Each one raises the bar for the next."""
        chosen, spent = [], conversation.spent
        for score, lesson in self._matches(text):
            is_news = lesson.label not in conversation.heard and conversation.may_hear(lesson)
            if is_news and score >= _bar(spent + lesson.size):
                chosen.append(lesson)
                spent += lesson.size
        return chosen

    def _matches(self, text: str) -> list[tuple[float, Lesson]]:
        terms = terms_in(_ends_of(text))
        scores: dict[Lesson, float] = defaultdict(float)
        for term in sorted(terms):
            for lesson, weight in self._index.get(term, ()):
                scores[lesson] += weight
        chance = max(1, len(terms) / USUAL_TERMS) ** 0.25
        fair = [(score / chance, lesson) for lesson, score in scores.items() if score / chance >= FAIR_MATCH]
        return sorted(fair, key=lambda match: (-match[0], match[1].label))

    @cached_property
    def _index(self) -> dict[str, list[tuple[Lesson, float]]]:
        """What each term adds to the score of each lesson: more if it is rare, and if the lesson has few others."""
        terms = {lesson: terms_in(" ".join([lesson.words, *lesson.cues])) for lesson in self._lessons}
        holders: dict[str, int] = defaultdict(int)
        for own in terms.values():
            for term in own:
                holders[term] += 1
        rarity = {term: log(1 + len(terms) / count) / log(1 + len(terms)) for term, count in holders.items()}
        index = defaultdict(list)
        for lesson, own in terms.items():
            length = sqrt(sum(rarity[term] ** 2 for term in sorted(own)))
            for term in own:
                index[term].append((lesson, rarity[term] / length))
        return index


def _bar(spent: int) -> float:
    return FAIR_MATCH + (CLEAR_MATCH - FAIR_MATCH) * min(1, spent / ROOM) ** 2


def _most_general(lessons: list[Lesson]) -> list[Lesson]:
    """The short ones come first, since they have the fewest words by which a subject could call for them."""
    lessons = sorted(lessons, key=lambda lesson: (len(lesson.words), lesson.label))
    groups = [
        ([lesson for lesson in lessons if lesson.is_general], ROOM_FOR_GENERAL),
        ([lesson for lesson in lessons if lesson.project and not lesson.is_general], ROOM_FOR_GENERAL),
        ([lesson for lesson in lessons if not lesson.project and _sounds_general(lesson)], ROOM_FOR_GUESSES),
    ]
    chosen, spent = [], 0
    for group, room in groups:
        for lesson in group:
            if spent + lesson.size <= room:
                chosen.append(lesson)
                spent += lesson.size
    return chosen


def _sounds_general(lesson: Lesson) -> bool:
    return lesson.is_general is None and not CONDITION.match(lesson.words) and not PARTICULAR.search(lesson.words)


def _ends_of(text: str) -> str:
    """A long message asks its question before or after what was pasted into it."""
    half = MAX_TEXT_CHARS // 2
    return text if len(text) <= MAX_TEXT_CHARS else f"{text[:half]} {text[-half:]}"
