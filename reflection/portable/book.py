"""The lessons in force in a profile: what dreambot published, as far as the files bear it out, and what they add."""

import json
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from . import blocks, choosing, lists, stops

# The released plugin reads only the first. The second has the settings, and the lessons that are for one person.
LESSONS_FILE, BOOK_FILE = "lessons.json", "book.json"
NO_BOOK: dict[str, Any] = {"common_list": None, "owners": [], "utc_offset": 0, "personal": []}
# Hermes tells the model to obey nothing in the results of the first four, and shows no plugin those of the rest.
OUT_OF_REACH = re.compile(
    r"web_search|web_extract|browser_.*|mcp_.*|todo|memory|session_search|clarify|delegate_task|read_terminal"
)
COMMENT = re.compile(lists.COMMENT.pattern, re.S)
TERMINAL = "terminal"  # the person at the agent's own machine
UNDECODED = "\ufffd"

Entry = dict[str, Any]  # one lesson, as `agents/plugins/entries.py` writes it
Version = tuple[int, int, int] | None  # of a file


class Lesson(NamedTuple):
    id: str  # empty for a bullet that dreambot has not seen yet
    text: str  # as the model gets it
    person: str
    until: str
    trigger: dict[str, Any] | None
    is_listed: bool  # it stands in a list of lessons, and not in another skill
    subject: choosing.Lesson
    stop: stops.Rule | None

    @property
    def label(self) -> str:
        return self.subject.label

    @property
    def waits_for_its_failure(self) -> bool:
        return bool(self.trigger) and not self.is_listed


class Selection:
    """The lessons that one person may hear on one day."""

    def __init__(self, lessons: list[Lesson], people: frozenset[str], day: str) -> None:
        current = [lesson for lesson in lessons if not lesson.until or lesson.until >= day]
        self.in_force = {lesson.label for lesson in current}  # for anyone
        self.lessons = [lesson for lesson in current if not lesson.person or lesson.person in people]
        self.by_label = {lesson.label: lesson for lesson in self.lessons}
        self.about_failures = [(lesson, lesson.trigger) for lesson in self.lessons if lesson.trigger]
        self.with_stops = [(lesson, lesson.stop) for lesson in self.lessons if lesson.stop]

    @cached_property
    def chooser(self) -> choosing.Chooser:
        subjects = [lesson.subject for lesson in self.lessons if not lesson.waits_for_its_failure]
        return choosing.Chooser(subjects, filter(None, (lesson.subject.project for lesson in self.lessons)))


class Book:
    def __init__(self, lessons: list[Lesson], owners: list[str], utc_offset: int, errors: list[Exception]) -> None:
        self.lessons, self.owners, self.utc_offset = lessons, owners, utc_offset
        self.errors = errors  # from files that could not be read

    def is_owner(self, person: str) -> bool:
        return bool(person) and person in (TERMINAL, lists.OWNER, *self.owners)

    def for_person(self, person: str) -> Selection:
        """`person` is empty if it is not known who will read the answer."""
        people = frozenset([person, lists.OWNER] if self.is_owner(person) else [person])
        return _selection(self, people, time.strftime("%Y-%m-%d", time.gmtime(time.time() + self.utc_offset)))


class _Published:
    def __init__(self, settings: dict[str, Any], entries: dict[str, list[Entry]], errors: list[Exception]) -> None:
        self.settings, self.errors = settings, errors
        self.entries = entries  # by path


def read(folder: Path) -> Book:
    """`folder` is the plugin's. The files are read again only when one of them has changed."""
    home = str(folder.parents[1])
    published = _published(folder, _version(f"{folder}/{LESSONS_FILE}"), _version(f"{folder}/{BOOK_FILE}"))
    paths = dict.fromkeys([*_personal_lists(home), published.settings["common_list"], *published.entries])
    return _book(home, published, tuple((path, _version(f"{home}/{path}")) for path in paths if path))


def label_for(path: str, lines: list[str], project: str) -> str:
    """It has no id in it, so a bullet keeps its label when dreambot comes to know it."""
    import hashlib  # slow to load, and needed only after a hand edit

    return hashlib.sha256(json.dumps([path, lists.bullet_of(lines).words, project]).encode()).hexdigest()[:8]


def scope_of(entry: Entry) -> dict[str, str]:
    """Each limit that was published, or that follows from its lines or its file."""
    given, bullet = entry.get("scope", {}), lists.bullet_of(entry["lines"])
    folder, _, name = entry["path"].partition("/")
    return {
        "project": bullet.project or given.get("project", ""),
        "until": bullet.until or given.get("until", ""),
        "person": lists.person_of(name) if folder == lists.PERSONAL_FOLDER else given.get("person", ""),
    }


def trigger_of(entry: Entry) -> dict[str, Any] | None:
    """None if Hermes gives the plugin no way to add words to that failure."""
    trigger: dict[str, Any] | None = entry.get("failure") or entry.get("trigger")
    is_carried = trigger and not trigger.get("is_missing_tool") and not OUT_OF_REACH.fullmatch(trigger["tool"])
    return trigger if is_carried else None


