"""Every command, in the order that `--help` lists them."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import decide, look_back, pausing, propose, reflect, serve, set_up
from reflection.wording import say

GROUPS: dict[str, list[Callable[..., object]]] = {
    "set_up": [set_up.demo, set_up.init, set_up.connect, set_up.doctor, set_up.pair, set_up.approvers, set_up.owner],
    "serve": [serve.run, pausing.pause, pausing.resume, serve.mcp],
    "reflect": [reflect.scan, reflect.dream],
    "decide": [
        decide.pending,
        decide.show,
        decide.review,
        decide.approve,
        decide.reject,
        decide.undo,
        decide.reopen,
        decide.done,
        decide.mute,
        decide.unmute,
        decide.forget,
    ],
    "propose": [
        propose.teach,
        propose.fix,
        propose.revise,
        propose.scope,
        propose.stop,
        propose.share,
        propose.import_,
        propose.restore,
    ],
    "look_back": [
        look_back.issues,
        look_back.why,
        look_back.lessons,
        look_back.history,
        look_back.report,
        look_back.status,
    ],
}

app = typer.Typer(help=say("help.dreambot"), no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("hermes-dreambot"))
        raise typer.Exit


@app.callback()
def _options(
    config: Annotated[Path | None, typer.Option(help=say("option.config"), metavar="FILE")] = None,
    _: Annotated[bool, typer.Option("--version", help=say("option.version"), callback=_print_version)] = False,
) -> None:
    """`context.choose_file` has already read `--config`."""


for group, commands in GROUPS.items():
    for command in commands:
        name = command.__name__.rstrip("_")
        app.command(name, help=say(f"help.{name}"), rich_help_panel=say(f"help.group_{group}"))(command)
app.command(hidden=True)(decide.check)
app.command(hidden=True)(decide.understand)
