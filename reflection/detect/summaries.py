"""Short, redacted accounts of calls, for cards and prompts."""

import json

from reflection.detect import calls
from reflection.detect.failures import error_of
from reflection.privacy.redact import Redactor
from reflection.records.incident import CallSummary
from reflection.records.transcript import Call


def summarize(call: Call, redact: Redactor, limit: int = 200) -> CallSummary:
    """The call in at most `limit` characters, and its result in as many."""
    result, failed = outcome(call, redact, limit)
    return CallSummary(tool=redact.name(call.tool), call=describe(call, redact, limit), result=result, failed=failed)


def outcome(call: Call, redact: Redactor, limit: int = 200) -> tuple[str, bool]:
    """The start of the call's output or its error line, and whether it failed."""
    error = error_of(call)
    return redact.one_line(error[0] if error else call.result.output, limit), bool(error)


def describe(call: Call, redact: Redactor, limit: int = 500) -> str:
    """The tool's name and its input."""
    if call.command or call.code:
        options = [f" ({key}={value})" for key, value in call.arguments.items() if isinstance(value, int)]
        return redact.brief(f"{call.tool}{''.join(options)}: {calls.text_of(call)}", limit)
    arguments = redact.arguments(call.tool, call.arguments, limit // 2)
    return redact.brief(f"{call.tool} {json.dumps(arguments, ensure_ascii=False)}", limit)
