"""Commands that keep running."""

import sys
from typing import Annotated

import typer

from bot import context, terminal
from bot.address import parse_address
from reflection.errors import BadSettings
from reflection.wording import say


def run() -> None:
    from bot.service import runner

    runner.run(context.engine(), context.file_in_use())


def mcp(http: Annotated[str | None, typer.Option(metavar="HOST:PORT", help=say("option.http"))] = None) -> None:
    try:
        listen = None if http is None else parse_address(http)
    except ValueError as error:
        raise BadSettings(f"--http: {error}") from None

    from bot import mcp_server

    if listen:
        mcp_server.serve_http(context.engine(), listen)
    else:
        mcp_server.serve_stdio(context.engine())


def pause(days: Annotated[int, typer.Argument(min=1, max=90, help=say("option.days"))] = 7) -> None:
    from bot import schedule

    terminal.print_line(schedule.pause(context.engine(), days))


def resume() -> None:
    from bot import schedule

    terminal.print_line(schedule.pause(context.engine(), 0))


def understand(audience: str) -> None:
    """For the service, which leaves slow work to a child: the command that the message on standard input asks for."""
    from reflection.privacy.audience import Audience
    from reflection.understanding import meaning_of

    terminal.print_json(meaning_of(context.engine(), sys.stdin.read(), Audience[audience])._asdict())
