"""Plans how to give a web tool to the profiles that lack it, from a profile that has it. It writes nothing."""

import re
from typing import NamedTuple

from reflection.hermes.profiles import Profile
from reflection.hermes.tools import BACKEND_SETTINGS, BACKEND_VARIABLES, Answers, state_of

# An address with a login, a query or a long path may hold a secret.
PLAIN_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[a-z-]{1,12}\d?)?/?", re.ASCII)
BACKEND = re.compile("|".join([*BACKEND_VARIABLES, "ddgs"]))
# All that a settings patch can write: for each file, its keys and the values that they may take.
WRITABLE = {
    "config.yaml": dict.fromkeys(BACKEND_SETTINGS.values(), BACKEND),
    ".env": {"SEARXNG_URL": PLAIN_ADDRESS, "FIRECRAWL_API_URL": PLAIN_ADDRESS},
}


class Cure(NamedTuple):
    source: Profile  # where the tool works
    backend: str
    values: dict[str, str]  # by key in WRITABLE
    secrets: list[str]  # the variables that only the owner may copy
    profiles: list[Profile]  # those that need it

    def files(self) -> list[tuple[Profile, str]]:
        """What a patch would change. A profile that lacks a secret is left alone: half a set-up only fails later."""
        return [
            (profile, name)
            for profile in self.profiles
            for name, keys in WRITABLE.items()
            if all(map(profile.env.get, self.secrets))
            and any(key in keys and not (profile.env.get(key) or profile.setting(key)) for key in self.values)
        ]


def is_writable(key: str, value: str) -> bool:
    return any(key in keys and keys[key].fullmatch(value) for keys in WRITABLE.values())


def plan_cure(tool: str, profiles: list[Profile], answers: Answers) -> Cure | None:
    """The cure that needs fewest secrets, and then reaches most profiles.

    It passes over a profile whose owner switched the toolset off, or chose another backend for the tool.
    """
    if tool not in BACKEND_SETTINGS:
        return None
    setting, cures = BACKEND_SETTINGS[tool], []
    states = {profile: state_of(tool, profile, answers) for profile in profiles}
    lacking = [profile for profile, state in states.items() if not (state.is_ready or state.is_switched_off)]
    for source, state in states.items():
        variables = {name: source.env[name] for name in BACKEND_VARIABLES.get(state.backend, []) if name in source.env}
        if state.is_ready and (variables or state.backend == "ddgs"):  # any other rests on a login or a plugin
            values = {name: value for name, value in variables.items() if is_writable(name, value)}
            secrets = [name for name in variables if name not in values]
            takers = [profile for profile in lacking if profile.setting(setting) in (None, "", state.backend)]
            cures.append(Cure(source, state.backend, {setting: state.backend} | values, secrets, takers))
    return min((cure for cure in cures if cure.profiles), key=_rank, default=None)


def _rank(cure: Cure) -> tuple[int, int]:
    return len(cure.secrets), -len(cure.profiles)
