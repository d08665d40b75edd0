"""Number types and boundaries of label sets and scores, which ordinary inputs do not reach."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from mlpaudit import InputError
from mlpaudit.counts.labels import Labelling, similar_labels
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.counts.multilabel_indicators import indicators
from mlpaudit.counts.scores import columns
from mlpaudit.counts.scores.from_columns import from_scores
from mlpaudit.counts.scores.probabilities import Probabilities
from mlpaudit.counts.scores.scales import FLOAT_SLACK, log_odds_of, scale_of, sums_to_one

BOTH = np.ones(2, dtype=bool)


def test_a_sparse_table_is_read_without_being_changed():
    table = sparse.coo_array(([1, 1], ([0, 0], [0, 0])), shape=(1, 1))
    with pytest.raises(InputError, match="has 2 at index 0, 0"):
        indicators(table, "y")
    assert table.data.tolist() == [1, 1]


def test_a_sparse_table_s_ones_are_told_from_its_other_values():
    with pytest.raises(InputError, match="has 3 at index 0, 1"):
        indicators(sparse.coo_array([[1, 3]]), "y")


@pytest.mark.parametrize(
    "make",
    [
        lambda: LabelSets.from_rows([["a"]], [["a"]]),
        lambda: LabelSets.from_rows([["a"]], [["a"]], rows=np.array([1], np.int8)),
        lambda: LabelSets.from_indicators([[1]], [[1]]),
    ],
)
def test_rows_are_counted_in_wide_integers_and_measured_in_floats(make):
    assert (make().tp.dtype, make().class_counts().tp.dtype) == (np.int64, float)


def test_no_rows_of_label_sets_are_no_error():
    assert LabelSets.from_rows([], []).rows == 0


def test_a_true_negative_may_weigh_less_than_one():
    assert LabelSets.from_rows([["a"], []], [["a"], []], weights=[1, 0.25]).tn.tolist() == [0.25]


def test_arrow_lists_keep_their_labels_and_their_missing_rows():
    column = pa.array([[1.0], None])
    with pytest.raises(InputError, match="at index 1: the true class is empty"):
        LabelSets.from_rows(column, column)


def test_a_row_may_be_a_tensor_whose_elements_are_tensors():
    class Row(list):
        def tolist(self):
            return [item[0] for item in self]

    assert LabelSets.from_rows([Row([[3]])], [[3]]).tp.tolist() == [1]


def test_a_list_within_a_row_is_refused_as_such():
    with pytest.raises(InputError, match=r"^a row's labels has a list"):
        LabelSets.from_rows([[["a"]]], [["a"]])


def test_only_a_full_stop_is_dropped_from_the_end_of_a_label():
    assert similar_labels(["a", "a.", "ax", "aX"]) == [["a", "a."], ["ax", "aX"]]


def test_the_top_class_s_confidence_is_held_against_the_prediction():
    top = Probabilities(("a", "b"), np.array([0, 1]), np.array([0, 0]), np.ones(2), "top")
    assert top.forecasts[1].tolist() == [True, False]


def test_micro_ranking_of_margins_mirrors_them():
    margins = from_scores([0, 1], None, [-2.0, 3.0], threshold=0).evidence.probabilities
    assert margins.pooled(BOTH).rankings[0].levels.tolist() == [3, 2]


def test_micro_ranking_of_logits_keeps_sure_rows_apart():
    sure = from_scores([0, 1], None, [-50.0, 60.0], logits=True).evidence.probabilities
    assert sure.pooled(BOTH).rankings[0].levels.tolist() == [60, 50]


def test_a_complement_ties_with_the_same_decimal():
    tied = from_scores([0, 1], None, [0.93, 0.07]).evidence.probabilities
    assert tied.pooled(BOTH).rankings[0].levels.tolist() == [0.07]


@pytest.mark.parametrize("scores", [[], [-FLOAT_SLACK], [1 + FLOAT_SLACK]])
def test_scores_at_the_very_edge_are_still_probabilities(scores):
    assert scale_of(np.array(scores)) == "probabilities"


def test_rounding_explains_a_sum_only_if_the_scores_are_round():
    assert sums_to_one(np.array([[0.3, 0.3, 0.3]]))
    assert not sums_to_one(np.array([[0.3, 0.3, 0.3 + FLOAT_SLACK]]))


@pytest.mark.filterwarnings("error")
def test_logits_of_minus_infinity_give_finite_odds():
    assert np.isfinite(log_odds_of(np.array([[0, -np.inf]]))).all()


def test_tied_logits_get_the_same_odds():
    odds = log_odds_of(np.random.default_rng(0).random((50, 1)) * [0, 0, -1, -2])
    assert (odds[:, 0] == odds[:, 1]).all()


def test_a_threshold_above_one_is_refused_for_probabilities():
    with pytest.raises(InputError, match=r"cannot be 1\.5"):
        from_scores([0, 1], None, [0.25, 0.75], threshold=1.5)


def test_the_positive_class_of_a_threshold_is_one_of_the_columns():
    with pytest.raises(InputError, match="Use --positive with 'a' or 'b'"):
        from_scores(["a"], None, {"a": [0.5], "b": [0.5]}, threshold=0.5, positive="c")


def test_an_example_of_three_labels_is_not_cut_short():
    with pytest.raises(InputError, match=r"as in 'a,b,c'\."):
        from_scores(["a", "b", "c"], None, np.eye(3))


@pytest.mark.parametrize(
    ("y_true", "y_pred", "name"), [("text", None, "y_true"), ([0], "text", "y_pred")]
)
def test_a_refusal_names_the_column_of_labels(y_true, y_pred, name):
    with pytest.raises(InputError, match=f"^{name} is a str"):
        from_scores(y_true, y_pred, [0.5])


@pytest.mark.parametrize(("y_pred", "declared"), [(["no", "yes"], ()), (None, ["yes"])])
def test_the_positive_class_may_be_only_predicted_or_only_declared(y_pred, declared):
    scored = from_scores(["no", "no"], y_pred, [0.25, 0.75], labelling=Labelling(labels=declared))
    assert scored.evidence.labels == ("no", "yes")


def test_a_class_without_a_column_is_refused_among_logits_that_look_like_probabilities():
    with pytest.raises(InputError, match="no scores for 'c'"):
        from_scores([*"abc"], None, {"a": [0.5] * 3, "b": [0.5] * 3}, logits=True)


def test_columns_added_for_other_classes_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(columns, "MOST_SCORES", 8)
    with pytest.raises(InputError, match="make 9 scores"):
        from_scores([*"abc"], None, {"a": [0.5] * 3, "b": [0.5] * 3})


def test_of_tied_top_classes_the_predicted_one_is_the_forecast():
    scores = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5]])
    tied = Probabilities(("a", "b", "c"), np.array([1, 1]), np.array([1, -1]), scores)
    assert tied.forecasts[1].tolist() == [True, True]
