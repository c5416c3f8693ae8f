"""Where Hermes is not doing its work at all: jobs that fail or stand still, and chats that get no answer."""

import sqlite3
from collections.abc import Iterator
from itertools import takewhile

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.log.sessions import unanswered_in
from reflection.agents.hermes.set_up.cron import Job, jobs_of, last_answers, time_of
from reflection.errors import Refused
from reflection.records.base import DAY, HOUR
from reflection.records.incident import Cause, Outage
from reflection.wording import say

OVERDUE = 2 * HOUR  # a run that is under way, or a restart, explains less
ONE_OFF_MATTERS = 7 * DAY  # a job that runs once gets no second chance to work
EMPTY_RUNS, RUNS_LOOKED_AT = 3, 30
UNANSWERED_MESSAGES, PATIENCE = 2, 600


def outages_of(home: HermesHome, now: float) -> list[Outage]:
    """Raises Refused if that cannot be known."""
    found = [outage for job in jobs_of(home) if (outage := _outage_of(home, job, now))]
    return [*found, *_unanswered_chats(home, now)]


def _outage_of(home: HermesHome, job: Job, now: float) -> Outage | None:
    def outage(cause: Cause, detail: str | None) -> Outage:
        return Outage(cause, job.id, job.name or job.id, detail or "", latest=job.last_run_at or "")

    has_just_ended = job.state == "completed" and now - (time_of(job.last_run_at) or 0) < ONE_OFF_MATTERS
    if not (job.is_running or has_just_ended):
        return None
    if job.is_running and (job.state == "error" or (time_of(job.next_run_at) or now) < now - OVERDUE):
        return outage(Cause.JOB_STALLED, job.next_run_at or job.last_error)
    if job.last_status not in (None, "ok"):
        return outage(Cause.JOB_FAILS, job.last_error)
    if job.last_delivery_error:
        return outage(Cause.JOB_UNDELIVERED, job.last_delivery_error)
    if job.is_running and _produces_nothing(last_answers(home, job, RUNS_LOOKED_AT)):
        return outage(Cause.JOB_EMPTY, "")
    return None


def _produces_nothing(answers: list[str]) -> bool:
    """A job that watches for something is meant to be silent at times. So silence counts only in one that never was."""
    if len(answers) >= EMPTY_RUNS and not any(answers[:EMPTY_RUNS]):
        return True
    silent = len(list(takewhile(_is_silence, answers)))
    earlier = answers[silent:]
    return silent >= EMPTY_RUNS and len(earlier) >= EMPTY_RUNS and not any(map(_is_silence, earlier))


def _is_silence(answer: str) -> bool:
    return answer.upper() in ("", "[SILENT]")


def _unanswered_chats(home: HermesHome, now: float) -> Iterator[Outage]:
    """One for each platform on which somebody's last messages got nothing back."""
    try:
        waiting = unanswered_in(home.path, before=now - PATIENCE)
    except (sqlite3.Error, OSError) as error:
        raise Refused(say("scan.broken", profile=home.name, cause=error)) from None
    latest = {source: at for source, messages, at in waiting if messages >= UNANSWERED_MESSAGES}
    for source, at in latest.items():
        yield Outage(Cause.UNANSWERED, source, source, "", latest=str(at))
