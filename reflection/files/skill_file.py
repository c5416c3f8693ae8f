"""The rules for changing a SKILL.md."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from reflection.errors import Refused
from reflection.files import front_matter
from reflection.files.base import FileKind
from reflection.files.changes import Change
from reflection.files.editing import NoLongerFits
from reflection.files.skills import Skills
from reflection.wording import say

MAX_DESCRIPTION_CHARS = 1024  # an agent loads no skill past these
MAX_CHARS = 100_000


@dataclass(frozen=True)
class SkillFile(FileKind):
    skills: Skills
    max_chars: ClassVar[int] = MAX_CHARS

    def locate(self, path: Path) -> Path:
        in_this_home = Path("skills", path.as_posix().rpartition("/skills/")[2]) if "skills" in path.parts else path
        allowed = []
        for candidate in (path, in_this_home):
            with suppress(Refused):
                allowed.append(self.skills.locate(str(candidate)))
        found = next(filter(Path.exists, allowed), None) or self.skills.find(path.parent.name)
        return self.skills.locate(str(found or next(iter(allowed), path)))

    def check(self, path: Path, change: Change) -> None:
        before, after = change.before.text, change.after.text
        new_faults = _faults(after, self.max_chars) - (set() if change.raw is None else _faults(before, self.max_chars))
        if new_faults and change.result() is not None:
            raise Refused(say("guard.too_long" if new_faults == {"length"} else "guard.front_matter"))
        old_name, new_name = (front_matter.fields(text).get("name") for text in (before, after))
        if isinstance(old_name, str) and old_name != new_name:
            raise Refused(say("guard.renames"))
        # An agent loads neither of two skills that share a name.
        if change.raw is None and not self.skills.names().isdisjoint({path.parent.name, new_name}):
            raise NoLongerFits(say("edit.exists"))


def _faults(text: str, max_chars: int) -> set[str]:
    """Which of the rules for a skill the text breaks."""
    head, body = front_matter.split(text)
    fields = front_matter.valid_fields(text)
    name, description = fields.get("name"), fields.get("description")
    rules = {
        "front_matter": head,
        "yaml": fields,
        "name": name and isinstance(name, str),
        "description": description and isinstance(description, str) and len(description) <= MAX_DESCRIPTION_CHARS,
        "body": body.strip(),
        "length": len(text) <= max_chars,
    }
    return {rule for rule, holds in rules.items() if not holds}
