from math import log

import numpy as np
import pytest

from mlpaudit.counts.labels import Labelling
from mlpaudit.counts.scores import probabilities
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.read.scores.from_columns import from_scores

TRUE = [0, 1, 2, 2]
SCORES = [[0.5, 0.5, 0], [0.25, 0.5, 0.25], [0.75, 0.25, 0], [0.25, 0.25, 0.5]]


def made(true=TRUE, pred=None, scores=SCORES, **options):
    return from_scores(true, pred, scores, **options).evidence.probabilities


def test_row_by_row_losses():
    p = made(weights=[1, 2, 0, 4])
    assert p.of_truth.tolist() == [0.5, 0.5, 0, 0.5]
    assert p.squared_errors.tolist() == [0.5, 0.375, 1.625, 0.375]
    assert p.surprises.tolist() == pytest.approx([log(2), log(2), 52 * log(2), log(2)])
    assert (p.total, p.summed(p.of_truth)) == (7, 3.5)
    assert p.scores.tolist() == SCORES


def test_a_sure_right_answer_costs_nothing_and_not_minus_nothing():
    assert str(made([1, 0], None, [1 + 1e-7, 0.0]).surprises.tolist()) == "[0.0, 0.0]"


def test_tied_classes_share_the_last_places():
    p = made([0, 0, 1, 2], None, [*SCORES[:2], SCORES[3], SCORES[2]])
    assert p.within_top(1).tolist() == [0.5, 0, 0, 0]
    assert p.within_top(2).tolist() == [1, 0.5, 0.5, 0]
    assert p.within_top(10**30).tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("positive", "matrix"), [("b", [[0.75, 0.25], [0, 1]]), ("a", [[0.25, 0.75], [1, 0]])]
)
def test_one_column_stands_for_two(positive, matrix):
    assert made(["a", "b"], None, [0.25, 1], positive=positive).matrix.tolist() == matrix


def test_a_margin_for_one_class_is_one_against_the_other():
    assert made([0, 1], None, [-2, 3], threshold=0).matrix.tolist() == [[2, -2], [-3, 3]]


def test_the_top_class_is_the_predicted_one_only_where_that_scores_highest():
    confidence, right = made([1, 1, 2, 2], [1, 0, 2, 2]).forecasts
    assert confidence.tolist() == [0.5, 0.5, 0.75, 0.5]
    assert right.tolist() == [True, True, False, True]


def test_a_missing_prediction_is_not_taken_for_the_last_class():
    labelling = Labelling(missing="wrong")
    assert made([2, 0], [None, 0], [SCORES[3], SCORES[2]], labelling=labelling).forecasts[1].all()


def test_a_bin_holds_its_lower_edge_and_the_last_holds_one():
    p = made([0, 1, 1, 0, 1], None, [0, 0.29, 0.57, 0.995, 1], weights=[1, 2, 3, 4, 5])
    assert p.bin_of(100).tolist() == [0, 29, 57, 99, 99]  # 0.29 * 100 is 28.999…
    assert np.array(p.binned(2)) == pytest.approx(np.array([[3, 12], [0.58, 10.69], [2, 8]]))
    assert made([0], None, [0.1]).binned(3).amount.tolist() == [1, 0, 0]


def test_each_ranking_is_made_once(monkeypatch):
    sorts, real = [], probabilities.rank
    monkeypatch.setattr(probabilities, "rank", lambda *a: sorts.append(1) or real(*a))
    p = made()
    for _ in range(2):
        assert [r.positives for r in p.rankings] == [1, 1, 2]
        assert [(r.positives, r.negatives) for r in p.balanced_areas] == [(1, 2)] * 3
        assert p.pooled(np.ones(3, bool)).areas[0].negatives == 8
    assert len(sorts) == 3 + 3 + 1
    assert p.pooled(np.array([True, False, False])).areas[0].negatives == 3


@pytest.mark.parametrize(
    ("weights", "of_first_class"),
    # Its one row outscores class 1's row, and the second of class 2's two rows.
    [([2, 2, 1, 1], (1 + 1 / 2) / 2), ([1, 1, 3, 1], (1 + 1 / 4) / 2), ([1, 0, 3, 1], 1 / 4)],
    ids=["equal classes", "unequal classes", "two classes"],
)
def test_a_balanced_area_is_the_mean_against_each_other_class(weights, of_first_class):
    areas = made(weights=weights).balanced_areas[0]
    assert areas.roc / areas.positives == pytest.approx(of_first_class)


def test_rows_without_weight_are_not_ranked():
    p = made(weights=[1, 2, 0, 4])
    assert p.rankings[2].levels.tolist() == [0.5]
    assert p.pooled_ranking(np.ones(3, bool)).levels.tolist() == [0.5]
    assert p.pooled(np.ones(3, bool)).areas[0].negatives == 14


def test_pooling_one_column_ties_a_score_with_its_complement():
    pooled = made([1, 1], None, [0.3, 0.7]).pooled_ranking(np.ones(2, bool))
    assert (pooled.above.tolist(), pooled.through.tolist()) == ([0, 1], [1, 2])


def test_a_part_keeps_the_scale_of_the_whole():
    whole = made([0, 1, 1], None, [-3, 0.25, 0.5], threshold=0, weights=[1, 2, 3])
    part = whole.take(np.array([2, 1]))
    assert (part.scale, part.scores.tolist(), part.total) == ("margins", [0.5, 0.25], 5)
    assert made([0, 1], None, [-3, 2], logits=True).take(np.array([1])).log_odds.tolist() == [2]


BOTH = np.ones(2, dtype=bool)


def test_the_top_class_s_confidence_is_held_against_the_prediction():
    top = Probabilities(("a", "b"), np.array([0, 1]), np.array([0, 0]), np.ones(2), "top")
    assert top.forecasts[1].tolist() == [True, False]


def test_micro_ranking_of_margins_mirrors_them():
    margins = from_scores([0, 1], None, [-2.0, 3.0], threshold=0).evidence.probabilities
    assert margins.pooled_ranking(BOTH).levels.tolist() == [3, 2]


def test_micro_ranking_of_logits_keeps_sure_rows_apart():
    sure = from_scores([0, 1], None, [-50.0, 60.0], logits=True).evidence.probabilities
    assert sure.pooled_ranking(BOTH).levels.tolist() == [60, 50]


def test_a_complement_ties_with_the_same_decimal():
    tied = from_scores([0, 1], None, [0.93, 0.07]).evidence.probabilities
    assert tied.pooled_ranking(BOTH).levels.tolist() == [0.07]


def test_of_tied_top_classes_the_predicted_one_is_the_forecast():
    scores = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5]])
    tied = Probabilities(("a", "b", "c"), np.array([1, 1]), np.array([1, -1]), scores)
    assert tied.forecasts[1].tolist() == [True, True]
