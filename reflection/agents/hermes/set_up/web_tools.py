"""Plans how to give a web tool to the profiles that lack it, from a profile that has it. It writes nothing."""

import re
from typing import NamedTuple

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.set_up.tools import BACKEND_SETTINGS, BACKEND_VARIABLES, Answers, chosen_backend, state_of

# An address with a login, a query or a long path may hold a secret.
PLAIN_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[a-z-]{1,12}\d?)?/?", re.ASCII)
BACKEND = re.compile("|".join([*BACKEND_VARIABLES, "ddgs"]))
# All that a settings patch can write: for each file, its keys and the values that they may take.
WRITABLE = {
    "config.yaml": dict.fromkeys(BACKEND_SETTINGS.values(), BACKEND),
    ".env": {"SEARXNG_URL": PLAIN_ADDRESS, "FIRECRAWL_API_URL": PLAIN_ADDRESS},
}


class Plan(NamedTuple):
    tool: str
    source: HermesHome  # where the tool works
    backend: str
    values: dict[str, str]  # by key in WRITABLE
    secrets: list[str]  # the variables that only the owner may copy
    homes: list[HermesHome]  # those that need it

    def files(self) -> list[tuple[HermesHome, str]]:
        """What a patch would change. A profile that lacks a secret is left alone: half a set-up only fails later."""
        files = []
        for home in self.homes:
            if not all(map(home.env.get, self.secrets)):
                continue
            if not chosen_backend(self.tool, home):
                files.append((home, "config.yaml"))
            if any(key in self.values and key not in home.env for key in WRITABLE[".env"]):
                files.append((home, ".env"))
        return files


def is_writable(key: str, value: str) -> bool:
    return any(key in keys and keys[key].fullmatch(value) for keys in WRITABLE.values())


def plan_for(tool: str, homes: list[HermesHome], answers: Answers) -> Plan | None:
    """The plan that needs fewest secrets, and then reaches most profiles.

    It passes over a profile whose owner switched the toolset off, or chose another backend for the tool.
    """
    if tool not in BACKEND_SETTINGS:
        return None
    states = {home: state_of(tool, home, answers) for home in homes}
    lacking = [home for home, state in states.items() if not (state.is_ready or state.is_switched_off)]
    plans = [_plan_from(source, tool, state.backend, lacking) for source, state in states.items() if state.is_ready]
    return min((plan for plan in plans if plan and plan.homes), key=_rank, default=None)


def _plan_from(source: HermesHome, tool: str, backend: str, lacking: list[HermesHome]) -> Plan | None:
    """None for a backend that rests on a login or a plugin, which cannot be copied."""
    variables = {name: source.env[name] for name in BACKEND_VARIABLES.get(backend, []) if name in source.env}
    if not variables and backend != "ddgs":
        return None
    values = {name: value for name, value in variables.items() if is_writable(name, value)}
    secrets = [name for name in variables if name not in values]
    takers = [home for home in lacking if chosen_backend(tool, home) in ("", backend)]
    return Plan(tool, source, backend, {BACKEND_SETTINGS[tool]: backend} | values, secrets, takers)


def _rank(plan: Plan) -> tuple[int, int]:
    return len(plan.secrets), -len(plan.homes)
