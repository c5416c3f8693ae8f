"""Commands for being left alone for a while."""

from typing import Annotated

import typer

from bot import context, terminal
from reflection import pausing
from reflection.wording import say

Days = Annotated[int, typer.Argument(min=1, max=pausing.MAX_DAYS, help=say("option.days"))]


def pause(days: Days = pausing.USUAL_DAYS) -> None:
    engine = context.engine()
    terminal.print_line(pausing.pause(engine.store, engine.clock, days))


def resume() -> None:
    engine = context.engine()
    terminal.print_line(pausing.resume(engine.store, engine.clock))
