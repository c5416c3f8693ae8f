"""`dreambot restore`: a patch that puts a file back as a backup has it. It needs nothing but the backups folder."""

from dataclasses import dataclass
from pathlib import Path

from reflection.agents.base import Profile
from reflection.clock import Clock
from reflection.errors import Refused
from reflection.files import project_file, standing
from reflection.files.backups import Backup, Backups
from reflection.files.disk import read_file
from reflection.files.editing import Document, edit_between
from reflection.files.writer import Writer
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.portable import lists
from reflection.records.patch import Patch, TargetKind
from reflection.store import Store
from reflection.wording import say


@dataclass(frozen=True)
class Restorer:
    store: Store
    clock: Clock
    backups: Backups
    writer: Writer
    review: Review

    def restore(self, number: int, profiles: list[Profile]) -> Patch:
        """`profiles` are those to look in, for a backup whose name does not say whose it is."""
        backup = next((each for each in self.backups.every() if each.number == number), None)
        if not backup:
            raise Refused(say("restore.no_backup", number=number))
        file = self.backups.folder / backup.file_name
        if write := next((each for each in self.store.writes.finished() if each.backup == backup.file_name), None):
            content, made_at = self.writer.backup_of(write), write.at
            patch = _putting_back(content, backup._replace(profile=write.profile), profiles, Path(write.path))
        else:  # the database was lost
            content, made_at = read_file(file), file.stat().st_mtime
            patch = _putting_back(content, backup, profiles, None)
        patch.reason = say("restore.reason", number=number, date=self.clock.day(made_at))
        for other in self.store.patches.that_are("pending"):
            if other.is_restore and _essence(other) == _essence(patch):
                return other
        try:
            return self.review.propose(patch)
        except Refused as refusal:
            raise Refused(say("restore.refused", cause=refusal, path=file)) from None


def _putting_back(content: bytes | None, backup: Backup, profiles: list[Profile], was_at: Path | None) -> Patch:
    profile = _owner(backup, profiles)
    is_memory = any(path.name == backup.name for path in profile.memory_files())
    kind: TargetKind = "skill"
    usual = profile.skills.path_for_new(backup.name)
    if is_memory:
        kind, usual = "memory", Path(backup.name)
    elif backup.name in project_file.NAMES:
        raise Refused(say("share.no_restore"))
    elif backup.name == standing.NAME and profile.skills.common_list:
        kind, usual = "standing", profile.skills.common_list
    elif backup.name.endswith(".md"):
        kind, usual = "standing", standing.path_in(profile.skills, lists.person_of(backup.name))
    path = profile.file_kinds()[kind].locate(was_at or usual)
    earlier, today = Document(content or b""), read_file(path)
    if today is None:
        return aiming.patch_for([(profile, path)], "", earlier.text, kind, type="create", source="restore", preamble="")
    old, new = edit_between(Document(today), earlier)
    return aiming.patch_for([(profile, path)], old, new, kind, source="restore", preamble="")


def _essence(patch: Patch) -> tuple[str, str, str]:
    return patch.reason, patch.old_text_pattern, patch.new_text


def _owner(backup: Backup, profiles: list[Profile]) -> Profile:
    if backup.profile:
        candidates = [profile for profile in profiles if profile.name == backup.profile]
    else:
        candidates = [profile for profile in profiles if profile.skills.find(backup.name)] or profiles
    if len(candidates) != 1:
        raise Refused(say("restore.which_profile", number=backup.number, profiles=[each.name for each in profiles]))
    return candidates[0]
