"""Tells the demo: faults are found, two patches are decided, and a later night gives its verdicts."""

from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten

from bot import terminal
from bot.demo.weeks import TwoWeeks
from bot.views import cards, digests
from reflection.engine import Engine
from reflection.records.issue import Issue, Tally
from reflection.records.patch import Patch
from reflection.report.titles import title_of
from reflection.wording import can_say, say

EXCERPT_CHARS = 76


def tell() -> None:
    with TemporaryDirectory(prefix="dreambot-demo-") as folder:
        weeks = TwoWeeks(Path(folder))
        engine = weeks.engine

        _heading("first_night")
        summary = weeks.first().summary
        _show_faults(engine)

        _heading("morning")
        terminal.print_line(summary)
        for patch in engine.store.patches.that_are("pending"):
            _decide(engine, patch)

        _heading("later_night")
        terminal.print_line(weeks.second().summary + "\n")
        _show_verdicts(engine)
        if engine.lesson_views().learnt():
            _heading("lessons")
            terminal.print_post(digests.lessons(engine))
    terminal.print_line("\n" + say("demo.next"), "dim")


def _show_faults(engine: Engine) -> None:
    for number, issue in enumerate(_commonest_first(engine), 1):
        terminal.print_line(f"{number}. {title_of(issue)} · {engine.issue_views().how_often(issue)}", "bold")
        terminal.print_line("   " + shorten(issue.evidence[0].excerpt, EXCERPT_CHARS, placeholder=" …"), "cyan")
    terminal.print_line("\n" + say("demo.two_patches"))


def _decide(engine: Engine, patch: Patch) -> None:
    terminal.print_line("")
    terminal.print_post(cards.patch_card(engine, patch))
    if not terminal.is_attended():
        patch = engine.review.approve(patch.id, by=say("demo.itself"))
    elif terminal.confirm(say("demo.approve")):
        patch = engine.review.approve(patch.id, by=say("demo.you"))
    else:
        patch = engine.review.reject(patch.id, by=say("demo.you"))
    terminal.print_line(engine.patch_views().outcome(patch), "bold")


def _show_verdicts(engine: Engine) -> None:
    """Then a line on what each of the verdicts that were reached means."""
    verdicts = {title_of(issue): issue.verdict for issue in _commonest_first(engine)}
    rows = [
        [title, _failed(verdict.before), _failed(verdict.after), say(f"status.{verdict.status}")]
        for title, verdict in verdicts.items()
    ]
    terminal.print_table(say("demo.verdict_headings"), rows)
    meanings = dict.fromkeys(f"demo.{verdict.status}" for verdict in verdicts.values())
    terminal.print_line("\n" + "\n".join(map(say, filter(can_say, meanings))))


def _failed(tally: Tally | None) -> str:
    return say("demo.failed", tally=tally) if tally and tally.chances else "–"


def _commonest_first(engine: Engine) -> list[Issue]:
    return sorted(engine.store.issues.notable(), key=lambda issue: -issue.counts.episodes)


def _heading(name: str) -> None:
    terminal.print_line(f"\n── {say(f'demo.{name}')} ──\n", "bold magenta")
