"""Splits a long post into messages, by the limit that a channel gives."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.posts import TextBlock


class PageLimit(NamedTuple):
    length: int
    size_of: Callable[[str], int]  # how the platform counts, such as in bytes
    markup_per_block: int  # room for what the channel puts around each block


def pages(blocks: list[TextBlock], limit: PageLimit) -> list[list[TextBlock]]:
    """The blocks of each message. It splits at line ends where it can, and drops no character."""
    done: list[list[TextBlock]] = []
    room = 0
    for kind, whole in blocks:
        for number, line in enumerate(_short_lines(whole, limit)):
            needed = limit.size_of(line) + 1
            if number > 0 and needed <= room:  # the block goes on in the same message
                done[-1][-1] = TextBlock(kind, f"{done[-1][-1].text}\n{line}")
            else:
                needed += limit.markup_per_block
                if needed > room:
                    done.append([])
                    room = limit.length
                done[-1].append(TextBlock(kind, line))
            room -= needed
    return done


def _short_lines(whole: str, limit: PageLimit) -> Iterator[str]:
    """The lines, with any that would not fit a message cut into pieces."""
    longest = limit.length - limit.markup_per_block - 1
    for line in whole.split("\n"):
        while limit.size_of(line) > longest:
            end = min(len(line), longest)
            while limit.size_of(line[:end]) > longest:
                end = end * 9 // 10
            yield line[:end]
            line = line[end:]
        yield line
