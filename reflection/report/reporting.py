"""Ends a dream: its report, its two files, and the event that takes it to chat."""

import json
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

from reflection.engine import Engine
from reflection.files import pitfalls
from reflection.issues import tracking
from reflection.llm.models import Models
from reflection.patches import review
from reflection.records.issue import Issue
from reflection.records.report import Event, Finding, Report
from reflection.report.summary import News, scorecard
from reflection.window import Window
from reflection.wording import say


def struck_in(engine: Engine, window: Window, profiles: list[str] | None = None) -> Counter[str]:
    """How often each issue struck in the window. A loop of failed calls is not counted on top of the calls."""
    earliest, struck = min(window.since.values()), Counter[str]()
    for issue in engine.store.issues():
        strikes = engine.store.strikes(issue) if issue.last_seen > earliest else []
        inside = [s for s in strikes if window.holds(s.profile, s.at) and (profiles is None or s.profile in profiles)]
        if inside:
            struck[issue.id] = sum(strike.kind == issue.kind for strike in inside) or len(inside)
    return struck


def issues_in(engine: Engine, window: Window) -> list[Issue]:
    struck = struck_in(engine, window)
    return [issue for issue in engine.store.issues() if issue.id in struck]


def publish(engine: Engine, window: Window, models: Models, fresh: list[Finding], left_in_hermes: int) -> Report:
    store, today = engine.store, engine.clock.day(window.until)
    issues, struck = store.issues(), struck_in(engine, window)
    drafted = [
        patch for patch in store.patches() if patch.source != "import" and engine.clock.day(patch.created) >= today
    ]
    metrics = window.metrics(list(window.since))
    metrics.patches_drafted = sum(patch.created >= window.until for patch in drafted)
    metrics.patches_waiting = len(review.waiting(engine))
    metrics.left_in_hermes_queue, metrics.tokens = left_in_hermes, models.budget.spent
    status = "partial" if models.status == "ok" and window.is_all_unsent else models.status
    news = News(today, metrics, status, len(window.broken), issues, struck, fresh, window.until)
    summary, mentioned = news.summary()
    shared = summary if engine.settings.summary_profiles == ["all"] else _shared(engine, window, news)
    findings = list({each.title: each for each in store.findings(min(window.since.values()))}.values())
    known = [issue for issue in issues if issue.first_dream < window.until and issue.is_fault]
    report = Report(
        date=today,
        summary=summary,
        model_status=status,
        errors=[issue for issue in issues if issue.id in struck and issue.is_fault],
        optimizations=[finding for finding in findings if finding.principle is None],
        alignments=[finding for finding in findings if finding.principle is not None],
        tracking=[issue for issue in known if not tracking.is_dormant(issue, window.until)],
        metrics=metrics,
        warnings=[*window.warnings, *models.warnings],
    )
    name = today.replace("-", "")
    patches = {"format": 1, "patches": [patch.model_dump(mode="json") for patch in drafted]}
    _write(engine.settings.reports / f"patches_{name}.json", patches)
    _write(engine.settings.reports / f"dream_{name}.json", report.model_dump(mode="json"))
    with store.transaction():
        store.save_dream(report, window.until)
        for each in mentioned:
            with store.editing(each.id) as issue:
                issue.mentioned, issue.announced = window.until, each.status
        event = Event(kind="dream", report=report, text=shared, scorecard=_scorecard(engine, today))
        store.announce(event, engine.clock.now())
        _ask_to_load_pitfalls(engine)
    return report


def _shared(engine: Engine, window: Window, news: News) -> str:
    """The summary for chats that get nothing else. Of the profiles that they may not hear of, it holds no text."""
    profiles = [name for name in window.since if name in engine.settings.summary_profiles]
    return replace(
        news,
        metrics=window.metrics(profiles),
        unread=len(window.broken.intersection(profiles)),
        issues=[
            issue if set(issue.profiles) <= set(profiles) else issue.model_copy(update={"title": issue.label})
            for issue in news.issues
            if not set(issue.profiles).isdisjoint(profiles)
        ],
        struck=struck_in(engine, window, profiles),
        findings=[finding for finding in news.findings if all(quote.profile in profiles for quote in finding.evidence)],
    ).summary()[0]


def _scorecard(engine: Engine, today: str) -> str:
    """Once in every seventh day from the first dream, or at the first dream after a missed one."""
    week = (date.fromisoformat(today) - date.fromisoformat(engine.store.nights()[0].date)).days // 7
    if week <= engine.store.note("scorecard_week", 0):
        return ""
    engine.store.set_note("scorecard_week", week)
    return scorecard(engine)


def _ask_to_load_pitfalls(engine: Engine) -> None:
    """A lesson does nothing until its skill is loaded. Asked once for each profile."""
    asked = engine.store.note("asked_to_load_pitfalls", [])
    lessons = [patch for patch in engine.store.patches("applied") if patch.preamble]
    having = {target.profile for patch in lessons for target in patch.targets_that_are("applied")}
    lacking = [p.name for p in engine.profiles() if p.name in having - set(asked) and not pitfalls.is_loaded_by(p)]
    if lacking:
        notice = Event(kind="notice", text=say("pitfalls.todo", profiles=lacking), quoted=say("pitfalls.soul_line"))
        engine.store.announce(notice, engine.clock.now())
        engine.store.set_note("asked_to_load_pitfalls", asked + lacking)


def _write(path: Path, value: object) -> None:
    """Whoever reads the folder never sees half a file."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(".partial")
    partial.touch(mode=0o600)
    partial.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    partial.replace(path)
