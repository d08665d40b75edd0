import numpy as np
import pytest

from mlpaudit.counts.scores import ranking as module
from mlpaudit.counts.scores.ranking import places, rank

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


def test_weights_are_summed_in_place_of_rows():
    weights = np.array([1.0, 2, 4, 8, 16, 32, 64, 128])
    weighted = rank(SCORES, POSITIVE, weights)
    assert parts(weighted)[1:] == [[2, 33, 64], [128, 144, 152], [128, 152, 152], 156]


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_place_is_odd_at_a_level_and_even_between_levels(kind):
    scores = np.array([0.0, 3, -np.inf, -2, 2, -0.0, -1, 1e-45, -3], kind)
    assert places(np.array([2, 0, -2], kind), scores).tolist() == [3, 0, 6, 5, 1, 3, 4, 2, 6]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_table_in_many_blocks_is_ranked_as_by_counting(monkeypatch, kind, weighted):
    for size in ("_SORTED_AT_ONCE", "_PLACED_AT_ONCE", "CACHED_VALUES"):
        monkeypatch.setattr(module, size, 3)
    random = np.random.default_rng(0)
    scores, positive = random.integers(-5, 6, (40, 3)).astype(kind), random.random((40, 3)) < 0.3
    weights = random.integers(1, 4, 40) * 1.0 if weighted else np.ones(40)
    own, others = (side * weights[:, None] for side in (positive, ~positive))
    r = rank(scores, positive, weights if weighted else None)
    assert r.levels.tolist() == sorted(set(scores[positive].tolist()), reverse=True)
    assert r.hits.tolist() == [own[scores == x].sum() for x in r.levels]
    assert r.above.tolist() == [others[scores > x].sum() for x in r.levels]
    assert r.through.tolist() == [others[scores >= x].sum() for x in r.levels]
    assert r.areas()[:2] == pytest.approx([r.hits @ r.beaten, r.hits @ r.precision])


@pytest.mark.parametrize("weights", [None, np.ones(2)])
def test_either_side_may_be_empty(weights):
    scores = np.array([0.3, 0.6])
    assert parts(rank(scores, np.zeros(2, bool), weights)) == [[], [], [], [], 2]
    alone = rank(scores, np.ones(2, bool), weights)
    assert parts(alone) == [[0.6, 0.3], [1, 1], [0, 0], [0, 0], 0]
    assert alone.beaten.tolist() == [1, 1]


def test_an_infinite_negative_is_still_counted():
    ranking = rank(np.array([np.inf, 1, np.inf, 0]), np.array([1, 1, 0, 0], bool))
    assert parts(ranking) == [[np.inf, 1], [1, 1], [0, 1], [1, 1], 2]


def test_the_scores_given_are_left_in_their_order():
    scores = SCORES.copy()
    rank(scores, np.zeros(8, bool))
    assert scores.tolist() == SCORES.tolist()
