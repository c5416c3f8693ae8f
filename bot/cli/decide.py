"""Commands that decide on patches."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import context, terminal
from bot.cli.options import AsJson, PatchId
from reflection.engine import Engine
from reflection.errors import Refused
from reflection.records.patch import Patch
from reflection.wording import say


def pending(as_json: AsJson = False) -> None:
    patches = _waiting(context.engine())
    if as_json:
        terminal.print_json(patches)
    elif patches:
        rows = [
            [p.id, p.skill, say(f"level.{p.confidence}"), p.suggested_change or p.reason or p.new_text[:80]]
            for p in patches
        ]
        terminal.print_table(say("cli.pending_headings"), rows)
    else:
        terminal.print_line(say("chat.none_waiting"))


def show(patch: PatchId, as_json: AsJson = False) -> None:
    engine = context.engine()
    _print(engine, engine.store.patch(patch), as_json)


def review() -> None:
    engine = context.engine()
    if not (patches := _waiting(engine)):
        terminal.print_line(say("chat.none_waiting"))
    for waiting in patches:
        patch = engine.store.patch(waiting.id)
        if patch.status != "pending":  # it was decided in chat meanwhile
            continue
        _print(engine, patch)
        answer = terminal.choose(say("cli.review_prompt"), ("a", "r", "s", "q"), default="s")
        if answer == "q":
            return
        try:
            if answer == "a":
                approve(patch.id)
            elif answer == "r":
                reject(patch.id, [terminal.ask(say("cli.reason_prompt"))])
        except Refused as refusal:
            terminal.warn(str(refusal))
        terminal.print_line("")


def approve(patch: PatchId) -> None:
    from reflection.patches.review import approve

    engine = context.engine()
    _conclude(engine, approve(engine, patch, context.who()))


def reject(
    patch: PatchId, reason: Annotated[list[str] | None, typer.Argument(help=say("option.reason"))] = None
) -> None:
    from reflection.patches.review import reject

    engine = context.engine()
    _conclude(engine, reject(engine, patch, context.who(), " ".join(reason or [])))


def undo(patch: PatchId) -> None:
    from reflection.patches.review import undo

    engine = context.engine()
    _conclude(engine, undo(engine, patch, context.who()))


def reopen(patch: PatchId) -> None:
    from reflection.patches.review import reopen

    engine = context.engine()
    _conclude(engine, reopen(engine, patch))


def revise(
    patch: PatchId, wish: Annotated[list[str], typer.Argument(help=say("option.wish"))], as_json: AsJson = False
) -> None:
    from reflection.llm.models import connect
    from reflection.patches.sources.revising import revise

    engine = context.engine()
    words = sys.stdin.read() if wish == ["-"] else " ".join(wish)
    with terminal.progress(say("progress.drafting")):
        revised = revise(engine, connect(engine.settings, engine.profiles(), engine.redact), patch, words)
    _print(engine, revised, as_json)


def import_(
    file: Annotated[Path, typer.Argument(help=say("option.import_file"), readable=False)],
    profile: Annotated[str | None, typer.Option(metavar="NAME", help=say("option.profile"))] = None,
    as_json: AsJson = False,
) -> None:
    from reflection.patches.sources.importing import Imported, Refusal, import_file

    engine = context.engine()
    try:
        result = import_file(engine, context.expanded(file), profile)
    except Refused as refusal:
        if as_json:
            terminal.print_json(Imported(refused=[Refusal(position=0, reason=str(refusal))]))
        raise
    if as_json:
        terminal.print_json(result)
    else:
        terminal.print_line(say("cli.imported", n=len(result.accepted), ids=[patch.id for patch in result.accepted]))
    for each in result.refused:
        terminal.warn(say("cli.refused", position=each.position, reason=each.reason))
    raise typer.Exit(1 if result.refused else 0)


def restore(
    backup: Annotated[int, typer.Argument(min=1, max=10**9, help=say("option.backup"))], as_json: AsJson = False
) -> None:
    from reflection.patches.sources.unlearning import restore

    engine = context.engine()
    _print(engine, restore(engine, backup), as_json)


def _waiting(engine: Engine) -> list[Patch]:
    from reflection.patches.review import tidy, waiting

    tidy(engine)
    return waiting(engine)


def _print(engine: Engine, patch: Patch, as_json: bool = False) -> None:
    from bot.chat.cards import patch_card
    from reflection.patches.review import mark_shown

    if as_json:
        terminal.print_json(patch)
    else:
        terminal.print_post(patch_card(engine, patch))
        mark_shown(engine, patch.id)


def _conclude(engine: Engine, patch: Patch) -> None:
    """Exits 1 if some copy could not be written, so that a script notices."""
    from bot.chat.cards import outcome

    words = f"{patch.id} {outcome(engine, patch) or say('outcome.pending')}"
    if patch.status == "applied" and any(target.problem for target in patch.targets_that_are("pending", "applied")):
        raise Refused(words)
    terminal.print_line(words)
