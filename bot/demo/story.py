"""Tells the demo: a lesson is taught once for two agents, a call is stopped, and a later night gives its verdicts."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bot import terminal
from bot.demo.weeks import TwoWeeks
from bot.views import cards
from reflection.engine import Engine
from reflection.records.issue import Issue, Tally
from reflection.records.patch import Patch
from reflection.report.titles import title_of
from reflection.wording import can_say, say

ATTEMPTS = ("git commit -m step-c", "make lint", "git commit -m step-c")


def tell() -> None:
    with TemporaryDirectory(prefix="dreambot-demo-") as folder:
        weeks = TwoWeeks(Path(folder))
        engine = weeks.engine
        _heading("teach")
        lesson = weeks.teach()
        terminal.print_post(cards.patch_card(engine, lesson))
        _decide(engine, lesson)
        _heading("stop")
        for command in ATTEMPTS:
            is_stopped = weeks.claude_code.stops(command)
            terminal.print_line(say("demo.stopped" if is_stopped else "demo.ran", command=command, lesson=lesson.words))
        _heading("morning")
        terminal.print_line(weeks.first().summary + "\n")
        for patch in engine.store.patches.that_are("pending"):
            terminal.print_line(f"{patch.id} · {patch.suggested_change}")
            _decide(engine, patch)
        _heading("later_night")
        weeks.second()
        _show_verdicts(engine)
    terminal.print_line("\n" + say("demo.next"), "dim")


def _decide(engine: Engine, patch: Patch) -> None:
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
