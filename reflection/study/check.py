"""Has a second request, which knows nothing of the drafter's reasoning, try to refute a draft."""

from typing import Annotated, Literal

from reflection.detect.calls import likeness, words_in
from reflection.llm.client import Model, Prompt
from reflection.llm.replies import FIRST_WORD, ReplyShape
from reflection.records.patch import Patch
from reflection.study.draft import Assignment
from reflection.study.passages import Passage
from reflection.study.prompting import prompt

GOOD_PASSAGES = 2
GOOD_ENTRIES = 6
SKILL_CHARS = 4000


class Objection(ReplyShape):
    verdict: Annotated[Literal["holds", "reword", "refuted", "harmful"], FIRST_WORD]
    why: str = ""
    cure_was_seen: bool = False


def check(model: Model, patch: Patch, assignment: Assignment, went_well: list[Passage]) -> Objection:
    """Of the passages that went well, it is shown those most like the lesson. Raises NoAnswer."""
    lesson = words_in(patch.gist)
    alike = sorted(went_well, key=lambda each: -likeness(lesson, words_in(" ".join(e.text for e in each.entries))))
    target = patch.first_target
    skill = next((text for name, text in assignment.skills.items() if f"/{name}/" in target.path), "")

    def write(room: float) -> Prompt:
        good = [
            (each.entries[:-1][: GOOD_ENTRIES - 1] + each.entries[-1:]) for each in alike[: int(GOOD_PASSAGES * room)]
        ]
        shown = {"patch": patch, "target": target, "skill": skill[: int(SKILL_CHARS * room)], "went_well": good}
        return prompt("check", **vars(assignment), **shown, room=room)

    return model.ask_to_fit(write, Objection)
