"""The standing lessons: one list in each profile, kept as the skill `local-pitfalls`, for every conversation."""

from pathlib import Path

from reflection.errors import Refused
from reflection.files import front_matter
from reflection.files.changes import Change
from reflection.files.disk import text_of
from reflection.files.skill_file import SkillFile
from reflection.files.skills import Skills
from reflection.wording import say

NAME = "local-pitfalls"
MAX_CHARS = 6000  # it is read in every conversation, so it must stay cheap


class StandingLessons(SkillFile):
    def check(self, path: Path, change: Change) -> None:
        if len(change.after.text) > max(MAX_CHARS, len(change.before.text)):
            raise Refused(say("guard.standing_full", limit=MAX_CHARS))
        super().check(path, change)


def path_in(skills: Skills) -> Path:
    usual = skills.path_for_new(NAME)
    return usual if usual.exists() else skills.find(NAME) or usual


def text_in(skills: Skills) -> str:
    return front_matter.split(text_of(path_in(skills)))[1].strip()


def preamble() -> str:
    """What the file starts as. The first lesson creates it, and taking out the last deletes it."""
    return f"---\nname: {NAME}\ndescription: {say('standing.description')}\n---\n\n# {say('standing.heading')}\n\n"
