from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlpaudit import Confusion, InputError, score

TRUE, PRED = [0, 0, 1, 2, 2, 2], [0, 1, 1, 2, 2, 0]
CELLS = [("0", "0", 1), ("0", "1", 1), ("1", "1", 1), ("2", "0", 1), ("2", "2", 2)]


class Tensor:
    """What a CPU tensor that tracks gradients offers: `__array__` fails until it is detached."""

    def __init__(self, values):
        self.values = np.array(values)

    def __array__(self, *_):
        raise RuntimeError("detach it first")

    def detach(self):
        return self

    cpu = detach

    def numpy(self):
        return self.values


CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "generator": iter,
    "text": lambda x: [str(v) for v in x],
    "text array": lambda x: np.array(x).astype(str),
    "bytes array": lambda x: np.array(x).astype(bytes),
    "objects": lambda x: np.array(x, dtype=object),
    "uint8": lambda x: np.array(x, np.uint8),
    "uint64": lambda x: np.array(x, np.uint64),
    "big-endian": lambda x: np.array(x, ">i4"),
    "float32": lambda x: np.array(x, np.float32),
    "strided": lambda x: np.repeat(x, 2)[::2],
    "column": lambda x: np.array(x)[:, None],
    "nested": lambda x: [[v] for v in x],
    "series": lambda x: pd.Series(x, index=range(9, 3, -1)),
    "nullable": lambda x: pd.Series(x, dtype="Int64"),
    "categorical": lambda x: pd.Categorical(x, categories=[2, 9, 1, 0]),
    "categorical series": lambda x: pd.Series(x, dtype="category"),
    "polars": pl.Series,
    "polars categorical": lambda x: pl.Series([str(v) for v in x], dtype=pl.Categorical),
    "arrow": pa.array,
    "tensor": Tensor,
    "list of tensors": lambda x: [Tensor(v) for v in x],
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_any_container_gives_the_same_cells(container):
    for y_true, y_pred in ((container(TRUE), PRED), (container(TRUE), container(PRED))):
        confusion = Confusion.from_labels(y_true, y_pred)
        assert (confusion.labels, confusion.rows) == (("0", "1", "2"), 6)
        assert list(confusion.cells()) == CELLS


pairs = st.lists(st.tuples(*[st.sampled_from([-128, -1, 0, 1, 7, 100, 127])] * 2), max_size=30)


@given(pairs, st.sampled_from([np.int8, np.int64, float]))
def test_cells_are_the_counted_pairs(rows, dtype):
    true, pred = np.array(rows, dtype=dtype).reshape(-1, 2).T
    cells = {(int(t), int(p)): n for t, p, n in Confusion.from_labels(true, pred).cells()}
    assert cells == Counter(rows)


@given(pairs, pairs)
def test_merging_is_counting_together(first, second):
    def counted(rows):
        return Confusion.from_labels([t for t, _ in rows], [p for _, p in rows])

    assert counted(first) + counted(second) == counted(first + second)
    assert sum([counted(first), counted(second)]) == counted(first + second)


def test_rows_beyond_one_chunk_are_all_counted():
    rows = np.arange(100_003)
    confusion = Confusion.from_labels(rows % 2, rows % 2 * 0)
    assert list(confusion.cells()) == [("0", "0", 50_002), ("1", "0", 50_001)]


