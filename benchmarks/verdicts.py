"""How often an issue that has not changed is called fixed, when the question is asked again every night.

python -m benchmarks.verdicts
"""

import random

from reflection.issues.verdicts import Chance, has_stopped

EARLIER_CHANCES = 20
RATES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
TRIALS = ((30, 1, 2000), (30, 3, 2000), (30, 10, 2000), (365, 3, 400))  # nights, chances a night, runs


def is_ever_called_fixed(chance: random.Random, rate: float, chances_a_night: int, nights: int = 30) -> bool:
    history = [Chance(0, chance.random() < rate) for _ in range(EARLIER_CHANCES)]
    for night in range(1, nights + 1):
        history += [Chance(night, chance.random() < rate) for _ in range(chances_a_night)]
        if has_stopped(history):
            return True
    return False


def clean_chances_needed(strikes: int, chances: int) -> int:
    history = [Chance(0, struck=n >= chances - strikes) for n in range(chances)]
    return next(clean for clean in range(1000) if has_stopped(history + [Chance(1, struck=False)] * clean))


def main() -> None:
    chance = random.Random(0)
    print("false 'fixed', by the rate at which the issue strikes")
    print("nights  chances a night", *(f"{rate:>6.0%}" for rate in RATES))
    for nights, count, runs in TRIALS:
        shares = (sum(is_ever_called_fixed(chance, rate, count, nights) for _ in range(runs)) / runs for rate in RATES)
        print(f"{nights:>6} {count:>16}", *(f"{share:>6.1%}" for share in shares))
    for strikes in (2, 5, 10, 20):
        print(f"struck in {strikes} of 20: fixed after {clean_chances_needed(strikes, 20)} clean chances")


if __name__ == "__main__":
    main()
