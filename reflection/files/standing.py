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
        if is_personal(path):
            return self.skills.home / lists.PERSONAL_FOLDER / path.name
        return self.skills.common_list or super().locate(path)

    def check(self, path: Path, change: Change) -> None:
        if not change.added and _leaves_half_a_bullet(change):
            raise NoLongerFits(say("edit.edited_since"))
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
    if skills.common_list:
        return skills.common_list
    usual = skills.path_for_new(NAME)
    return usual if usual.exists() else skills.find(NAME) or usual


def lists_in(skills: Skills) -> list[Path]:
    files = sorted((skills.home / lists.PERSONAL_FOLDER).glob("*.md"))
    return [path_in(skills), *(each for each in files if lists.PERSONAL_LIST.fullmatch(each.name))]


def text_in(skills: Skills, person: str = "") -> str:
    return front_matter.split(text_of(path_in(skills, person)))[1].strip()


def preamble(path: Path) -> str:
    """What the file starts as. The first lesson creates it, and taking out the last deletes it."""
    if is_personal(path):
        return f"# {say('standing.personal_heading')}\n\n"
    return f"---\nname: {NAME}\ndescription: {say('standing.description')}\n---\n\n# {say('standing.heading')}\n\n"


def is_one_bullet(lines: list[str]) -> bool:
    """`lines` have the indentation that they have in the file."""
    filled = [line.strip() for line in lines if line.strip()]
    return [bullet.lines for bullet in lists.bullets_in("\n".join(lines))] == [filled]


def with_lesson_replaced(raw: bytes | None, old: list[str], new: list[str], preamble: str = "") -> Change:
    """A bullet that stands twice goes twice. Both lists of lines are indented as in the file."""
    stripped = [line.strip() for line in old if line.strip()]
    if not is_one_bullet(old):
        return with_lines_replaced(raw, stripped, new, preamble)
    text = Document(raw or b"").text
    spans = [bullet.span for bullet in lists.bullets_in(text) if bullet.lines == stripped]
    if raw is None or not spans:
        raise NoLongerFits(say("edit.edited_since"))
    lines = text.split("\n")
    for span in reversed(spans):
        lines[span.start : span.stop] = new if span is spans[0] else []
    return replace(Change.to_text(raw, "\n".join(lines)), preamble=preamble)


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


def _leaves_half_a_bullet(change: Change) -> bool:
    """The rest would join the lesson above it, and be said with that."""
    gone = {number for hunk in change.hunks for number in range(hunk.start, hunk.start + len(hunk.removed))}
    spans = [bullet.span for bullet in lists.bullets_in(change.before.text)]
    return any(span.start in gone and not gone.issuperset(span) for span in spans)
