"""Tells which provider held a conversation. Where that is in doubt, it is one whose model is never borrowed."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reflection.agents.instructions.profile import folders_down_to
from reflection.agents.logs.rows import part
from reflection.agents.logs.settings import settings_in
from reflection.errors import Refused

ANTHROPIC, ELSEWHERE, IN_DOUBT = "anthropic", "customEndpoint", "unknown"
ADDRESS, CLOUD_SWITCH = "ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_"
CLOUD_MODEL = re.compile(r"@|^arn:|(?:^|\.)anthropic\.claude|^claude-.*-v\d+:\d+")  # Vertex's and Bedrock's names
CLOUD_MESSAGE = ("msg_vrtx_", "msg_bdrk_")


def provider_of(logged: str, model: str, message_id: str) -> str:
    """Older logs name no provider, so `logged` may be empty."""
    if logged not in ("", "firstParty", ANTHROPIC):
        return logged
    if CLOUD_MODEL.search(model) or message_id.startswith(CLOUD_MESSAGE):
        return IN_DOUBT
    return ANTHROPIC if model.startswith("claude-") else ELSEWHERE


def lead_away(variables: Mapping[str, Any], address: str = "") -> bool:
    """Whether they would send a request to a cloud platform, or to another address than this."""
    given = {name: value for name, value in variables.items() if value}
    return given.get(ADDRESS, address) != address or any(name.startswith(CLOUD_SWITCH) for name in given)


def has_its_own_provider(project: str, home: Path) -> bool:
    """A project's settings count before the user's. If they cannot be read, they may name one."""
    folders = [folder / ".claude" for folder in folders_down_to(project)]
    files = [folder / name for folder in folders for name in ("settings.json", "settings.local.json")]
    try:
        return any(lead_away(part(settings_in(path, json.loads), "env")) for path in files if path.parent != home)
    except Refused:
        return True
