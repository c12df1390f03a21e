from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.stats import bootstrap
from statsmodels.stats.multitest import multipletests

from keyquorum.evaluation.significance import holm, intervals, paired_test
from keyquorum.evaluation.tallies import Tally, combine, join


def tally(*columns):
    sums = np.column_stack(columns).astype(float)
    return Tally(sums, (sums[:, 1] > 0).astype(int), np.zeros(len(sums)))


def test_holm_agrees_with_statsmodels():
    p_values = [0.04, 0.001, 0.3, 0.04, 0.012, 0.9]
    assert holm(p_values) == approx(multipletests(p_values, method="holm")[1])


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(0).random(80) ** 2
    expected = bootstrap([values], np.mean, method="percentile", rng=1).confidence_interval
    assert intervals([tally(values, np.ones(80))])[0] == approx(tuple(expected), abs=0.004)


def test_documents_that_do_not_count_never_pull_an_interval_to_0():
    assert intervals([tally([1, 1, 0, 0, 0], [1, 1, 0, 0, 0])]) == [(1, 1)]
    assert intervals([tally([0.5], [1])]) == [None]


@pytest.mark.parametrize("fractions", [1, 2])
def test_the_p_value_approaches_that_of_every_possible_swap(fractions):
    generator = np.random.default_rng(3)
    first, second = (
        tally(*[generator.integers(most, size=9), generator.integers(5, 9, size=9)] * fractions) for most in (6, 3)
    )

    def gap(swap):
        swap = np.array(swap)[:, None]
        ours, theirs = np.where(swap, second.sums, first.sums), np.where(swap, first.sums, second.sums)
        return abs(combine(ours.sum(axis=0)) - combine(theirs.sum(axis=0)))

    exact = np.mean([gap(swap) >= gap([False] * 9) - 1e-12 for swap in product([False, True], repeat=9)])
    assert 0.001 < exact < 0.9
    assert paired_test(first, second, resamples=40_000).p_value == approx(exact, abs=0.01)


def test_wins_ties_and_losses_over_joined_folds():
    first = join([tally([1, 0.5], [1, 1]), tally([0.2, 0.9, 0], [1, 1, 0])])
    test = paired_test(first, tally([0, 0.5, 0.4, 0.1, 0], [1, 1, 1, 1, 0]), resamples=0)
    assert (test.wins, test.ties, test.losses, test.p_value) == (2, 1, 1, None)
    assert test.difference == approx(0.4)
