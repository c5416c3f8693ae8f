"""The cron jobs of a profile."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from reflection.hermes.profiles import Profile


class Job(BaseModel):
    id: str
    name: str | None = None
    prompt: str | None = None
    skills: list[str] | None = None
    enabled: bool = True


class _JobsFile(BaseModel):
    jobs: list[Job]


def running_jobs(profile: Profile) -> list[Job]:
    """Empty if Hermes's file is missing or broken."""
    with suppress(OSError, ValidationError):
        text = (profile.home / "cron" / "jobs.json").read_text("utf-8-sig", "replace")
        return [job for job in _JobsFile.model_validate_json(text).jobs if job.enabled]
    return []
