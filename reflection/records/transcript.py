"""A conversation as plain steps. The text is raw: nothing here may be stored or sent unredacted."""

from typing import NamedTuple


class Route(NamedTuple):
    """A model that the agent's log says a conversation was held with. What the log does not say is empty or 0."""

    provider: str
    base_url: str
    model: str = ""
    last_used: float = 0
