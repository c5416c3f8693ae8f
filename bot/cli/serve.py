"""Commands that keep running."""

from typing import Annotated

import typer

from bot import context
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
