"""JSON that other programs wrote, parsed without ever raising."""

import json
from typing import Any

from pydantic_core import from_json


def parse_json(text: Any) -> Any:
    """The value, or None for anything that is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return None


def parse_logged(text: Any) -> Any:
    """As `parse_json`, for the bulk of a log: three times as quick, and it refuses nesting too deep to walk."""
    try:
        return from_json(text, cache_strings="keys")
    except (ValueError, TypeError):
        return None
