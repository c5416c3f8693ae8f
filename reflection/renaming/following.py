"""Moves what is stored to a profile's new name, in one transaction, and tells the owner."""

from contextlib import suppress

from filelock import FileLock, Timeout

from reflection.engine import Engine
from reflection.errors import BadSettings
from reflection.records.report import Event
from reflection.renaming.evidence import find_renames
from reflection.store.profiles import Rename
from reflection.wording import say

FOLDERS = "profile folders"  # a stored fact: the inode of each profile's home, when renames were last looked for


def follow_if_one_has_gone(engine: Engine) -> None:
    """For every command: it opens no log while each stored name is still that of the same folder."""
    with suppress(BadSettings, OSError):  # the agent's home is missing, which each command that needs it will say
        today, before = _folders(engine), engine.store.fact(FOLDERS, {})
        has_changed_hands = any(before.get(name, inode) != inode for name, inode in today.items())
        if has_changed_hands or engine.store.profiles.names() - today.keys():
            follow_renames(engine)


def follow_renames(engine: Engine) -> None:
    """Does nothing while another process dreams, since that one would go on storing under the old name."""
    store, folders = engine.store, _folders(engine)
    dreaming = FileLock(store.path.with_name("dream.lock"), is_singleton=True)
    # Not `Journal.locked`, which would judge a write that a crash left open by its old path.
    writing = FileLock(store.path.with_name("skills.lock"), is_singleton=True)
    with suppress(Timeout):
        if find_renames(store, engine.all_profiles()):
            with dreaming.acquire(blocking=False), writing:
                _carry_out(engine, find_renames(store, engine.all_profiles()))  # another process may have been first
        if folders != store.fact(FOLDERS):
            store.set_fact(FOLDERS, folders)


def outdated_settings(engine: Engine) -> list[str]:
    """A warning if `summary_profiles` names a profile that is not there."""
    known = ["all", *(profile.name for profile in engine.all_profiles())]
    unknown = [name for name in engine.settings.summary_profiles if name not in known]
    return [say("renaming.summary_profiles", unknown=unknown)] if unknown else []


def _folders(engine: Engine) -> dict[str, int]:
    """A changed inode is only a reason to look, and no evidence: a restored backup changes it too."""
    return {profile.name: profile.home.stat().st_ino for profile in engine.all_profiles() if profile.home.exists()}


def _carry_out(engine: Engine, renames: list[Rename]) -> None:
    from reflection.issues.outages import carry_over  # slow to import, and seldom needed

    store, now = engine.store, engine.clock.now()
    profiles = {profile.name: profile for profile in engine.all_profiles()}
    new_names = {rename.new for rename in renames}
    with store.transaction():
        store.profiles.rename(renames, store.copies)
        carry_over(store, renames, profiles, now)
        for patch in store.patches.that_are("pending", "applied"):  # their cards name the profile
            if any(target.profile in new_names for target in patch.targets):
                store.events.add(Event(kind="change", patch=patch), now)
        if lines := [_news_of(engine, rename, is_deleted=rename.new not in profiles) for rename in renames]:
            store.events.add(Event(kind="notice", text="\n".join(lines)), now)


def _news_of(engine: Engine, rename: Rename, *, is_deleted: bool) -> str:
    if is_deleted:
        return say("renaming.set_aside", old=rename.old, new=rename.new)
    news = say("renaming.followed", old=rename.old, new=rename.new)
    if rename.old in engine.settings.summary_profiles:
        return f"{news}\n{say('renaming.still_named', old=rename.old, new=rename.new)}"
    return news
