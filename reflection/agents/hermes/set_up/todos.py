"""The steps that mend each fault in Hermes's set-up. Nothing here starts a process or opens a connection."""

import re
from collections.abc import Iterator
from shlex import quote

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.tools import (
    BACKEND_SETTINGS,
    BACKEND_VARIABLES,
    TOOLSET_OF,
    Answers,
    ToolState,
    chosen_backend,
    listed,
    state_of,
)
from reflection.agents.hermes.set_up.web_tools import plan_for
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.wording import say

PACKAGES = {"yaml": "PyYAML", "PIL": "Pillow", "cv2": "opencv-python", "bs4": "beautifulsoup4", "fitz": "PyMuPDF"}
PACKAGES |= {"docx": "python-docx", "pptx": "python-pptx", "sklearn": "scikit-learn", "dotenv": "python-dotenv"}
PACKAGES |= {name: name for name in ("requests", "httpx", "numpy", "pandas", "matplotlib", "openpyxl", "lxml", "pypdf")}


def todo_for(issue: Issue, homes: list[HermesHome], answers: Answers) -> str | None:
    """What to change, and in which profiles; each has a config of its own, so mending the root is not enough."""
    if tool := missing_tool(issue):
        return "\n".join(steps_to_get(tool, homes, answers, issue.profiles)) or None
    failed = [home for home in homes if home.name in issue.profiles]
    if issue.cause.is_outage:
        return None if issue.cleared_at else _outage_steps(issue, failed)
    return _searxng_step(issue, failed, answers) or "\n".join(_steps(issue, failed)) or None


def missing_tool(issue: Issue) -> str | None:
    """The tool that the issue is about, if Hermes can be asked about it."""
    tool = "browser_navigate" if issue.name.startswith("browser_") else issue.name
    return tool if issue.cause in (Cause.TOOL_MISSING, Cause.NOT_CONFIGURED) and tool in TOOLSET_OF else None


def steps_to_get(tool: str, homes: list[HermesHome], answers: Answers, failed: list[str]) -> Iterator[str]:
    """Covers every profile that lacks the tool, and those that `failed` to use it."""
    states = {home: state_of(tool, home, answers) for home in homes}
    unready = [home for home, state in states.items() if not (state.is_ready or state.is_switched_off)]
    yield from _backend_steps(tool, homes, unready, answers)
    unexplained = []
    for home, state in states.items():
        has_failed = home.name in failed
        if step := _switching_on(TOOLSET_OF[tool], home, state, has_failed=has_failed):
            yield step
        elif state.is_ready and has_failed:
            unexplained.append(home)
    if unexplained:
        yield say("todo.looks_ready", tool=tool, toolset=TOOLSET_OF[tool], **_where(unexplained))
    if any(state.is_guess for state in states.values()):
        yield say("todo.guessed")


def _switching_on(toolset: str, home: HermesHome, state: ToolState, *, has_failed: bool) -> str | None:
    """A toolset that is off on some platforms only is mentioned where the tool has failed."""
    if toolset in listed(home, "agent.disabled_toolsets"):
        return say("todo.disabled", toolset=toolset, profile=home.name)
    off = [platform for platform, is_on in state.platforms.items() if not is_on]
    if state.is_switched_off or (off and has_failed):
        platform = _one(off, "PLATFORM")
        return say("todo.switched_off", toolset=toolset, platforms=off, platform=platform, **_where([home]))
    return None


def _backend_steps(tool: str, homes: list[HermesHome], unready: list[HermesHome], answers: Answers) -> Iterator[str]:
    setting = BACKEND_SETTINGS.get(tool, "")
    if plan := plan_for(tool, homes, answers):
        given = {"tool": tool, "source": plan.source.name, "setting": setting, "backend": plan.backend}
        yield say("todo.as_in", **given, **_where(plan.homes))
        if variables := [name for name in [*plan.secrets, *plan.values] if name != setting]:
            yield say("todo.copy", variables=variables, source=plan.source.name)
        unready = [home for home in unready if home not in plan.homes]
    undecided = []
    for home in unready:
        backend = chosen_backend(tool, home) if setting else ""
        if (needed := BACKEND_VARIABLES.get(backend)) and not any(map(home.env.get, needed)):
            yield say("todo.variable", backend=backend, variable=needed[0], profile=home.name)
        else:
            undecided.append(home)
    if undecided:
        yield say(f"todo.{tool}" if setting else "todo.configure", tool=tool, **_where(undecided))


