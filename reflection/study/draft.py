"""Asks for an edit to a skill's real text."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from reflection.files import markdown
from reflection.llm.client import Model
from reflection.llm.replies import ANY_CASE, ReplyShape
from reflection.records.incident import Incident
from reflection.records.patch import Patch
from reflection.study.prompting import ask, prompt

SKILL_CHARS = 4000


class Draft(ReplyShape):
    skill: str | None  # None: there is nothing worth teaching
    old_text: str = ""
    new_text: str = ""
    lesson: Annotated[Literal["preventive", "recovering"], ANY_CASE] = "preventive"
    reason: str = ""
    summary: str = ""


@dataclass
class Brief:
    """All that the drafter sees, already redacted."""

    examples: list[Incident]
    skills: dict[str, str]
    pitfalls: str | None  # None if a lesson may not go there
    struck: int = 0  # episodes...
    worked: int = 0  # ...and those of them with a recovery
    keywords: list[str] = field(default_factory=list)  # by which the sections of a long skill are chosen
    waiting: list[str] = field(default_factory=list)  # so that two issues do not bring the same lesson
    rejections: list[tuple[str, str]] = field(default_factory=list)  # each lesson, with the reason given
    earlier: Patch | None = None
    objection: str = ""  # ours, to the earlier draft
    wish: str = ""  # the user's


def ask_for_draft(model: Model, brief: Brief) -> Draft | None:
    def write(room: float) -> str:
        limit = int(SKILL_CHARS * room)
        return prompt(
            "draft",
            examples=brief.examples[-max(int(2 * len(brief.examples) * room), 1) :],
            skills={name: markdown.excerpt(text, brief.keywords, limit) for name, text in brief.skills.items()},
            pitfalls=brief.pitfalls and brief.pitfalls[-limit:],
            waiting=brief.waiting[: int(len(brief.waiting) * room)],
            struck=brief.struck,
            worked=brief.worked,
            rejections=brief.rejections,
            earlier=brief.earlier,
            objection=brief.objection,
            wish=brief.wish,
        )

    return ask(model, write, Draft)
