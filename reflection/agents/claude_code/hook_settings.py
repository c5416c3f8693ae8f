"""Adds our hooks to Claude Code's settings.json beside the user's own, and takes them out again."""

import json
import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reflection.errors import Refused
from reflection.files import disk
from reflection.json_text import parse_json
from reflection.wording import say

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUseFailure")
START = "import gc, sys; gc.disable(); sys.path.insert(0, sys.argv[1]); from plugin.dreambot_hook import main; main()"
SECONDS = 5


@dataclass(frozen=True)
class HookSettings:
    path: Path
    own_folder: Path

    def interpreters(self) -> list[str]:
        """That of each of our hooks in the file. Raises OSError or Refused."""
        groups = [group for event in EVENTS for group in self._parsed(self._read()).get("hooks", {}).get(event, [])]
        return [shlex.split(hook["command"])[0] for group in groups for hook in group["hooks"] if _is_ours(hook)]

    def add(self) -> Path | None:
        """Returns the backup, if the file had to change."""
        before = self._read()
        return self._change(before, self._with_ours(before))

    def remove(self) -> None:
        """Gives the file its old bytes back if nothing else has changed in it."""
        now = self._read()
        if not self.interpreters():
            return
        backup = self._before_ours()
        earlier = self._parsed(backup)
        left = _without_our_lists(_without_ours(self._parsed(now)), earlier)
        if backup is not None and left == earlier:
            self._change(now, backup)
        else:
            self._change(now, _dumped(left, now) if left or self.path.is_symlink() else None)

    def _before_ours(self) -> bytes | None:
        """The latest backup that has no hook of ours."""
        backups = [path for path in self._backups.parent.glob(f"{self.path.name}.*") if path.suffix[1:].isdecimal()]
        latest_first = (path.read_bytes() for path in sorted(backups, key=lambda path: -int(path.suffix[1:])))
        return next((raw for raw in latest_first if START.encode() not in raw), None)

    def _with_ours(self, raw: bytes | None) -> bytes | None:
        # The interpreter outside our virtual environment, which stays when dreambot is upgraded or removed.
        command = shlex.join([os.path.realpath(sys.executable), "-I", "-S", "-c", START, str(self.own_folder)])
        hook = {"type": "command", "command": f"{command} || true", "timeout": SECONDS}  # an exit status can block work
        given = self._parsed(raw)
        if all({"hooks": [hook]} in given.get("hooks", {}).get(event, []) for event in EVENTS):
            return raw
        settings = _without_ours(given)
        for event in EVENTS:
            settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
        return _dumped(settings, raw)

    def _change(self, before: bytes | None, after: bytes | None) -> Path | None:
        if after == before:
            return None
        real = Path(os.path.realpath(self.path))
        disk.expect_writable(real)
        backup = None if before is None else disk.back_up(before, self._backups)
        if self._read() != before:  # Claude Code takes no lock
            raise Refused(say("write.raced"))
        if after is None:
            real.unlink()
        else:
            disk.replace_file(real, after)
        return backup

    def _parsed(self, raw: bytes | None) -> dict[str, Any]:
        settings = parse_json(raw) if raw and raw.strip() else {}
        if not isinstance(settings, dict) or not _are_hooks(settings.get("hooks", {})):
            raise Refused(say("agent.bad_settings", path=self.path))
        return settings

    def _read(self) -> bytes | None:
        return disk.read_file(self.path)

    @property
    def _backups(self) -> Path:
        return self.own_folder / "backups" / self.path.name


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and START in str(hook.get("command"))


def _are_hooks(events: Any) -> bool:
    """Each event has a list of groups, and each group a list of hooks."""
    if not isinstance(events, dict) or not all(isinstance(groups, list) for groups in events.values()):
        return False
    every_group = [group for groups in events.values() for group in groups]
    return all(isinstance(group, dict) and isinstance(group.get("hooks"), list) for group in every_group)


def _without_ours(settings: dict[str, Any]) -> dict[str, Any]:
    """Less our hooks, and each group that held nothing else."""
    events: dict[str, list[Any]] = {}
    for event, groups in settings.get("hooks", {}).items():
        events[event] = []
        for group in groups:
            theirs = [hook for hook in group["hooks"] if not _is_ours(hook)]
            if theirs or not group["hooks"]:
                events[event].append(group | {"hooks": theirs})
    return settings | {"hooks": events}


def _without_our_lists(settings: dict[str, Any], earlier: dict[str, Any]) -> dict[str, Any]:
    """Less the empty lists that only our hooks needed, going by the `earlier` settings."""
    added = set(EVENTS) - earlier.get("hooks", {}).keys()
    events = {event: groups for event, groups in settings["hooks"].items() if groups or event not in added}
    if events or "hooks" in earlier:
        return settings | {"hooks": events}
    return {name: value for name, value in settings.items() if name != "hooks"}


def _dumped(settings: dict[str, Any], like: bytes | None) -> bytes:
    """With the indentation and the line ends that the file had."""
    indent = re.search(rb"\n([ \t]+)", like or b"")
    text = json.dumps(settings, ensure_ascii=False, indent=indent[1].decode() if indent else 2) + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in (like or b"") else "\n").encode(errors="backslashreplace")
