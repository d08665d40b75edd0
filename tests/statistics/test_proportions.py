from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson

from mlpaudit.counts.class_counts import ClassCounts
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.proportions import (
    class_interval,
    normal_quantile,
    paired_accuracy_interval,
    wilson_interval,
)
from mlpaudit.statistics.significance import mcnemar

Z = 1.959963984540054
FAMILIES = [m for m in registry().values() if m.scope == "class" and m.reads == "counts"]


def interval(family, *four, **options):
    counts = ClassCounts(*np.array(four, dtype=float).reshape(4, -1))
    return class_interval(registry()[family], counts, Options(**options), 0.95)


def test_the_normal_quantile():
    assert normal_quantile(0.95) == pytest.approx(Z)


@given(st.integers(1, 500), st.integers(1, 500))
def test_wilsons_ends_are_z_deviations_from_the_share(hits, misses):
    rows = hits + misses
    low, high = wilson_interval(hits, rows, 0.95)
    for end, sign in ((low, 1), (high, -1)):
        assert (hits / rows - end) / sqrt(end * (1 - end) / rows) == pytest.approx(sign * Z)


def test_none_all_and_no_rows():
    low, high = wilson_interval([0, 10, 0], [10, 10, 0], 0.95)
    assert low.tolist() == [0, pytest.approx(10 / (10 + Z**2)), 0]
    assert high.tolist() == [pytest.approx(Z**2 / (10 + Z**2)), 1, 1]


def test_f1_carries_over_the_ends_of_the_jaccard_index():
    ends = np.array(wilson_interval(8, 8 + 3 + 4, 0.95))
    assert np.ravel(interval("fscore", 8, 3, 4, 100)) == pytest.approx(2 * ends / (1 + ends))


@pytest.mark.parametrize("misses", [0, 1, 4])
def test_f_with_a_large_beta_has_the_lower_end_of_recall(misses):
    recall, _ = interval("recall", 20, 3, misses, 100)
    assert interval("fscore", 20, 3, misses, 100, beta=1e4)[0] == pytest.approx(recall)
    assert interval("fscore", 20, misses, 3, 100, beta=1e-4)[0] == pytest.approx(recall)


def test_f2_allows_for_misses_that_the_sample_lacks():
    # 20 hits, 3 false alarms and no miss. At the lower end the 23 rows are expected to hold
    # 3 / (1 − ¼) = 4 false alarms, h hits and 19 − h misses. Pearson's statistic is then
    # Σ seen² / expected − 23 = 400/h + 9/4 − 23 = z².
    hits = 400 / (Z**2 + 23 - 9 / 4)
    low, _ = interval("fscore", 20, 3, 0, 177, beta=2.0)
    assert low == pytest.approx(5 * hits / (5 * hits + 4 * (19 - hits) + 4))


@pytest.mark.parametrize("beta", [0.2, 0.5, 1.0, 2.0, 3.0, 5.0])
@pytest.mark.parametrize(
    "expected", [(38, 1.6, 2), (19, 5.4, 1), (39.6, 2, 0.4), (28, 0.5, 12), (24.7, 0.25, 0.25)]
)
def test_coverage_of_f_by_enumeration(beta, expected):
    """Hits, false alarms and misses are Poisson counts with these means."""
    counts = np.mgrid[:70, :16, :28].reshape(3, -1)
    chance = poisson.pmf(counts, np.c_[list(expected)]).prod(axis=0)
    likely = chance > 1e-5
    low, high = interval("fscore", *counts[:, likely], 0 * chance[likely], beta=beta)
    hits, alarms, misses = expected
    truth = hits / (hits + (alarms + beta**2 * misses) / (1 + beta**2))
    assert 0.93 <= chance[likely] @ ((low <= truth) & (truth <= high)) <= 0.99


@given(st.lists(st.integers(0, 12), min_size=4, max_size=4).filter(any))
def test_an_interval_has_width_and_holds_the_value(four):
    counts = ClassCounts(*np.array(four, dtype=float)[:, None])
    for measure in FAMILIES:
        low, high = interval(measure.id, *four, beta=2.0)
        value = evaluate(measure, counts, Options(beta=2.0))
        assert measure.spec.range[0] <= low <= value.low + 1e-12
        assert value.high - 1e-12 <= high <= measure.spec.range[1]
        assert low < high


@pytest.mark.parametrize("measure", FAMILIES, ids=lambda measure: measure.id)
@pytest.mark.parametrize("shares", [(0.06, 0.05, 0.04, 0.85), (0.4, 0.1, 0.1, 0.4)])
def test_coverage(measure, shares):
    samples = np.random.default_rng(0).multinomial(150, shares, 4000).T
    low, high = interval(measure.id, *samples, beta=2.0)
    truth = evaluate(measure, ClassCounts(*np.c_[list(shares)]), Options(beta=2.0)).value
    assert 0.93 <= ((low <= truth) & (truth <= high)).mean() <= 0.985


@given(st.integers(0, 25), st.integers(0, 25), st.integers(0, 1000))
def test_the_paired_interval_leaves_out_zero_just_when_mcnemar_does(only_a, only_b, agreed):
    rows = max(only_a + only_b + agreed, 1)
    low, high = paired_accuracy_interval(only_a, only_b, rows, 0.95)
    assert -1 <= low <= (only_b - only_a) / rows + 1e-9
    assert (only_b - only_a) / rows - 1e-9 <= high <= 1
    assert (low < 0 < high) == (mcnemar(only_a, only_b) > 0.05)


@pytest.mark.parametrize("shares", [(0.005, 0.03), (0.05, 0.05), (0.02, 0.2), (0, 0.1), (0.3, 0.5)])
def test_coverage_of_the_paired_interval(shares):
    samples = np.random.default_rng(0).multinomial(60, [*shares, 1 - sum(shares)], 2000)
    distinct, times = np.unique(samples, axis=0, return_counts=True)
    low, high = np.array(
        [paired_accuracy_interval(a, b, 60, 0.95) for a, b, _ in distinct.tolist()]
    ).T
    truth = shares[1] - shares[0]
    assert times[(low <= truth) & (truth <= high)].sum() >= 0.94 * 2000


def test_one_hit_rules_out_an_f_score_of_zero():
    assert interval("fscore", 1, 3, 2, 100, beta=2.0)[0] > 0
    assert interval("fscore", 0, 3, 2, 100, beta=2.0)[0] == 0


def test_the_margins_of_a_ratio_below_one_add_as_logarithms():
    # LR− is 0.2 / 0.5, and each rate's Wilson end moves it by a factor.
    misses, cleared = np.array(wilson_interval([10, 15], [50, 30], 0.95)).T
    down = np.hypot(np.log(misses[0] / 0.2), np.log(cleared[1] / 0.5))
    assert interval("lr_negative", 40, 15, 10, 15)[0] == pytest.approx(0.4 * np.exp(-down))
