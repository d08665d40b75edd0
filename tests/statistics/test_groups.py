import json
from math import sqrt

import numpy as np
import pytest

import mlpaudit
from mlpaudit.counts.groups import Grouping
from mlpaudit.statistics.grouped_intervals import effective_wilson, with_fewer_rows
from mlpaudit.statistics.groups import (
    SamplingVariance,
    clustering,
    design_effect,
    effective_rows,
    jackknife_variance,
    ratio_variance,
)
from tests.support.grouped_rows import RIGHT_OF_TEN, patients


def grouping(group, right):
    right = np.array(right)
    return Grouping.of_rows("g", np.array(group), np.zeros(len(right), int), right - 1)


def test_with_equal_groups_the_jackknife_is_the_variance_of_their_mean():
    spread = ratio_variance(np.array(RIGHT_OF_TEN, float), np.full(10, 10.0))
    assert spread.variance == pytest.approx(1.08 / 9 / 10)


def test_one_group_that_makes_all_the_variance_leaves_few_degrees_of_freedom():
    assert jackknife_variance(np.array([1.0, -1.0] * 50)).freedom == 99
    assert jackknife_variance(np.array([1.0] + [0.0] * 99)).freedom == pytest.approx(3, abs=0.1)


def test_effective_rows():
    table = patients()
    right = np.equal(table["true"], table["pred"])
    assert effective_rows(grouping(np.arange(100) // 10, right)) == pytest.approx(0.16 / 0.012)
    assert effective_rows(grouping(np.arange(100) // 10, [0, 1] * 50)) == 100
    assert effective_rows(grouping([0, 0, 0, 1], [1] * 4)) == pytest.approx(16 / 10)


def test_without_an_error_each_group_is_one_trial_of_wilsons_interval():
    one, spread = np.array(1.0), SamplingVariance(np.array(0.0), np.array(np.inf))
    low, high = effective_wilson((one, one), spread, (np.array(1 / 20), 0 * one), (0, 1), 0.95)
    assert (low, high) == pytest.approx((20 / (20 + 1.959964**2), 1))


def test_wilsons_interval_for_fewer_rows():
    one, z = np.array(1.0), 1.959964
    ends = with_fewer_rows((one, one), (100 / (100 + z**2), 1), (0, 1), 5)
    assert ends == pytest.approx((20 / (20 + z**2), 1))


def test_an_unbounded_statistic_gets_a_t_interval():
    value, none, spread = (
        np.array(3.0),
        np.array(0.0),
        SamplingVariance(np.array(0.25), np.array(9)),
    )
    ends = effective_wilson((value, value), spread, (none, none), (-np.inf, np.inf), 0.95)
    assert ends == pytest.approx((3 - 2.262157 / 2, 3 + 2.262157 / 2))


def test_copies_of_a_row_multiply_the_variance_by_their_number():
    values, groups = np.repeat([1.0, 0, 1, 1, 0, 1], 4), np.repeat(np.arange(6), 4)
    assert design_effect(grouping(groups, [1] * 24), values, 0 * groups) == pytest.approx(4)


def test_the_baseline_is_tested_over_groups():
    from scipy.stats import t

    table = patients()
    result = mlpaudit.audit(table["true"], table["pred"], group=table["patient"])

    p_value = json.loads(result.to_json())["baseline"]["p_value"]
    freedom = 3 * 108**2 / (5 * 2**4 + 3 + 6**4 + 7**4)
    assert p_value == pytest.approx(t.sf((0.8 - 0.5) / sqrt(0.012), min(freedom, 9)))


def test_wholly_alike_groups_have_their_size_as_design_effect():
    group = np.repeat(np.arange(20), 5)
    effect, p_value = clustering(group % 2 == 0, group, 0 * group)
    assert effect == pytest.approx(5)
    assert p_value < 1e-6


def test_a_group_is_not_blamed_for_holding_a_hard_class():
    group = np.repeat(np.arange(20), 10)
    hard = group % 2
    wrong = (hard == 1) & (np.arange(200) % 10 < 6)
    assert clustering(wrong, group, hard) == (1, 1)
    assert clustering(wrong, group, 0 * hard).p_value < 1e-4


@pytest.mark.parametrize(("groups", "size", "chance"), [(5, 60, 0.3), (100, 3, 0.02)])
def test_independent_rows_pass_at_the_stated_level(groups, size, chance):
    group, random = np.repeat(np.arange(groups), size), np.random.default_rng(0)
    found = [clustering(random.random(300) < chance, group, 0 * group) for _ in range(1000)]
    assert np.mean([x.p_value <= 0.02 for x in found]) < 0.04


def test_the_tail_of_the_test_is_a_gamma_with_the_moments_of_independent_rows():
    from scipy.stats import pearson3

    group, every = np.arange(12) // 4, np.indices([2] * 12).reshape(12, -1).T
    residuals = (every - 0.5).reshape(-1, 3, 4)
    statistics = (residuals.sum(axis=2) ** 2 - (residuals**2).sum(axis=2)).sum(axis=1) / 2
    deviation = statistics.std()
    # Two groups are all alike and one is split: (6 + 6 + 2 − 4) pairs, each worth ¼.
    tail = pearson3.sf(2.5 / deviation, np.mean(statistics**3) / deviation**3)
    assert clustering(np.arange(12) < 6, group, 0 * group).p_value == pytest.approx(tail, rel=0.02)


def test_with_unequal_groups_the_jackknife_leaves_out_each_top_and_bottom():
    left_out = np.array([(2 + 6) / (4 + 10), (1 + 6) / (1 + 10), (1 + 2) / (1 + 4)])
    spread = ratio_variance(np.array([1.0, 2, 6]), np.array([1.0, 4, 10]))
    assert spread.variance == pytest.approx(2 * left_out.var())
