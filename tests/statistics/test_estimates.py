from math import hypot

import pytest
from scipy.stats import binomtest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.measures.names import resolve
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.estimates import Estimator, newcombe

A, B = (Evidence(Confusion.from_matrix(x)) for x in ([[30, 10], [22, 18]], [[26, 9], [5, 30]]))


def wilson(hits, rows):
    return binomtest(hits, rows).proportion_ci(0.95, "wilson")


def test_a_named_class_gets_its_own_interval():
    score = Estimator().with_interval(resolve("recall[1]"), A)
    assert (score.value, score.interval) == (18 / 40, pytest.approx(wilson(18, 40)))


def test_every_measure_comes_with_its_interval():
    score = Estimator().every_measure(A)["accuracy"]
    assert (score.value, score.interval) == (48 / 80, pytest.approx(wilson(48, 80)))


def test_newcombes_interval_joins_the_margins_that_face_each_other():
    a, b = wilson(48, 80), wilson(56, 70)
    down, up = (hypot(*x) for x in ((0.8 - b.low, a.high - 0.6), (b.high - 0.8, 0.6 - a.low)))
    found = newcombe(registry()["accuracy"], [Estimator()] * 2, [A, B])
    assert found == pytest.approx((0.2 - down, 0.2 + up))
