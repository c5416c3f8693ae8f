"""Commands that read Hermes's logs."""

from typing import Annotated, Any

import typer

from bot.cli import context, terminal
from bot.cli.options import AsJson, Hours
from reflection.engine import Engine
from reflection.records import HOUR
from reflection.wording import say

SCAN_FIELDS = {"profile", "session", "kind", "tool", "tool_call_id", "fingerprint", "excerpt", "recovery"}


def scan(hours: Hours = None, as_json: AsJson = False) -> None:
    from reflection.evidence.incidents import incidents_in
    from reflection.scan import Scan

    engine = Engine(context.settings())
    since, reader = engine.clock() - (hours or engine.settings.window_hours) * HOUR, Scan(engine)
    with terminal.progress(say("progress.reading")):
        incidents: list[dict[str, Any]] = [
            incident.model_dump(include=SCAN_FIELDS, exclude={"recovery": {"signs"}})
            for profile in engine.profiles()
            for reading in reader.readings(profile, since)
            for incident in incidents_in(reading, with_moments=False)
        ]
    counts = {"sessions": reader.sessions, "messages": reader.messages}
    if as_json:
        return terminal.print_json({**counts, "incidents": incidents, "warnings": reader.warnings})
    if incidents:
        terminal.print_table(say("cli.scan_headings"), [_scan_row(incident) for incident in incidents])
    terminal.print_line(say("cli.scanned", incidents=len(incidents), **counts))
    for warning in reader.warnings:
        terminal.warn(warning)
    return None


def dream(
    hours: Hours = None,
    as_json: AsJson = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help=say("option.dry_run"))] = False,
    if_due: Annotated[bool, typer.Option("--if-due", help=say("option.if_due"))] = False,
) -> None:
    if dry_run:
        return _show_requests(hours, as_json)

    from bot import schedule
    from reflection import dream as night

    engine = context.engine()
    with terminal.progress(say("cli.waiting_for_dream")) as progress, night.one_at_a_time(engine):
        if if_due and not schedule.is_due(engine):  # asked under the lock: another dream may just have ended
            return terminal.print_json(None) if as_json else None
        report = night.dream(engine, hours, progress)
    if as_json:
        return terminal.print_json(report)
    terminal.print_line(report.summary)
    for warning in report.warnings:
        terminal.warn(warning)
    terminal.print_line(say("cli.dreamed", folder=engine.settings.reports), "dim")
    return None


def _show_requests(hours: int | None, as_json: bool) -> None:
    from reflection.dry_run import requests_of_a_dream

    requests = requests_of_a_dream(Engine(context.settings()), hours)
    if as_json:
        return terminal.print_json({"requests": requests})
    for each in requests:
        terminal.print_line(say("cli.would_send", to=each["to"], model=each["request"]["model"]), "bold")
        terminal.print_line(each["request"]["messages"][0]["content"] + "\n")
    return terminal.print_line(say("cli.dry_run", n=len(requests)), "bold")


def _scan_row(incident: dict[str, Any]) -> list[str]:
    worked = say("cli.then_worked", call=incident["recovery"]["calls"][-1][:200]) if incident["recovery"] else ""
    where = f"{incident['profile']}/{incident['session']}"
    return [say(f"kind.{incident['kind']}"), where, incident["tool"], f"{incident['excerpt']}\n{worked}".strip()]
