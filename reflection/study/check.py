"""Has a second request, which knows nothing of the drafter's reasoning, try to refute drafts."""

from typing import Annotated, Literal, NamedTuple

from reflection.llm.client import Model, NoAnswer, Prompt
from reflection.llm.replies import FIRST_WORD, ReplyShape
from reflection.records.patch import Patch
from reflection.study.draft import Assignment, knowledge_for
from reflection.study.prompting import prompt
from reflection.study.together import ask_together


class Objection(ReplyShape):
    verdict: Annotated[Literal["holds", "reword", "refuted", "harmful"], FIRST_WORD]
    why: str = ""
    new_text: str = ""  # the words that it would put in place of a standing lesson's
    cure_was_seen: bool = False
    barely: bool = False


class Drafted(NamedTuple):
    patch: Patch
    assignment: Assignment

    @property
    def skill(self) -> str:
        """The text of the one that it edits, if any."""
        path = self.patch.first_target.path
        return next((text for name, text in self.assignment.skills.items() if f"/{name}/" in path), "")


def check(model: Model, drafts: list[Drafted]) -> list[Objection | NoAnswer]:
    """They are for one profile and one person."""
    return ask_together(model, drafts, _prompt, Objection)


def _prompt(drafts: list[Drafted], room: float) -> Prompt:
    shared = vars(drafts[0].assignment) | {"knowledge": knowledge_for([each.assignment for each in drafts])}
    return prompt("check", **shared, cases=drafts, room=room)
