"""The kinds of file that a patch can change."""

from reflection.agents.hermes.files.memory_file import MemoryFile
from reflection.agents.hermes.files.settings_file import SettingsFile
from reflection.files.base import FileKind
from reflection.files.skill import SkillFile
from reflection.files.standing import StandingLessons
from reflection.records.patch import TargetKind

KINDS: dict[TargetKind, FileKind] = {
    "skill": SkillFile(),
    "standing": StandingLessons(),
    "memory": MemoryFile(),
    "settings": SettingsFile(),
}