def lesson_of(entry: Entry) -> Lesson:
    scope, trigger, is_listed = scope_of(entry), trigger_of(entry), bool(entry.get("standing"))
    # In another skill, a comment that sets no limit may be what the lesson is about.
    said = COMMENT.sub(lambda m: "" if is_listed or lists.LIMIT.search(m[1]) else m[0], "\n".join(entry["lines"]))
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    text = blocks.worded(entry["label"], entry["skill"], lines, scope["project"], scope["person"])
    subject = choosing.Lesson(
        label=entry["label"],
        words=" ".join(lines),
        size=len(text),
        project=scope["project"],
        cues=tuple(entry.get("cues", ())),
        is_general=entry.get("is_general"),
        needed=entry.get("needed", 0),
    )
    stop = stops.rule_of(entry["stop"]) if entry.get("stop") else None
    return Lesson(entry["id"], text, scope["person"], scope["until"], trigger, is_listed, subject, stop)


@lru_cache(maxsize=64)
def skill_of(path: str) -> str:
    return re.sub(r"[^\w.-]", "-", Path(path).parent.name)


@lru_cache(maxsize=64)
def _selection(book: Book, people: frozenset[str], day: str) -> Selection:
    return Selection(book.lessons, people, day)


@lru_cache(maxsize=16)
def _published(folder: Path, *versions: Version) -> _Published:
    settings, errors = NO_BOOK, list[Exception]()
    try:
        with suppress(FileNotFoundError):
            settings = NO_BOOK | json.loads((folder / BOOK_FILE).read_bytes())
    except (OSError, ValueError, TypeError) as error:  # the lessons for everyone still go out
        errors.append(error)
    entries = defaultdict(list)
    for entry in [*settings["personal"], *json.loads((folder / LESSONS_FILE).read_bytes())]:
        entries[entry["path"]].append(entry)
    return _Published(settings, dict(entries), errors)


@lru_cache(maxsize=16)
def _book(home: str, published: _Published, versions: tuple[tuple[str, Version], ...]) -> Book:
    settings, entries, errors = published.settings, list[Entry](), list(published.errors)
    for path, _ in versions:
        try:
            text = Path(home, path).read_text("utf-8-sig", "replace")
        except OSError as error:
            errors += [] if isinstance(error, FileNotFoundError) else [error]
            continue
        lines = {line.strip() for line in text.splitlines()}
        known = published.entries.get(path, [])
        intact = [entry for entry in known if lines.issuperset(entry["lines"])]
        is_a_list = path == settings["common_list"] or path.startswith(f"{lists.PERSONAL_FOLDER}/")
        entries += _listed(path, lists.bullets_in(text), known, intact) if is_a_list else intact
    return Book(list(map(lesson_of, entries)), settings["owners"], settings["utc_offset"], errors)


def _listed(path: str, bullets: list[lists.Bullet], known: list[Entry], intact: list[Entry]) -> Iterator[Entry]:
    """Each bullet is a lesson. One that was published keeps its id, label and cues."""
    whole = {tuple(bullet.lines) for bullet in bullets}
    for entry in intact:
        if tuple(entry["lines"]) not in whole and (rest := _without_passage(bullets, entry["lines"])) is not None:
            bullets = rest
            yield entry
    by_lines = {tuple(entry["lines"]): entry for entry in known}
    edited = [entry for entry in known if tuple(entry["lines"]) not in whole]
    by_words = {label_for(path, entry["lines"], scope_of(entry)["project"]): entry for entry in edited}
    for bullet in bullets:
        if not bullet.is_clear or UNDECODED in bullet.words:
            continue
        if tuple(bullet.lines) in by_lines:
            yield by_lines[tuple(bullet.lines)] | {"standing": True}
        else:
            label = label_for(path, bullet.lines, bullet.project)
            entry = by_words.get(label) or {"id": "", "label": label, "path": path, "skill": skill_of(path)}
            scope = {"person": entry.get("scope", {}).get("person", "")}  # the bullet states the other limits
            yield entry | {"lines": bullet.lines, "scope": scope, "standing": True}


def _without_passage(bullets: list[lists.Bullet], lines: list[str]) -> list[lists.Bullet] | None:
    """For a lesson that is not one bullet. None if one of its bullets has grown, or has limits of its own."""
    own = [bullet for bullet in bullets if not set(lines).isdisjoint(bullet.lines)]
    if not own and lists.BULLET.match(lines[0]):  # it has been commented out
        return None
    if all(set(lines) >= set(each.lines) and each.is_clear and not (each.project or each.until) for each in own):
        return [bullet for bullet in bullets if bullet not in own]
    return None


def _personal_lists(home: str) -> list[str]:
    try:
        names = os.listdir(f"{home}/{lists.PERSONAL_FOLDER}")  # noqa: PTH208 - Path is slow, and this runs at every call
    except OSError:
        return []
    return [f"{lists.PERSONAL_FOLDER}/{name}" for name in sorted(names) if lists.PERSONAL_LIST.fullmatch(name)]


def _version(path: str) -> Version:
    try:
        stat = os.stat(path)  # noqa: PTH116 - as above
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_ctime_ns
