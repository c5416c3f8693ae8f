"""A conversation as plain steps. The text is raw: nothing here may be stored or sent unredacted."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic_core import from_json

MACHINE_PREFIXES = (
    "[IMPORTANT:",
    "[System",
    "[SYSTEM",
    "[CONTEXT ",
    "[ASYNC DELEGATION",
    "[Your active task list",
    "Review the conversation above",
    "You've reached the maximum number of tool-calling",
)
SKILL_NOTICE = re.compile(r'\[(?:IMPORTANT|SYSTEM): The (?:user has invoked the )?"([^"\n]{1,200})" skill')
OWN_WORDS = "alongside the skill invocation: "


@dataclass(slots=True)
class Speech:
    row: int
    at: float
    speaker: Literal["person", "machine", "agent"]
    text: str


@dataclass(slots=True, eq=False)
class Call:
    row: int
    at: float
    id: str
    tool: str
    raw_arguments: Any
    content: str

    @property
    def arguments(self) -> dict[str, Any]:
        """Parsed on first use, since most calls are never looked into."""
        if not isinstance(self.raw_arguments, dict):
            parsed = parse_logged(self.raw_arguments)
            self.raw_arguments = parsed if isinstance(parsed, dict) else {}
        return self.raw_arguments


Step = Speech | Call


@dataclass(slots=True)
class Conversation:
    """A session together with those that continue it after compression."""

    session: str
    openings: dict[int, float]  # the row and time with which each of its sessions begins
    endpoints: set[tuple[str, str]]  # the provider and address that each of its sessions was held with
    messages: int
    steps: Iterator[Step]
    said_before: list[str]  # the user's words before the window, which may have named a secret

    @property
    def origin(self) -> int:
        """`/retry` writes every row of a session again, and so changes this."""
        return max(self.openings, default=0)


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


def user_speech(row: int, at: float, text: str, *, attended: bool) -> list[Speech]:
    """Not every user row is a person's, and one that loads a skill may end with a person's words."""
    if not text.lstrip().startswith(MACHINE_PREFIXES):
        return [Speech(row, at, "person" if attended else "machine", text)]
    notice, found, words = text.rpartition(OWN_WORDS)
    if found and attended and SKILL_NOTICE.match(text):
        return [Speech(row, at, "machine", notice), Speech(row, at, "person", words)]
    return [Speech(row, at, "machine", text)]


def loaded_skill(step: Step) -> tuple[str, str] | None:
    """The name of the skill that this step put before the agent, and the text as it was then."""
    if isinstance(step, Speech):
        notice = SKILL_NOTICE.match(step.text) if step.speaker == "machine" else None
        return (notice[1], step.text) if notice else None
    if step.tool != "skill_view" or step.arguments.get("file_path"):
        return None
    result = parse_logged(step.content.partition("\n\n[")[0])
    if not isinstance(result, dict) or not result.get("success"):
        return None
    name, content = result.get("name") or step.arguments.get("name"), result.get("content")
    return (name, content if isinstance(content, str) else "") if isinstance(name, str) else None
