"""Has the model say which command a message means. It can only choose among commands and ids that it was shown."""

from typing import Annotated, Literal, NamedTuple

from reflection.llm.client import Model
from reflection.llm.replies import FIRST_WORD, ReplyShape
from reflection.study.prompting import prompt


class Subject(NamedTuple):
    kind: Literal["issue", "lesson", "waiting patch"]
    words: str


class Choice(ReplyShape):
    command: Annotated[str, FIRST_WORD]
    id: str = ""
    days: int = 0


def choose(model: Model, message: str, records: dict[str, Subject]) -> Choice:
    """Raises NoAnswer."""
    return model.ask_to_fit(lambda room: prompt("understand", message=message, records=records, room=room), Choice)