def _steps(issue: Issue, failed: list[HermesHome]) -> Iterator[str]:
    name, where = issue.name, _where(failed) | {"profiles": issue.profiles}
    match issue.cause:
        case Cause.TOOL_MISSING if name.startswith("mcp_"):
            yield say("todo.mcp_tool", tool=name, **where)
        case Cause.NOT_CONFIGURED:
            yield say("todo.configure", tool=name, **where)
        case Cause.HTTP if name == "401":
            yield say("todo.credentials", **where)
        case Cause.MEMORY_FULL:
            yield say("todo.memory_full", name=name, limit=f"{name.removesuffix('.md').lower()}_char_limit", **where)
        case Cause.MCP_DOWN:
            yield from (_mcp_step(name, home) for home in failed)
        case Cause.LOGIN_EXPIRED if server := _mcp_server_in_any(name, failed):
            yield say("todo.mcp_login", name=quote(server), **where)
        case Cause.CRON_SKILL_MISSING:
            yield say("todo.cron_skill_missing", name=name, **where)
            yield from _commands_to_drop(name, failed)
        case Cause.COMMAND_MISSING | Cause.MODULE_MISSING if not issue.verdict.new_name:
            yield say(f"todo.{issue.cause}", name=name, **where)
            yield from _installing_steps(issue, failed)
        case Cause.DISK_FULL | Cause.BROWSER_DOWN | Cause.FAKE_IP | Cause.LOGIN_EXPIRED | Cause.EMPTY_SEARCH:
            yield say(f"todo.{issue.cause}", name=name, **where)


def _searxng_step(issue: Issue, failed: list[HermesHome], answers: Answers) -> str | None:
    """If the fault is one of the two that SearXNG is known for, in profiles that search with it."""
    if issue.cause is Cause.EMPTY_SEARCH:
        fault = "empty"
    elif (issue.cause, issue.name, issue.tool) == (Cause.HTTP, "403", "web_search"):
        fault = "refuses_json"
    else:
        return None
    names = [home.name for home in failed if state_of("web_search", home, answers).backend == "searxng"]
    return say(f"searxng.{fault}", profiles=names) if names else None


def _commands_to_drop(skill: str, failed: list[HermesHome]) -> Iterator[str]:
    for home in failed:
        for job in running_jobs(home):
            if skill in (job.skills or []):
                yield f"hermes -p {quote(home.name)} cron edit {quote(job.id)} --remove-skill {quote(skill)}"


def _installing_steps(issue: Issue, failed: list[HermesHome]) -> Iterator[str]:
    if issue.cause is Cause.MODULE_MISSING and issue.name in PACKAGES:  # a guessed name could be anybody's package
        yield f"python3 -m pip install {PACKAGES[issue.name]}"
    for home in failed:
        if (backend := home.setting("terminal.backend")) not in (None, "", "local"):
            yield say("todo.elsewhere", profile=home.name, backend=backend)


def _outage_steps(issue: Issue, failed: list[HermesHome]) -> str:
    latest = issue.evidence[0] if issue.evidence else None
    job, detail = (quote(latest.session), latest.excerpt) if latest else ("JOB", "")
    return say(f"outage.{issue.cause}", name=issue.name, job=job, detail=detail, **_where(failed))


def _mcp_step(name: str, home: HermesHome) -> str:
    key = _mcp_server(name, home)
    server = home.config["mcp_servers"][key] if key else None
    state = "absent" if not isinstance(server, dict) else "down" if server.get("enabled", True) else "disabled"
    return say(f"todo.mcp_{state}", name=quote(key or name), **_where([home]))


def _mcp_server_in_any(name: str, homes: list[HermesHome]) -> str | None:
    return next((key for home in homes if (key := _mcp_server(name, home))), None)


def _mcp_server(name: str, home: HermesHome) -> str | None:
    """Its key in the config. In a tool's name, Hermes writes `_` for any other sign."""
    servers = home.setting("mcp_servers")
    keys = [key for key in servers if isinstance(key, str)] if isinstance(servers, dict) else []
    return next((key for key in keys if name in (key, re.sub(r"\W", "_", key))), None)


def _where(homes: list[HermesHome]) -> dict[str, object]:
    """The blanks that name the profiles: all of them for a sentence, and one for a command."""
    names = [home.name for home in homes]
    return {"profiles": names, "profile": _one(names, "PROFILE")}


def _one(names: list[str], placeholder: str) -> str:
    return quote(names[0]) if len(names) == 1 else placeholder
