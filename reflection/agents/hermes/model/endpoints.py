"""Where each profile's own model is, so that it can be borrowed."""

import re
from dataclasses import replace
from typing import Any

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.model import relay
from reflection.agents.hermes.runtime import HermesFailed, Runtime
from reflection.errors import Refused
from reflection.records.endpoint import Endpoint, address_in
from reflection.wording import say

RESOLVE_SECONDS = 120  # Hermes may renew a login, or try a provider's hosts in turn
# Hermes sends `provider_routing` to these, known by name or by address.
ROUTERS = ("openrouter", "nous", "nous-portal", "nousresearch")
ROUTER_DOMAINS = (".openrouter.ai", ".nousresearch.com")


def endpoint_of(home: HermesHome, runtime: Runtime | None) -> Endpoint:
    """What Hermes says, or else a plain address and key from the profile's config. Raises Refused, unredacted."""
    try:
        if not runtime:
            raise HermesFailed(say("model.no_python"))
        endpoint = Endpoint(**runtime.run(relay, home, None, RESOLVE_SECONDS))
    except (HermesFailed, TimeoutError) as error:
        if not (plain := plain_endpoint(home)):
            cause = say("model.hermes_slow") if isinstance(error, TimeoutError) else str(error)
            raise Refused(cause if home.setting("model") else say("model.unnamed")) from None
        endpoint = plain
    if not endpoint.model:
        raise Refused(say("model.unnamed"))
    routing = home.setting("provider_routing")  # which of the providers behind a router may see the text
    if isinstance(routing, dict) and routing and _is_a_router(endpoint):
        return replace(endpoint, fields={"provider": routing} | endpoint.fields)
    return endpoint


def plain_endpoint(home: HermesHome) -> Endpoint | None:
    """The profile's model, if its config spells out an OpenAI-compatible address. Starts no process."""
    given = home.setting("model")
    model = given if isinstance(given, dict) else {"default": given}
    provider = home.expand(model.get("provider")).strip().lower()
    source = _named_provider(home, provider.removeprefix("custom:")) or model
    override = home.variable("CUSTOM_BASE_URL") if provider == "custom" else ""
    base_url = override or home.expand(_first(source, "base_url", "url", "api"))
    name = home.expand(_first(model, "default", "model") or source.get("model"))
    protocol = _first(source, "api_mode", "transport")
    if protocol not in (None, "chat_completions") or "anthropic" in f"{provider} {base_url}":
        return None
    api_key = _key_for(home, source, base_url)
    is_reachable = base_url.startswith("http://") or (base_url.startswith("https://") and api_key)
    if not (name and is_reachable and source.get("enabled", True)):
        return None
    return Endpoint(base_url.rstrip("/"), name, api_key, provider=provider)


def _is_a_router(endpoint: Endpoint) -> bool:
    host = re.split("[:/]", endpoint.address)[0]
    return endpoint.provider in ROUTERS or f".{host}".endswith(ROUTER_DOMAINS)


def _first(section: dict[str, Any], *spellings: str) -> Any:
    return next((section[key] for key in spellings if section.get(key)), None)


def _key_for(home: HermesHome, source: dict[str, Any], base_url: str) -> str:
    """The key itself, the variable that is named for it, or else the one called after the domain, as in Hermes."""
    domain = re.match(r"(?:[\w-]+\.)*([a-z][\w-]*)\.[a-z]+(?:[:/]|$)", address_in(base_url))
    return (
        home.expand(source.get("api_key"))
        or home.variable(str(source.get("key_env", "")))
        or (home.variable(f"{domain[1].upper()}_API_KEY") if domain else "")
    )


def _named_provider(home: HermesHome, name: str) -> dict[str, Any]:
    listed = home.setting("custom_providers")
    entries = [home.setting(f"providers.{name}")]
    for entry in listed if isinstance(listed, list) else []:
        if isinstance(entry, dict) and str(entry.get("name")).lower().replace(" ", "-") == name:
            entries.append(entry)
    return next((entry for entry in entries if isinstance(entry, dict) and {"base_url", "url", "api"} & {*entry}), {})


def model_in_config(home: HermesHome) -> str:
    """Its name, and its address if the config gives one. Empty if it names none."""
    if endpoint := plain_endpoint(home):
        return f"{endpoint.model} ({endpoint.address})"
    given = home.setting("model")
    return home.expand(_first(given, "default", "model") if isinstance(given, dict) else given)
