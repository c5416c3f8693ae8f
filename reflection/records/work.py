"""What a call set out to do, in the form that is stored. It holds hashes alone; detect/work.py makes them.

A *pattern* is a work from which the hashes of whatever may vary were taken out.
"""

from typing import NamedTuple

UNKNOWN = "?"  # in place of a work that is no longer known; its successes are counted, and prove nothing


class Work(NamedTuple):
    shape: str  # all that may never vary
    values: list[str]  # works of one shape have as many, in the same order
    pieces: list[str]  # the names and numbers within their words

    @classmethod
    def read(cls, text: str) -> "Work":
        first, _, pieces = text.partition(" | ")
        shape, *values = first.split()
        return cls(shape, values, pieces.split())

    def __str__(self) -> str:
        return " ".join([self.shape, *self.values, "|", *self.pieces])


def shape_of(work: str) -> str:
    return work.partition(" ")[0]


def fits(work: str, pattern: str) -> bool:
    return work == pattern or set(work.split()).issuperset(pattern.split())
