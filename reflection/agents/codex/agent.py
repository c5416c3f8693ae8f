"""The `codex` section of the settings."""

from pathlib import Path

from reflection.agents.base import Profile
from reflection.agents.optional import OptionalAgent

TOOLS = "exec_command shell shell_command write_stdin apply_patch update_plan spawn_agent view_image web_search".split()


class Codex(OptionalAgent):
    title, home_variable, usual_home = "Codex", "CODEX_HOME", "~/.codex"
    built_in_tools = frozenset(TOOLS)

    def profiles_in(self, home: Path) -> list[Profile]:
        from reflection.agents.codex.profile import CodexProfile

        return [CodexProfile("codex", home)]
