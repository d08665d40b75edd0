"""Each way to encode a column. The fast ways give the same counts, but other codes."""

import numpy as np
import pandas as pd
import pytest

from mlpaudit import InputError
from mlpaudit.counts import arrays
from mlpaudit.counts.arrays import (
    Coded,
    checked_weights,
    count_distinct,
    count_pairs,
    encode,
    encode_values,
)


@pytest.mark.parametrize("wrap", [pd.Series, lambda column: column])
def test_a_categorical_column_keeps_its_own_codes(wrap):
    coded = encode(wrap(pd.Categorical(["b", None], categories=["unused", "b"])), "y")
    assert (coded.codes.tolist(), coded.values) == ([1, 2], ["unused", "b", None])


def test_a_categorical_column_may_fill_its_codes_type():
    coded = encode(pd.Categorical([125], categories=range(126)), "y")
    assert coded.codes.dtype == np.intp


@pytest.mark.parametrize("dtype", ["float32", "datetime64[ns]", "timedelta64[ns]"])
def test_floats_and_times_stay_of_their_type(dtype):
    coded = encode(np.array([2, 1, 2]).astype(dtype), "y")
    assert coded.codes.tolist() == [1, 0, 1]
    assert coded.values[0].dtype == dtype


@pytest.mark.parametrize(("rows", "hashed"), [(4, False), (5, True), (13, True)])
def test_text_beyond_one_chunk_is_hashed(monkeypatch, rows, hashed):
    monkeypatch.setattr(arrays, "_ROWS_AT_ONCE", 4)
    column = np.array([f"class {row // 2}" for row in range(rows)])
    coded = encode(column, "y")
    assert [coded.values[code] for code in coded.codes] == column.tolist()
    assert len(coded.values) == len(set(column))
    assert coded.codes.dtype == (np.int32 if hashed else np.intp)


def test_texts_that_differ_in_any_one_letter_stay_apart(monkeypatch):
    monkeypatch.setattr(arrays, "_ROWS_AT_ONCE", 4)
    names = ["", "猫", "a" * 32, *("a" * i + "c" + "a" * (31 - i) for i in range(32))]
    codes, values = encode(np.array(names * 2), "y")
    assert (codes.dtype, len(values)) == (np.int32, 35)
    assert [values[code] for code in codes] == names * 2


def test_texts_with_one_hash_are_never_merged(monkeypatch):
    monkeypatch.setattr(arrays, "_ROWS_AT_ONCE", 4)
    monkeypatch.setattr(arrays, "_HASH_BITS", 2)
    codes, values = encode(np.array(list("abcde") * 2), "y")
    assert [values[code] for code in codes] == list("abcde") * 2


@pytest.mark.parametrize("classes", [3, 2**20])
@pytest.mark.parametrize("dtype", [np.int32, np.uint64])
def test_pairs_are_counted_in_a_table_or_by_sorting(classes, dtype):
    last = classes - 1
    true, pred = (
        Coded(np.array(x, dtype), range(classes)) for x in ([last, 0, last], [1, last, 1])
    )
    found = count_pairs(true, pred)
    assert [part.tolist() for part in found] == [[0, last], [last, 1], [1, 2], [1, 2]]
    assert {part.dtype for part in found} == {np.dtype(np.int64)}
    weighted = count_pairs(true, pred, np.array([0.5, 0, 2]))
    assert [part.tolist() for part in weighted] == [[0, last], [last, 1], [1, 2], [0, 2.5]]


def test_rows_of_one_label_keep_their_types():
    assert encode([[1], ["1.50"], [2.5]], "y").values == [1, "1.50", 2.5]
    assert encode([(1,), 2], "y").values == [1, 2]
    assert encode([None], "y").values == [None]


@pytest.mark.parametrize(
    "column", [[1, [2]], np.array([1, [2]], dtype=object), [[1, 2]], np.zeros((2, 2)), "text"]
)
def test_a_refusal_names_the_column(column):
    with pytest.raises(InputError, match=r"^y_pred (has|is) "):
        encode(column, "y_pred")


def test_a_refusal_names_the_weights_or_else_the_column():
    with pytest.raises(InputError, match=r"\bweights has shape"):
        checked_weights(np.ones((2, 2)), 2)
    with pytest.raises(InputError, match=r"^the column has a list"):
        encode_values([1, [2]])


def test_the_largest_weight_is_allowed():
    assert checked_weights([arrays.LARGEST_COUNT], 1) == [arrays.LARGEST_COUNT]


@pytest.mark.parametrize(
    ("highest", "rows", "dtype", "as_they_are"),
    [
        (104, 10, np.int64, True),
        (105, 10, np.int64, False),
        (-1, 100, np.int8, False),
        (2**20 + 1, 2**18, np.int32, False),
    ],
)
def test_integers_are_their_own_codes_while_a_table_of_them_is_small(
    highest, rows, dtype, as_they_are
):
    coded = encode(np.full(rows, highest, dtype), "y")
    assert coded.values == (range(highest + 1) if as_they_are else [highest])


@pytest.mark.parametrize("rows", [255, 256, 65_535, 65_536])
def test_the_narrowest_counter_holds_every_row(rows):
    column = Coded(np.zeros(rows, np.int8), ["a"])
    assert count_pairs(column, column)[2].tolist() == [rows]


@pytest.mark.parametrize(("values", "count"), [([], 0), ([7], 1), ([3, 1, 3, 2, 1], 3)])
def test_distinct_values_are_counted(values, count):
    assert count_distinct(np.array(values)) == count
