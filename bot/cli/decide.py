"""Commands that decide on patches and issues."""

import sys
from typing import Annotated

import typer

from bot import context, terminal
from bot.actions import decisions
from bot.cli.options import AsJson, IssueIds, PatchId, PatchIds
from bot.ids import parse_ids
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.records.patch import Patch
from reflection.wording import cut, say


def pending(as_json: AsJson = False) -> None:
    from reflection.report.patch_views import published

    patches = _waiting(context.engine())
    if as_json:
        terminal.print_json([*map(published, patches)])
    elif patches:
        terminal.print_table(say("cli.pending_headings"), [_row(patch) for patch in patches])
    else:
        terminal.print_line(say("chat.none_waiting"))


def show(patch: PatchId, as_json: AsJson = False) -> None:
    engine = context.engine()
    print_patch(engine, engine.store.patches.get(patch), as_json)


def review() -> None:
    engine = context.engine()
    if not (patches := _waiting(engine)):
        terminal.print_line(say("chat.none_waiting"))
    for waiting in patches:
        patch = engine.store.patches.get(waiting.id)
        if patch.status != "pending":  # it was decided in chat meanwhile
            continue
        print_patch(engine, patch)
        if patch.stop and not patch.stop_for:
            answer = terminal.choose(say("cli.review_prompt_stop"), ("a", "w", "r", "s", "q"), default="s")
        else:
            answer = terminal.choose(say("cli.review_prompt"), ("a", "r", "s", "q"), default="s")
        if answer == "q":
            return
        try:
            if answer in ("a", "w"):
                approve([patch.id], no_stop=answer == "w")
            elif answer == "r":
                reject([f"{patch.id}:", terminal.ask(say("cli.reason_prompt"))])
        except Refused as refusal:
            terminal.warn(str(refusal))
        terminal.print_line("")


def approve(
    patches: PatchIds, no_stop: Annotated[bool, typer.Option(decisions.NO_STOP, help=say("option.no_stop"))] = False
) -> None:
    _decide("approve", patches, with_stop=not no_stop)


def reject(words: Annotated[list[str], typer.Argument(metavar="ID... [REASON]", help=say("option.reject"))]) -> None:
    # In `reject 3 "4 steps are too many"`, the quotes say what a colon would: 4 is not an id.
    is_quoted_reason = len(words) == 2 and " " in words[1] and not words[0].endswith(":")
    _decide("reject", [": ".join(words)] if is_quoted_reason else words)


def undo(patches: PatchIds) -> None:
    _decide("undo", patches)


def reopen(patches: PatchIds) -> None:
    _decide("reopen", patches)


def done(issues: IssueIds) -> None:
    _decide("done", issues)


def mute(issues: IssueIds) -> None:
    _decide("mute", issues)


def unmute(issues: IssueIds) -> None:
    _decide("unmute", issues)


def forget(
    issue: Annotated[str, typer.Argument(metavar="ISSUE", help=say("option.issue"), show_default=False)] = "",
    session: Annotated[str, typer.Option(metavar="ID", help=say("option.session"), show_default=False)] = "",
) -> None:
    from reflection.dream import one_at_a_time
    from reflection.forgetting.choosing import forget_issue, forget_session
    from reflection.study.passages import Logs

    if bool(issue) == bool(session):
        raise BadSettings(say("forget.what"))
    engine = context.engine()
    erase = forget_issue if issue else forget_session
    with terminal.progress(say("forget.working")), one_at_a_time(engine), engine.journal.locked():
        logs = Logs(engine.scanner(), engine.profiles())
        lessons = erase(engine.store, logs, issue or session, engine.settings.reports, engine.clock.now())
    terminal.print_line(say("forget.done"))
    if lessons:
        terminal.print_line(say("forget.lessons", ids=[lesson.id for lesson in lessons]))


def check(subject: str) -> None:
    """For the service, which leaves slow work to a child: what the agent says of a to-do or a settings patch."""
    terminal.print_json(_ask_the_agent(context.engine(), subject))


def print_patch(engine: Engine, patch: Patch, as_json: bool = False) -> None:
    from bot.views.cards import patch_card
    from reflection.report.patch_views import published

    if as_json:
        terminal.print_json(published(patch))
    else:
        terminal.print_post(patch_card(engine, patch))
        engine.review.mark_shown(patch.id)


def _row(patch: Patch) -> list[str]:
    from reflection.report.patch_views import HEADLINE_CHARS, name_of

    change = patch.suggested_change or patch.reason or cut(patch.gist, HEADLINE_CHARS)
    return [patch.id, name_of(patch), say(f"level.{patch.confidence}"), change]


def _waiting(engine: Engine) -> list[Patch]:
    engine.review.tidy()
    return engine.review.waiting()


def _decide(verb: str, words: list[str], *, with_stop: bool = True) -> None:
    """Checks every id before it touches one. Exits 1 if some copy could not be written, so that a script notices."""
    engine = context.engine()
    names, reason = parse_ids(" ".join(words), decisions.id_kind_of(verb), with_text=verb == "reject")
    untried = decisions.checked(engine, verb, names, reason)
    try:
        while untried:
            terminal.print_line(_decide_one(engine, verb, untried.pop(0), reason, with_stop=with_stop))
    except Refused as refusal:
        raise Refused(f"{refusal}\n{say('ids.untried', ids=untried)}" if untried else str(refusal)) from None


def _decide_one(engine: Engine, verb: str, name: str, reason: str, *, with_stop: bool) -> str:
    if verb == "done" and (wrong := _ask_the_agent(engine, name)):
        raise Refused(f"{say('settings_patch.still_wrong', id=name)}\n{wrong}")
    decided = decisions.decide(engine, verb, name, context.who(), reason, with_stop=with_stop)
    said = f"{decided.line}\n{_ask_the_agent(engine, name)}" if decided.needs_check else decided.line
    if decided.has_problem:
        raise Refused(said)
    return said


def _ask_the_agent(engine: Engine, subject: str) -> str:
    """Asks the agent: for an issue, what is still wrong; for a settings patch, what came of it."""
    if subject.startswith("issue"):
        return engine.set_ups().what_is_still_wrong(engine.store.issues.get(subject))
    return "\n".join(engine.set_ups().after_approval(engine.store.patches.get(subject)))


def understand(audience: str) -> None:
    """For the service, which leaves slow work to a child: the command that the message on standard input asks for."""
    from reflection.privacy.audience import Audience
    from reflection.understanding import meaning_of

    terminal.print_json(meaning_of(context.engine(), sys.stdin.read(), Audience[audience])._asdict())
