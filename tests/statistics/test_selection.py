import numpy as np
import pytest

from mlpaudit.statistics.selection import could_be_best, hits_of_the_chosen, in_blocks
from tests.support.simulated_models import hits_of


def test_a_model_that_always_wins_keeps_its_score():
    hits = in_blocks([np.arange(100) < 90, np.arange(100) < 50], 0)
    assert hits_of_the_chosen(hits, 0) == pytest.approx(90)
    assert could_be_best(hits, 0.95, 0).tolist() == [True, False]


def test_a_lead_that_one_row_gives_is_taken_back():
    # Without that row the two are equal, and each is chosen half of the time.
    hits = in_blocks([np.arange(100) < 90, np.arange(100) < 89], 0)
    assert hits_of_the_chosen(hits, 0) == pytest.approx(89.5)


@pytest.mark.parametrize(("only_first", "ties"), [(4, True), (7, False)])
def test_two_models_tie_as_by_mcnemars_test(only_first, ties):
    hits = in_blocks([np.ones(50), np.arange(50) >= only_first], 0)  # p = 2 / 2**only_first
    assert could_be_best(hits, 0.95, 0).tolist() == [True, ties]


def test_the_luck_of_equal_models_is_removed_and_they_tie():
    generator, own, left, held = np.random.default_rng(0), [], [], []
    for seed in range(60):
        right = hits_of(np.full(20, 0.8), 200, generator)
        hits = in_blocks(right, seed)
        own.append(right.mean(axis=1).max() - right.mean())
        left.append(hits_of_the_chosen(hits, seed) / 200 - right.mean())
        held.append(could_be_best(hits, 0.95, seed).mean())
    assert abs(np.mean(left)) < np.mean(own) / 4
    assert 0.93 < np.mean(held) < 1


def test_one_clear_winner_beats_many_models_that_are_alike():
    hits = np.zeros((40, 5))
    hits[:20, 0] = 1
    assert could_be_best(hits, 0.95, 0).tolist() == [True, False, False, False, False]


def test_the_seed_decides_the_splits():
    hits = np.random.default_rng(0).integers(2, size=(200, 8)).astype(float)
    assert hits_of_the_chosen(hits, 0) == hits_of_the_chosen(hits, 0) != hits_of_the_chosen(hits, 1)
