"""Tries the SearXNG that a profile searches with. Only a person's request leads here, never a dream."""

from collections.abc import Iterator

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.set_up.tools import Answers, state_of
from reflection.agents.set_up import CheckResult
from reflection.wording import say

SECONDS = 15  # as long as Hermes waits
QUERY = {"q": "weather", "format": "json"}


def try_searxng(homes: list[HermesHome], answers: Answers) -> Iterator[CheckResult]:
    """One search for each address. The words name the profiles and not the address, which can hold a login."""
    users: dict[str, list[str]] = {}
    for home in homes:
        if "SEARXNG_URL" in home.env and state_of("web_search", home, answers).backend == "searxng":
            users.setdefault(home.expand(home.env["SEARXNG_URL"]).strip().rstrip("/"), []).append(home.name)
    for address, names in users.items():
        outcome = _search(address)
        words = say(f"searxng.{outcome}", profiles=names)
        if outcome == "unreachable" and names[0] not in answers:  # only Hermes's container may know the address
            yield CheckResult("warning", f"{words} {say('searxng.container')}")
        else:
            yield CheckResult("good" if outcome == "works" else "bad", words)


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
