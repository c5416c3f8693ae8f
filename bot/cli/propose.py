"""Commands that make a new patch."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot import context, terminal
from bot.cli.decide import print_patch
from bot.cli.options import AsJson, PatchId
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.portable.stops import Rule
from reflection.records.patch import Patch
from reflection.records.stop import Stop
from reflection.wording import say

ProfileNames = Annotated[list[str] | None, typer.Option("--profile", metavar="NAME", help=say("option.profile"))]


Project = Annotated[str, typer.Option(metavar="DIR", help=say("option.project"), show_default=False)]
Person = Annotated[str, typer.Option(metavar="ID", help=say("option.person"), show_default=False)]
Until = Annotated[str, typer.Option(metavar="DATE", help=say("option.until"), show_default=False)]

Unless = Annotated[list[str] | None, typer.Option(metavar="WORDS", help=say("option.unless"))]
UnlessRan = Annotated[list[str] | None, typer.Option(metavar="WORDS", help=say("option.unless_ran"))]
UnlessSaid = Annotated[list[str] | None, typer.Option(metavar="WORDS", help=say("option.unless_said"))]
SinceEdit = Annotated[bool, typer.Option("--since-edit", help=say("option.since_edit"))]
StopCommands = Annotated[list[str] | None, typer.Option("--stop", metavar="WORDS", help=say("option.stop"))]
StopFiles = Annotated[list[str] | None, typer.Option("--stop-file", metavar="WORDS", help=say("option.stop_file"))]
StopTools = Annotated[list[str] | None, typer.Option("--stop-tool", metavar="WORDS", help=say("option.stop_tool"))]


def teach(
    words: Annotated[list[str], typer.Argument(help=say("option.lesson"))],
    profiles: ProfileNames = None,
    skill: Annotated[str, typer.Option(metavar="NAME", help=say("option.teach_skill"), show_default=False)] = "",
    project: Project = "",
    person: Person = "",
    until: Until = "",
    commands: StopCommands = None,
    files: StopFiles = None,
    tools: StopTools = None,
    unless: Unless = None,
    unless_ran: UnlessRan = None,
    since_edit: SinceEdit = False,
    unless_said: UnlessSaid = None,
    as_json: AsJson = False,
) -> None:
    from reflection.workshop import Workshop

    stop = _typed_stop(commands, files, tools, unless, unless_ran, since_edit, unless_said)
    engine = context.engine()
    choice = engine.scope_choice(project, person, until)
    engine.follow_files()
    chosen = engine.profiles_named(profiles or (["all"] if skill else []))
    with terminal.progress(say("progress.drafting")):
        teacher = Workshop(engine).teacher
        patch = teacher.teach(_typed(words), chosen, skill, choice, exactly=bool(profiles), stop=stop)
    _print_proposal(engine, patch, as_json)


def scope(
    patch: PatchId,
    profiles: ProfileNames = None,
    project: Project = "",
    person: Person = "",
    until: Until = "",
    as_json: AsJson = False,
) -> None:

    if not (profiles or project or person or until):
        raise BadSettings(say("scope.what"))
    engine = context.engine()
    chosen, choice = engine.profiles_named(profiles) if profiles else [], engine.scope_choice(project, person, until)
    engine.follow_files()
    changed = engine.scoper().change(patch, chosen, choice)
    _print_proposal(engine, changed, as_json)


def stop(
    patch: PatchId,
    commands: StopCommands = None,
    files: StopFiles = None,
    tools: StopTools = None,
    unless: Unless = None,
    unless_ran: UnlessRan = None,
    since_edit: SinceEdit = False,
    unless_said: UnlessSaid = None,
    remove: Annotated[bool, typer.Option("--remove", help=say("option.remove_stop"))] = False,
    as_json: AsJson = False,
) -> None:
    typed = _typed_stop(commands, files, tools, unless, unless_ran, since_edit, unless_said)
    if bool(typed) == remove:
        raise BadSettings(say("stop.what"))
    engine = context.engine()
    engine.follow_files()
    with terminal.progress(say("progress.trying")):
        changed = engine.stopper().change(patch, typed)
    _print_proposal(engine, changed, as_json)


def fix(
    issue: Annotated[str, typer.Argument(metavar="ISSUE", help=say("option.issue"))], as_json: AsJson = False
) -> None:
    from reflection.patches.sources.fixing import NoLessonMendsIt
    from reflection.workshop import Workshop

    engine = context.engine()
    engine.follow_files()
    engine.review.tidy()
    found = engine.store.issues.get(issue)
    try:
        with terminal.progress(say("progress.drafting")):
            patch = Workshop(engine).fixer.fix(found)
    except NoLessonMendsIt:
        if todo := engine.issue_views().todo(engine.store.issues.get(issue)):
            raise Refused(" ".join([say("fix.yours", id=found.id), *todo.split("\n")])) from None
        raise
    _print_proposal(engine, patch, as_json)


def share(
    project: Annotated[Path, typer.Argument(metavar="DIR", help=say("option.shared_project"))],
    file: Annotated[Literal["AGENTS.md", "CLAUDE.md"] | None, typer.Option(help=say("option.shared_file"))] = None,
    as_json: AsJson = False,
) -> None:
    engine = context.engine()
    engine.follow_files()
    _print_proposal(engine, engine.sharer().share(context.expanded(project).resolve(), file or ""), as_json)


def revise(
    patch: PatchId, wish: Annotated[list[str], typer.Argument(help=say("option.wish"))], as_json: AsJson = False
) -> None:
    from reflection.workshop import Workshop

    engine = context.engine()
    engine.follow_files()
    with terminal.progress(say("progress.drafting")):
        revised = Workshop(engine).reviser.revise(patch, _typed(wish))
    _print_proposal(engine, revised, as_json)


def import_(
    file: Annotated[Path, typer.Argument(help=say("option.import_file"), readable=False)],
    profiles: ProfileNames = None,
    as_json: AsJson = False,
) -> None:
    from reflection.patches.sources.importing import Refusal
    from reflection.report.patch_views import published

    engine = context.engine()
    try:
        result = engine.importer().import_file(context.expanded(file), engine.profiles_named(profiles or []))
    except Refused as refusal:
        if as_json:
            terminal.print_json({"accepted": [], "refused": [Refusal(position=0, reason=str(refusal))]})
        raise
    if as_json:
        terminal.print_json({"accepted": [*map(published, result.accepted)], "refused": result.refused})
    else:
        terminal.print_line(say("cli.imported", n=len(result.accepted), ids=[patch.id for patch in result.accepted]))
    for each in result.refused:
        terminal.warn(say("cli.refused", position=each.position, reason=each.reason))
    raise typer.Exit(1 if result.refused else 0)


def restore(
    backup: Annotated[int, typer.Argument(min=1, max=10**9, help=say("option.backup"))],
    profile: Annotated[str, typer.Option(metavar="NAME", help=say("option.backup_profile"))] = "all",
    as_json: AsJson = False,
) -> None:

    engine = context.engine()
    _print_proposal(engine, engine.restorer().restore(backup, engine.profiles_named([profile])), as_json)


def _print_proposal(engine: Engine, patch: Patch, as_json: bool) -> None:
    print_patch(engine, patch, as_json)
    if not as_json:
        terminal.print_line(say("cli.go_approve", number=patch.number), "dim")


def _typed_stop(*values: list[str] | bool | None) -> Stop | None:
    """The options' values, in the order of a rule's fields."""
    given = {name: value for name, value in zip(Rule._fields, values, strict=True) if value}
    stop = Stop.model_validate(given)
    if given and (not (stop.commands or stop.files or stop.tools) or (stop.since_edit and not stop.unless_ran)):
        raise BadSettings(say("stop.half"))
    return stop if given else None


def _typed(words: list[str]) -> str:
    return sys.stdin.read() if words == ["-"] else " ".join(words)
