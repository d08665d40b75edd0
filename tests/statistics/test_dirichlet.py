import numpy as np
import pytest
from scipy import stats

from mlpaudit.counts.confusion import Confusion
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.dirichlet import (
    Drawn,
    bias_of,
    bootstrap_intervals,
    can_bootstrap,
    counts_of,
    draw_pseudo_rows,
    percentile_interval,
    pseudo_counts,
)


def test_for_one_proportion_the_draws_give_clopper_and_pearsons_interval():
    confusion = Confusion.from_matrix([[12, 3], [2, 13]])
    found = bootstrap_intervals([registry()["accuracy"]], confusion, Options(), 0.99, 0)
    exact = stats.beta.ppf(0.005, 25, 6), stats.beta.ppf(0.995, 26, 5)
    assert found["accuracy"] == pytest.approx(exact, abs=0.02)


def test_counts_of_draws():
    true, pred = np.array([0, 0, 1, 1]), np.array([0, 1, 1, -1])
    counts = counts_of(true, pred, np.array([[5.0], [2], [7], [1]]), 2)
    four = [x[0].tolist() for x in (counts.tp, counts.fp, counts.fn, counts.tn)]
    assert four == [[5, 7], [0, 2], [2, 1], [8, 5]]


def test_added_errors_land_on_another_class_that_is_present():
    extra, landed = draw_pseudo_rows(np.array([0.5, 0, 0.5, 0.5]), 200, 0)
    np.testing.assert_allclose(landed.sum(axis=0), extra.sum(axis=0))
    assert not landed[1].any()
    assert (landed != extra)[[0, 2, 3]].all()


def test_a_bias_widens_one_end_by_twice_its_size():
    drawn = Drawn(np.array([0.5]), np.array([0.7]), 0.6, 0.6, 0.01)
    assert drawn.interval(0.95) == pytest.approx((0.48, 0.7))
    assert drawn._replace(bias=-0.01).interval(0.95) == pytest.approx((0.5, 0.72))


def test_the_limits():
    assert can_bootstrap(1000, 50, 0.99)
    assert not any(can_bootstrap(*x) for x in [(1001, 50, 0.95), (1000, 51, 0.95), (4, 2, 0.995)])


def test_true_negatives_can_be_less_than_a_row():
    counts = counts_of(np.array([0, 0, 1]), np.array([0, 1, 1]), np.array([[0.25], [2], [7]]), 2)
    assert counts.tn[0].tolist() == [7, 0.25]


def test_only_a_bounded_measure_has_a_bias():
    draws, observed = np.array([0.5, 0.6, 1.0]), np.array(0.6)
    assert bias_of(registry()["fscore_macro"], draws, observed) == pytest.approx(2.1 / 3 - 0.6)
    assert bias_of(registry()["dor"], draws, observed) == 0


def test_each_end_is_the_twenty_fifth_of_a_thousand_draws():
    draws = np.random.default_rng(0).permutation(1000) + 1.0
    assert percentile_interval(draws, draws, 0.95) == (25, 976)


def test_the_lower_end_takes_the_least_values_with_errors_and_the_upper_the_most_with_hits():
    least, most = np.array([[[0.1], [0.4], [0.3]], [[0.6], [0.9], [0.8]]])
    drawn = Drawn.of(registry()["recall_macro"], (least, most), (np.array(0.3), np.array(0.8)))
    assert drawn.interval(0.95) == (0.1, 0.9)


@pytest.mark.parametrize(
    ("name", "part"), [("mcc", 1 / 4), ("recall_macro", 1 / 2), ("dor_macro", 1)]
)
def test_each_of_four_classes_gets_its_part_of_a_row(name, part):
    counts = Confusion.from_matrix(np.eye(4)).class_counts()
    assert pseudo_counts(registry()[name], counts, Options()).tolist() == [part] * 4
