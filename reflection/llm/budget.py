"""The tokens that one dream may spend. Checked before each request, so the limit is never found out afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class OverBudget(Exception):
    """The next request does not fit."""


def estimate(text: str) -> int:
    """On the high side: English runs at four bytes a token, and Chinese at three or more."""
    return len(text.encode(errors="replace")) // 3 + 1


@dataclass
class Budget:
    limit: int
    spent: int = 0

    @property
    def left(self) -> int:
        return self.limit - self.spent

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Lets the work inside spend no more than that part of the whole."""
        whole = self.limit
        self.limit = min(whole, self.spent + int(whole * fraction))
        try:
            yield
        finally:
            self.limit = whole
