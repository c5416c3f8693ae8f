"""Faults in Hermes's set-up, which a person should mend rather than the agent work around."""

from reflection.hermes.profiles import Profile
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.wording import say

WEB_BACKENDS = {"web_search": "web.search_backend", "web_extract": "web.extract_backend"}
TOOLSETS = {  # by the start of a tool's name
    "browser_": "browser",
    "vision_": "vision",
    "image_generate": "image_gen",
    "text_to_speech": "tts",
    "execute_code": "code_execution",
    "delegate_task": "delegation",
    "session_search": "session_search",
    "cronjob": "cronjob",
    "terminal": "terminal",
}
ONE_LINE_TODOS = (
    *(Cause.COMMAND_MISSING, Cause.MODULE_MISSING, Cause.DISK_FULL, Cause.MEMORY_FULL, Cause.MCP_DOWN),
    *(Cause.BROWSER_DOWN, Cause.FAKE_IP, Cause.LOGIN_EXPIRED, Cause.CRON_SKILL_MISSING, Cause.EMPTY_SEARCH),
)


def todo_for(issue: Issue, profiles: list[Profile]) -> str | None:
    """What to change, and in which profiles; each has a config of its own, so mending the root is not enough."""
    names = issue.profiles
    if issue.cause in ("tool_missing", "not_configured"):
        return _enable(issue, [profile for profile in profiles if profile.name in names])
    if issue.cause in ONE_LINE_TODOS:
        return say(f"todo.{issue.cause}", name=issue.name, profiles=names)
    if issue.cause == "http" and issue.name == "401":
        return say("todo.credentials", profiles=names)
    return None


def _enable(issue: Issue, profiles: list[Profile]) -> str | None:
    tool, names = issue.name, issue.profiles
    if setting := WEB_BACKENDS.get(tool):
        unset = [p.name for p in profiles if not (p.setting(setting) or p.setting("web.backend"))]
        off = [name for name in names if name not in unset]
        steps = [say("todo.web_backend", tool=tool, setting=setting, profiles=unset)] if unset else []
        steps += [say("todo.web_toolset", tool=tool, setting=setting, profiles=off)] if off else []
        return "\n".join(steps)
    if tool.startswith("mcp_"):
        return say("todo.mcp", tool=tool, profiles=names)
    if issue.cause == "not_configured":
        return say("todo.configure", tool=tool, profiles=names)
    toolset = next((toolset for start, toolset in TOOLSETS.items() if tool.startswith(start)), None)
    return say("todo.toolset", tool=tool, toolset=toolset, profiles=names) if toolset else None
