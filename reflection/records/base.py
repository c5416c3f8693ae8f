"""What every record shares."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

HOUR = 3600
DAY = 24 * HOUR

Level = Literal["high", "medium", "low"]
LEVELS: tuple[Level, ...] = ("high", "medium", "low")


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)  # a command pays only for the records that it uses
