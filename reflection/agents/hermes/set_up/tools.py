"""Which tools each profile has: as its own Hermes says, or else as far as its settings show."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.runtime import HermesFailed, Runtime
from reflection.agents.hermes.set_up import tool_check
from reflection.records.base import Record

SECONDS = 60
AT_ONCE = 4
TOOLSET_OF = {
    "web_search": "web",
    "web_extract": "web",
    "browser_navigate": "browser",
    "vision_analyze": "vision",
    "image_generate": "image_gen",
    "text_to_speech": "tts",
    "execute_code": "code_execution",
    "delegate_task": "delegation",
    "session_search": "session_search",
    "cronjob": "cronjob",
    "terminal": "terminal",
}
BACKEND_SETTINGS = {"web_search": "web.search_backend", "web_extract": "web.extract_backend"}
BACKEND_VARIABLES = {  # any one of them is enough; in the order in which Hermes picks a backend
    "tavily": ["TAVILY_API_KEY"],
    "exa": ["EXA_API_KEY"],
    "parallel": ["PARALLEL_API_KEY"],
    "firecrawl": ["FIRECRAWL_API_KEY", "FIRECRAWL_API_URL"],
    "searxng": ["SEARXNG_URL"],
    "brave-free": ["BRAVE_SEARCH_API_KEY"],
}
SEARCH_ONLY = ("searxng", "brave-free", "ddgs", "xai")

Answers = dict[str, dict[str, Any]]  # by profile and tool, as JSON; a profile that could not be asked is left out


class ToolState(Record):
    is_ready: bool  # it has the backend, key or program that it needs
    backend: str = ""
    platforms: dict[str, bool]  # whether its toolset is on: in the terminal, and on each platform in the config
    is_guess: bool = False  # Hermes could not be asked

    @property
    def is_switched_off(self) -> bool:
        return not any(self.platforms.values())

    @property
    def is_there(self) -> bool:
        return self.is_ready and not self.is_switched_off


def ask_hermes(runtime: Runtime | None, homes: list[HermesHome]) -> Answers:
    """Starts Hermes once for each profile, which takes seconds. Hold no lock."""

    def ask(home: HermesHome) -> Any:
        with suppress(HermesFailed, OSError):
            return runtime and runtime.run(tool_check, home, TOOLSET_OF, SECONDS)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return {each.name: answer for each, answer in zip(homes, pool.map(ask, homes), strict=True) if answer}


def state_of(tool: str, home: HermesHome, answers: Answers) -> ToolState:
    answer = answers.get(home.name, {}).get(tool)
    state = ToolState(**answer) if answer else _guess(tool, home)
    if tool == "web_extract" and state.backend in SEARCH_ONLY:  # Hermes offers it, and every call fails
        state.is_ready = False
    return state


def chosen_backend(tool: str, home: HermesHome) -> str:
    """The backend that the profile's owner has named for a web tool, or for both of them. Empty if none."""
    own, shared = (_backend_in(home, setting) for setting in (BACKEND_SETTINGS[tool], "web.backend"))
    if tool == "web_extract" and shared in SEARCH_ONLY:  # that was a choice for searching alone
        return own
    return own or shared


def listed(home: HermesHome, setting: str) -> list[str]:
    return list(map(str, value)) if isinstance(value := home.setting(setting), list) else []


def _guess(tool: str, home: HermesHome) -> ToolState:
    """The state as the settings show it. They show only what the web tools need, so any other counts as ready."""
    toolset, configured = TOOLSET_OF[tool], home.setting("platform_toolsets")
    is_allowed = toolset not in listed(home, "agent.disabled_toolsets")
    platforms = {"cli": is_allowed}
    for platform, names in configured.items() if isinstance(configured, dict) else ():
        has_it = not isinstance(names, list) or any(
            name == toolset or str(name).startswith("hermes-") for name in names
        )
        platforms[str(platform)] = is_allowed and has_it
    if tool not in BACKEND_SETTINGS:
        return ToolState(is_ready=True, platforms=platforms, is_guess=True)
    supplied = [backend for backend, names in BACKEND_VARIABLES.items() if any(map(home.env.get, names))]
    own, shared = (_backend_in(home, setting) for setting in (BACKEND_SETTINGS[tool], "web.backend"))

    def is_ready(backend: str) -> bool:
        return backend in supplied if backend in BACKEND_VARIABLES else bool(backend)

    backend = own if is_ready(own) else shared or next(iter(supplied), own)  # Hermes passes over one without its key
    return ToolState(is_ready=is_ready(backend), backend=backend, platforms=platforms, is_guess=True)


def _backend_in(home: HermesHome, setting: str) -> str:
    return home.expand(home.setting(setting)).strip().lower()
