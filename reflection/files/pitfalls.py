"""`local-pitfalls`: the one skill in each profile for lessons that belong to no other."""

from pathlib import Path

from reflection.files.catalog import find_skill
from reflection.hermes.profiles import Profile
from reflection.wording import say

NAME = "local-pitfalls"
MAX_CHARS = 6000  # it is read in every session, so it must stay cheap
LISTED_CHARS = 60  # of a description, in the list from which Hermes picks a skill


def path_in(profile: Profile) -> Path:
    return find_skill(profile, NAME) or profile.home / "skills" / NAME / "SKILL.md"


def preamble() -> str:
    return f"---\nname: {NAME}\ndescription: {say('pitfalls.description')}\n---\n\n# {say('pitfalls.heading')}\n\n"


def is_loaded_by(profile: Profile) -> bool:
    return NAME in profile.soul()
