import subprocess
import sys
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence
from mlpaudit.counts.labels import Labelling
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.measures.evaluate import all_scores
from mlpaudit.measures.options import Options
from mlpaudit.read.scores.from_columns import from_scores
from mlpaudit.statistics.intervals import intervals
from mlpaudit.statistics.proportions import wilson_interval
from tests.support.simulated_counts import MODELS, coverage, ours, plain_scores, population, sampled

MATRIX = Confusion.from_matrix([[50, 5, 1], [4, 20, 2], [2, 1, 15]])


def of(tally, confidence=0.95, seed=0, **options):
    return intervals(Evidence(tally), Options(**options), confidence, seed)


def test_accuracy_and_its_equals_share_wilsons_interval():
    found = of(MATRIX).overall
    low, high = map(float, wilson_interval(85, 100, 0.95))
    for name in ("accuracy", "precision_micro", "recall_micro", "fscore_micro", "recall_weighted"):
        assert found[name] == pytest.approx((low, high))
    assert found["error_rate"] == pytest.approx((1 - high, 1 - low))
    assert found["average_accuracy"] == pytest.approx(
        (1 - 2 * (1 - low) / 3, 1 - 2 * (1 - high) / 3)
    )


def test_classes_are_in_the_order_of_the_labels():
    found = of(MATRIX, positive="1")
    expected = wilson_interval([50, 20, 15], [56, 26, 18], 0.95)
    np.testing.assert_allclose(found.per_class["recall"], expected)
    assert found.overall["recall"] == pytest.approx((expected[0][1], expected[1][1]))


rows = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abcd", None])), min_size=1)


@pytest.mark.parametrize("confidence", [0.9, 0.999], ids=["drawn", "analytic"])
@given(
    rows=rows,
    undefined=st.sampled_from(["strict", "zero", "one", "skip"]),
    classes=st.sampled_from(["seen", "truth", "declared"]),
)
def test_every_interval_holds_its_value(confidence, rows, undefined, classes):
    confusion = Confusion.from_labels(*zip(*rows, strict=True), missing="wrong", labels=["a", "e"])
    options = Options(undefined=undefined, classes=classes)
    with np.errstate(all="raise", under="ignore"):
        found = intervals(Evidence(confusion), options, confidence, 0).overall
    for name, score in all_scores(Evidence(confusion), options).items():
        if score.value is not None and name in found:
            assert found[name][0] - 1e-12 <= score.value <= found[name][1] + 1e-12, name
    assert np.isfinite(list(found.values())).all()


@pytest.mark.parametrize("confidence", [0.95, 0.999], ids=["drawn", "analytic"])
def test_an_absent_class_spans_its_range_until_a_convention_settles_it(confidence):
    confusion = Confusion.from_matrix([[8000, 2000, 0], [2000, 8000, 0], [0, 0, 0]])

    def ends(undefined):
        return of(confusion, confidence, classes="declared", undefined=undefined).overall

    assert ends("strict")["recall_macro"] == pytest.approx((1.6 / 3, 2.6 / 3), abs=0.01)
    assert ends("zero")["recall_macro"] == pytest.approx((1.6 / 3, 1.6 / 3), abs=0.01)
    assert ends("skip")["recall_macro"] == pytest.approx((0.8, 0.8), abs=0.01)


def test_a_perfect_score_on_few_rows_is_not_certain():
    found = of(Confusion.from_matrix(15 * np.eye(3))).overall
    for name in ("recall_macro", "fscore_macro", "mcc"):
        assert 0.8 < found[name][0] < 0.95
        assert found[name][1] == pytest.approx(1)


def test_the_seed_and_nothing_else_decides_the_draws():
    assert of(MATRIX).overall == of(MATRIX).overall != of(MATRIX, seed=1).overall
    few = intervals(Evidence(MATRIX), Options(), 0.95, 0, only={"recall_macro"})
    assert few.overall == {"recall_macro": of(MATRIX).overall["recall_macro"]}


def test_more_confidence_is_wider():
    narrow, wide = (of(MATRIX, level).overall for level in (0.8, 0.99))
    assert all(wide[name][0] < low and high < wide[name][1] for name, (low, high) in narrow.items())


@pytest.mark.parametrize("model", ["3 classes, 90/9/1%", "6 classes, down to 4%"])
def test_coverage_with_rare_classes(model):
    cells = population(*MODELS[model])
    ends = np.array([ours(matrix, 0) for matrix in sampled(cells, 150, 200)])
    assert coverage(ends, plain_scores(cells)).min() >= 0.93


