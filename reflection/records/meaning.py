"""The command that a message in plain words asks for."""

from typing import NamedTuple


class Meaning(NamedTuple):
    verb: str = "help"
    subject: str = ""  # the id of an issue or a patch
    days: int = 0
    is_a_guess: bool = False  # it goes by single words, since no model answered
