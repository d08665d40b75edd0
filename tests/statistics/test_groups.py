import json
from math import sqrt

import numpy as np
import pytest

import mlpaudit
from mlpaudit.counts.groups import Grouping
from mlpaudit.statistics.groups import (
    Spread,
    design_effect,
    effective_rows,
    grouped_ends,
    jackknife_spread,
    ratio_spread,
    with_fewer_rows,
)
from tests.support.grouped_rows import RIGHT_OF_TEN, patients


def grouping(group, right):
    right = np.array(right)
    return Grouping.of_rows("g", np.array(group), np.zeros(len(right), int), right - 1)


def test_with_equal_groups_the_jackknife_is_the_variance_of_their_mean():
    spread = ratio_spread(np.array(RIGHT_OF_TEN, float), np.full(10, 10.0))
    assert spread.variance == pytest.approx(1.08 / 9 / 10)


def test_one_group_that_makes_all_the_variance_leaves_few_degrees_of_freedom():
    assert jackknife_spread(np.array([1.0, -1.0] * 50)).freedom == 99
    assert jackknife_spread(np.array([1.0] + [0.0] * 99)).freedom == pytest.approx(3, abs=0.1)


def test_effective_rows():
    table = patients()
    right = np.equal(table["true"], table["pred"])
    assert effective_rows(grouping(np.arange(100) // 10, right)) == pytest.approx(0.16 / 0.012)
    assert effective_rows(grouping(np.arange(100) // 10, [0, 1] * 50)) == 100
    assert effective_rows(grouping([0, 0, 0, 1], [1] * 4)) == pytest.approx(16 / 10)


def test_without_an_error_each_group_is_one_trial_of_wilsons_interval():
    one, spread = np.array(1.0), Spread(np.array(0.0), np.array(np.inf))
    low, high = grouped_ends((one, one), spread, (np.array(1 / 20), 0 * one), (0, 1), 0.95)
    assert (low, high) == pytest.approx((20 / (20 + 1.959964**2), 1))


def test_wilsons_interval_for_fewer_rows():
    one, z = np.array(1.0), 1.959964
    ends = with_fewer_rows((one, one), (100 / (100 + z**2), 1), (0, 1), 5)
    assert ends == pytest.approx((20 / (20 + z**2), 1))


def test_an_unbounded_statistic_gets_a_t_interval():
    value, none, spread = np.array(3.0), np.array(0.0), Spread(np.array(0.25), np.array(9))
    ends = grouped_ends((value, value), spread, (none, none), (-np.inf, np.inf), 0.95)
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
