"""Commands about what has happened so far."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from bot import context, terminal
from bot.cli.options import AsJson
from reflection.errors import BadSettings
from reflection.records.issue import Issue
from reflection.report.titles import title_of
from reflection.wording import say


def issues(as_json: AsJson = False) -> None:
    engine = context.engine()
    every, views = engine.store.issues.every(), engine.issue_views()
    if as_json:
        terminal.print_json([*map(views.published, every)])
    elif every:
        terminal.print_table(say("cli.issues_headings"), [_row(issue, views.status(issue)) for issue in every])
    else:
        terminal.print_line(say("digest.no_issues"))


def why(words: Annotated[list[str], typer.Argument(metavar="ID|WORDS", help=say("option.why"))]) -> None:
    from bot.views import digests

    terminal.print_post(digests.why(context.engine(), " ".join(words)))


def lessons(as_json: AsJson = False) -> None:
    from bot.views import digests

    engine = context.engine()
    for warning in engine.follow_files():
        terminal.warn(warning)
    if as_json:
        views = engine.lesson_views()
        terminal.print_json([views.published(lesson) for lesson in views.learnt()])
    else:
        terminal.print_post(digests.lessons(engine, limit=None, undo="dreambot undo"))


def history(skill: Annotated[str, typer.Argument(help=say("option.skill"), show_default=False)] = "") -> None:
    from bot.views.history import history

    terminal.print_post(history(context.engine(), skill, limit=None))


def report(out: Annotated[Path | None, typer.Option(metavar="FILE", help=say("option.out"))] = None) -> None:
    from bot.page import render

    engine = context.engine()
    with suppress(BadSettings):  # a home that is missing is no reason to hide what is known
        engine.review.tidy()
        engine.follow_files()
    page = render(engine)
    path = context.expanded(out) if out else engine.settings.state_dir / "report.html"
    path.touch(mode=0o600)
    path.write_text(page, encoding="utf-8")
    terminal.print_line(str(path))


def status(as_json: AsJson = False) -> None:
    from bot.views.status import facts_of, status

    if as_json:
        terminal.print_json(facts_of(context.engine()))
    else:
        terminal.print_post(status(context.engine()))


def _row(issue: Issue, status: str) -> list[object]:
    return [issue.id, say("issue.muted") if issue.muted else status, issue.counts.times, title_of(issue)]
