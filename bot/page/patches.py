"""Patches with their diffs, and what they have done to the size of each skill."""

from reflection.files.history import SkillHistory, histories

from bot.page.shortlist import Shortlist, shortlist
from reflection.engine import Engine
from reflection.patches import review
from reflection.records.patch import Patch

PATCHES_SHOWN = 30
SKILLS_SHOWN = 20


def waiting(engine: Engine) -> Shortlist[Patch]:
    return shortlist(review.waiting(engine), PATCHES_SHOWN)


def applied(engine: Engine) -> Shortlist[Patch]:
    return shortlist(sorted(engine.store.patches("applied"), key=lambda patch: -(patch.decided or 0)), PATCHES_SHOWN)


def diffs_of(patch: Patch) -> dict[tuple[str, ...], list[str]]:
    """Each different diff, as lines, with the profiles that it is written to. Line numbers make no difference."""
    profiles: dict[tuple[str, ...], list[str]] = {}
    for target in patch.targets_that_are(patch.status):
        below_first_header = target.diff.split("\n")[1:]
        lines = tuple("@@" if line.startswith("@@") else line for line in below_first_header)
        profiles.setdefault(lines, []).append(target.profile)
    return profiles


def growth(engine: Engine) -> Shortlist[SkillHistory]:
    """The skills that patches have changed most."""
    return shortlist(sorted(histories(engine), key=lambda skill: -abs(skill.from_patches)), SKILLS_SHOWN)
