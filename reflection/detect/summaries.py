"""Short, redacted accounts of calls and incidents, for cards and prompts."""

import json

from reflection.detect import calls
from reflection.detect.failures import error_of
from reflection.privacy.redact import Redactor
from reflection.records.incident import CallSummary, Cause, Incident
from reflection.records.transcript import Call
from reflection.wording import cut, say

LOOP_CHARS = 150


def summarize(call: Call, redact: Redactor, limit: int = 200) -> CallSummary:
    """The call in at most `limit` characters, and its result in as many."""
    error = error_of(call)
    result = " ".join(redact.brief(error[0] if error else call.result.output, limit).split())
    return CallSummary(
        tool=redact.name(call.tool), call=describe(call, redact, limit), result=result, failed=bool(error)
    )


def describe(call: Call, redact: Redactor, limit: int = 500) -> str:
    """The tool's name and its input."""
    if calls.runs_code(call.tool) and call.arguments.keys() & {"command", "cmd", "code"}:
        options = [f" ({key}={value})" for key, value in call.arguments.items() if isinstance(value, int)]
        return redact.brief(f"{call.tool}{''.join(options)}: {calls.text_of(call)}", limit)
    arguments = redact.arguments(call.tool, call.arguments, limit // 2)
    return redact.brief(f"{call.tool} {json.dumps(arguments, ensure_ascii=False)}", limit)


def evidence_line(incident: Incident) -> str:
    """What happened, in the present language: the excerpt, with the facts that it does not show by itself."""
    line = incident.excerpt
    if incident.kind not in ("failure", "loop"):
        return line
    if incident.cause in (Cause.ANTIBOT, Cause.EMPTY_SEARCH):
        line = say(f"incident.{incident.cause}", excerpt=line).strip(" :：")
    elif not line and incident.cause is Cause.TIMEOUT:
        line = say("incident.timeout")
    elif not line:
        line = say("incident.exit_code", code=incident.exit_code) if incident.exit_code else say("incident.no_output")
    if incident.kind == "loop":
        return say("incident.loop", n=incident.repeats, call=cut(incident.call, LOOP_CHARS), line=cut(line, LOOP_CHARS))
    return line
