"""`dreambot restore`: a patch that puts a file back as a backup has it. It needs nothing but the backups folder."""

from pathlib import Path

from reflection.agents.hermes.homes import Profile
from reflection.errors import Refused
from reflection.files import skills
from reflection.files.backups import Backup
from reflection.files.editing import Document, edit_between
from reflection.files.kinds import KINDS
from reflection.patches import aiming
from reflection.patches.review import Review
from reflection.records.patch import Patch, TargetKind
from reflection.wording import say


def restore(review: Review, number: int, profiles: list[Profile]) -> Patch:
    """`profiles` are those to look in, for a backup whose name does not say whose it is."""
    backup = next((each for each in review.writer.backups.every() if each.number == number), None)
    if not backup:
        raise Refused(say("restore.no_backup", number=number))
    file = review.writer.backups.folder / backup.file_name
    write = next((each for each in review.store.writes.finished() if each.backup == backup.file_name), None)
    earlier = Document((review.writer.backup_of(write) if write else skills.read_file(file)) or b"")
    kind: TargetKind = next((name for name, each in KINDS.items() if backup.name in each.file_names), "skill")
    profile = _owner(backup._replace(profile=write.profile) if write else backup, profiles)
    usual = Path(backup.name) if kind != "skill" else profile.home / "skills" / backup.name / "SKILL.md"
    path = KINDS[kind].locate(profile, Path(write.path) if write else usual)
    today = skills.read_file(path)
    old, new = ("", earlier.text) if today is None else edit_between(Document(today), earlier)
    reason = say("restore.reason", number=number, date=review.clock.day(write.at if write else file.stat().st_mtime))
    for patch in review.store.patches.that_are("pending"):
        if (patch.source, patch.reason, patch.old_text_pattern, patch.new_text) == ("restore", reason, old, new):
            return patch
    fields = {"type": "create" if today is None else "update", "source": "restore", "reason": reason, "preamble": ""}
    try:
        return review.propose(aiming.patch_for([(profile, path)], old, new, kind, **fields))
    except Refused as refusal:
        raise Refused(say("restore.refused", cause=refusal, path=file)) from None


def _owner(backup: Backup, profiles: list[Profile]) -> Profile:
    if backup.profile:
        candidates = [profile for profile in profiles if profile.name == backup.profile]
    else:
        candidates = [profile for profile in profiles if skills.find_skill(profile, backup.name)] or profiles
    if len(candidates) != 1:
        raise Refused(say("restore.which_profile", number=backup.number, profiles=[each.name for each in profiles]))
    return candidates[0]