def test_the_method_says_when_it_is_analytic():
    assert "Dirichlet" in of(Confusion.from_matrix(np.eye(50))).method
    assert "analytic" in of(Confusion.from_matrix(np.eye(51))).method


def test_huge_counts():
    found = of(Confusion.from_matrix([[9 * 10**30, 10**30], [10**30, 9 * 10**30]])).overall
    assert found["mcc"] == pytest.approx((0.8, 0.8))


def test_weights_withhold_them_with_the_reason():
    found = of(Confusion.from_labels([0, 1], [0, 1], weights=[1, 2]))
    assert (found.overall, found.per_class) == ({}, {})
    assert "withheld" in found.method
    assert "weights" in found.method


def test_multilabel_rows_have_none_for_averages():
    found = of(LabelSets.from_rows([["a"], ["a", "b"], []], [["a"], ["b"], []]))
    assert found.overall == {"subset_accuracy": wilson_interval(2, 3, 0.95)}
    np.testing.assert_allclose(found.per_class["recall"], wilson_interval(1, [2, 1], 0.95))
    assert "not independent" in found.method


def test_those_of_scores_are_merged_in():
    evidence = from_scores([0, 0, 1, 1], None, [0.1, 0.6, 0.4, 0.9]).evidence
    found = intervals(evidence, Options(), 0.95, 0)
    assert {"accuracy", "roc_auc_macro"} <= found.overall.keys()


def test_scipy_is_not_loaded():
    script = (
        "import sys, mlpaudit.statistics.intervals, mlpaudit.statistics.baselines, "
        "mlpaudit.statistics.slices; sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("confidence", [0.95, 0.999], ids=["drawn", "analytic"])
@pytest.mark.parametrize("silence", [None, "I cannot say"])
def test_unanswered_rows_leave_each_interval_close_around_its_value(confidence, silence):
    true, pred = [*"aaabb"], ["a", "b", silence, "b", "a"]
    rows = [40_000, 10_000, 450_000, 400_000, 100_000]
    cells = Confusion.from_cells(true, pred, rows, labelling=Labelling(missing="wrong"))
    evidence = Evidence(replace(cells, no_answers=frozenset({None, silence})))
    options = Options(positive="b", classes="truth")
    scores = all_scores(evidence, options)
    found = intervals(evidence, options, confidence, 0).overall
    assert scores["specificity"].value == pytest.approx(0.08)
    # LR− is 0.2 / 0.08, and the variance of its logarithm is 0.8 / 100,000 + 0.92 / 40,000.
    margins = np.array([-1, 1]) * NormalDist(0, 3.1e-5**0.5).inv_cdf((1 + confidence) / 2)
    assert found["lr_negative"] == pytest.approx(2.5 * np.exp(margins), rel=1e-4)
    assert {"specificity", "specificity_macro", "mcc", "average_accuracy"} <= found.keys()
    for name, (low, high) in found.items():
        if name in scores and (value := scores[name].value) is not None:
            assert low < value < high < low + 0.1 * max(value, 1), name


def test_accuracy_keeps_wilsons_interval_where_rows_lack_a_prediction():
    labelling = Labelling(missing="wrong")
    cells = Confusion.from_cells([*"aab"], ["a", None, "b"], [12, 5, 13], labelling=labelling)
    np.testing.assert_allclose(of(cells).overall["accuracy"], wilson_interval(25, 30, 0.95))


def test_a_mean_over_multilabel_rows_has_the_interval_of_those_rows():
    # Recall is 1 in 60% of rows, ½ in 30% and 0 in 10%: a mean of ¾ and a mean square of 0.675.
    pred = [["a", "b"]] * 6000 + [["a"]] * 3000 + [["c"]] * 1000
    found = of(LabelSets.from_rows([["a", "b"]] * 10_000, pred)).overall
    reach = 1.96 * np.sqrt((0.675 - 0.75**2) / 10_000)
    assert found["recall_samples"] == pytest.approx((0.75 - reach, 0.75 + reach), abs=reach / 30)


def test_a_micro_average_of_two_classes_has_wilsons_interval():
    found = of(Confusion.from_matrix([[12, 3], [2, 13]])).overall
    np.testing.assert_allclose(found["fscore_micro"], wilson_interval(25, 30, 0.95))
