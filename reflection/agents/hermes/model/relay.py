"""Runs inside Hermes's own Python: says which model a profile uses, or passes one chat request to it.

No agent runs, no tool is offered and no session is written. It imports nothing of dreambot's.
"""

import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

MAX_MEMORY = 2**30  # Hermes's clients would read an endless reply whole
ARGUMENTS = ("model", "messages", "response_format", "temperature", "max_tokens", "max_completion_tokens")


def main(given: dict[str, Any] | None) -> dict[str, Any]:
    from hermes_cli.auth import PROVIDER_REGISTRY
    from hermes_cli.model_normalize import normalize_model_for_provider
    from hermes_cli.models import get_default_model_for_provider
    from hermes_cli.runtime_provider import _get_model_config, resolve_runtime_provider

    route = resolve_runtime_provider()
    provider, written = route["provider"], _get_model_config().get("default") or route.get("model") or ""
    model = normalize_model_for_provider(written or get_default_model_for_provider(provider), provider)
    if given:
        return _send(_client_for(route, model, given["base_url"]), route, given["request"])
    client = _client_for(route, model, route["base_url"])
    has_lasting_key = getattr(PROVIDER_REGISTRY.get(provider), "auth_type", "api_key") == "api_key"
    speaks_openai = route["api_mode"] == "chat_completions" and type(client).__name__ == "OpenAI"
    return {
        "base_url": route["base_url"],
        "model": model,
        "api_key": str(route["api_key"]),
        "provider": provider,
        "model_as_written": written,
        "headers": dict(getattr(client, "_custom_headers", {})) | route.get("extra_headers", {}),
        "fields": route.get("request_overrides", {}).get("extra_body", {}),
        "needs_relay": not (speaks_openai and has_lasting_key and isinstance(route["api_key"], str)),
    }


def _client_for(route: dict[str, Any], model: str, base_url: str) -> Any:
    """A client for that host. Left to itself, Hermes falls through to any provider that has a key."""
    if not route["api_key"]:
        sys.exit("model.no_key")
    if base_url.startswith(("http://", "https://")):  # anything else is another agent, or a mixture of models
        for client in _clients(route, model):
            if _host(getattr(client, "base_url", "")) == _host(route["base_url"]) == _host(base_url):
                return client
    sys.exit("model.no_client")


def _clients(route: dict[str, Any], model: str) -> Iterator[Any]:
    from agent import auxiliary_client

    url, key, mode = route["base_url"], route["api_key"], route["api_mode"]
    if (route["provider"], mode) == ("custom", "anthropic_messages"):  # the usual way would drop /anthropic
        from agent.anthropic_adapter import build_anthropic_client

        yield auxiliary_client.AnthropicAuxiliaryClient(build_anthropic_client(key, url), model, key, url)
    explicit = {"explicit_base_url": url, "explicit_api_key": key if isinstance(key, str) else None, "api_mode": mode}
    for provider in (route["provider"], "custom"):
        yield auxiliary_client.resolve_provider_client(provider, model=model, **explicit)[0]


def _host(url: object) -> tuple[str | None, int]:
    parts = urlsplit(str(url))
    return parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _send(client: Any, route: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    arguments = {name: request.pop(name) for name in ARGUMENTS if name in request}
    if route["api_mode"] == "codex_responses":
        request.setdefault("reasoning", {"effort": "low"})
    try:
        reply = client.chat.completions.create(**arguments, extra_body=request)
    except Exception as error:  # every provider's library raises its own kinds
        if not isinstance(status := getattr(error, "status_code", None), int):
            raise
        return {"status": status, "body": str(error)}
    if hasattr(reply, "model_dump_json"):
        return {"status": 200, "body": reply.model_dump_json()}
    choice = reply.choices[0]
    choices = [{"message": {"content": choice.message.content}, "finish_reason": choice.finish_reason}]
    # Hermes's adapters leave cached tokens out of the prompt's count, which would look like a cut context.
    usage = {name: getattr(reply.usage, name, 0) for name in ("completion_tokens", "total_tokens")}
    return {"status": 200, "body": json.dumps({"choices": choices, "usage": usage})}
