"""`dreambot connect`: puts the plugin into every profile that dreambot reads, or takes it out, and says what it did."""

from collections.abc import Callable

from bot.cli import terminal
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.hermes.profiles import Profile
from reflection.reach import connecting, deliveries
from reflection.wording import say


def connect_profiles(engine: Engine[BotSettings]) -> bool:
    """False if a profile was refused. The others are connected all the same."""
    profiles = engine.profiles()
    connected = _apply_to_each(profiles, _connect)
    states = {profile.name: deliveries.state_of(profile) for profile in connected}
    for name, state in states.items():
        terminal.print_line(say("plugin.in_profile", profile=name, words=state.describe()))
    if any(state.status == "needs_restart" for state in states.values()):
        terminal.print_line(say("plugin.restart"))
    return connected == profiles


def disconnect_profiles(engine: Engine[BotSettings]) -> bool:
    profiles = engine.profiles()
    return _apply_to_each(profiles, _disconnect) == profiles


def _connect(profile: Profile) -> None:
    if backup := connecting.connect(profile):
        terminal.print_line(say("plugin.enabled", profile=profile.name, backup=backup))


def _disconnect(profile: Profile) -> None:
    was_there = deliveries.state_of(profile).status != "absent" or deliveries.is_enabled(profile)
    if was_there:
        connecting.disconnect(profile)
    terminal.print_line(say("plugin.removed" if was_there else "plugin.was_absent", profile=profile.name))


def _apply_to_each(profiles: list[Profile], change: Callable[[Profile], None]) -> list[Profile]:
    """Returns the profiles in which it worked."""
    changed = []
    for profile in profiles:
        try:
            change(profile)
            changed.append(profile)
        except Refused as refusal:
            terminal.warn(say("plugin.in_profile", profile=profile.name, words=refusal))
    return changed
