"""What an agent's own work has cost, as its log says."""

from typing import NamedTuple


class Spending(NamedTuple):
    """Of one conversation, or of all the runs of one scheduled job."""

    tokens: int
    dollars: float  # 0 if the agent knows no price
    started: float
    job: str = ""  # its name, not redacted
    runs: int = 1
