from fractions import Fraction
from math import comb, erfc, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mlpaudit.statistics.significance import (
    binomial_tail,
    clopper_pearson_lower,
    holm,
    hypergeometric_tail,
    mcnemar,
    stratified_tail,
)


@given(st.integers(0, 60), st.integers(0, 60), st.fractions(0, 1, max_denominator=50))
def test_the_binomial_tail_is_the_sum_of_its_terms(hits, misses, chance):
    rows = hits + misses
    terms = (comb(rows, k) * chance**k * (1 - chance) ** (rows - k) for k in range(hits, rows + 1))
    assert binomial_tail(hits, rows, float(chance)) == pytest.approx(float(sum(terms)), rel=1e-9)


@given(st.lists(st.integers(0, 30), min_size=4, max_size=4))
def test_the_hypergeometric_tail_is_the_sum_of_its_terms(table):
    inside, plain_inside, outside, _ = table
    part, marked, rows = inside + plain_inside, inside + outside, sum(table)
    ways = sum(comb(marked, k) * comb(rows - marked, part - k) for k in range(inside, part + 1))
    expected = float(Fraction(ways, comb(rows, part)))
    assert hypergeometric_tail(inside, part, marked, rows) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("hits", "rows", "chance"),
    [
        (9_001_000, 10**7, 0.9),
        (5, 10**9, 1e-9),
        (700, 1000, 0.5),
    ],
)
def test_large_counts_agree_with_scipy(hits, rows, chance):
    expected = stats.binom.sf(hits - 1, rows, chance)
    assert binomial_tail(hits, rows, chance) == pytest.approx(expected, rel=1e-6, abs=0)


def test_a_trillion_fair_tosses_agree_with_the_normal_limit():
    """With a continuity correction its error is near 1/rows. SciPy 1.13 is off by 2e-5 here."""
    z = (10**6 - 0.5) / (10**6 / 2)
    expected = erfc(z / sqrt(2)) / 2
    assert binomial_tail(5 * 10**11 + 10**6, 10**12, 0.5) == pytest.approx(expected, rel=1e-6)


def test_mcnemar_doubles_the_tail():
    assert mcnemar(2, 10) == mcnemar(10, 2) == pytest.approx(2 * (1 + 12 + 66) / 2**12)
    assert mcnemar(0, 0) == mcnemar(4, 4) == mcnemar(4, 5) == 1


@given(st.integers(0, 400), st.integers(1, 400))
def test_mcnemar_is_scipys_exact_binomial_test(only_a, only_b):
    expected = stats.binomtest(only_a, only_a + only_b).pvalue
    assert mcnemar(only_a, only_b) == pytest.approx(expected, rel=1e-9, abs=0)


def test_holm_scales_by_rank_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def test_the_least_chance_of_all_hits_is_a_root_of_the_level():
    assert clopper_pearson_lower(10, 10, 0.025) == pytest.approx(0.025 ** (1 / 10))
    assert clopper_pearson_lower(0, 10, 0.025) == 0


@pytest.mark.parametrize("level", [0.5, 0.025, 0.0005])
def test_the_lower_limit_is_where_the_tail_is_the_level(level):
    assert (1 - clopper_pearson_lower(1, 500, level)) ** 500 == pytest.approx(1 - level, rel=1e-12)
    p = clopper_pearson_lower(39, 40, level)
    assert p**40 + 40 * p**39 * (1 - p) == pytest.approx(level, rel=1e-11)


def test_the_lower_limit_of_huge_counts_is_the_normal_one():
    margin = 0.5 - clopper_pearson_lower(5 * 10**17, 10**18, 0.025)
    assert margin / (0.5 / 10**9) == pytest.approx(1.96, abs=1e-3)
    assert clopper_pearson_lower(10**18 - 1, 10**18, 0.025) == pytest.approx(1)


@pytest.mark.parametrize("hits", [(5, 12, 3), (7, 14, 5), (10, 18, 8)])
def test_the_stratified_tail_is_the_exact_sum_of_hypergeometrics(hits):
    part, marked, rows = np.array([[30, 25, 100], [20, 60, 12], [200, 150, 400]])
    exact = np.array([1.0])
    for n, m, total in zip(part.tolist(), marked.tolist(), rows.tolist(), strict=True):
        exact = np.convolve(
            exact, [comb(m, k) * comb(total - m, n - k) / comb(total, n) for k in range(n + 1)]
        )
    found = stratified_tail(np.array(hits), part, marked, rows)
    assert found == pytest.approx(exact[sum(hits) :].sum(), rel=1e-9)


def test_a_small_excess_gets_the_normal_tail_with_a_continuity_correction():
    part, marked, rows = np.array([[100, 100], [100, 100], [200, 200]])
    one = stats.hypergeom.pmf(np.arange(101), 200, 100, 100)
    found = stratified_tail(np.array([51, 52]), part, marked, rows)
    assert found == pytest.approx(np.convolve(one, one)[103:].sum(), abs=1e-3)


def test_a_lead_of_two_is_the_least_with_a_p_value_below_one():
    assert mcnemar(1, 3) == pytest.approx(2 * (4 + 1) / 16)


def test_strata_with_one_row_in_the_part_count():
    ones = np.ones(3, int)
    assert stratified_tail(ones, ones, ones, 10 * ones) == pytest.approx(1 / 10**3)
