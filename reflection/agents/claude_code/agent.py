"""The `claude_code` section of the settings."""

from pathlib import Path

from reflection.agents.base import Profile
from reflection.agents.optional import OptionalAgent
from reflection.setting_types import Location

TOOLS = """Bash Read Write Edit MultiEdit NotebookEdit Glob Grep WebFetch WebSearch TodoWrite Task Agent Skill
    AskUserQuestion EnterPlanMode ExitPlanMode""".split()


class ClaudeCode(OptionalAgent):
    title, home_variable, usual_home = "Claude Code", "CLAUDE_CONFIG_DIR", "~/.claude"
    built_in_tools = frozenset(TOOLS)

    program: Location | None = None  # the `claude` command, when it cannot be found

    def profiles_in(self, home: Path) -> list[Profile]:
        from reflection.agents.claude_code.profile import ClaudeCodeProfile

        return [ClaudeCodeProfile("claude-code", home, self.program)]
