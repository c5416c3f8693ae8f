"""The cron jobs of a profile."""

import re
from datetime import datetime

from pydantic import BaseModel, ValidationError

from reflection.agents.hermes.homes import HermesHome
from reflection.errors import Refused
from reflection.files.disk import text_of
from reflection.json_text import parse_json
from reflection.wording import say

ANSWER = re.compile(r"\n## Response\n(?!.*\n## Response\n)(.*)", re.S)
SILENT_SCRIPT = re.compile(r"(?m)^\*\*Status:\*\* silent \(empty output\)")


class Job(BaseModel, coerce_numbers_to_str=True):
    id: str
    name: str | None = None
    prompt: str | None = None
    skills: list[str] | None = None
    enabled: bool = True
    state: str | None = None
    next_run_at: str | None = None
    last_run_at: str | None = None
    last_status: str | None = None
    last_error: str | None = None
    last_delivery_error: str | None = None

    @property
    def is_running(self) -> bool:
        return self.enabled and self.state != "paused"


def jobs_of(home: HermesHome) -> list[Job]:
    """Raises Refused if Hermes's file is there and cannot be understood."""
    path = home.path / "cron" / "jobs.json"
    try:
        given = parse_json(path.read_bytes())
        return [Job.model_validate(job) for job in (given["jobs"] if isinstance(given, dict) else given)]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValidationError, KeyError, TypeError):
        raise Refused(say("scan.jobs_unreadable", profile=home.name, path=path)) from None


def running_jobs(home: HermesHome) -> list[Job]:
    """Empty if Hermes's file is missing or broken."""
    try:
        return [job for job in jobs_of(home) if job.is_running]
    except Refused:
        return []


def time_of(iso: str | None) -> float | None:
    try:
        return datetime.fromisoformat(iso or "").timestamp()
    except ValueError:
        return None


def last_answers(home: HermesHome, job: Job, limit: int) -> list[str]:
    """What its latest runs gave, the latest first. A script that printed nothing counts as `[SILENT]`."""
    files = sorted((home.path / "cron" / "output" / job.id).glob("*.md"), reverse=True)[:limit]
    return [_answer_in(text_of(path)) for path in files]


def _answer_in(output: str) -> str:
    if answer := ANSWER.search(output):
        return answer[1].replace("(No response generated)", "").strip()
    return "[SILENT]" if SILENT_SCRIPT.search(output) else output
