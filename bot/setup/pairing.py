"""The terminal's half of pairing."""

from bot.channels import configured
from bot.chat.people import CODE_MINUTES, People
from bot.cli import terminal
from bot.settings import BotSettings
from reflection.engine import Engine
from reflection.wording import say

TWO_WAY = ("telegram", "wecom_robot", "wecom_app")


def listening_channels(settings: BotSettings) -> list[str]:
    return [name for name in configured(settings) if name in TWO_WAY]


def print_code(engine: Engine[BotSettings], *, summary_only: bool = False) -> None:
    terminal.print_line(say("cli.pair_summary" if summary_only else "cli.pair", minutes=CODE_MINUTES))
    terminal.print_line(f"/pair {People(engine).new_code(summary_only=summary_only)}", "bold")
