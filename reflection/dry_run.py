"""What a dream would send to the model, worked out on a copy of the state."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reflection.dream import reflect
from reflection.engine import Engine
from reflection.hermes.endpoints import Endpoint
from reflection.llm.budget import estimate
from reflection.llm.models import connect
from reflection.llm.responses import Response
from reflection.llm.transport import Transport
from reflection.patches.sources.teaching import draft_all
from reflection.report import reporting
from reflection.store.database import FILE_NAME
from reflection.window import read_window

NOTHING_TO_SAY = json.dumps({"issues": [], "problems": [], "skill": None})


def requests_of_a_dream(engine: Engine, hours: int | None, warn: Callable[[str], None]) -> list[dict[str, Any]]:
    """Each request with where it would go. Retries and rehearsals depend on replies, so they are not among them."""
    requests: list[dict[str, Any]] = []

    def recorder(endpoint: Endpoint) -> Transport:
        def record(request: dict[str, Any]) -> Response:
            requests.append({"to": engine.redact(endpoint.base_url), "request": request})
            usage = {"total_tokens": estimate(request["messages"][-1]["content"])}
            return Response(200, json.dumps({"choices": [{"message": {"content": NOTHING_TO_SAY}}], "usage": usage}))

        return record

    with TemporaryDirectory() as folder:
        if (state := engine.settings.state_dir / FILE_NAME).exists():
            with closing(sqlite3.connect(state)) as real, closing(sqlite3.connect(Path(folder, FILE_NAME))) as copy:
                real.backup(copy)
        scratch = Engine(engine.settings.model_copy(update={"state_dir": Path(folder)}), engine.now)
        models = connect(scratch.settings, scratch.profiles(), scratch.redact, recorder)
        window = read_window(scratch, hours, models)
        reflect(scratch, models, window)
        if engine.settings.patches.enabled:
            draft_all(scratch, models, window, reporting.issues_in(scratch, window))
    for warning in [*window.warnings, *models.warnings]:
        warn(warning)
    return requests
