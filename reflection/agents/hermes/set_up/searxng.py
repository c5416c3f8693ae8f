"""Tries the SearXNG that a profile searches with. Only a person's request leads here, never a dream."""

from collections.abc import Iterator
from typing import Literal

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.set_up.tools import Answers, state_of
from reflection.wording import say

SECONDS = 15  # as long as Hermes waits
QUERY = {"q": "weather", "format": "json"}

Finding = tuple[Literal["good", "note", "bad"], str]


def try_searxng(profiles: list[Profile], answers: Answers) -> Iterator[Finding]:
    """One search for each address. The words name the profiles and not the address, which can hold a login."""
    users: dict[str, list[str]] = {}
    for profile in profiles:
        if "SEARXNG_URL" in profile.env and state_of("web_search", profile, answers).backend == "searxng":
            users.setdefault(profile.expand(profile.env["SEARXNG_URL"]).strip().rstrip("/"), []).append(profile.name)
    for address, names in users.items():
        outcome = _search(address)
        words = say(f"searxng.{outcome}", profiles=names)
        if outcome == "unreachable" and names[0] not in answers:  # only Hermes's container may know the address
            yield "note", f"{words} {say('searxng.container')}"
        else:
            yield "good" if outcome == "works" else "bad", words


def _search(address: str) -> str:
    import httpx  # here, since it would add a quarter to the start of every command

    try:
        response = httpx.get(f"{address}/search", params=QUERY, timeout=SECONDS)
        if response.status_code == httpx.codes.FORBIDDEN:
            return "refuses_json"
        return "works" if response.raise_for_status().json()["results"] else "empty"
    except (httpx.RequestError, httpx.InvalidURL):
        return "unreachable"
    except (httpx.HTTPStatusError, ValueError, LookupError, TypeError):
        return "not_searxng"
