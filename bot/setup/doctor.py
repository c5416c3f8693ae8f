"""Checks each part and says how to mend it. It posts nothing, and leaves a running service's connections alone."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bot import health, schedule
from bot.channels import connect_all, refuse_shared_credentials
from bot.channels.base import Channel, Evicted, TryLater, Undeliverable
from bot.settings import BotSettings
from bot.setup.pairing import listening_channels, people_of
from reflection.agents.set_up import CheckResult, Grade
from reflection.engine import Engine
from reflection.errors import BadSettings, Refused
from reflection.llm.client import NoAnswer, Prompt
from reflection.llm.models import Models
from reflection.privacy.redact import Redactor
from reflection.records.base import HOUR
from reflection.wording import say

MIN_FREE_BYTES = 100_000_000
PLUGIN_GRADES: dict[str, Grade] = {"live": "good", "failing": "bad", "unheard": "bad"}  # it is optional


class Pong(BaseModel):
    ok: bool


def examine(engine: Engine[BotSettings], config: Path | None) -> Iterator[CheckResult]:
    yield from _files(engine, config)
    try:
        models = Models(engine.settings, engine.profiles(), engine.redact)
        yield from _profiles(engine, models)
        for agent in engine.settings.agents:
            yield from agent.checkup()
        yield from _outages(engine)
        yield from _owner(engine)
        yield from try_models(engine, models)
        yield from channels(engine)
    except BadSettings as error:
        yield CheckResult("bad", str(error))
    yield from _approvers(engine)
    if health.is_running(engine.store):
        upcoming = engine.clock.local(max(schedule.next_dream(engine), engine.clock.now()))
        yield CheckResult("good", say("doctor.running", time=f"{upcoming:%Y-%m-%d %H:%M}", zone=engine.clock.zone))
    else:
        yield CheckResult("warning", say("digest.not_running"))


def channels(engine: Engine[BotSettings]) -> list[CheckResult]:
    """Tries each channel. While the service runs, returns its view instead: a second connection would evict it."""
    settings = engine.settings
    refuse_shared_credentials(settings, engine.all_profiles())
    if not settings.channels:
        return [CheckResult("warning", say("doctor.no_channel"))]
    if health.is_running(engine.store):
        problems = health.of_channels(engine.store, settings.channels)
        return [_channel(name, problem) for name, problem in problems.items()]
    return asyncio.run(_try_channels(connect_all(settings, engine.store), engine.redact))


async def _try_channels(channels: list[Channel[Any]], redact: Redactor) -> list[CheckResult]:
    results = []
    for channel in channels:
        try:
            if await channel.check():
                results.append(_channel(channel.name, None))
            else:
                results.append(CheckResult("warning", say("doctor.untried", channel=say(f"channel.{channel.name}"))))
        except (TryLater, Undeliverable, Evicted) as error:
            results.append(_channel(channel.name, redact(str(error))))
    return results


def _channel(name: str, problem: str | None) -> CheckResult:
    words = say("doctor.channel", channel=say(f"channel.{name}"), state=problem or say("doctor.works"))
    return CheckResult("bad" if problem else "good", words)


def _files(engine: Engine[BotSettings], config: Path | None) -> Iterator[CheckResult]:
    if config:
        yield CheckResult("good", say("doctor.settings", path=config))
    else:
        yield CheckResult("warning", say("doctor.no_settings"))
    if config and (env := config.with_name(".env")).exists() and env.stat().st_mode & 0o077:
        yield CheckResult("bad", say("doctor.env_open", path=env))
    folder = engine.settings.state_dir
    if engine.store.value("PRAGMA quick_check") != "ok":
        yield CheckResult("bad", say("cli.database_damaged", path=engine.store.path))
    elif shutil.disk_usage(folder).free < MIN_FREE_BYTES:
        yield CheckResult("bad", say("doctor.disk", path=folder))
    else:
        yield CheckResult("good", say("doctor.state", path=folder))
    reports = engine.settings.reports
    nearest = next(path for path in (reports, *reports.parents) if path.exists())
    if not os.access(nearest, os.W_OK):
        yield CheckResult("bad", say("doctor.reports_locked", path=reports))


def _profiles(engine: Engine[BotSettings], models: Models) -> Iterator[CheckResult]:
    for profile in engine.profiles():
        scan = engine.scanner()
        recent = scan.transcripts(profile, engine.clock.now() - engine.settings.window_hours * HOUR)
        unsent = {each.session for each, _ in recent if not models.endpoint_that_saw(profile.name, each.routes)}
        skills = list(profile.skills)
        if scan.warnings:
            yield CheckResult("bad", say("doctor.log_broken", warning=scan.warnings[0]))
        elif not profile.has_log():
            yield CheckResult(
                "warning", say("doctor.no_log", profile=profile.name, path=profile.home, agent=profile.agent)
            )
        else:
            counts = {"sessions": scan.sessions, "skills": len(skills)}
            yield CheckResult("good", say("doctor.profile", profile=profile.name, **counts))
        if unsent and engine.settings.model is None and models.of(profile.name):
            yield CheckResult("warning", say("scan.held_elsewhere", n=len(unsent), total=scan.sessions))
        if profile.home.exists() and os.geteuid() not in (0, profile.home.stat().st_uid):  # root can hand a file over
            yield CheckResult("warning", say("doctor.other_owner", path=profile.home))
        if locked := [path for path in skills if not os.access(path.resolve().parent, os.W_OK)]:
            yield CheckResult("warning", say("doctor.read_only", n=len(locked), path=locked[0]))
        plugin = profile.plugin_state()
        grade = PLUGIN_GRADES.get(plugin.status, "warning")
        yield CheckResult(grade, say("plugin.in_profile", profile=profile.name, words=plugin.describe()))


def _outages(engine: Engine[BotSettings]) -> Iterator[CheckResult]:
    for profile in engine.profiles():
        try:
            for outage in profile.outages(engine.clock.now()):
                title = say(f"label.{outage.cause}", name=outage.name)
                words = engine.redact.one_line(f"{title}: {outage.detail}" if outage.detail else title, 400)
                yield CheckResult("bad", say("plugin.in_profile", profile=profile.name, words=words))
        except Refused as problem:
            yield CheckResult("warning", str(problem))


def _owner(engine: Engine[BotSettings]) -> Iterator[CheckResult]:
    if engine.owners().candidates():
        yield CheckResult("warning", say("owner.unknown"))


def try_models(engine: Engine[BotSettings], models: Models) -> Iterator[CheckResult]:
    if engine.settings.model == "none":
        yield CheckResult("warning", say("doctor.no_model"))
    for profile in engine.profiles():
        if not models.of(profile.name) and profile.name in models.missing:
            yield CheckResult("bad", models.missing[profile.name])
    for model in models:
        try:
            model.ask_to_fit(lambda _: Prompt("Reply in JSON.", 'Reply with the JSON object {"ok": true}.'), Pong)
            yield CheckResult("good", say("doctor.model", name=model.name))
        except NoAnswer as problem:
            yield CheckResult("bad", say("doctor.model_failed", problem=str(problem).rstrip(".。")))


def _approvers(engine: Engine[BotSettings]) -> Iterator[CheckResult]:
    approved = {member.channel for member in people_of(engine).members() if member.role == "approver"}
    for name in listening_channels(engine.settings):
        if name not in approved:
            yield CheckResult("warning", say("doctor.no_approver", channel=say(f"channel.{name}")))
