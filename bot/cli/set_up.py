"""Commands for the first five minutes."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli import context, terminal
from bot.cli.options import AsJson
from reflection.wording import Language, say, speak


def _credential(name: str) -> Any:
    """Also read from the environment, which keeps it out of the shell's history."""
    return typer.Option(envvar=f"DREAMBOT_{name.upper()}", help=say(f"option.{name}"), show_default=False)


Speak = Annotated[Language | None, typer.Option(help=say("option.language"))]


def demo(language: Speak = None) -> None:
    from bot.demo.story import tell

    if language:
        speak(language)
    tell()


def init(
    language: Speak = None,
    hermes_home: Annotated[Path | None, typer.Option(help=say("option.hermes_home"))] = None,
    timezone: Annotated[str, typer.Option(help=say("option.timezone"), show_default=False)] = "",
    telegram_token: Annotated[str, _credential("telegram_token")] = "",
    telegram_proxy: Annotated[str, _credential("telegram_proxy")] = "",
    wecom_bot_id: Annotated[str, _credential("wecom_bot_id")] = "",
    wecom_secret: Annotated[str, _credential("wecom_secret")] = "",
    wecom_webhook: Annotated[str, _credential("wecom_webhook")] = "",
    chat_url: Annotated[str, typer.Option(help=say("option.chat_url"), show_default=False)] = "",
    no_model: Annotated[bool, typer.Option("--no-model", help=say("option.no_model"))] = False,
    service: Annotated[bool | None, typer.Option(help=say("option.service"), show_default=False)] = None,
    check: Annotated[bool, typer.Option(help=say("option.check"))] = True,
    force: Annotated[bool, typer.Option("--force", help=say("option.force"))] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help=say("option.yes"))] = False,
) -> None:
    from bot.setup.guide import Choices, Guide

    credentials = (telegram_token, telegram_proxy, wecom_bot_id, wecom_secret, wecom_webhook)
    choices = Choices(language, hermes_home, timezone, *credentials, chat_url, no_model, service)
    Guide(context.file(), choices, asks=terminal.is_attended() and not yes).run(check=check, force=force)


def doctor() -> None:
    from bot.setup.doctor import examine

    is_well = True
    for result in examine(context.engine(), context.file_in_use()):
        terminal.print_line(str(result))
        is_well = is_well and result.verdict != "bad"
    raise typer.Exit(0 if is_well else 1)


def pair(summary: Annotated[bool, typer.Option("--summary", help=say("option.summary"))] = False) -> None:
    from bot.health import is_running
    from bot.people import CODE_MINUTES, People

    engine = context.engine()
    terminal.print_line(say("cli.pair_summary" if summary else "cli.pair", minutes=CODE_MINUTES))
    terminal.print_line(f"/pair {People(engine).new_code(summary_only=summary)}", "bold")
    if not is_running(engine):
        terminal.warn(say("cli.pair_not_running"))


def approvers(
    remove: Annotated[str | None, typer.Option(metavar="ID", help=say("option.remove"))] = None, as_json: AsJson = False
) -> None:
    from bot.people import People

    people = People(context.engine())
    if remove:
        terminal.warn(say("people.removed", ids=list(dict.fromkeys(member.id for member in people.remove(remove)))))
    members = people.members()
    if as_json:
        terminal.print_json([member._asdict() for member in members])
    elif members:
        rows = [[m.id, m.name, say(f"channel.{m.channel}"), say(f"people.{m.role}")] for m in members]
        terminal.print_table(say("cli.approvers_headings"), rows)
    else:
        terminal.print_line(say("people.nobody"))
