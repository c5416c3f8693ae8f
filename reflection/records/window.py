"""The stretch of the logs that one dream covers, and what was found of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from reflection.records.incident import Episode
from reflection.records.report import Metrics


@dataclass
class Window:
    until: float
    since: dict[str, float]  # for each profile
    last_dream: float  # when the dream before this one ran, or 0
    episodes: list[Episode] = field(default_factory=list)
    messages: int = 0
    unreadable: set[str] = field(default_factory=set)
    unchecked: set[str] = field(default_factory=set)  # the profiles whose jobs and chats could not be looked at
    warnings: list[str] = field(default_factory=list)
    held_elsewhere: Counter[str] = field(default_factory=Counter)  # each profile's episodes that no model may read

    @property
    def start(self) -> float:
        return min(self.since.values())

    def holds(self, profile: str, at: float) -> bool:
        return at > self.since.get(profile, float("inf"))

    def metrics(self, profiles: Iterable[str]) -> Metrics:
        names = set(profiles)
        episodes = [each for each in self.episodes if each.profile in names and self.holds(each.profile, each.ended)]
        return Metrics(
            profiles=len(names),
            sessions=len({(episode.profile, episode.session) for episode in episodes}),
            episodes=len(episodes),
            messages=self.messages,
            calls=sum(episode.calls for episode in episodes),
            failures=sum(episode.failures for episode in episodes),
        )
