"""Faults in Hermes's set-up, which a person should mend rather than the agent work around.

Every view of an issue asks for its to-do, so nothing here starts a process or opens a connection.
"""

import re
from collections.abc import Iterator
from shlex import quote

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.set_up.cron import running_jobs
from reflection.agents.hermes.set_up.tools import (
    BACKEND_SETTINGS,
    BACKEND_VARIABLES,
    TOOLSET_OF,
    Answers,
    chosen_backend,
    listed,
    state_of,
)
from reflection.agents.hermes.set_up.web_tools import plan_cure
from reflection.records.incident import Cause
from reflection.records.issue import Issue
from reflection.wording import say

PACKAGES = {"yaml": "PyYAML", "PIL": "Pillow", "cv2": "opencv-python", "bs4": "beautifulsoup4", "fitz": "PyMuPDF"}
PACKAGES |= {"docx": "python-docx", "pptx": "python-pptx", "sklearn": "scikit-learn", "dotenv": "python-dotenv"}
PACKAGES |= {name: name for name in ("requests", "httpx", "numpy", "pandas", "matplotlib", "openpyxl", "lxml", "pypdf")}


def todo_for(issue: Issue, profiles: list[Profile], answers: Answers) -> str | None:
    """What to change, and in which profiles; each has a config of its own, so mending the root is not enough."""
    if tool := missing_tool(issue):
        return "\n".join(steps_to_get(tool, profiles, answers, issue.profiles)) or None
    failed = [profile for profile in profiles if profile.name in issue.profiles]
    if issue.cause.is_outage:
        return None if issue.cleared_at else _outage_steps(issue, failed)
    return "\n".join(_steps(issue, failed, answers)) or None


def missing_tool(issue: Issue) -> str | None:
    """The tool that the issue is about, if Hermes can be asked about it."""
    tool = "browser_navigate" if issue.name.startswith("browser_") else issue.name
    return tool if issue.cause in (Cause.TOOL_MISSING, Cause.NOT_CONFIGURED) and tool in TOOLSET_OF else None


def steps_to_get(tool: str, profiles: list[Profile], answers: Answers, failed: list[str]) -> Iterator[str]:
    """Covers every profile that lacks the tool, and those that `failed` to use it."""
    states, toolset = {profile: state_of(tool, profile, answers) for profile in profiles}, TOOLSET_OF[tool]
    unready = [profile for profile, state in states.items() if not (state.is_ready or state.is_switched_off)]
    yield from _backend_steps(tool, profiles, unready, answers)
    unexplained = []
    for profile, state in states.items():
        off = [platform for platform, is_on in state.platforms.items() if not is_on]
        if toolset in listed(profile, "agent.disabled_toolsets"):
            yield say("todo.disabled", toolset=toolset, profile=profile.name)
        elif state.is_switched_off or (off and profile.name in failed):
            platform = _one(off, "PLATFORM")
            yield say("todo.switched_off", toolset=toolset, platforms=off, platform=platform, **_where([profile]))
        elif state.is_ready and profile.name in failed:
            unexplained.append(profile)
    if unexplained:
        yield say("todo.looks_ready", tool=tool, toolset=toolset, **_where(unexplained))
    if any(state.is_guess for state in states.values()):
        yield say("todo.guessed")


def _backend_steps(tool: str, profiles: list[Profile], unready: list[Profile], answers: Answers) -> Iterator[str]:
    setting = BACKEND_SETTINGS.get(tool, "")
    if cure := plan_cure(tool, profiles, answers):
        given = {"tool": tool, "source": cure.source.name, "setting": setting, "backend": cure.backend}
        yield say("todo.as_in", **given, **_where(cure.profiles))
        if variables := [name for name in [*cure.secrets, *cure.values] if name != setting]:
            yield say("todo.copy", variables=variables, source=cure.source.name)
        unready = [profile for profile in unready if profile not in cure.profiles]
    undecided = []
    for profile in unready:
        backend = chosen_backend(tool, profile) if setting else ""
        if (needed := BACKEND_VARIABLES.get(backend)) and not any(map(profile.env.get, needed)):
            yield say("todo.variable", backend=backend, variable=needed[0], profile=profile.name)
        else:
            undecided.append(profile)
    if undecided:
        yield say(f"todo.{tool}" if setting else "todo.configure", tool=tool, **_where(undecided))


