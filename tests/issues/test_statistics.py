import random

import pytest

from benchmarks.verdicts import clean_chances_needed, is_ever_called_fixed
from reflection.issues.statistics import p_rarer
from reflection.records.issue import Tally


def test_fisher_agrees_with_the_tea_tasting_table():
    assert p_rarer(Tally(failures=1, chances=4), than=Tally(failures=3, chances=4)) == pytest.approx(17 / 70)


def test_ten_failures_in_twenty_are_fixed_after_twelve_clean_chances_and_no_sooner():
    assert clean_chances_needed(10, 20) == 12


def test_a_long_history_needs_a_longer_clean_run():
    assert clean_chances_needed(200, 400) == 15


@pytest.mark.parametrize("rate", [0.1, 0.4, 0.8])
def test_an_unchanged_issue_is_seldom_called_fixed(rate):
    chance = random.Random(1)
    assert sum(is_ever_called_fixed(chance, rate, chances_a_night=5) for _ in range(200)) <= 10
