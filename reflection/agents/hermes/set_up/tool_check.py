"""Runs inside Hermes's own Python (see runtime.py), and says what a profile has of each tool."""

import sys
from importlib import import_module
from typing import Any

# Hermes's checks of the other toolsets call a model's provider, or depend on how Hermes was started.
CHECKED_TOOLSETS = ("web", "browser", "image_gen", "tts")


def main(toolset_of: dict[str, str]) -> dict[str, Any]:
    sys.addaudithook(_stay_offline)
    import_module("model_tools")  # registers the tools, and those of plugins
    registry, web = import_module("tools.registry").registry, import_module("tools.web_tools")
    config = import_module("hermes_cli.config").load_config()
    toolsets_on = import_module("hermes_cli.tools_config")._get_platform_tools
    platforms = ["cli", *(config.get("platform_toolsets") or {})]
    enabled = {platform: toolsets_on(config, platform) for platform in platforms}
    backends = {"web_search": web._get_search_backend(), "web_extract": web._get_extract_backend()}

    def is_ready(tool: str) -> bool:
        if tool in backends and not web._is_backend_available(backends[tool]):
            return False  # Hermes 0.19 offers the tool as soon as a backend is named, even one without its key
        return toolset_of[tool] not in CHECKED_TOOLSETS or bool(registry.get_definitions({tool}, quiet=True))

    return {
        tool: {
            "is_ready": is_ready(tool),
            "backend": backends.get(tool, ""),
            "platforms": {platform: toolset in toolsets for platform, toolsets in enabled.items()},
        }
        for tool, toolset in toolset_of.items()
    }


def _stay_offline(event: str, _: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("dreambot asks this offline")
