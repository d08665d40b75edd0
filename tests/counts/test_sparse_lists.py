import numpy as np

from mlpaudit.counts import multilabel, sparse_lists
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.counts.sparse_lists import SparseLists

ROWS = [("b", "a", "b"), None, (), ("", "c"), ("a",)]


def test_the_rows_read_back_as_they_were_given(monkeypatch):
    monkeypatch.setattr(sparse_lists, "ROWS_AT_ONCE", 2)
    lists = SparseLists.of(iter(ROWS))
    assert list(lists) == [lists[row] for row in range(5)] == ROWS
    assert list(lists.take(np.array([4, 1, 0, 4]))) == [("a",), None, ("b", "a", "b"), ("a",)]


def test_labels_may_merge_or_go():
    lists = SparseLists.of(ROWS).relabelled({"a": "x", "b": "x", "c": "y"}.get)
    assert list(lists) == [("x", "x", "x"), None, (), ("y",), ("x",)]


def test_keys_are_distinct_and_sorted():
    places = np.array([1, 0, -1, 2])  # of b, a, the empty label and c
    assert SparseLists.of(ROWS).keys(places, 10).tolist() == [0, 1, 32, 40]


def test_blocks_of_rows_add_up(monkeypatch):
    monkeypatch.setattr(multilabel, "ROWS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    (true, pred), weights = random.random((2, 100, 3)) < 0.4, random.integers(3, size=100)
    sets = LabelSets.from_indicators(true, pred, weights=weights)
    cells = (true & pred, ~true & pred, true & ~pred, ~true & ~pred)
    assert np.array_equal([sets.tp, sets.fp, sets.fn, sets.tn], [weights @ x for x in cells])
    assert sets.all_right == weights @ (true == pred).all(axis=1)
    assert sets.overlaps.fn @ sets.overlaps.amounts == (weights @ cells[2]).sum()
