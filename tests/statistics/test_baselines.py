from math import comb

import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.measures.options import Options
from mlpaudit.statistics.baselines import baselines

CONFUSION = Confusion.from_matrix([[2, 1, 0], [0, 6, 0], [0, 1, 0]], ["a", "b", "c"])


def values(scores):
    return {name: score.value for name, score in scores.items()}


def test_the_majority_class():
    found = baselines(CONFUSION, Options(positive="b"))
    majority = values(found.measures)
    assert found.label == "b"
    assert majority["accuracy"] == majority["precision"] == pytest.approx(0.6)
    assert majority["average_accuracy"] == pytest.approx((0.7 + 0.6 + 0.9) / 3)
    assert majority["recall_macro"] == pytest.approx(1 / 3)
    assert majority["fscore_macro"] == pytest.approx(12 / 16 / 3)
    assert majority["precision_macro"] is majority["mcc"] is None
    assert found.measures["precision_macro"].bounds == pytest.approx((0.6 / 3, 2.6 / 3))


def test_the_guessers():
    found = baselines(CONFUSION, Options())
    assert values(found.uniform)["accuracy"] == pytest.approx(1 / 3)
    assert values(found.prevalence)["accuracy"] == pytest.approx(0.3**2 + 0.6**2 + 0.1**2)
    assert values(found.prevalence)["recall_macro"] == pytest.approx(1 / 3)


def test_a_label_that_is_only_predicted_is_averaged_but_not_guessed():
    found = baselines(Confusion.from_labels([*"aabb"], [*"aabx"]), Options())
    assert found.label == "a"
    assert found.uniform["accuracy"].value == 0.5
    assert found.measures["average_accuracy"].value == pytest.approx((0.5 + 0.5 + 1) / 3)


def test_the_p_value_is_the_binomial_tail():
    expected = sum(comb(10, k) * 0.6**k * 0.4 ** (10 - k) for k in (8, 9, 10))
    assert baselines(CONFUSION, Options()).p_value == pytest.approx(expected)
    assert baselines(Confusion.from_labels([0, 0], [0, 0]), Options()).p_value == 1


def test_weights_choose_the_majority_and_withhold_the_test():
    found = baselines(Confusion.from_labels([0, 0, 1], [0, 0, 1], weights=[1, 1, 6]), Options())
    assert (found.label, found.measures["accuracy"].value, found.p_value) == ("1", 0.75, None)


def test_many_classes():
    true = np.arange(50_000)
    found = baselines(Confusion.from_labels(true, true), Options())
    assert found.uniform["accuracy"].value == pytest.approx(1 / 50_000)
