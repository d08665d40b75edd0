from math import e, inf, log

import numpy as np
import pytest
from scipy.special import expit, softmax

from mlpaudit.counts.scores.scales import (
    FLOAT_SLACK,
    largest_excess,
    log_odds_of,
    probability_of,
    scale_of,
    sums_to_one,
)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("scores", "scale"),
    [
        ([0, 0.3, 1], "probabilities"),
        ([-1e-7, 1 + 1e-7], "probabilities"),
        ([[1.00001, 0.00001], [-0.00001, 1.0009]], "probabilities"),
        ([-2e-3, 0.5], "margins"),
        ([0.5, 1 + 2e-3], "margins"),
        ([-5e-4, 5e-4], "margins"),
        ([[1.5, -0.5]], "margins"),
        ([[0.2, 0.8], [1, 0]], "probabilities"),
        ([[0.33, 0.33, 0.33]], "probabilities"),
        ([[0.504321, 0.504321]], "probabilities"),
        ([[0.506321, 0.504321]], "outputs"),
        ([[0.3, 0.3, 0.3]], "probabilities"),  # thirds, to one decimal
        ([[0.3, 0.3, 0.2]], "outputs"),
        ([[0.13] * 8], "probabilities"),  # eighths, to two
        ([[0.13] * 7 + [0.14]], "outputs"),
        ([[0.063] * 15 + [0.064]], "probabilities"),
        ([[0.013] * 80], "probabilities"),
        ([[0.013] * 79 + [0.0131]], "outputs"),
        ([[0.0013] * 800], "probabilities"),
        ([[0.1] * 13], "outputs"),  # rounding could do this, but so could anything
        ([[0.5, 0.5], [0.9, 0.8]], "outputs"),
    ],
)
def test_scale(scores, scale):
    assert scale_of(np.array(scores, dtype=float)) == scale


def test_the_excess_is_the_worst_rows_in_either_direction():
    assert largest_excess(np.array([[0.5, 0.625], [0.25, 0.5]])) == 0.25
    assert largest_excess(np.zeros((0, 2))) == 0


def test_logits_give_the_softmax_and_the_sigmoid():
    logits = np.random.default_rng(0).normal(scale=8, size=(200, 5))
    np.testing.assert_allclose(probability_of(log_odds_of(logits)), softmax(logits, 1), 1e-12)
    np.testing.assert_allclose(probability_of(log_odds_of(logits[0])), expit(logits[0]), 1e-12)


def test_sure_rows_keep_their_order_and_nothing_overflows():
    odds = log_odds_of(np.array([[1000.0, 0, 0], [2000, 0, -inf], [inf, 0, 0]]))
    assert odds[:2, :2].tolist() == [[1000 - log(2), -1000], [2000, -2000]]
    assert probability_of(odds).tolist() == [[1, 0, 0]] * 3


def test_classes_that_tie_stay_tied():
    odds = log_odds_of(np.array([[1.0, 0, 1]]))[0]
    assert odds[0] == odds[2] == pytest.approx(log(e / (1 + e)))


@pytest.mark.parametrize("scores", [[], [-FLOAT_SLACK], [1 + FLOAT_SLACK]])
def test_scores_at_the_very_edge_are_still_probabilities(scores):
    assert scale_of(np.array(scores)) == "probabilities"


def test_rounding_explains_a_sum_only_if_the_scores_are_round():
    assert sums_to_one(np.array([[0.3, 0.3, 0.3]]))
    assert not sums_to_one(np.array([[0.3, 0.3, 0.3 + FLOAT_SLACK]]))


@pytest.mark.filterwarnings("error")
def test_logits_of_minus_infinity_give_finite_odds():
    assert np.isfinite(log_odds_of(np.array([[0, -np.inf]]))).all()


def test_tied_logits_get_the_same_odds():
    odds = log_odds_of(np.random.default_rng(0).random((50, 1)) * [0, 0, -1, -2])
    assert (odds[:, 0] == odds[:, 1]).all()
