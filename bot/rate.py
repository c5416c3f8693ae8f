"""A limit on how often something may happen."""

import time
from collections import deque
from collections.abc import Hashable

MAX_REMEMBERED = 1000  # so that a flood cannot fill the memory


class RateLimit:
    def __init__(self, seconds: float = 60) -> None:
        self.seconds = seconds
        self.recent: deque[tuple[float, Hashable]] = deque(maxlen=MAX_REMEMBERED)

    def count(self, key: Hashable) -> int:
        while self.recent and self.recent[0][0] < time.monotonic() - self.seconds:
            self.recent.popleft()
        return sum(each == key for _, each in self.recent)

    def add(self, key: Hashable) -> None:
        self.recent.append((time.monotonic(), key))

    def allows(self, key: Hashable, limit: int) -> bool:
        """Counts one more and returns True, unless the key has reached the limit."""
        if self.count(key) >= limit:
            return False
        self.add(key)
        return True
