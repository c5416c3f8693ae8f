"""How often an issue that has not changed is called fixed, when the question is asked again every night.

python -m benchmarks.verdicts
"""

import random
from collections.abc import Iterable

from reflection.issues.statistics import add_chance, has_stopped
from reflection.records.chances import Chance, Tallies

EARLIER_CHANCES = 20
RATES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
TRIALS = ((30, 1, 2000), (30, 3, 2000), (30, 10, 2000), (365, 3, 400))  # nights, chances a night, runs


def add(tallies: Tallies, failed: Iterable[bool]) -> Tallies:
    for each in failed:
        add_chance(tallies, Chance(at=0, failed=each), pivot=0)
    return tallies


def is_ever_called_fixed(chance: random.Random, rate: float, chances_a_night: int, nights: int = 30) -> bool:
    tallies = add({}, (chance.random() < rate for _ in range(EARLIER_CHANCES)))
    return any(
        has_stopped(add(tallies, (chance.random() < rate for _ in range(chances_a_night)))) for _ in range(nights)
    )


def clean_chances_needed(failures: int, chances: int) -> int:
    tallies = add({}, (n >= chances - failures for n in range(chances)))
    return next(clean for clean in range(1, 1000) if has_stopped(add(tallies, [False])))


def main() -> None:
    chance = random.Random(0)
    print("false 'fixed', by the rate at which the work fails")
    print("nights  chances a night", *(f"{rate:>6.0%}" for rate in RATES))
    for nights, count, runs in TRIALS:
        shares = (sum(is_ever_called_fixed(chance, rate, count, nights) for _ in range(runs)) / runs for rate in RATES)
        print(f"{nights:>6} {count:>16}", *(f"{share:>6.1%}" for share in shares))
    for failures in (2, 5, 10, 20):
        print(f"failed in {failures} of 20: fixed after {clean_chances_needed(failures, 20)} clean chances")


if __name__ == "__main__":
    main()
