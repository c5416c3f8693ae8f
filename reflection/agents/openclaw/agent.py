"""The `openclaw` section of the settings. Each of OpenClaw's agents is a profile."""

import re
from pathlib import Path

from reflection.agents.base import Profile
from reflection.agents.optional import OptionalAgent

TOOLS = """exec process read write edit apply_patch web_search web_fetch browser message cron gateway memory_search
    memory_get sessions_spawn sessions_send sessions_list""".split()
MAIN = "main"


class OpenClaw(OptionalAgent):
    title, home_variable, usual_home = "OpenClaw", "OPENCLAW_STATE_DIR", "~/.openclaw"
    built_in_tools = frozenset(TOOLS)

    def profiles_in(self, home: Path) -> list[Profile]:
        from reflection.agents.openclaw.profile import OpenClawProfile

        found = [path.name for path in home.glob("agents/*/") if re.fullmatch(r"[\w.-]+", path.name, re.ASCII)]
        names = sorted(found or [MAIN], key=lambda name: (name != MAIN, name))
        return [
            OpenClawProfile("openclaw" if name == MAIN else f"openclaw-{name}", home / "agents" / name)
            for name in names
        ]
