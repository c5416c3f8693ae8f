"""A profile's config.yaml and .env. A patch's text is `key=value` lines, and it only fills keys that are empty.

Both files can hold secrets, so no line but a changed one is shown, and their backups stay in Hermes's home.
"""

from collections.abc import Set
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values

from reflection.agents.hermes.homes import HermesHome
from reflection.agents.hermes.set_up.tools import BACKEND_SETTINGS, chosen_backend
from reflection.agents.hermes.set_up.web_tools import WRITABLE, is_writable
from reflection.errors import Refused
from reflection.files import yaml_edit
from reflection.files.base import FileKind
from reflection.files.changes import Change
from reflection.files.editing import Document, NoLongerFits
from reflection.privacy.redact import Redactor
from reflection.records.patch import DiffHunk, Patch
from reflection.wording import say


class _ChangeWithoutContext(Change):
    def diff(self, redact: Redactor) -> list[DiffHunk]:
        hunks = super().diff(redact)
        for hunk in hunks:
            hunk.old_start, hunk.new_start = hunk.old_start + len(hunk.context), hunk.new_start + len(hunk.context)
            hunk.context = []
        return hunks


@dataclass(frozen=True)
class SettingsFile(FileKind):
    home: HermesHome

    def locate(self, path: Path) -> Path:
        if path.name not in WRITABLE:
            raise Refused(say("settings_patch.not_allowed"))
        return self.home.path / path.name

    def check(self, path: Path, change: Change) -> None:
        """Refuses to override a `web.backend` that was chosen while the patch waited. `change` checks the rest."""
        if path.name == ".env":
            return
        for tool, key in BACKEND_SETTINGS.items():
            was, now = (_value_in(document.text, key) for document in (change.before, change.after))
            if was != now and chosen_backend(tool, self.home) not in ("", now):
                raise NoLongerFits(say("settings_patch.set_since", key="web.backend"))

    def change(self, patch: Patch, path: Path, raw: bytes | None) -> Change:
        key, value = _setting_for(patch, path.name)
        text = Document(raw or b"").text
        if _value_in(text, key):
            raise NoLongerFits(say("settings_patch.set_since", key=key))
        if path.name == ".env":  # the last line wins over an empty one above it
            return _ChangeWithoutContext(raw, "", f"{key}={value}\n", may_create=raw is None)
        edited = yaml_edit.set_scalar(text, key, value)
        if raw is None:
            return _ChangeWithoutContext(raw, "", edited, may_create=True)
        return _ChangeWithoutContext.to_text(raw, edited)

    def undo(self, patch: Patch, path: Path, change: Change, today: bytes | None, set_aside: Set[str]) -> bytes | None:
        """By key, since Hermes rewrites these files, and may have put other keys under a line that the patch added."""
        if today == change.result():
            return change.raw
        key, value = _setting_for(patch, path.name)
        text = Document(today or b"").text
        if today is None or _value_in(text, key) != value:
            raise NoLongerFits(say("edit.edited_since"))
        if path.name == ".env":
            without = "\n".join(line for line in text.split("\n") if not (key in line and _value_in(line, key)))
        else:
            without = yaml_edit.set_scalar(text, key, "")
        return Change.to_text(today, without).result()


def _setting_for(patch: Patch, file_name: str) -> tuple[str, str]:
    """The one key that the patch sets in that file, and its value."""
    values = dict(line.partition("=")[::2] for line in patch.new_text.split("\n"))
    own = [(key, value) for key, value in values.items() if key in WRITABLE[file_name]]
    if not patch.origin.is_by_a_dream or len(own) != 1 or not all(is_writable(*pair) for pair in values.items()):
        raise Refused(say("settings_patch.not_allowed"))
    return own[0]


def _value_in(text: str, key: str) -> object:
    if key in WRITABLE[".env"]:
        return dotenv_values(stream=StringIO(text), interpolate=False).get(key)
    return yaml_edit.value_at(text, key)
