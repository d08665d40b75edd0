from dataclasses import replace

import numpy as np
import pytest

from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.groups import Grouping
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry
from mlpaudit.read.scores.from_columns import from_scores
from mlpaudit.statistics.replicates import paired_score_intervals

MEASURES = [registry()[name] for name in ("brier", "roc_auc_macro", "ece")]


def ends(true, a, b):
    sides = (from_scores(true, None, scores).evidence for scores in (a, b))
    return paired_score_intervals(MEASURES, list(sides), Options(), 0.95, 0)[0, 1]


def rows(size):
    generator = np.random.default_rng(size)
    true = np.arange(size) % 2
    return true, *(1 / (1 + np.exp(generator.normal(k * (1 - 2 * true)))) for k in (0.5, 1))


@pytest.mark.parametrize("size", [300, 3000], ids=["groups left out", "groups alone"])
def test_a_mean_over_rows_gets_about_students_interval(size):
    true, a, b = rows(size)
    gaps = (b - true) ** 2 - (a - true) ** 2
    found = ends(true, a, b)
    low, high = found["brier"]
    assert (low + high) / 2 == pytest.approx(gaps.mean())
    assert (high - low) / 2 == pytest.approx(2 * gaps.std() / np.sqrt(size), rel=0.3)
    assert found["roc_auc_macro"][0] > 0
    assert "ece" not in found


def test_there_is_none_for_a_small_class_or_equal_scores():
    assert ends(*rows(18)) == {}
    true, a, _ = rows(100)
    assert ends(true, a, a) == {}


def test_one_row_that_differs_gives_students_interval_over_the_blocks():
    # One of 30 blocks has the whole gap, so the standard error of the mean is that mean itself.
    true, a, _ = rows(300)
    b = np.r_[1.0, a[1:]]
    gap = (1 - a[0] ** 2) / 300
    t = 2.045230  # for 29 degrees of freedom
    assert ends(true, a, b)["brier"] == pytest.approx((gap * (1 - t), gap * (1 + t)))


def test_a_per_class_measure_is_that_of_the_positive_class():
    true, a, b = rows(300)
    sides = [from_scores(true, None, scores).evidence for scores in (a, b)]

    def average_precision(is_own, scores):
        hits = is_own[np.argsort(-scores)]
        return (np.cumsum(hits) / np.arange(1, 301))[hits].mean()

    measures = [registry()["average_precision"]]
    for label, sign in enumerate((-1, 1)):
        found = paired_score_intervals(measures, sides, Options(positive=str(label)), 0.95, 0)
        of_a, of_b = (average_precision(true == label, sign * scores) for scores in (a, b))
        assert np.mean(found[0, 1]["average_precision"]) == pytest.approx(of_b - of_a)


def test_a_model_without_scores_is_in_no_pair():
    true, a, b = rows(300)
    sides = [from_scores(true, None, scores).evidence for scores in (a, b)]
    models = [Evidence(sides[0].tally), *sides]
    found = paired_score_intervals(MEASURES, models, Options(), 0.95, 0, [(0, 1), (1, 0), (1, 2)])
    assert [bool(found[pair]) for pair in found] == [False, False, True]


def test_groups_of_ids_give_one_interval_however_they_are_numbered():
    true, a, b = rows(300)

    def with_ids(group):
        groups = replace(Grouping.of_rows("id", group, true, true), origin="ids")
        sides = [replace(from_scores(true, None, x).evidence, groups=groups) for x in (a, b)]
        return paired_score_intervals(MEASURES[:1], sides, Options(), 0.95, 0)[0, 1]["brier"]

    group = np.arange(300) // 3
    assert with_ids(group) == pytest.approx(with_ids(99 - group))