@pytest.mark.parametrize("classes", [5, 20_000], ids=["hashed", "hashes collide"])
def test_a_long_array_of_text_counts_like_a_list(classes):
    names = np.char.add("猫", np.random.default_rng(0).permutation(10**6)[:classes].astype(str))
    y_true = names[np.arange(70_000) * classes // 70_000]  # new labels keep turning up
    y_pred = y_true[::-1]
    cells = {(true, pred): n for true, pred, n in Confusion.from_labels(y_true, y_pred).cells()}
    assert cells == Counter(zip(y_true.tolist(), y_pred.tolist(), strict=True))


def test_booleans_are_zero_and_one():
    confusion = Confusion.from_labels([0, 1, 1], np.array([0.2, 0.9, 0.4]) > 0.5)
    assert list(confusion.cells()) == [("0", "0", 1), ("1", "0", 1), ("1", "1", 1)]


def test_narrow_integers_do_not_wrap():
    labels = np.array([2, 13, 15, 19] * 200, dtype=np.uint8)
    assert score("accuracy", Confusion.from_labels(labels, labels)).value == 1


def test_many_classes_need_no_square_matrix():
    rows = np.arange(50_000)
    confusion = Confusion.from_labels(rows, np.where(rows % 4 == 0, rows + 1, rows))
    assert len(confusion.amounts) == 50_000
    assert score("recall_macro", confusion).value == 0.75


def test_too_many_classes_are_refused(monkeypatch):
    monkeypatch.setattr("mlpaudit.counts.labels.MOST_CLASSES", 3)
    assert Confusion.from_labels([1, 2], [2, 3]).labels == ("1", "2", "3")
    with pytest.raises(InputError, match="4 different labels, and the limit is 3"):
        Confusion.from_labels([1, 2], [3, 4])


def test_class_counts():
    counts = Confusion.from_matrix([[5, 1, 0], [2, 3, 1], [0, 0, 4]]).class_counts(exact=True)
    table = [x.tolist() for x in (counts.tp, counts.fp, counts.fn, counts.tn)]
    assert table == [[5, 3, 4], [2, 1, 1], [1, 3, 0], [8, 9, 11]]


def test_a_missing_prediction_is_refused_until_told_what_to_do():
    rows = list("abababa"), ["a", "b", "a", "a", None, "", "a"]
    with pytest.raises(InputError, match=r"at index 4: the predicted class is empty in 2 rows"):
        Confusion.from_labels(*rows)
    wrong = Confusion.from_labels(*rows, missing="wrong")
    assert (wrong.rows, wrong.left_out, score("accuracy", wrong).value) == (7, {}, 4 / 7)
    assert ("b", None, 1) in wrong.cells()
    dropped = Confusion.from_labels(*rows, missing="drop")
    assert (dropped.rows, dropped.left_out) == (5, {"prediction missing": 2})
    assert (dropped + dropped).left_out == {"prediction missing": 4}


@pytest.mark.parametrize(
    "y_true",
    [
        np.array([1, np.nan, 2]),
        pd.Categorical([1, None, 2]),
        pd.array([1, None, 2]),
        np.ma.array([1, 5, 2], mask=[0, 1, 0]),
    ],
)
def test_a_missing_truth_can_only_be_dropped(y_true):
    with pytest.raises(InputError, match=r"at index 1: the true class is empty in 1 row\. [^,]*$"):
        Confusion.from_labels(y_true, [1, 1, 2], missing="wrong")
    dropped = Confusion.from_labels(y_true, [1, 1, 2], missing="drop")
    assert (dropped.labels, dropped.left_out) == (("1", "2"), {"true class missing": 1})


def test_an_ignored_class_leaves_the_averages_but_predicting_it_is_wrong():
    confusion = Confusion.from_labels([0, 0, 1, 1, 1, 2, 2], [0, 1, 1, 1, 0, 2, 2], ignore=0)
    assert (confusion.labels, confusion.left_out) == (("1", "2"), {"true class ignored": 2})
    assert score("recall_macro", confusion).value == pytest.approx((2 / 3 + 1) / 2)
    assert score("accuracy", confusion).value == 4 / 5


def test_a_class_seen_only_in_rows_that_were_left_out_is_no_class():
    assert Confusion.from_labels([0, 1, 2], [9, 1, 2], ignore=0).labels == ("1", "2")


def test_case_is_kept_unless_ignored():
    assert Confusion.from_labels(["Cat"], ["cat"]).labels == ("Cat", "cat")
    assert list(Confusion.from_labels(["Cat"], ["CAT"], ignore_case=True).cells()) == [
        ("cat", "cat", 1)
    ]


def test_weights_are_summed_and_rows_still_counted():
    confusion = Confusion.from_labels(list("aabb"), list("aaab"), weights=[1, 0.5, 2, 0])
    assert list(confusion.cells()) == [("a", "a", 1.5), ("b", "a", 2.0)]
    assert (confusion.rows, confusion.weighted) == (4, True)
    assert confusion.class_counts(exact=True).tp.tolist() == [Fraction(3, 2), 0]
    merged = Confusion.from_labels(["a"], ["a"]) + confusion
    assert next(merged.cells()) == ("a", "a", 2.5)


@given(st.lists(st.floats(0.01, 100), min_size=12, max_size=12))
def test_rounding_in_weights_does_not_define_what_is_undefined(weights):
    spread = list(range(12))
    one_truth = Confusion.from_labels([3] * 12, spread, weights=weights)
    assert score("specificity[3]", one_truth).value is None
    constant = Confusion.from_labels(spread, [3] * 12, weights=weights)
    assert (score("npv[3]", constant).value, score("mcc", constant).value) == (None, None)


@pytest.mark.parametrize(
    ("y_true", "y_pred", "weights", "message"),
    [
        ([1, 2], [1], None, "y_true has 2 labels and y_pred has 1"),
        ("ab", "ab", None, "y_true is a str"),
        ([1], 1, None, "y_pred is a int"),
        ({1: 2}, [1], None, "y_true is a dict"),
        (np.eye(2), [0, 1], None, r"y_true has shape \(2, 2\).*argmax"),
        ([[0, 1], [1, 0]], [0, 1], None, "2 values in a row"),
        ([0, [1]], [0, 1], None, "a list in some rows"),
        ([0, 1], [0.2, 0.9], None, "predicted labels '0.2' and '0.9' look like probabilities"),
        ([0, 1], [1e-5, 2e-5], None, "look like probabilities"),
        ([0.1, 0.2, 0.9], [0, 0, 1], None, "true labels"),
        ([1.5, 2.3, 3.1], [1.4, 2.2, 3.3], None, "regression"),
        ([0, 1], [0, 1], [1], "1 weights for 2 rows"),
        ([0, 1], [0, 1], [1, -1], "index 1 is -1"),
        ([0, 1], [0, 1], [np.inf, 1], "index 0 is inf"),
        ([0, 1], [0, 1], [1, np.nan], "index 1 is nan"),
        ([0, 1], [0, 1], ["x", 1], "one number a row"),
    ],
)
def test_bad_columns_are_refused_with_the_cause(y_true, y_pred, weights, message):
    with pytest.raises(InputError, match=message):
        Confusion.from_labels(y_true, y_pred, weights=weights)


def test_codes_with_a_point_are_labels():
    assert Confusion.from_labels(["1.1", "1.10", "2.5"], ["1.10"] * 3).rows == 3
    assert Confusion.from_labels([0, 1], [0.5, 0.5], labels=[0, 0.5, 1]).rows == 2


def test_a_matrix_is_reordered_with_its_labels():
    confusion = Confusion.from_matrix([[1, 2], [0, 4]], labels=["z", "a"])
    assert list(confusion.cells()) == [("a", "a", 4), ("z", "a", 2), ("z", "z", 1)]
    assert repr(confusion) == "<Confusion of 7 rows in 2 classes>"


def test_a_matrix_of_whole_floats_is_counts_and_any_other_is_weights():
    assert not Confusion.from_matrix(np.eye(2)).weighted
    assert Confusion.from_matrix([[0.5, 1], [0, 1]]).weighted


@pytest.mark.parametrize("unit", [10**4, 10**9, 2**60, 10**30])
def test_no_count_overflows(unit):
    confusion = Confusion.from_matrix([[6 * unit, unit], [unit, 6 * unit]])
    merged = confusion + confusion
    assert merged.rows == 28 * unit
    assert next(merged.cells()) == ("0", "0", 12 * unit)
    for name in ("mcc", "kappa"):
        assert score(name, merged).value == pytest.approx(5 / 7, rel=1e-14)


@pytest.mark.parametrize(
    ("matrix", "labels", "message"),
    [
        ([[1, 2, 3], [4, 5, 6]], None, r"shape \(2, 3\)"),
        ([[1, 2], [3]], None, "must be square"),
        ([[1, "2"], [3, 4]], None, "other than numbers"),
        ([[1, 2], [-3, 4]], None, "-3 in row 2, column 1"),
        ([[1, np.nan], [3, 4]], None, "nan in row 1, column 2"),
        ([[1, 1e60], [3, 4]], None, "from 0 to 1e\\+50"),
        (np.eye(2), ["a"], "1 labels for a matrix of 2"),
        (np.eye(2), [1, "1.0"], "repeats '1'"),
    ],
)
def test_bad_matrices_are_refused_with_the_cause(matrix, labels, message):
    with pytest.raises(InputError, match=message):
        Confusion.from_matrix(matrix, labels)


def test_counts_are_floats_unless_exact_ones_are_asked_for():
    confusion = Confusion.from_labels([0, 1], [0, 0], weights=[0.1, 0.5])
    assert confusion.class_counts().tn.tolist() == [0, pytest.approx(0.1)]
    assert confusion.class_counts().tp.dtype == float
    assert confusion.class_counts(exact=True).tp.tolist() == [Fraction(0.1), 0]


def test_a_true_negative_that_is_only_rounding_is_zero():
    confusion = Confusion.from_labels([0, 0, 0], [0, 1, 2], weights=[0.1, 0.7, 0.2])
    assert confusion.class_counts().tn[0] == 0


def test_merging_keeps_the_classes_that_either_side_declared():
    first, second = (Confusion.from_labels([0], [0], labels=[label]) for label in "ab")
    assert (first + second).declared == {"a", "b"}
    with pytest.raises(TypeError):
        1 + first


def test_cells_from_a_group_by_may_be_none_or_weighted_by_whole_numbers():
    assert not Confusion.from_cells([], [], []).weighted
    assert Confusion.from_cells([0], [0], [1], weights=[2]).weighted
    assert Confusion.from_cells([0], [0], [10**20]).rows == 10**20


def test_probabilities_with_a_decimal_comma_are_refused():
    with pytest.raises(InputError, match="look like probabilities"):
        Confusion.from_labels(["a", "b"], ["0,25", "0,75"])


def test_a_frame_keeps_case_and_is_named_in_a_refusal():
    frame = pd.DataFrame({"true": ["A"], "pred": ["a"]})
    assert Confusion.from_frame(frame).labels == ("A", "a")
    for options, message in [
        ({"true": "x"}, "^the frame: there is no column"),
        ({"weights": "x"}, "^the frame: there is no column"),
        ({"weights": [1]}, "^weights is not text"),
    ]:
        with pytest.raises(InputError, match=message):
            Confusion.from_frame(frame, **options)
