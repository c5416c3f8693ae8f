"""What an agent knows about faults in its own set-up, which a person should mend rather than the agent work around."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from reflection.records.base import Level
from reflection.records.issue import Issue

Grade = Literal["good", "warning", "bad"]

MARKS = {"good": "✓", "warning": "!", "bad": "✗"}


class CheckResult(NamedTuple):
    grade: Grade
    words: str

    def __str__(self) -> str:
        return f"{MARKS[self.grade]} {self.words}"


class SettingsChange(NamedTuple):
    """Settings that would mend an issue."""

    issue: Issue
    files: list[tuple[str, Path]]  # each as (profile's name, path)
    text: str  # `key=value` lines
    summary: str
    reason: str
    confidence: Level


class Facts(Protocol):
    """Where an agent can remember JSON values between dreams."""

    def fact(self, name: str, default: Any = None) -> Any: ...

    def set_fact(self, name: str, value: Any) -> None: ...


class SetUp:
    """This one knows of no fault."""

    # Every view of an issue asks these two, so they start no process and open no connection.

    def todo(self, issue: Issue) -> str | None:
        """The steps that mend it."""
        return None

    def can_check(self, issue: Issue) -> bool:
        """Whether `what_is_still_wrong` can find anything out."""
        return False

    # These may start the agent, which takes seconds: hold no lock, and keep them out of the service.

    def what_is_still_wrong(self, issue: Issue) -> str:
        """What is left to mend in the profiles where it failed. Empty if nothing is, or if that cannot be known."""
        return ""

    def look_into(self, open_issues: list[Issue]) -> list[SettingsChange]:
        """Called by each dream, to find out what the to-dos need to know."""
        return []

    def after_change(self, issue: Issue, profile_names: list[str]) -> Iterator[str]:
        """What came of a `SettingsChange` that was made in these profiles, and what is left to do."""
        yield from ()
