"""Works out which profile each stored name now belongs to. Where the evidence fits two, it picks neither."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from reflection.agents.base import UNREADABLE, Profile
from reflection.files.disk import text_of
from reflection.store import Store
from reflection.store.profiles import Rename

SESSIONS_COMPARED = 200  # a profile's latest


def find_renames(store: Store, profiles: list[Profile]) -> list[Rename]:
    """`profiles` are all that exist. The renames are to be made together, since two may have swapped names."""
    stored = store.profiles.names()
    sessions = {name: store.profiles.first_moments(name, SESSIONS_COMPARED) for name in stored}
    evidence = _Evidence(store, {profile.name: profile for profile in profiles}, sessions)
    left = {name for name in stored if evidence.has_left(name)}
    taken = {*filter(sessions.get, stored), *store.profiles.with_patches()} - left
    vacant = [profile for profile in profiles if profile.name not in taken]
    found = [rename for name in sorted(left) if (rename := evidence.rename_of(name, vacant))]
    claims = Counter(rename.new for rename in found)
    renames = [rename for rename in found if claims[rename.new] == 1]
    replaced = (left - {rename.old for rename in renames}) & {rename.new for rename in renames}
    return renames + [_set_aside(evidence.profiles[name], stored) for name in sorted(replaced)]


@dataclass(frozen=True)
class _Evidence:
    store: Store
    profiles: dict[str, Profile]  # those that exist, by name
    sessions: dict[str, dict[str, float]]  # for each stored name, its sessions and when each began

    def has_left(self, name: str) -> bool:
        """Whether no profile has that name now, or a different one does."""
        profile, sessions = self.profiles.get(name), self.sessions[name]
        if not profile:
            return True
        with suppress(*UNREADABLE):
            return bool(sessions) and not profile.held_sessions(sessions) and not self._was_emptied(profile)
        return False

    def rename_of(self, old: str, vacant: list[Profile]) -> Rename | None:
        """A rename takes the log along, so files are evidence only for a profile of which no session is known."""
        fitting = []
        for profile in vacant:
            if profile.name != old and (old_home := profile.home_if_named(old)):
                rename = Rename(old, profile.name, old_home, profile.home)
                if self._holds_sessions_of(profile, old) if self.sessions[old] else self._holds_writes_of(rename):
                    fitting.append(rename)
        return fitting[0] if len(fitting) == 1 else None

    def _was_emptied(self, profile: Profile) -> bool:
        """Whether it is the same log, from which the sessions were deleted."""
        others = (name for name in self.sessions if name != profile.name)
        if not profile.has_log() or any(self._holds_sessions_of(profile, name) for name in others):
            return False
        deleted = profile.deleted_sessions(self.store.episodes.last_rows(profile.name))
        return deleted.issuperset(self.sessions[profile.name])

    def _holds_sessions_of(self, profile: Profile, name: str) -> bool:
        with suppress(*UNREADABLE):
            return bool(profile.held_sessions(self.sessions[name]))
        return False

    def _holds_writes_of(self, rename: Rename) -> bool:
        """A clone has the same files, so a profile that was seen before is not taken for the renamed one."""
        if rename.new in self.sessions:
            return False
        for patch in self.store.patches.that_are("applied"):
            for target in patch.targets_that_are("applied"):
                path, lines = rename.moved(target.path), patch.own_lines(target)
                is_in_its_home = target.profile == rename.old and path.is_relative_to(rename.new_home)
                if is_in_its_home and lines and all(line in text_of(path) for line in lines):
                    return True
        return False


def _set_aside(successor: Profile, stored: set[str]) -> Rename:
    """A deleted profile's records make way for the profile that was renamed to its name."""
    name = next(name for number in count(1) if (name := f"{successor.name}~{number}") not in stored)
    return Rename(successor.name, name, successor.home, successor.home_if_named(name) or successor.home)
