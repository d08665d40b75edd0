import numpy as np
import pytest

from mlpaudit.counts.scores.ranking import rank, rank_under

SCORES = np.array([0.5, 0.9, 0.1, 0.5, 0.7, 0.5, 0.2, 0.95])
POSITIVE = np.array([1, 1, 0, 0, 0, 1, 1, 0], dtype=bool)


def parts(ranking):
    return [np.asarray(part).tolist() for part in ranking]


@pytest.mark.parametrize("weights", [None, np.ones(8)])
def test_each_distinct_positive_score_is_one_step_from_the_top(weights):
    ranking = rank(SCORES, POSITIVE, weights)
    assert parts(ranking) == [[0.9, 0.5, 0.2], [1, 2, 1], [1, 2, 3], [1, 3, 3], 4]
    assert ranking.positives == 4
    assert ranking.beaten.tolist() == [3 / 4, 1.5 / 4, 1 / 4]
    assert ranking.precision.tolist() == [1 / 2, 3 / 6, 4 / 7]


def test_one_sort_serves_several_weightings():
    weights = np.array([1.0, 2, 4, 8, 16, 32, 64, 128])
    plain, weighted = rank_under(SCORES, POSITIVE, np.ones(8), weights)
    assert parts(plain) == parts(rank(SCORES, POSITIVE))
    assert parts(weighted)[1:] == [[2, 33, 64], [128, 144, 152], [128, 152, 152], 156]
    assert parts(rank(SCORES, POSITIVE, weights)) == parts(weighted)


@pytest.mark.parametrize("weights", [None, np.ones(2)])
def test_either_side_may_be_empty(weights):
    scores = np.array([0.3, 0.6])
    assert parts(rank(scores, np.zeros(2, bool), weights)) == [[], [], [], [], 2]
    alone = rank(scores, np.ones(2, bool), weights)
    assert parts(alone) == [[0.6, 0.3], [1, 1], [0, 0], [0, 0], 0]
    assert alone.beaten.tolist() == [1, 1]


def test_the_scores_given_are_left_in_their_order():
    scores = SCORES.copy()
    rank(scores, np.zeros(8, bool))
    assert scores.tolist() == SCORES.tolist()
