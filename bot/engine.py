"""The engine as the bot uses it: with the bot's tables, and knowing who the approvers are."""

from collections.abc import Callable
from contextlib import suppress
from time import time

from bot.settings import BotSettings
from bot.tables import MIGRATIONS
from reflection.engine import Engine
from reflection.errors import BadSettings
from reflection.issues.speakers import has_unrecognised_speakers, recognise_again
from reflection.renaming.following import follow_if_one_has_gone


class BotEngine(Engine[BotSettings]):
    def approvers(self) -> set[str]:
        channels = self.settings.channels
        approvers = [(name, user) for name, each in channels.items() for user in each.members().get("approver", [])]
        if self.has_state and self.store.value("SELECT 1 FROM sqlite_master WHERE name = 'members'"):
            approvers += self.store.run("SELECT channel, id FROM members WHERE role = 'approver'")
        return {f"{channels[name].platform}:{user}" for name, user in approvers if name in channels}


def open_engine(settings: BotSettings, clock: Callable[[], float] = time) -> Engine[BotSettings]:
    """Returns the engine, after migrating the database and settling any write that a crash left open."""
    engine = BotEngine(settings, clock)
    engine.store.migrate("bot", MIGRATIONS)
    engine.store.copies += [("deliveries", "content"), ("deliveries", "rendered")]
    follow_if_one_has_gone(engine)
    with suppress(BadSettings):  # an agent's home is missing, which each command that needs it will say
        engine.journal.recover()
        if has_unrecognised_speakers(engine.store):
            recognise_again(engine.store, engine.owners())
    return engine
