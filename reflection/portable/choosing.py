"""Picks the lessons to say at a person's message or at a call, going by their words. It asks no model."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import log, sqrt

from . import projects
from .terms import terms_in

ROOM = 6000  # characters that a conversation gets, as a rule
ROOM_FOR_GENERAL = 4000  # of those, for lessons judged general, lately needed, or of the project at hand
ROOM_FOR_GUESSES = 1000  # lessons that only sound general are added until this much is taken
# What a lesson must score to be said: in an empty conversation, and in a full one.
FAIR_MATCH, CLEAR_MATCH = 0.15, 0.7
USUAL_TERMS = 8  # a text with more meets a lesson's words by chance, so each counts for less
SHARE_OF_EACH_PART = 0.6  # where a lesson has both words and cues, which often overlap
MAX_TEXT_CHARS = 1500

# 以后 and 今后 end as a condition does, but mean "from now on".
CONDITION = re.compile(
    r"(?i)\W*(?:(?:when|whenever|if|before|after|while|once|unless|for|in|on|to|during)\b[^,:;]*"
    r"|(?:如果|若|当|遇到|凡是)[^，,：:]*|(?!.{0,2}(?:以后|今后))[^，,。]{2,40}?(?:时|时候|前|后|的话)[，,])"
)
PARTICULAR = re.compile(r"`|\w[/_.]\w|--\w")  # code, a path or an option


class Lesson:
    def __init__(
        self,
        label: str,
        words: str,
        size: int,  # the characters that saying it adds
        project: str = "",
        cues: tuple[str, ...] = (),
        is_general: bool | None = None,  # None if nobody has judged that
        needed: int = 0,  # the recent conversations in which its occasion arose
    ) -> None:
        self.label, self.words, self.size, self.project = label, words, size, project
        self.cues, self.is_general, self.needed = cues, is_general, needed

    @cached_property
    def terms(self) -> set[str]:
        return terms_in(self.words)

    @cached_property
    def cue_terms(self) -> set[str]:
        return terms_in(" ".join(self.cues))

    @cached_property
    def condition(self) -> set[str]:
        """The terms of its opening "When …", if it has one."""
        opening = CONDITION.match(self.words)
        return terms_in(opening[0]) & self.terms if opening else set()


class Conversation:
    """What one context holds, and where its present turn takes place."""

    def __init__(
        self, heard: Iterable[str] = (), spent: int = 0, projects: Iterable[str] = (), is_placed: bool = False
    ) -> None:
        self.heard = set(heard)  # labels
        self.spent = spent  # characters
        self.projects = set(projects)
        self.is_placed = is_placed  # it is known where the work is, even if no lesson is for that project

    def may_hear(self, lesson: Lesson) -> bool:
        """A project's lesson is not said where the work is known to be in another."""
        return not lesson.project or lesson.project in self.projects or not self.is_placed

    def after(self, lessons: list[Lesson]) -> "Conversation":
        heard = self.heard | {lesson.label for lesson in lessons}
        return Conversation(heard, self.spent + sum(lesson.size for lesson in lessons), self.projects, self.is_placed)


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

    def of_its_projects(self, conversation: Conversation) -> list[Lesson]:
        """Those not yet heard that are due because the work has moved into their project."""
        always = self.always(conversation.projects)
        return [lesson for lesson in always if lesson.project and lesson.label not in conversation.heard]

    def about(self, text: str, conversation: Conversation) -> list[Lesson]:
        """Those not yet heard whose subject the text is about, the best first. Each one raises the bar for the next."""
        chosen, spent = [], conversation.spent
        for score, lesson in self._matches(text):
            is_news = lesson.label not in conversation.heard and conversation.may_hear(lesson)
            if is_news and (score >= CLEAR_MATCH or score >= _bar(spent + lesson.size)):
                chosen.append(lesson)
                spent += lesson.size
        return chosen

    def _matches(self, text: str) -> list[tuple[float, Lesson]]:
        terms = terms_in(ends_of(text, MAX_TEXT_CHARS))
        scores: dict[Lesson, float] = defaultdict(float)
        for term in sorted(terms):
            for lesson, weight in self._index.get(term, ()):
                scores[lesson] += weight
        chance = sqrt(max(1, len(terms) / USUAL_TERMS))
        matches = []
        for lesson, score in scores.items():
            if score >= FAIR_MATCH and self._meets_the_condition(terms, lesson):
                matches.append((max(score / chance, CLEAR_MATCH), lesson))
            elif score / chance >= FAIR_MATCH:
                matches.append((score / chance, lesson))
        return sorted(matches, key=lambda match: (-match[0], match[1].label))

    def _meets_the_condition(self, terms: set[str], lesson: Lesson) -> bool:
        """Whether the text, however long, has most of what tells the lesson's "When …" from those of others."""
        met = lesson.condition & terms
        if len(met) < 2:
            return False
        whole = sum(self._rarity[term] for term in sorted(lesson.condition))
        return sum(self._rarity[term] for term in sorted(met)) >= max(1, whole / 2)

    @cached_property
    def _rarity(self) -> dict[str, float]:
        """1 for a term that only one lesson has, and near 0 for one that all have."""
        holders = Counter(term for lesson in self._lessons for term in lesson.terms | lesson.cue_terms)
        total = len(self._lessons)
        return {term: log(1 + total / count) / log(1 + total) for term, count in holders.items()}

    @cached_property
    def _index(self) -> dict[str, list[tuple[Lesson, float]]]:
        """What each term adds to the score of each lesson: more if it is rare, and if the lesson has few others."""
        index = defaultdict(list)
        for lesson in self._lessons:
            share = SHARE_OF_EACH_PART if lesson.cue_terms else 1
            for terms in (lesson.terms, lesson.cue_terms):  # apart, so that many words do not drown the cues
                length = sqrt(sum(self._rarity[term] ** 2 for term in sorted(terms)))
                for term in terms:  # a common word is a weak sign, even if the lesson has no other
                    index[term].append((lesson, share * self._rarity[term] / max(1, length)))
        return index


def _bar(spent: int) -> float:
    return FAIR_MATCH + (CLEAR_MATCH - FAIR_MATCH) * (spent / ROOM) ** 2


def _most_general(lessons: list[Lesson]) -> list[Lesson]:
    """The most needed come first, and then the short ones, which have the fewest words that could call for them."""
    lessons = sorted(lessons, key=lambda lesson: (-lesson.needed, len(lesson.words), lesson.label))
    groups = [
        ([lesson for lesson in lessons if lesson.is_general or lesson.needed], ROOM_FOR_GENERAL),
        ([lesson for lesson in lessons if lesson.project], ROOM_FOR_GENERAL),
        ([lesson for lesson in lessons if not lesson.project and _sounds_general(lesson)], ROOM_FOR_GUESSES),
    ]
    chosen: list[Lesson] = []
    spent = 0
    for group, room in groups:
        for lesson in group:
            if spent + lesson.size <= room and lesson not in chosen:
                chosen.append(lesson)
                spent += lesson.size
    return chosen


def _sounds_general(lesson: Lesson) -> bool:
    return lesson.is_general is None and not CONDITION.match(lesson.words) and not PARTICULAR.search(lesson.words)


def ends_of(text: str, limit: int) -> str:
    """A long text says what it is about at its start or its end."""
    return text if len(text) <= limit else f"{text[: limit // 2]} {text[-limit // 2 :]}"
