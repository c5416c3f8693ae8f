"""Where Hermes looks for skills, and which of them it installed itself."""

from pathlib import Path

from reflection.agents.hermes.homes import HermesHome
from reflection.files.disk import text_of
from reflection.files.skills import Skills, declared_name, path_under
from reflection.json_text import parse_json
from reflection.records.patch import SkillOwner


def skills_in(home: HermesHome) -> Skills:
    listed = home.setting("skills.external_dirs") or []
    entries = [home.expand(entry) for entry in (listed if isinstance(listed, list) else [listed])]
    external = [path_under(home.path, entry) for entry in entries if entry.strip()]
    return Skills(home.path, roots=[home.path / "skills", *external])


def owner_of(home: HermesHome, path: Path) -> SkillOwner:
    root = home.path / "skills"
    names = {path.parent.name, declared_name(path)} if path.is_relative_to(root) else set()
    lock = parse_json(text_of(root / ".hub" / "lock.json"))
    installed = lock.get("installed") if isinstance(lock, dict) else None
    if isinstance(installed, dict) and not names.isdisjoint(installed):
        return "hub"
    bundled = {line.partition(":")[0].strip() for line in text_of(root / ".bundled_manifest").splitlines()}
    return "user" if names.isdisjoint(bundled) else "bundled"
