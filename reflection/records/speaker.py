"""Who said something. Colleagues, family and strangers may all talk to one agent."""

from pydantic import ConfigDict

from reflection.portable.lists import OWNER as OWNER
from reflection.records.base import Record

UNKNOWN = "unknown"
TERMINAL = "terminal"  # the id of whoever uses the agent on its own machine


class Speaker(Record):
    """An agent's reader fills in what its log says. `Owners.recognise` then decides whether this is the owner."""

    model_config = ConfigDict(frozen=True)

    id: str = ""  # such as `telegram:1001`; empty if the log does not prove who it was
    name: str = ""  # anyone can choose theirs, so it proves nothing
    is_owner: bool = False

    @property
    def person(self) -> str:
        """As a scope names them. Empty if the log does not prove who it was."""
        return OWNER if self.is_owner else self.id

    @property
    def label(self) -> str:
        if self.is_owner:
            return OWNER
        is_posing = self.name.strip().lower() == OWNER
        return f"[{self.name}]" if is_posing else self.name or self.id or UNKNOWN
