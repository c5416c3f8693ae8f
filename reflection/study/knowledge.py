"""What one profile's agent has been told already. Every prompt shows some of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reflection.agents.base import Profile
from reflection.files import front_matter, skills, standing
from reflection.files.disk import text_of
from reflection.privacy.redact import Redactor
from reflection.similar import Index

PRINCIPLE_CHARS = 2500
INSTRUCTION_CHARS = 2000
MAX_SKILLS = 200


@dataclass(frozen=True)
class Knowledge:
    """All of it is redacted."""

    profile: Profile
    redact: Redactor
    owners_principles: list[str]
    neighbours: tuple[Profile, ...] = ()  # their skills are shown too, where this profile has none of that name
    person: str = ""  # their own lessons are shown too
    subject: str = ""  # of a long list of lessons, those nearest to this are shown

    @cached_property
    def principles(self) -> str:
        own = self.redact.brief(self.profile.principles(), PRINCIPLE_CHARS)
        return "\n".join([*map(self.redact, self.owners_principles), own]).strip()

    @cached_property
    def memory(self) -> list[str]:
        return [self.redact.typed(entry) for _, entry in self.profile.memory()]

    @cached_property
    def standing_lessons(self) -> str:
        texts = [standing.text_in(self.profile.skills, person) for person in dict.fromkeys(("", self.person))]
        return self.redact("\n\n".join(filter(None, texts)))

    def lessons_within(self, limit: int) -> str:
        whole = self.standing_lessons
        return whole if len(whole) <= limit else _nearest_lines(whole, self.subject, limit)

    @cached_property
    def skills(self) -> dict[str, str]:
        """Each name, with as much of its description as the agent is shown."""
        listed = {}
        paths: dict[str, Path] = {}
        for profile in (self.profile, *self.neighbours):
            for path in profile.skills:
                paths.setdefault(path.parent.name, path)
        for path in list(paths.values())[:MAX_SKILLS]:
            description = str(front_matter.fields(text_of(path)).get("description", ""))
            listed[self.redact.name(path.parent.name)] = self.redact.brief(description, skills.LISTED_CHARS)
        listed.pop(standing.NAME, None)
        return listed

    def instructions_about(self, subject: str, projects: list[str]) -> str:
        whole = self.redact(self.profile.instructions(projects[0] if projects else ""))
        return whole if len(whole) <= INSTRUCTION_CHARS else _nearest_lines(whole, subject, INSTRUCTION_CHARS)

    def holder_of(self, name: str) -> Profile:
        """The profile whose copy of that skill is shown."""
        return next((each for each in (self.profile, *self.neighbours) if each.skills.find(name)), self.profile)

    def text_of_skill(self, name: str) -> str:
        path = self.holder_of(name).skills.find(name)
        return self.redact(text_of(path)) if path else ""


def _nearest_lines(text: str, subject: str, room: int) -> str:
    """In the file's order. Room that is left goes to the latest, since a conflict need share no word."""
    lines = dict(enumerate(text.split("\n")))
    chosen = set[int]()
    for number in dict.fromkeys([*Index(lines).nearest(subject, len(lines)), *reversed(lines)]):
        if len(lines[number]) < room:
            chosen.add(number)
            room -= len(lines[number]) + 1
    return "\n".join(lines[number] for number in sorted(chosen))
