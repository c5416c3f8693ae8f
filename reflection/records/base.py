"""What every record shares."""

import re
import unicodedata
from typing import Literal

from pydantic import BaseModel, ConfigDict

from reflection.errors import BadSettings
from reflection.wording import say

HOUR = 3600
DAY = 24 * HOUR
Level = Literal["high", "medium", "low"]
LEVELS: tuple[Level, ...] = ("high", "medium", "low")


def number_in(name: str, kind: Literal["patch", "issue"]) -> int:
    """41 from `41`, `#41`, `patch-041` or `＃４１`."""
    match = re.fullmatch(rf"#?(?:{kind}-?)?([0-9]{{1,9}})", unicodedata.normalize("NFKC", name).strip().lower())
    if not match:
        raise BadSettings(say(f"input.not_{kind}_id"))
    return int(match[1])


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)  # a command pays only for the records that it uses
