"""The ways in which an answer in JSON reports an error."""

import json
import re
from typing import Any

BAD_STATUSES = ("error", "failed", "failure", "timeout", "timed_out", "blocked", "denied", "forbidden")
NO_ERROR = ("", "none", "null", "false", "ok", "success", "0", "成功")
VERDICT_FIELDS = set("error errors success ok isError is_error status status_code statusCode errcode code".split())


def declared_error(fields: dict[str, Any]) -> str:
    """The error that a JSON object reports about the request that it answers, or nothing."""
    if VERDICT_FIELDS.isdisjoint(fields) or fields.get("success") is True:
        return ""
    # Beside data, a list of errors is about some of its parts.
    error = _text_under(fields, "error") if fields.get("data") else _text_under(fields, "error", "errors")
    if error.lower() not in NO_ERROR:
        return error
    message = _text_under(fields, "message", "errmsg", "msg", "detail")
    if status := _bad_http_status(fields):
        return f"HTTP {status} {message}"
    if not _says_it_failed(fields, message):
        return ""
    flags = {name: value for name, value in fields.items() if name in VERDICT_FIELDS and isinstance(value, int)}
    return message or _text_under(fields, "content", "result", "status") or json.dumps(flags)


def first_text(value: Any, depth: int = 0) -> str:
    """The message in a value that may be a text, a list of them, or an object that holds one."""
    if isinstance(value, list) and value and depth < 4:
        return first_text(value[0], depth + 1)
    if isinstance(value, dict) and value and depth < 4:
        texts = [item for item in value.values() if isinstance(item, str | dict | list)]
        return first_text(value.get("message") or value.get("text") or texts, depth + 1)
    return value if isinstance(value, str) else ""


def _text_under(fields: dict[str, Any], *names: str) -> str:
    """The message in the first of these fields that holds anything."""
    for name in names:
        if value := fields.get(name):
            return first_text(value)
    return ""


def _bad_http_status(fields: dict[str, Any]) -> str:
    for name in ("status_code", "statusCode", "status"):
        status = fields.get(name)
        if isinstance(status, int | str) and re.fullmatch(r"[45]\d\d", str(status)):
            return str(status)
    return ""


def _says_it_failed(fields: dict[str, Any], message: str) -> bool:
    if fields.get("success") is False or fields.get("ok") is False:
        return True
    if fields.get("isError") or fields.get("is_error") or fields.get("error") is True:
        return True
    if fields.get("status") in BAD_STATUSES:  # unless it is the status of a job or an order that was asked about
        return not any(name.endswith("id") for name in fields if name != "request_id")
    # Many Chinese services answer 200 and put a code of their own beside the message.
    code = fields.get("errcode", fields.get("code") if message and not fields.get("data") else 0)
    return isinstance(code, int) and code not in (0, 200) and message.lower() not in NO_ERROR[1:]
