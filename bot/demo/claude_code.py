"""The demo's second agent: a Claude Code home with a short log, and a way to run the hooks that dreambot put there."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path


class ClaudeCodeHome:
    def __init__(self, path: Path) -> None:
        self.path = path
        (path / "projects/shop").mkdir(parents=True)

    def add(self, session: str, commands: list[str], at: float) -> None:
        """A session in which these commands ran."""
        lines = []
        for number, command in enumerate(commands):
            asked = {"type": "tool_use", "id": str(number), "name": "Bash", "input": {"command": command}}
            answered = {"type": "tool_result", "tool_use_id": str(number), "content": "ok"}
            for kind, block in (("assistant", asked), ("user", answered)):
                moment = datetime.fromtimestamp(at + number, UTC).isoformat()
                lines.append(json.dumps({"type": kind, "timestamp": moment, "message": {"content": [block]}}) + "\n")
        (self.path / f"projects/shop/{session}.jsonl").write_text("".join(lines), encoding="utf-8")

    def stops(self, command: str) -> bool:
        """Asks the installed hook, as Claude Code does before a call."""
        hooks = json.loads((self.path / "settings.json").read_bytes())["hooks"]
        event = {"hook_event_name": "PreToolUse", "session_id": "demo", "tool_name": "Bash"}
        given = json.dumps(event | {"tool_input": {"command": command}}).encode()
        answer = subprocess.run(
            hooks["PreToolUse"][0]["hooks"][0]["command"], shell=True, input=given, capture_output=True
        )
        return b'"deny"' in answer.stdout
