"""Commands that read the agent's logs."""

from functools import partial
from typing import Annotated, Any

import typer

from bot import context, terminal
from bot.cli.options import AsJson, Hours
from reflection.records.base import HOUR
from reflection.records.report import Report
from reflection.wording import say

SCAN_FIELDS = {"profile", "session", "kind", "tool", "tool_call_id", "fingerprint"}


def scan(
    hours: Hours = None,
    as_json: AsJson = False,
    recoveries: Annotated[bool, typer.Option("--recoveries", help=say("option.recoveries"))] = False,
) -> None:
    from bot.engine import BotEngine
    from reflection.detect.incidents import IncidentFinder
    from reflection.report.quotes import evidence_line

    engine = BotEngine(context.settings())
    since = engine.clock.now() - (hours or engine.settings.window_hours) * HOUR
    scanner = engine.scanner()
    recoveries = recoveries or not as_json
    fields = SCAN_FIELDS | {"recovery"} if recoveries else SCAN_FIELDS
    finder = partial(IncidentFinder, with_context=False, with_recoveries=recoveries)
    with terminal.progress(say("progress.counting")):
        incidents = [
            incident.model_dump(include=fields)
            | {"excerpt": evidence_line(incident), "speaker": incident.speaker and incident.speaker.label}
            for profile in engine.profiles()
            for transcript, redact in scanner.transcripts(profile, since)
            for incident in finder(transcript, redact).incidents()
        ]
    counts = {"sessions": scanner.sessions, "messages": scanner.messages}
    if as_json:
        terminal.print_json({**counts, "incidents": incidents, "warnings": scanner.warnings})
        return
    if incidents:
        terminal.print_table(say("cli.scan_headings"), [_scan_row(incident) for incident in incidents])
    terminal.print_line(say("cli.scanned", incidents=len(incidents), **counts))
    for warning in scanner.warnings:
        terminal.warn(warning)


def dream(
    hours: Hours = None,
    as_json: AsJson = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help=say("option.dry_run"))] = False,
    if_due: Annotated[bool, typer.Option("--if-due", help=say("option.if_due"))] = False,
) -> None:
    if dry_run:
        _show_requests(hours, as_json)
        return
    report = _dream(hours, if_due=if_due)
    if as_json:
        terminal.print_json(report)
    elif report:
        terminal.print_line(report.summary)
        for warning in report.warnings:
            terminal.warn(warning)
        terminal.print_line(say("cli.dreamed", folder=context.settings().reports), "dim")
        if report.metrics.patches_waiting:
            terminal.print_line(say("cli.go_review"), "dim")


def _dream(hours: int | None, *, if_due: bool) -> Report | None:
    from bot import schedule
    from reflection import dream as night

    engine = context.engine()
    with terminal.progress(say("cli.waiting_for_dream")) as progress, night.one_at_a_time(engine):
        if if_due and not schedule.is_due(engine):  # asked under the lock: another dream may just have ended
            return None
        return night.dream(engine, hours, progress)


def _show_requests(hours: int | None, as_json: bool) -> None:
    from bot.engine import BotEngine
    from reflection.dry_run import requests_of_a_dream

    with terminal.progress(say("progress.reading")):
        requests = requests_of_a_dream(BotEngine(context.settings()), hours, terminal.warn)
    if as_json:
        terminal.print_json({"requests": requests})
        return
    for each in requests:
        terminal.print_line(say("cli.would_send", to=each["to"], model=each["request"]["model"]), "bold")
        for message in each["request"]["messages"]:
            terminal.print_line(message["content"] + "\n")
    terminal.print_line(say("cli.dry_run", n=len(requests)), "bold")


def _scan_row(incident: dict[str, Any]) -> list[str]:
    worked = say("cli.then_worked", call=incident["recovery"]["calls"][-1][:200]) if incident["recovery"] else ""
    where = f"{incident['profile']}/{incident['session']}"
    what = f"{incident['speaker']}: {incident['excerpt']}" if incident["speaker"] else incident["excerpt"]
    return [say(f"kind.{incident['kind']}"), where, incident["tool"], f"{what}\n{worked}".strip()]
