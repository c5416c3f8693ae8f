"""What Hermes's sessions have cost, by its own count."""

import re
from pathlib import Path

from reflection.agents.hermes.log.database import has_a_log, opened
from reflection.records.spending import Spending

RUN_OF_A_JOB = re.compile(r"cron_(.+)_\d{8}_\d{6}")
SELECT_SPENDING = """
SELECT CAST(id AS TEXT), CAST(ifnull({input_tokens}, 0) + ifnull({output_tokens}, 0) AS INTEGER) AS tokens,
    coalesce({actual_cost_usd}, {estimated_cost_usd}, 0) + 0.0, started_at + 0.0
FROM sessions WHERE started_at > ? AND tokens > 0 ORDER BY started_at"""


def spending_in(home: Path, since: float, job_names: dict[str, str]) -> list[Spending]:
    """Tokens that were read from a cache are not counted. Raises sqlite3.Error or OSError if the log is broken."""
    if not has_a_log(home):
        return []
    found: dict[str, Spending] = {}
    with opened(home) as db:
        for session, tokens, dollars, started in db.select(SELECT_SPENDING, (since,)):
            job = run[1] if (run := RUN_OF_A_JOB.fullmatch(session)) else ""
            so_far = found.get(job or session) or Spending(0, 0, started, job_names.get(job) or job, runs=0)
            more = {"tokens": so_far.tokens + tokens, "dollars": so_far.dollars + dollars, "runs": so_far.runs + 1}
            found[job or session] = so_far._replace(**more)
    return list(found.values())
