from fractions import Fraction

import numpy as np
import pytest

from mlpaudit import Confusion, Score, score
from mlpaudit.counts.class_counts import ClassCounts
from mlpaudit.measures.averaging import evaluate
from mlpaudit.measures.options import Options
from mlpaudit.measures.registry import registry

# Precisions are 4/7, 1 and 0/0; recalls 1, 1/2 and 0; supports 4, 2 and 2.
NEVER_PREDICTED = Confusion.from_labels([0, 0, 0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 0, 0, 0])
# Class 2 is only predicted, and class 3 only declared. Recalls are 1/2 and 1.
SPARSE = Confusion.from_labels([0, 0, 1], [0, 2, 1], labels=[0, 1, 2, 3])


@pytest.mark.parametrize(
    ("undefined", "macro", "weighted", "single"),
    [
        ("strict", None, None, None),
        ("zero", 11 / 21, 15 / 28, 0),
        ("one", 18 / 21, 22 / 28, 1),
        ("skip", 11 / 14, 5 / 7, None),
    ],
)
def test_each_convention_keeps_the_classes_and_bounds(undefined, macro, weighted, single):
    for name, value, bounds in [
        ("precision_macro", macro, (11 / 21, 18 / 21)),
        ("precision_weighted", weighted, (15 / 28, 22 / 28)),
        ("precision[2]", single, (0, 1)),
    ]:
        result = score(name, NEVER_PREDICTED, undefined=undefined)
        assert result.value == pytest.approx(value)
        assert result.bounds == pytest.approx(bounds)
        assert result.undefined_for == ("2",)
        assert "never predicted" in result.cause


def test_a_defined_value_carries_nothing_else():
    assert score("recall_macro", NEVER_PREDICTED) == Score(value=0.5)
    assert score("precision[1]", NEVER_PREDICTED) == Score(value=1)


@pytest.mark.parametrize(
    ("classes", "gaps", "filled"),
    [(None, "23", 3 / 8), ("declared", "23", 3 / 8), ("seen", "2", 1 / 2), ("truth", "", 3 / 4)],
)
def test_which_classes_are_averaged(classes, gaps, filled):
    result = score("recall_macro", SPARSE, undefined="zero", classes=classes)
    assert (result.value, result.undefined_for) == (filled, tuple(gaps))


def test_micro_pools_only_the_averaged_classes():
    assert score("precision_micro", SPARSE, classes="truth").value == 1
    assert score("precision_micro", SPARSE).value == 2 / 3


def test_a_matrix_declares_its_empty_class_only_on_request():
    confusion = Confusion.from_matrix([[1, 0, 0], [0, 1, 0], [0, 0, 0]])
    assert score("recall_macro", confusion).value == 1
    assert score("recall_macro", confusion, classes="declared").undefined_for == ("2",)


def test_a_class_without_rows_does_not_undefine_a_weighted_mean():
    assert score("recall_weighted", SPARSE) == Score(value=2 / 3)


def test_the_bounds_of_eq_22_follow_those_of_its_parts():
    result = score("fscore_of_macro", NEVER_PREDICTED)
    assert (result.value, result.undefined_for) == (None, ("2",))
    assert result.bounds == pytest.approx((22 / 43, 12 / 19))  # 2PR/(P + R), with R = 1/2
    assert score("fscore_of_macro", NEVER_PREDICTED, undefined="skip").value == pytest.approx(
        11 / 18
    )


def test_a_fill_never_replaces_a_true_zero():
    wrong = Confusion.from_matrix([[0, 3], [2, 0]])
    for name in ("fscore[1]", "fscore_micro", "fscore_macro", "fscore_of_macro"):
        assert score(name, wrong, undefined="one") == Score(value=0)


def test_an_undefined_overall_measure_has_its_whole_range():
    constant = Confusion.from_matrix([[6, 0], [3, 0]])
    result = score("mcc", constant)
    assert (result.value, result.bounds, result.undefined_for) == (None, (-1, 1), ())
    assert score("mcc", constant, undefined="zero").value == 0


@pytest.mark.parametrize("undefined", ["strict", "skip", "zero"])
def test_a_mean_over_no_classes_is_undefined(undefined):
    result = score("recall_macro", Confusion.from_labels([], []), undefined=undefined)
    assert (result.value, result.bounds) == (None, (0, 1))


@pytest.mark.parametrize("exact", [False, True])
def test_a_batch_is_evaluated_row_by_row(exact):
    counts = ClassCounts.from_margins([[2, 1], [3, 0]], [3, 1], [[2, 2], [4, 0]], exact=exact)
    assert counts.tn.tolist() == [[1, 2], [0, 3]]
    result = evaluate(registry()["precision_macro"], counts, Options())
    assert result.defined.tolist() == [True, False]
    assert (result.value[0], result.low[1], result.high[1]) == (3 / 4, 3 / 8, 7 / 8)
    assert result.gaps.tolist() == [[False, False], [False, True]]
    assert isinstance(result.value[0], Fraction if exact else np.float64)
    assert evaluate(registry()["recall_micro"], counts, Options()).value.tolist() == [3 / 4, 3 / 4]


COUNT_MEASURES = [name for name, measure in registry().items() if measure.reads == "counts"]
# Each is (tp, support, predicted). The second never predicts a class, and leaves a row unanswered.
MARGINS = [([5, 3, 4], [6, 6, 6], [7, 6, 5]), ([4, 1, 0], [4, 2, 3], [7, 1, 0])]


@pytest.mark.parametrize("name", COUNT_MEASURES)
def test_no_measure_mixes_up_the_matrices_of_a_batch(name):
    measure, options = registry()[name], Options(undefined="one")
    batch = evaluate(measure, ClassCounts.from_margins(*zip(*MARGINS, strict=True)), options)
    for row, margins in enumerate(MARGINS):
        alone = evaluate(measure, ClassCounts.from_margins(*margins), options)
        assert batch.value[row] == pytest.approx(alone.value)
    assert (batch.gaps.dtype, batch.gaps.shape) == (bool, (2, 3))
    assert batch.value.shape == ((2, 3) if measure.scope == "class" else (2,))


def test_exact_counts_give_exact_bounds_and_fills():
    counts = NEVER_PREDICTED.class_counts(exact=True)
    options = Options(undefined="one", beta=0.1)
    macro = evaluate(registry()["precision_macro"], counts, options)
    assert [macro.low, macro.value] == [Fraction(11, 21), Fraction(18, 21)]
    assert type(evaluate(registry()["precision"], counts, options).high[2]) is int
    p, r, squared = Fraction(18, 21), Fraction(1, 2), Fraction(1, 100)
    eq_22 = evaluate(registry()["fscore_of_macro"], counts, options).value
    assert eq_22 == (1 + squared) * p * r / (squared * p + r)


@pytest.mark.parametrize(("matrix", "value"), [([[1, 1], [1, 1]], 0.5), ([[0, 1], [1, 0]], 0)])
def test_eq_22_is_the_rate_itself_where_precision_and_recall_agree(matrix, value):
    assert score("fscore_of_macro", Confusion.from_matrix(matrix)) == Score(value=value)


def test_an_undefined_micro_average_blames_no_class():
    result = score("precision_micro", Confusion.from_labels([0], [1]), classes="truth")
    assert (result.value, result.undefined_for) == (None, ())
