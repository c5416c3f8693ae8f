"""Reads an agent's settings files, whose secrets must be known before its log is quoted."""

from collections.abc import Callable
from io import StringIO
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

from reflection.errors import Refused
from reflection.wording import say

Parse = Callable[[str], Any]


def settings_in(path: Path, parse: Parse) -> dict[str, Any]:
    """Empty if there is no such file. Raises Refused if it cannot be read or parsed."""
    try:
        text = path.read_text("utf-8-sig", "replace")
        settings = parse(text) if text.strip() else {}
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return {}
    except OSError as error:
        raise Refused(say("input.unreadable", path=path, cause=error.strerror)) from None
    except (ValueError, RecursionError):  # its text may quote a key
        raise Refused(say("agent.bad_settings", path=path)) from None
    return settings if isinstance(settings, dict) else {"": settings}


def parse_variables(text: str) -> dict[str, Any]:
    return dict(dotenv_values(stream=StringIO(text), interpolate=False))