def _steps(issue: Issue, failed: list[Profile], answers: Answers) -> Iterator[str]:
    name, where = issue.name, _where(failed) | {"profiles": issue.profiles}
    searching = failed if issue.cause in (Cause.EMPTY_SEARCH, Cause.HTTP) else []
    searxng = [each.name for each in searching if state_of("web_search", each, answers).backend == "searxng"]
    match issue.cause:
        case Cause.TOOL_MISSING if name.startswith("mcp_"):
            yield say("todo.mcp_tool", tool=name, **where)
        case Cause.NOT_CONFIGURED:
            yield say("todo.configure", tool=name, **where)
        case Cause.EMPTY_SEARCH if searxng:
            yield say("searxng.empty", profiles=searxng)
        case Cause.HTTP if (name, issue.tool) == ("403", "web_search") and searxng:
            yield say("searxng.refuses_json", profiles=searxng)
        case Cause.HTTP if name == "401":
            yield say("todo.credentials", **where)
        case Cause.MEMORY_FULL:
            yield say("todo.memory_full", name=name, limit=f"{name.removesuffix('.md').lower()}_char_limit", **where)
        case Cause.MCP_DOWN:
            yield from (_mcp_step(name, profile) for profile in failed)
        case Cause.LOGIN_EXPIRED if servers := [key for each in failed if (key := _mcp_server(name, each))]:
            yield say("todo.mcp_login", name=quote(servers[0]), **where)
        case Cause.CRON_SKILL_MISSING:
            yield say("todo.cron_skill_missing", name=name, **where)
            for profile in failed:
                for job in running_jobs(profile):
                    if name in (job.skills or []):
                        yield f"hermes -p {quote(profile.name)} cron edit {quote(job.id)} --remove-skill {quote(name)}"
        case Cause.COMMAND_MISSING | Cause.MODULE_MISSING if not issue.verdict.new_name:
            yield say(f"todo.{issue.cause}", name=name, **where)
            if issue.cause == Cause.MODULE_MISSING and name in PACKAGES:  # a guessed name could be anybody's package
                yield f"python3 -m pip install {PACKAGES[name]}"
            for profile in failed:
                if (backend := profile.setting("terminal.backend")) not in (None, "", "local"):
                    yield say("todo.elsewhere", profile=profile.name, backend=backend)
        case Cause.DISK_FULL | Cause.BROWSER_DOWN | Cause.FAKE_IP | Cause.LOGIN_EXPIRED | Cause.EMPTY_SEARCH:
            yield say(f"todo.{issue.cause}", name=name, **where)


def _outage_steps(issue: Issue, failed: list[Profile]) -> str:
    latest = issue.evidence[0] if issue.evidence else None
    job, detail = (quote(latest.session), latest.excerpt) if latest else ("JOB", "")
    return say(f"outage.{issue.cause}", name=issue.name, job=job, detail=detail, **_where(failed))


def _mcp_step(name: str, profile: Profile) -> str:
    key = _mcp_server(name, profile)
    server = profile.config["mcp_servers"][key] if key else None
    state = "absent" if not isinstance(server, dict) else "down" if server.get("enabled", True) else "disabled"
    return say(f"todo.mcp_{state}", name=quote(key or name), **_where([profile]))


def _mcp_server(name: str, profile: Profile) -> str | None:
    """Its key in the config. In a tool's name, Hermes writes `_` for any other sign."""
    servers = profile.setting("mcp_servers")
    keys = [key for key in servers if isinstance(key, str)] if isinstance(servers, dict) else []
    return next((key for key in keys if name in (key, re.sub(r"\W", "_", key))), None)


def _where(profiles: list[Profile]) -> dict[str, object]:
    """The blanks that name the profiles: all of them for a sentence, and one for a command."""
    names = [profile.name for profile in profiles]
    return {"profiles": names, "profile": _one(names, "PROFILE")}


def _one(names: list[str], placeholder: str) -> str:
    return quote(names[0]) if len(names) == 1 else placeholder
