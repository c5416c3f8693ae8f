"""The kinds of file that a patch can change."""

from reflection.files.base import FileKind
from reflection.files.memory import MemoryFile
from reflection.files.settings import SettingsFile
from reflection.files.skill import SkillFile
from reflection.files.standing import StandingLessons
from reflection.records.patch import TargetKind

KINDS: dict[TargetKind, FileKind] = {
    "skill": SkillFile(),
    "standing": StandingLessons(),
    "memory": MemoryFile(),
    "settings": SettingsFile(),
}
