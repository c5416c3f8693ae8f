"""A profile's lists of standing lessons: the skill `local-pitfalls` for everyone, and a file for each person."""

from dataclasses import replace
from pathlib import Path

from reflection.files import front_matter
from reflection.files.changes import Change
from reflection.files.disk import MAX_FILE_BYTES, text_of
from reflection.files.editing import Document, NoLongerFits
from reflection.files.skill_file import SkillFile
from reflection.files.skills import Skills
from reflection.portable import lists
from reflection.wording import say

NAME = "local-pitfalls"


class StandingLessons(SkillFile):
    max_chars = MAX_FILE_BYTES  # the plugin says its lessons one by one, so the agent need never load it whole

    def locate(self, path: Path) -> Path:
        return self.skills.home / lists.PERSONAL_FOLDER / path.name if is_personal(path) else super().locate(path)

    def check(self, path: Path, change: Change) -> None:
        if not is_personal(path):
            super().check(path, change)


def is_personal(path: Path) -> bool:
    return path.parent.name == lists.PERSONAL_FOLDER and path.suffix == ".md" and path.name != "SKILL.md"


def is_a_list(path: Path) -> bool:
    return path.parent.name == NAME or is_personal(path)


def path_in(skills: Skills, person: str = "") -> Path:
    """A person's list is outside the skills, where another chat could load it."""
    if person:
        return skills.home / lists.PERSONAL_FOLDER / lists.file_name_for(person)
    usual = skills.path_for_new(NAME)
    return usual if usual.exists() else skills.find(NAME) or usual


def lists_in(skills: Skills) -> list[Path]:
    personal = sorted(filter(is_personal, (skills.home / lists.PERSONAL_FOLDER).glob("*.md")))
    return [path_in(skills), *personal]


def text_in(skills: Skills, person: str = "") -> str:
    return front_matter.split(text_of(path_in(skills, person)))[1].strip()


def preamble(path: Path) -> str:
    """What the file starts as. The first lesson creates it, and taking out the last deletes it."""
    if is_personal(path):
        return f"# {say('standing.personal_heading')}\n\n"
    return f"---\nname: {NAME}\ndescription: {say('standing.description')}\n---\n\n# {say('standing.heading')}\n\n"


def with_lines_replaced(raw: bytes | None, old: list[str], new: list[str], preamble: str = "") -> Change:
    """Finds the lines by their text alone, whatever space stands around and between them."""
    lines = Document(raw or b"").text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    texts = [lines[number].strip() for number in filled]
    start = next((at for at in range(len(texts)) if texts[at : at + len(old)] == old), None)
    if raw is None or start is None:
        raise NoLongerFits(say("edit.edited_since"))
    lines[filled[start] : filled[start + len(old) - 1] + 1] = new
    return replace(Change.to_text(raw, "\n".join(lines)), preamble=preamble)
