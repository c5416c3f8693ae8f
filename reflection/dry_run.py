"""What a dream would send to the model, worked out on a copy of the state."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reflection import dream
from reflection.engine import Engine
from reflection.llm.budget import estimate
from reflection.llm.transport import Transport
from reflection.records.endpoint import Endpoint, Response
from reflection.store.database import FILE_NAME
from reflection.workshop import Workshop

NOTHING_TO_SAY = json.dumps({"notes": [], "groups": [], "action": "none", "veto": "none"})


def requests_of_a_dream(engine: Engine, hours: int | None, warn: Callable[[str], None]) -> list[dict[str, Any]]:
    """Each request with where it would go. Those that depend on a model's reply are not among them."""
    requests: list[dict[str, Any]] = []

    def recorder(endpoint: Endpoint) -> Transport:
        def record(request: dict[str, Any]) -> Response:
            requests.append({"to": engine.redact(endpoint.base_url), "request": request})
            usage = {"total_tokens": sum(estimate(message["content"]) for message in request["messages"])}
            return Response(200, json.dumps({"choices": [{"message": {"content": NOTHING_TO_SAY}}], "usage": usage}))

        return record

    with TemporaryDirectory() as folder:
        if (state := engine.settings.state_dir / FILE_NAME).exists():
            with closing(sqlite3.connect(state)) as real, closing(sqlite3.connect(Path(folder, FILE_NAME))) as copy:
                real.backup(copy)
        scratch = replace(engine, settings=engine.settings.model_copy(update={"state_dir": Path(folder)}))
        workshop = Workshop(scratch, recorder)
        window = dream.count_failures(scratch, workshop.models, hours)
        dream.read_conversations(scratch, workshop, window)
        dream.judge_issues(scratch, workshop, window)
        if engine.settings.patches.enabled:
            workshop.lesson_writer.offer_lessons(window.warnings)
    for warning in [*window.warnings, *workshop.models.warnings]:
        warn(warning)
    return requests
