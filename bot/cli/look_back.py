"""Commands about issues, and about what has happened so far."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import context, terminal
from bot.cli.options import AsJson, IssueId
from reflection.records.issue import Issue
from reflection.wording import say


def issues(as_json: AsJson = False) -> None:
    every = context.engine().store.issues()
    if as_json:
        terminal.print_json(every)
    elif every:
        terminal.print_table(say("cli.issues_headings"), [_row(issue) for issue in every])
    else:
        terminal.print_line(say("digest.no_issues"))


def why(name: Annotated[str, typer.Argument(metavar="ID", help=say("option.why"))]) -> None:
    from bot.chat import digests

    terminal.print_post(digests.why(context.engine(), name))


def done(issue: IssueId) -> None:
    from reflection.issues.tracking import mark_done

    terminal.print_line(say("issue.done", id=mark_done(context.engine(), issue).id))


def mute(issue: IssueId) -> None:
    from reflection.issues.tracking import set_muted

    terminal.print_line(say("issue.mute", id=set_muted(context.engine(), issue, muted=True).id))


def unmute(issue: IssueId) -> None:
    from reflection.issues.tracking import set_muted

    terminal.print_line(say("issue.unmute", id=set_muted(context.engine(), issue, muted=False).id))


def history(skill: Annotated[str, typer.Argument(help=say("option.skill"), show_default=False)] = "") -> None:
    from bot.chat import digests

    terminal.print_post(digests.history(context.engine(), skill, limit=None))


def report(out: Annotated[Path | None, typer.Option(metavar="FILE", help=say("option.out"))] = None) -> None:
    from bot.page import render

    engine = context.engine()
    page = render(engine)
    path = context.expanded(out) if out else engine.settings.state_dir / "report.html"
    path.touch(mode=0o600)
    path.write_text(page, encoding="utf-8")
    terminal.print_line(str(path))


def status(as_json: AsJson = False) -> None:
    from bot.chat import digests

    if as_json:
        terminal.print_json(digests.status_of(context.engine()))
    else:
        terminal.print_post(digests.status(context.engine()))


def _row(issue: Issue) -> list[object]:
    status = say("issue.muted") if issue.muted else say(f"status.{issue.status}")
    figures = f"{issue.before} → {issue.after}" if issue.after and issue.after.chances else issue.before
    return [issue.id, status, issue.count, figures, issue.title]
