"""From the works that failed to the patterns that a success must fit: the same, apart from what varied among them."""

from collections import Counter, defaultdict

from reflection.records.work import Work

MIN_ONE_OFFS = 3


def patterns_of(works: list[str]) -> dict[str, str]:
    """The pattern of each work. Give one work for each conversation, so that retries do not pass for variety."""
    by_shape = defaultdict(list)
    for work in map(Work.read, works):
        by_shape[work.shape].append(work)
    patterns: dict[str, str] = {}
    for alike in by_shape.values():
        patterns |= _patterns_of_one_shape(alike)
    return {work: patterns[str(Work.read(work))] for work in set(works)}


def _patterns_of_one_shape(works: list[Work]) -> dict[str, str]:
    varying = [_varies(column) for column in zip(*(work.values for work in works), strict=True)]
    groups = defaultdict(list)
    for work in works:
        lasting = tuple(value for value, varies in zip(work.values, varying, strict=True) if not varies)
        groups[work.shape, *lasting].append(work)
    patterns: dict[str, str] = {}
    for lasting, group in groups.items():
        in_all = set.intersection(*(set(work.pieces) for work in group))  # the `prod` of `prod-a`, `prod-b`, `prod-c`
        patterns |= dict.fromkeys(map(str, group), " ".join([*lasting, *sorted(in_all)]))
    return patterns


def _varies(values: tuple[str, ...]) -> bool:
    """Whether most failures had a value that no other had.

    Values that come up again, such as two servers, are the work itself: a third one says nothing about them.
    """
    one_offs = sum(times == 1 for times in Counter(values).values())
    return one_offs >= MIN_ONE_OFFS and 2 * one_offs > len(values)
