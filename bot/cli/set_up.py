"""Commands for the first five minutes."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from bot import context, terminal
from bot.channels import CHANNEL_KEYS
from bot.cli.options import AsJson
from reflection.agents.registry import OPTIONAL
from reflection.wording import Language, say, speak

LanguageOption = Annotated[Language | None, typer.Option(help=say("option.language"))]


def _with_channel_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives typer a flag for each channel's options, in place of `**answers`."""
    *parameters, _ = signature(command).parameters.values()
    for option in (option for kind in CHANNEL_KEYS for option in kind.init_options):
        flag = typer.Option(
            envvar=option.variable,  # which keeps a secret out of the shell's history
            metavar="TEXT",
            help=say(f"option.{option.flag}"),
            show_default=False,
            show_envvar=False,
            rich_help_panel=say("help.group_chat"),
        )
        parameters.append(Parameter(option.flag, Parameter.KEYWORD_ONLY, default="", annotation=Annotated[str, flag]))
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return command


def _home_of(key: str) -> Any:
    return typer.Option(help=say("option.agent_home", agent=OPTIONAL[key].title, usual=OPTIONAL[key].usual_home))


def demo(language: LanguageOption = None) -> None:
    from bot.demo.story import tell

    if language:
        speak(language)
    tell()


@_with_channel_flags
def init(
    language: LanguageOption = None,
    hermes_home: Annotated[Path | None, typer.Option(help=say("option.hermes_home"))] = None,
    claude_code_home: Annotated[Path | None, _home_of("claude_code")] = None,
    codex_home: Annotated[Path | None, _home_of("codex")] = None,
    openclaw_home: Annotated[Path | None, _home_of("openclaw")] = None,
    timezone: Annotated[str, typer.Option(help=say("option.timezone"), show_default=False)] = "",
    chat_url: Annotated[str, typer.Option(help=say("option.chat_url"), show_default=False)] = "",
    no_model: Annotated[bool, typer.Option("--no-model", help=say("option.no_model"))] = False,
    service: Annotated[bool | None, typer.Option(help=say("option.service"), show_default=False)] = None,
    connect: Annotated[bool | None, typer.Option(help=say("option.connect"), show_default=False)] = None,
    check: Annotated[bool, typer.Option(help=say("option.check"))] = True,
    force: Annotated[bool, typer.Option("--force", help=say("option.force"))] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help=say("option.yes"))] = False,
    **answers: str,
) -> None:
    from bot.setup.choices import Choices
    from bot.setup.wizard import SetupWizard

    given = {flag: value.strip() for flag, value in answers.items() if value.strip()}
    home = context.expanded(hermes_home) if hermes_home else None
    choices = Choices(given, chat_url, language, home, timezone, no_model, service, connect)
    others = {"claude_code": claude_code_home, "codex": codex_home, "openclaw": openclaw_home}
    choices.other_homes = {key: context.expanded(path).absolute() for key, path in others.items() if path}
    SetupWizard(context.file(), choices, asks=terminal.is_attended() and not yes).run(check=check, force=force)


def connect(remove: Annotated[bool, typer.Option("--remove", help=say("option.remove_plugin"))] = False) -> None:
    from bot.actions.connecting import connect_profiles, disconnect_profiles

    outcome = (disconnect_profiles if remove else connect_profiles)(context.engine())
    terminal.print_outcome(outcome.done, outcome.refused)
    raise typer.Exit(1 if outcome.refused else 0)


def doctor() -> None:
    from bot.setup.doctor import examine

    is_well = True
    for result in examine(context.engine(), context.file_in_use()):
        terminal.print_line(str(result))
        is_well = is_well and result.grade != "bad"
    raise typer.Exit(0 if is_well else 1)


def pair(summary: Annotated[bool, typer.Option("--summary", help=say("option.summary"))] = False) -> None:
    from bot.health import is_running
    from bot.setup import pairing

    engine = context.engine()
    pairing.print_code(engine, summary_only=summary)
    if not pairing.listening_channels(engine.settings):
        terminal.warn(say("cli.pair_no_chat"))
    elif not is_running(engine.store):
        terminal.warn(say("cli.pair_not_running"))


def owner(person: Annotated[str, typer.Argument(metavar="ID", help=say("option.person"))] = "") -> None:
    from bot.actions.owner import choose
    from bot.views import owner

    engine = context.engine()
    if person:
        choose(engine, person)
        terminal.print_line(owner.answer(engine))
    else:
        terminal.print_post(owner.card(engine))


def approvers(
    remove: Annotated[str | None, typer.Option(metavar="ID", help=say("option.remove"))] = None, as_json: AsJson = False
) -> None:
    from bot.setup.pairing import people_of

    people = people_of(context.engine())
    if remove:
        removed = {member.id for member in people.remove(remove)}
        terminal.warn(say("people.removed", ids=sorted(removed)))
    members = people.members()
    if as_json:
        terminal.print_json([member._asdict() for member in members])
    elif members:
        rows = [[each.id, each.name, say(f"channel.{each.channel}"), say(f"people.{each.role}")] for each in members]
        terminal.print_table(say("cli.approvers_headings"), rows)
    else:
        terminal.print_line(say("people.nobody"))
