"""A SKILL.md."""

from contextlib import suppress
from pathlib import Path

from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.files import skills
from reflection.files.base import FileKind
from reflection.files.changes import Change
from reflection.files.editing import NoLongerFits
from reflection.wording import say

MAX_DESCRIPTION_CHARS = 1024  # Hermes's own limits
MAX_CHARS = 100_000


class SkillFile(FileKind):
    published_as = "skill"

    def locate(self, profile: Profile, path: Path) -> Path:
        in_this_home = Path("skills", path.as_posix().rpartition("/skills/")[2]) if "skills" in path.parts else path
        allowed = []
        for candidate in (path, in_this_home):
            with suppress(Refused):
                allowed.append(skills.locate(profile, str(candidate)))
        found = next(filter(Path.exists, allowed), None) or skills.find_skill(profile, path.parent.name)
        return skills.locate(profile, str(found or next(iter(allowed), path)))

    def check(self, profile: Profile, path: Path, change: Change) -> None:
        before, after = change.before.text, change.after.text
        new_faults = _faults(after) - (set() if change.raw is None else _faults(before))
        if new_faults and change.result() is not None:
            raise Refused(say("guard.too_long" if new_faults == {"length"} else "guard.front_matter"))
        old_name, new_name = (skills.front_matter(text).get("name") for text in (before, after))
        if isinstance(old_name, str) and old_name != new_name:
            raise Refused(say("guard.renames"))
        # Hermes loads neither of two skills that share a name.
        if change.raw is None and not skills.names_in(profile).isdisjoint({path.parent.name, new_name}):
            raise NoLongerFits(say("edit.exists"))

    def name_of(self, path: str | Path) -> str:
        return Path(path).parent.name


def _faults(text: str) -> set[str]:
    """Which of Hermes's rules for a skill the text breaks."""
    head, body = skills.split(text)
    fields = skills.valid_front_matter(text)
    name, description = fields.get("name"), fields.get("description")
    rules = {
        "front_matter": head,
        "yaml": fields,
        "name": name and isinstance(name, str),
        "description": description and isinstance(description, str) and len(description) <= MAX_DESCRIPTION_CHARS,
        "body": body.strip(),
        "length": len(text) <= MAX_CHARS,
    }
    return {rule for rule, holds in rules.items() if not holds}
