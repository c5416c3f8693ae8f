"""Patches with their diffs, and what they have done to the size of each skill."""

from dataclasses import dataclass
from pathlib import Path

from bot.page.shortlist import Shortlist, shortlist
from reflection import review
from reflection.engine import Engine
from reflection.records import Patch, Write

PATCHES_SHOWN = 30
SKILLS_SHOWN = 20


@dataclass(frozen=True)
class Growth:
    skill: str
    profile: str
    size: int  # in bytes, after the last write
    from_patches: int  # so hand edits between two writes are not counted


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


def growth(engine: Engine) -> Shortlist[Growth]:
    """The skills that patches have changed most."""
    profiles = {target.path: target.profile for patch in engine.store.patches() for target in patch.targets}
    files: dict[str, list[Write]] = {}
    for write in engine.store.writes():
        files.setdefault(write.path, []).append(write)
    skills = [
        Growth(
            skill=Path(path).parent.name,
            profile=profiles[path],
            size=writes[-1].size_after,
            from_patches=sum(write.size_after - write.size_before for write in writes),
        )
        for path, writes in files.items()
    ]
    return shortlist(sorted(skills, key=lambda skill: -abs(skill.from_patches)), SKILLS_SHOWN)
