"""The standing lessons: one list in each profile, kept as the skill `local-pitfalls`, for every conversation."""

from pathlib import Path

from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.files import skills
from reflection.files.changes import Change
from reflection.files.skill import SkillFile
from reflection.wording import say

NAME = "local-pitfalls"
MAX_CHARS = 6000  # it is read in every conversation, so it must stay cheap


class StandingLessons(SkillFile):
    def check(self, profile: Profile, path: Path, change: Change) -> None:
        if len(change.after.text) > max(MAX_CHARS, len(change.before.text)):
            raise Refused(say("guard.standing_full", limit=MAX_CHARS))
        super().check(profile, path, change)


def path_in(profile: Profile) -> Path:
    usual = profile.home / "skills" / NAME / "SKILL.md"
    return usual if usual.exists() else skills.find_skill(profile, NAME) or usual


def lessons_in(profile: Profile) -> str:
    return skills.split(skills.text_of(path_in(profile)))[1].strip()


def preamble() -> str:
    """What the file starts as. The first lesson creates it, and taking out the last deletes it."""
    return f"---\nname: {NAME}\ndescription: {say('standing.description')}\n---\n\n# {say('standing.heading')}\n\n"
