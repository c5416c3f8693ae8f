"""Prints the code with which a person pairs in chat."""

from bot import terminal
from bot.people import CODE_MINUTES, People
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.wording import say


def listening_channels(settings: BotSettings) -> list[str]:
    return [name for name, channel in settings.channels.items() if channel.listens]


def people_of(engine: Engine[BotSettings]) -> People:
    return People(engine.store, engine.clock, engine.settings.channels)


def print_code(engine: Engine[BotSettings], *, summary_only: bool = False) -> None:
    terminal.print_line(say("cli.pair_summary" if summary_only else "cli.pair", minutes=CODE_MINUTES))
    terminal.print_line(f"/pair {people_of(engine).new_code(summary_only=summary_only)}", "bold")
