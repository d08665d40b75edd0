import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from mlpaudit.counts import frame_groupby
from mlpaudit.counts.confusion import Confusion
from mlpaudit.errors import InputError

ENGINES = {
    "pandas": pd.DataFrame,
    "pandas on arrow": lambda data: pa.table(data).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "pyarrow": pa.table,
    "duckdb": lambda data: duckdb.from_arrow(pa.table(data)),
}
DATA = {"Y_True": [*"aabbb"], "y_pred": [*"abbba"], "w": [1.0, 2, 0.5, 0.25, 0]}


@pytest.fixture(params=ENGINES)
def make(request):
    return ENGINES[request.param]


def cells(frame, *names, **options):
    return list(Confusion.from_frame(frame, *names, **options).cells())


def test_usual_names_are_found(make):
    assert frame_groupby.is_frame(make(DATA))
    assert cells(make(DATA)) == [("a", "a", 1), ("a", "b", 1), ("b", "a", 1), ("b", "b", 2)]


def test_weights(make):
    assert cells(make(DATA), weights="W") == [("a", "a", 1), ("a", "b", 2), ("b", "b", 0.75)]
    assert Confusion.from_frame(make(DATA), weights="w").rows == 5


@pytest.mark.parametrize("weight", [-1.0, None, np.nan, np.inf])
def test_a_bad_weight_is_refused_even_where_the_sum_hides_it(make, weight):
    with pytest.raises(InputError, match=r"the weight 'w' is .* in 1 row"):
        cells(make(DATA | {"w": [1.0, 1.0, 5.0, weight, 1.0]}), weights="w")


def test_weights_must_be_numbers(make):
    with pytest.raises(InputError, match="Cast them to numbers"):
        cells(make(DATA | {"w": [*"12345"]}), weights="w")


@pytest.mark.parametrize("column", [["1", None, "2"], [1, None, 2], [1.0, np.nan, 2.0]])
def test_an_empty_cell_is_never_dropped_in_silence(make, column):
    frame = make({"true": [1, 1, 2], "pred": column})
    with pytest.raises(InputError, match="predicted class is empty in 1 row"):
        cells(frame)
    assert cells(frame, missing="wrong") == [("1", None, 1), ("1", "1", 1), ("2", "2", 1)]
    assert Confusion.from_frame(frame, missing="drop").left_out == {"prediction missing": 1}


@pytest.mark.parametrize("names", [("a.b", 'say "x"'), ("rows", "key0"), ("^a$", "*")])
def test_odd_column_names(make, names):
    frame = make({names[0]: [*"ab"], names[1]: [*"aa"], "weight": [5, 5]})
    assert cells(frame, *names) == [("a", "a", 1), ("b", "a", 1)]


def test_the_rules_for_labels_apply(make):
    frame = make({"true": ["Cat", " cat", "skip"], "pred": ["cat", "CAT", "cat"]})
    confusion = Confusion.from_frame(frame, ignore_case=True, ignore=["skip"], labels=["dog"])
    assert (confusion.labels, list(confusion.cells())) == (("cat", "dog"), [("cat", "cat", 2)])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"label": [1], "truth": [1], "pred": [1]}, "both 'label' and 'truth'"),
        ({"x": [1], "pred": [1]}, "no column has a usual name"),
        ({"true": [0, 1, 1], "pred": [0.1, 0.7, 0.8]}, "look like probabilities"),
        ({"true": [1], "pred": [[0.2, 0.8]]}, "holds lists"),
    ],
)
def test_what_is_refused(make, data, message):
    with pytest.raises(InputError, match=message):
        cells(make(data))


def test_too_many_cells_are_refused(make, monkeypatch):
    monkeypatch.setattr(frame_groupby, "MOST_CELLS", 3)
    with pytest.raises(InputError, match="over 3 different combinations"):
        cells(make(DATA))


def test_categories_that_no_row_has_are_not_classes():
    column = pd.Categorical(["a", "a", None], categories=["z", "a"])
    frame = pd.DataFrame({"true": pd.Categorical([*"aab"]), "pred": column})
    for same in (frame, pl.from_pandas(frame), pa.table(frame)):
        assert cells(same, missing="wrong") == [("a", "a", 2), ("b", None, 1)]


def test_pandas_columns_may_be_numbered_and_mixed():
    frame = pd.DataFrame([[1, "1"], ["x", 1]], index=[7, 7])
    assert cells(frame, 0, 1) == [("1", "1", 1), ("x", "1", 1)]


def test_repeated_column_names_are_refused():
    with pytest.raises(InputError, match="its own name"):
        cells(pd.DataFrame([[1, 1, 1]], columns=["true", "pred", "pred"]))


def test_columns_and_arrays_are_not_frames():
    for other in ([1], {"true": [1]}, np.eye(2), pd.Series([1]), pl.Series([1]), pa.array([1])):
        assert not frame_groupby.is_frame(other)
    with pytest.raises(InputError, match="a dict is not a data frame"):
        cells(DATA)


def test_the_limit_on_cells_may_be_reached(monkeypatch):
    monkeypatch.setattr(frame_groupby, "MOST_CELLS", 4)
    assert len(cells(pl.DataFrame(DATA))) == 4


def test_whole_weights_are_summed_as_floats_and_do_not_wrap():
    frame = pl.DataFrame({"true": [0, 0], "pred": [0, 0], "w": [2**62, 2**62]})
    assert cells(frame, weights="w") == [("0", "0", 2.0**63)]


def test_floats_are_fetched_as_arrays_and_all_else_as_lists():
    table = frame_groupby.Frame(pl.DataFrame({"n": [1, None], "x": [0.5, 1.5]}))
    found = frame_groupby.fetched(table.select({"n": "n", "x": "x"}))
    assert (found["n"], type(found["x"])) == ([1, None], np.ndarray)


def test_a_frame_with_no_rows_has_no_groups():
    found = frame_groupby.Frame(pl.DataFrame(DATA).clear()).groups(["y_pred"], "w")
    assert (found.rows.dtype, found.weights.dtype, len(found.rows)) == (np.int64, float, 0)


@pytest.mark.filterwarnings("error")
def test_a_lazy_frame_is_asked_for_its_columns_without_a_warning():
    assert frame_groupby.Frame(pl.LazyFrame(DATA)).columns == list(DATA)


def test_only_the_first_value_tells_whether_a_column_holds_lists():
    assert not frame_groupby.Frame(pd.DataFrame({"a": [1, [2]]})).holds_lists("a")


def test_arrow_chunks_with_their_own_dictionaries():
    chunks = [pa.array(labels).dictionary_encode() for labels in (["a", "b"], ["b", None, "c"])]
    table = pa.table({"true": [*"abbbc"], "pred": pa.chunked_array(chunks)})
    (_, pred), rows, _ = frame_groupby.Frame(table).groups(["true", "pred"])
    assert dict(zip(pred, rows.tolist(), strict=True)) == {"a": 1, "b": 2, None: 1, "c": 1}


def test_a_type_that_the_engine_cannot_group_is_bad_input():
    with pytest.raises(InputError, match="cannot be counted"):
        cells(pa.table({"true": pa.array([{"a": [1]}]), "pred": ["a"]}))
