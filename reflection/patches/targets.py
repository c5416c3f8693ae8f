"""What a patch would do to each of its files today."""

from pathlib import Path

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.files import catalog, markdown, writer
from reflection.files.changes import Change, changed_lines
from reflection.files.editing import NoLongerFits, operations
from reflection.hermes.profiles import Profile
from reflection.patches import guard
from reflection.records.patch import Patch, Target, Write
from reflection.wording import say


def guarded(engine: Engine, patch: Patch, target: Target, sources: guard.Sources | None = None) -> Change:
    """Raises NoLongerFits if the file has moved on, and Refused if the guard objects."""
    change = Change(patch, read(engine, target))
    if target.pinned and target.pinned != writer.digest(change.raw):
        raise NoLongerFits(say("edit.changed"))
    guard.check(change, engine.redact, sources)
    if change.raw is None:  # Hermes loads neither of two skills that share a name
        names = {Path(target.path).parent.name, markdown.front_matter(change.after.text)["name"]}
        if not names.isdisjoint(catalog.names_in(_profile(engine, target))):
            raise NoLongerFits(say("edit.exists"))
    return change


def read(engine: Engine, target: Target) -> bytes | None:
    """The path is checked every time, since roots and links can change while a patch waits."""
    return catalog.read_skill(catalog.locate(_profile(engine, target), target.path))


def show(engine: Engine, patch: Patch, target: Target, change: Change) -> None:
    """Fills in what the card says about this copy. The first copy speaks for the patch."""
    target.diff = change.diff(engine.redact)
    if target is patch.targets_that_are("pending", "applied")[0]:
        patch.diff, patch.ops, patch.bypasses = target.diff, operations(change.hunks), guard.bypasses(change)
        head_before, head_after = (markdown.split(document.text)[0] for document in (change.before, change.after))
        patch.needs_restart = change.raw is None or head_before != head_after


def without(engine: Engine, patch: Patch, target: Target, today: bytes | None) -> bytes | None:
    """What undoing the patch would make of this copy."""
    writes = [write for write in engine.store.writes() if write.path == target.path]
    if earlier := _write_to_go_back_before(writes, patch, today):
        return writer.backed_up(engine, earlier)
    own = next(write for write in reversed(writes) if (write.patch, write.action) == (patch.id, "apply"))
    later = {write.patch for write in writes if write.id > own.id}
    set_aside = {
        line[1:]
        for other in map(engine.store.patch, later)
        for copy in other.targets_that_are("applied")
        for line in changed_lines(copy.diff)
        if copy.path == target.path and line.startswith("-")
    }
    return Change(patch, writer.backed_up(engine, own)).taken_out_of(today, set_aside)


def _write_to_go_back_before(writes: list[Write], patch: Patch, today: bytes | None) -> Write | None:
    """One before which the file held the same patches but for this, if nobody else has edited it since.

    Its backup is exact even where text alone cannot tell whose blank line is whose.
    """
    expected, differing = writer.digest(today), {patch.id}
    for write in reversed(writes):
        if write.after != expected:
            break
        expected, differing = write.before, differing ^ {write.patch}
        if not differing:
            return write
    return None


def _profile(engine: Engine, target: Target) -> Profile:
    for profile in engine.profiles():
        if profile.name == target.profile:
            return profile
    raise Refused(say("guard.not_a_skill"))
