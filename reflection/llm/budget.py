"""The tokens that one dream may spend. A request reserves its most before it is sent, and settles afterwards."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from threading import Condition


def estimate(text: str) -> int:
    """Tokens, on the high side: a quarter for each ASCII letter or space, and one for any other character."""
    others = len(re.sub("[A-Za-z ]+", "", text))
    return (len(text) - others) // 4 + others + 1


@dataclass
class Budget:
    limit: int
    spent: int = 0
    _reserved: int = 0
    _settled: Condition = field(default_factory=Condition)

    @property
    def left(self) -> int:
        return self.limit - self.spent

    def reserve(self, least: int, most: int) -> int:
        """Sets aside up to `most` tokens and returns how many, or 0 if not even `least` are left.

        If `most` does not fit beside the requests under way, it first waits for them to settle.
        """
        with self._settled:
            self._settled.wait_for(lambda: not self._reserved or self._reserved + most <= self.left)
            granted = min(most, self.left) if self.left >= least else 0
            self._reserved += granted
            return granted

    def settle(self, granted: int, used: int) -> None:
        with self._settled:
            self._reserved -= granted
            self.spent += used
            self._settled.notify_all()

    def share(self, fraction: float) -> AbstractContextManager[None]:
        """Lets the work inside, on every thread, spend no more than that part of the limit."""
        return self.capped_at(self.spent + int(self.limit * fraction))

    @contextmanager
    def capped_at(self, limit: int) -> Iterator[None]:
        outer, self.limit = self.limit, min(self.limit, limit)
        try:
            yield
        finally:
            self.limit = outer
