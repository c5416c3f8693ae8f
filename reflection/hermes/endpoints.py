"""Where each profile's own model is, so that it can be borrowed."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from reflection.hermes.profiles import Profile
from reflection.settings import HermesSettings

# The providers that speak plain OpenAI chat completions: their address, then the variables that hold a key.
PROVIDERS = {
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "openai-api": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "deepseek": ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "zai": ("https://api.z.ai/api/paas/v4", "GLM_API_KEY", "ZAI_API_KEY"),
    "kimi-coding": ("https://api.moonshot.ai/v1", "KIMI_API_KEY"),
    "kimi-coding-cn": ("https://api.moonshot.cn/v1", "KIMI_CN_API_KEY"),
    "alibaba": ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
}
ADDRESS_VARIABLES = {
    "custom": "CUSTOM_BASE_URL",
    "openrouter": "OPENROUTER_BASE_URL",
    "openai-api": "OPENAI_BASE_URL",
    "deepseek": "DEEPSEEK_BASE_URL",
    "zai": "GLM_BASE_URL",
    "kimi-coding": "KIMI_BASE_URL",
    "alibaba": "DASHSCOPE_BASE_URL",
}


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    direct: bool = False  # OpenAI-compatible and with a key; otherwise only Hermes knows how to call it

    @property
    def identity(self) -> str:
        return _address(self.base_url) or self.provider


def endpoint_of(profile: Profile) -> Endpoint | None:
    """None if the profile names no provider: "auto" would walk a chain of strangers."""
    given = profile.setting("model")
    model = given if isinstance(given, dict) else {"default": given}
    provider = profile.expand(model.get("provider")).strip().lower()
    named = _named_endpoint(profile, provider.removeprefix("custom:"))
    base_url = (
        profile.expand(named.get("base_url") or named.get("api") or named.get("url"))
        or profile.variable(ADDRESS_VARIABLES.get(provider, ""))
        or profile.expand(model.get("base_url"))
        or PROVIDERS.get(provider, ("",))[0]
    )
    if provider in ("", "auto"):
        if not base_url:
            return None
        provider = "custom"
    # A provider's key goes only to that provider, or to the address that the user gave for it.
    owners = [entry for name, entry in PROVIDERS.items() if name == provider or _host(entry[0]) == _host(base_url)]
    source = named or model
    keys = [profile.expand(source.get("api_key")), profile.variable(str(source.get("key_env", "")))]
    api_key = next(filter(None, keys + [profile.variable(name) for entry in owners for name in entry[1:]]), "")
    is_openai = (
        (provider == "custom" or provider in PROVIDERS or bool(named))
        and (source.get("api_mode") or "chat_completions") == "chat_completions"
        and not base_url.rstrip("/").endswith("/anthropic")
    )
    name = profile.expand(model.get("default") or model.get("model") or named.get("model"))
    return Endpoint(provider, name, base_url, api_key, direct=is_openai and bool(base_url and api_key and name))


def held_with(own: Endpoint | None, used: set[tuple[str, str]]) -> str:
    """The identity of the profile's own endpoint if it saw the whole conversation, and otherwise nothing.

    `used` is the provider and address that each of its sessions recorded, if any.
    """
    if own is None:
        return ""
    for provider, base_url in used:
        same = _address(base_url) == own.identity if base_url and own.base_url else provider == own.provider
        if (provider or base_url) and not same:
            return ""
    return own.identity


def hermes_python(settings: HermesSettings) -> Path | None:
    """The interpreter that Hermes is installed in."""
    if settings.python:
        return settings.python
    candidates = [settings.home / "hermes-agent" / venv / "bin" / "python" for venv in ("venv", ".venv")]
    if command := shutil.which("hermes"):
        candidates.append(Path(command).resolve().with_name("python"))
    return next((path for path in candidates if path.exists()), None)


def _named_endpoint(profile: Profile, name: str) -> dict[str, Any]:
    listed = profile.setting("custom_providers")
    entries = [profile.setting(f"providers.{name}")]
    for entry in listed if isinstance(listed, list) else []:
        if isinstance(entry, dict) and str(entry.get("name")).lower().replace(" ", "-") == name:
            entries.append(entry)
    return next((entry for entry in entries if isinstance(entry, dict)), {})


def _host(url: str) -> str:
    return _address(url).partition("/")[0]


def _address(url: str) -> str:
    try:
        parts = urlsplit(url.strip().lower())
    except ValueError:
        return "invalid"
    return parts.netloc.rpartition("@")[2] + parts.path.rstrip("/").removesuffix("/v1")
