"""Tries the SearXNG that a profile searches with. Only a person's request leads here, never a dream."""

from typing import NamedTuple

import httpx

from reflection.hermes.profiles import Profile
from reflection.hermes.tools import Answers, state_of
from reflection.wording import say

SECONDS = 15  # as long as Hermes waits
QUERY = {"q": "weather", "format": "json"}


class Trial(NamedTuple):
    outcome: str  # "works", "refuses_json", "empty", "not_searxng" or "unreachable"
    words: str


def try_searxng(profiles: list[Profile], answers: Answers) -> list[Trial]:
    """One search for each address. The words name the profiles and not the address, which can hold a login."""
    users: dict[str, list[str]] = {}
    for profile in profiles:
        if "SEARXNG_URL" in profile.env and state_of("web_search", profile, answers).backend == "searxng":
            users.setdefault(profile.expand(profile.env["SEARXNG_URL"]).strip().rstrip("/"), []).append(profile.name)
    outcomes = [(_search(address), names) for address, names in users.items()]
    return [Trial(outcome, say(f"searxng.{outcome}", profiles=names)) for outcome, names in outcomes]


def _search(address: str) -> str:
    try:
        response = httpx.get(f"{address}/search", params=QUERY, timeout=SECONDS)
        if response.status_code == httpx.codes.FORBIDDEN:
            return "refuses_json"
        return "works" if response.raise_for_status().json()["results"] else "empty"
    except (httpx.RequestError, httpx.InvalidURL):
        return "unreachable"
    except (httpx.HTTPStatusError, ValueError, LookupError, TypeError):
        return "not_searxng"
