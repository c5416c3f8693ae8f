"""`connect`: puts the plugin into every profile that dreambot reads, or takes it out, and says what it did."""

from dataclasses import dataclass, field

from reflection.engine import Engine
from reflection.errors import Refused
from reflection.wording import say


@dataclass
class Outcome:
    """A profile that is refused holds up no other."""

    done: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def connect_profiles(engine: Engine) -> Outcome:
    outcome, connected = Outcome(), []
    with engine.journal.locked():
        for profile in engine.profiles():
            try:
                if backup := profile.connect():
                    outcome.done.append(say("plugin.enabled", profile=profile.name, backup=backup))
                connected.append(profile)
            except Refused as refusal:
                outcome.refused.append(say("plugin.in_profile", profile=profile.name, words=refusal))
        outcome.refused += engine.follow_files()
    states = {profile.name: profile.plugin_state() for profile in connected}
    outcome.done += [say("plugin.in_profile", profile=name, words=state.describe()) for name, state in states.items()]
    if any(state.status == "needs_restart" for state in states.values()):
        outcome.done.append(say("plugin.restart"))
    return outcome


def disconnect_profiles(engine: Engine) -> Outcome:
    outcome = Outcome()
    for profile in engine.profiles():
        try:
            if was_there := profile.has_plugin():
                with engine.journal.locked():
                    profile.disconnect()
            outcome.done.append(say("plugin.removed" if was_there else "plugin.was_absent", profile=profile.name))
        except Refused as refusal:
            outcome.refused.append(say("plugin.in_profile", profile=profile.name, words=refusal))
    return outcome
