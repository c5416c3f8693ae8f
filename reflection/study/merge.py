"""Has the model make room in the standing lessons."""

from typing import NamedTuple

from reflection.llm.client import Model
from reflection.llm.replies import ReplyShape
from reflection.study.prompting import prompt


class StandingLine(NamedTuple):
    text: str
    days_old: int
    applied: int  # the conversations in which its occasion arose


class Merge(ReplyShape):
    lines: list[int]
    new_text: str = ""  # none retires them


class Merges(ReplyShape):
    changes: list[Merge]
    reason: str = ""


def merge(model: Model, lines: list[StandingLine], chars_to_save: int) -> Merges:
    """Lines are numbered from 1. Raises NoAnswer."""
    return model.ask(prompt("merge", lines=lines, chars_to_save=chars_to_save), Merges)
