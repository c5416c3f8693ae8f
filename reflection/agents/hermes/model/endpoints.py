"""Where each profile's own model is, so that it can be borrowed, and which conversations it has seen."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from reflection.agents.hermes.homes import Profile
from reflection.agents.hermes.model import relay
from reflection.agents.hermes.runtime import HermesFailed, Runtime
from reflection.errors import Refused
from reflection.records.transcript import Route
from reflection.wording import say

RESOLVE_SECONDS = 120  # Hermes may renew a login, or try a provider's hosts in turn
# Hermes sends `provider_routing` to these, known by name or by address.
ROUTERS = ("openrouter", "nous", "nous-portal", "nousresearch")
ROUTER_DOMAINS = (".openrouter.ai", ".nousresearch.com")


@dataclass(frozen=True)
class Endpoint:
    """A model. Two are equal if their address, name and key are, and the same headers and fields go with them."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    fields: dict[str, Any] = field(default_factory=dict, repr=False)  # added to each request
    provider: str = field(default="", compare=False)
    model_as_written: str = field(default="", compare=False)  # before Hermes put it in the provider's form
    needs_relay: bool = False  # a login, or another protocol than OpenAI's: only Hermes can call it

    @property
    def address(self) -> str:
        return _address(self.base_url)

    @property
    def label(self) -> str:
        """Stored beside the text that it has seen. It leaves out the key, which may be renewed."""
        return hashlib.sha256(f"{self.address} {self.model}".encode(errors="replace")).hexdigest()[:16]

    @property
    def forbids_unattended_use(self) -> bool:
        """True for Alibaba's Coding Plan, whose terms let it revoke a key that a script uses."""
        return self.api_key.startswith("sk-sp-") or bool(re.match(r"coding[\w-]*\.dashscope\.", self.address))

    def has_seen(self, routes: list[Route]) -> bool:
        """True if the conversation was last held with this model, which was then sent its earlier turns too."""
        latest = max((route.last_used for route in routes), default=0)
        return all(self._is(route) for route in routes if route.last_used == latest)

    def _is(self, route: Route) -> bool:
        is_here = _address(route.base_url) == self.address if route.base_url else route.provider in ("", self.provider)
        return is_here and route.model in ("", self.model, self.model_as_written)


def endpoint_of(profile: Profile, runtime: Runtime | None) -> Endpoint:
    """What Hermes says, or else a plain address and key from the profile's config. Raises Refused, unredacted."""
    try:
        if not runtime:
            raise HermesFailed(say("model.no_python"))
        endpoint = Endpoint(**runtime.run(relay, profile, None, RESOLVE_SECONDS))
    except (HermesFailed, TimeoutError) as error:
        if not (plain := plain_endpoint(profile)):
            cause = say("model.hermes_slow") if isinstance(error, TimeoutError) else str(error)
            raise Refused(cause if profile.setting("model") else say("model.unnamed")) from None
        endpoint = plain
    if not endpoint.model:
        raise Refused(say("model.unnamed"))
    routing = profile.setting("provider_routing")  # which of the providers behind a router may see the text
    if isinstance(routing, dict) and routing and _is_a_router(endpoint):
        return replace(endpoint, fields={"provider": routing} | endpoint.fields)
    return endpoint


def plain_endpoint(profile: Profile) -> Endpoint | None:
    """The profile's model, if its config spells out an OpenAI-compatible address. Starts no process."""
    given = profile.setting("model")
    model = given if isinstance(given, dict) else {"default": given}
    provider = profile.expand(model.get("provider")).strip().lower()
    source = _named_provider(profile, provider.removeprefix("custom:")) or model
    override = profile.variable("CUSTOM_BASE_URL") if provider == "custom" else ""
    base_url = override or profile.expand(_first(source, "base_url", "url", "api"))
    name = profile.expand(_first(model, "default", "model") or source.get("model"))
    protocol = _first(source, "api_mode", "transport")
    if protocol not in (None, "chat_completions") or "anthropic" in f"{provider} {base_url}":
        return None
    api_key = _key_for(profile, source, base_url)
    is_reachable = base_url.startswith("http://") or (base_url.startswith("https://") and api_key)
    if not (name and is_reachable and source.get("enabled", True)):
        return None
    return Endpoint(base_url.rstrip("/"), name, api_key, provider=provider)


def _is_a_router(endpoint: Endpoint) -> bool:
    host = re.split("[:/]", endpoint.address)[0]
    return endpoint.provider in ROUTERS or f".{host}".endswith(ROUTER_DOMAINS)


def _first(section: dict[str, Any], *spellings: str) -> Any:
    return next((section[key] for key in spellings if section.get(key)), None)


def _key_for(profile: Profile, source: dict[str, Any], base_url: str) -> str:
    """The key itself, the variable that is named for it, or else the one called after the domain, as in Hermes."""
    domain = re.match(r"(?:[\w-]+\.)*([a-z][\w-]*)\.[a-z]+(?:[:/]|$)", _address(base_url))
    return (
        profile.expand(source.get("api_key"))
        or profile.variable(str(source.get("key_env", "")))
        or (profile.variable(f"{domain[1].upper()}_API_KEY") if domain else "")
    )


def _named_provider(profile: Profile, name: str) -> dict[str, Any]:
    listed = profile.setting("custom_providers")
    entries = [profile.setting(f"providers.{name}")]
    for entry in listed if isinstance(listed, list) else []:
        if isinstance(entry, dict) and str(entry.get("name")).lower().replace(" ", "-") == name:
            entries.append(entry)
    return next((entry for entry in entries if isinstance(entry, dict) and {"base_url", "url", "api"} & {*entry}), {})


def _address(url: str) -> str:
    try:
        parts = urlsplit(url.strip().lower())
    except ValueError:
        return "invalid"
    return parts.netloc.rpartition("@")[2] + parts.path.rstrip("/").removesuffix("/v1")
