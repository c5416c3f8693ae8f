"""What an issue is called. Code's titles are worded when they are shown, so they follow the language."""

import re

from reflection.agents.registry import BUILT_IN_TOOLS
from reflection.privacy.audience import Audience, is_common_name, may_see
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.wording import cut, say

MAX_TITLE_CHARS = 44


def title_of(issue: Issue) -> str:
    """Titles stand in summaries and lists, which a group may read."""
    by_the_model = issue.explanation.title if issue.explanation else ""
    if not may_see(Audience.OTHERS, issue):
        return title_for_outsiders(issue)
    return by_the_model or _by_code("label", issue, issue.name)


def cause_of(issue: Issue) -> str:
    return (issue.explanation and issue.explanation.root_cause) or _by_code("cause", issue, issue.name)


def title_for_outsiders(issue: Issue) -> str:
    """Built from the cause and a common name alone, so that it holds no word of a conversation."""
    kinds = dict.fromkeys(("module_missing", "package_missing", "mcp_down"), "module")
    kinds |= {"exception": "error", "tool_missing": "tool"}
    kinds |= {cause: "job" for cause in Cause if cause.is_outage}
    is_harmless = is_common_name(issue.name) or issue.name in BUILT_IN_TOOLS
    name = issue.name if is_harmless else say(f"unnamed.{kinds.get(issue.cause, 'other')}")
    return _by_code("label", issue, name)


def plain(title: str) -> str:
    """Short, and with nothing that a chat would turn into a link, a mention or a command."""
    title = re.sub(r"\S*://\S*|(?<!\S)~?/\S+|[@<>`*#\[\]]", " ", title[:200])
    title = " ".join(re.sub(r"(?<=\w)\.(?=[^\W\d]{2}|\d+\.\d)", "․", title).replace("/", "∕").split())
    return cut(title, MAX_TITLE_CHARS)


def _by_code(section: str, issue: Issue, name: str) -> str:
    if issue.kind in ("failure", "loop"):
        return say(f"{section}.{issue.cause}", name=name)
    is_by_others = issue.is_only_from_others and issue.kind in ("correction", "wish", "request")
    return say(f"{section}.{issue.kind}{'_by_others' if is_by_others else ''}")
