from dataclasses import replace

import numpy as np
import pytest

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import Labelling
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.statistics.equal_classes import kinds_of
from mlpaudit.statistics.intervals import intervals
from mlpaudit.statistics.jackknife import influence
from tests.support.simulated_counts import coverage, ours, plain_scores, population, sampled

WHOLE = [m for m in registry().values() if m.scope != "class" and m.reads == "counts"]
OPTIONS = Options(beta=2.0)
CONFUSION = Confusion.from_cells(
    [*"aaabbbccc"],
    [*"abcab", None, *"abc"],
    [9000, 700, 300, 500, 4000, 400, 600, 200, 1500],
    labelling=Labelling(missing="wrong"),
)


def value(measure, change):
    moved = replace(CONFUSION, amounts=CONFUSION.amounts + change)
    return float(evaluate(measure, moved.class_counts(), OPTIONS).value)


@pytest.mark.parametrize("measure", WHOLE, ids=lambda measure: measure.id)
def test_a_rows_pull_is_what_taking_it_away_or_adding_one_does(measure):
    counts = CONFUSION.class_counts()
    kinds = kinds_of(counts, OPTIONS)
    moved = influence(measure, counts, kinds, OPTIONS)
    true, pred = CONFUSION.true, CONFUSION.pred
    cells, rows = (true, pred, kinds, CONFUSION.is_answer), np.eye(9, dtype=int)
    less = [value(measure, 0) - value(measure, -row) for row in rows]
    more = [value(measure, row) - value(measure, 0) for row in rows]
    # The effects are of first order, and the second order is larger in a ratio with no limit.
    close = {"abs": 1e-7, "rel": 1e-3 if np.isinf(measure.spec.range[1]) else 0}
    assert moved.present.on(*cells) == pytest.approx(less, **close)
    assert moved.further.on(*cells) == pytest.approx(more, **close)


def test_coverage_with_many_small_classes():
    cells = population([1] * 80, [0.7] * 80)
    ends = np.array([ours(matrix, 0) for matrix in sampled(cells, 800, 200)])
    assert coverage(ends, plain_scores(cells)).min() >= 0.93


def test_the_bias_of_small_classes_is_allowed_for():
    """With 15 rows a class, these two are off by several standard errors."""
    generator, names = np.random.default_rng(0), ("fscore_macro", "precision_weighted")
    ends = []
    for _ in range(60):
        true, guess = generator.integers(0, 2000, (2, 30_000))
        confusion = Confusion.from_labels(
            true, np.where(generator.random(30_000) < 0.8, true, guess)
        )
        found = intervals(Evidence(confusion), Options(), 0.95, 0, only=names).overall
        ends.append([found[name] for name in names])
    assert coverage(np.array(ends), 0.8 + 0.2 / 2000).min() >= 0.93
    assert np.ptp(ends) < 0.05


def test_classes_of_one_row_are_given_the_most_variance():
    true = np.arange(400)
    confusion = Confusion.from_labels(true, np.where(true % 2, true, 1))
    low, high = intervals(Evidence(confusion), Options(), 0.95, 0).overall["recall_macro"]
    assert low < 0.5 - 1.96 * 0.5 / 20
    assert high > 0.5 + 1.96 * 0.5 / 20


def test_a_formula_without_written_derivatives_gets_numerical_ones():
    mcc, counts = registry()["mcc"], CONFUSION.class_counts()
    kinds = kinds_of(counts, OPTIONS)
    moved = influence(replace(mcc, id="unknown", entry=mcc.spec), counts, kinds, OPTIONS)
    more = [value(mcc, row) - value(mcc, 0) for row in np.eye(9, dtype=int)]
    found = moved.further.on(CONFUSION.true, CONFUSION.pred, kinds, CONFUSION.is_answer)
    assert found == pytest.approx(more, abs=1e-7)


def test_without_an_error_the_margin_is_that_of_a_pseudo_row_in_each_class():
    # One more miss takes 1 / (rows + 1) from a class's recall, and a third of that from the mean.
    confusion, z = Confusion.from_matrix(np.diag([9, 19, 39])), 3.290527
    changes = np.array([1 / 10, 1 / 20, 1 / 40]) / 3
    low, _ = intervals(Evidence(confusion), Options(), 0.999, 0).overall["recall_macro"]
    assert 1 - low == pytest.approx(z * np.linalg.norm(changes) + z**2 / 2 * changes.max())


def test_classes_of_one_row_are_given_no_more_than_the_most_variance():
    # Each row counts as ½ from the mean, and one more miss takes ½ from each of the 200 hits.
    true, step, z = np.arange(400), 0.5 / 400, 1.959964
    confusion = Confusion.from_labels(true, np.where(true % 2, true, 1))
    low, _ = intervals(Evidence(confusion), Options(), 0.95, 0).overall["recall_macro"]
    assert 0.5 - low == pytest.approx(z * step * np.sqrt(400 + 200) + z**2 / 2 * step)
