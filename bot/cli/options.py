"""The arguments and options that several commands share."""

from typing import Annotated

import typer

from reflection.settings import MAX_HOURS
from reflection.wording import say

AsJson = Annotated[bool, typer.Option("--json", help=say("option.json"))]
Hours = Annotated[int | None, typer.Option(min=1, max=MAX_HOURS, help=say("option.hours"))]
PatchId = Annotated[str, typer.Argument(metavar="ID", help=say("option.patch"))]
PatchIds = Annotated[list[str], typer.Argument(metavar="ID...", help=say("option.patches"))]
IssueIds = Annotated[list[str], typer.Argument(metavar="ID...", help=say("option.issues"))]
