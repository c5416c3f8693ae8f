"""What a call set out to do, in the form that is stored. It holds hashes alone; detect/work.py makes them.

A *pattern* is a work from which the hashes of whatever may vary were taken out.
"""

from typing import NamedTuple

UNKNOWN = "?"  # in place of a work that is no longer known; its successes are counted, and prove nothing


class Work(NamedTuple):
    """Of `cp report-7.pdf /mnt/nas/`, say."""

    shape: str  # `cp` with two operands, the second in `/mnt/nas/`, in this folder: none of that may vary
    values: list[str]  # each word that may vary, such as `report-7.pdf`, in order
    pieces: list[str]  # the names and numbers within those: `report`, `7` and `pdf`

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
