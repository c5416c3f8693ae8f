"""Adds our hooks to Claude Code's settings.json beside the user's own, and takes them out again."""

import json
import os
import re
import shlex
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reflection.errors import Refused
from reflection.files import disk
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
        without = _without_ours(self._parsed(now))
        for backup in sorted(self._backups.parent.glob(f"{self.path.name}.*"), key=os.path.getmtime, reverse=True):
            with suppress(Refused):
                earlier = self._parsed(raw := backup.read_bytes())
                if _without_ours(earlier) == without and START.encode() not in raw:
                    self._change(now, raw)
                    return
        self._change(now, _dumped(without, now) if without or self.path.is_symlink() else None)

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
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            settings: dict[str, Any] = json.loads(raw if raw and raw.strip() else b"{}")
            events = settings.get("hooks", {}).values()
            lists = [*events, *(group["hooks"] for groups in events for group in groups)]
            if all(isinstance(each, list) for each in lists):
                return settings
        raise Refused(say("agent.bad_settings", path=self.path))

    def _read(self) -> bytes | None:
        return disk.read_file(self.path)

    @property
    def _backups(self) -> Path:
        return self.own_folder / "backups" / self.path.name


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and START in str(hook.get("command"))


def _without_ours(settings: dict[str, Any]) -> dict[str, Any]:
    """Also less each list that is then empty."""
    events = {}
    for event, groups in settings.get("hooks", {}).items():
        others = [group | {"hooks": [hook for hook in group["hooks"] if not _is_ours(hook)]} for group in groups]
        if kept := [group for group in others if group["hooks"]]:
            events[event] = kept
    changed = settings | {"hooks": events}
    return {name: value for name, value in changed.items() if name != "hooks" or value}


def _dumped(settings: dict[str, Any], like: bytes | None) -> bytes:
    """With the indentation and the line ends that the file had."""
    indent = re.search(rb"\n([ \t]+)", like or b"")
    text = json.dumps(settings, ensure_ascii=False, indent=indent[1].decode() if indent else 2) + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in (like or b"") else "\n").encode(errors="backslashreplace")
