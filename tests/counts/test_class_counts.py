from fractions import Fraction

import numpy as np

from mlpaudit.counts.class_counts import ClassCounts

# Three matrices of two classes, with 3, 7 and 4 rows. One row of the second has no prediction.
BATCH = ClassCounts.from_margins(
    tp=[[1, 1], [2, 3], [2, 2]],
    support=[[2, 1], [3, 4], [2, 2]],
    predicted=[[1, 2], [2, 4], [2, 2]],
)


def test_each_matrix_of_a_batch_has_its_own_total():

    assert BATCH.tn.tolist() == [[1, 1], [4, 2], [2, 2]]
    assert BATCH.unanswered.tolist() == [0, 1, 0]


def test_a_batch_of_batches_is_counted_along_its_last_axis():
    deep = ClassCounts.from_margins([[[1, 1]]], [[[2, 1]]], [[[1, 2]]])
    assert deep.tn.tolist() == [[[1, 1]]]
    assert not deep.exact


def test_pooling_keeps_an_axis_of_one_class():
    every = BATCH.averaged("declared")
    assert every.dtype == bool
    assert BATCH.pooled(every).tp.tolist() == [[2], [5], [4]]


def test_a_crumb_is_rounding_in_floats_and_a_row_in_exact_counts():
    crumb = Fraction(1, 2**50)
    exact = ClassCounts(*(np.array([x], dtype=object) for x in (0, 1, 1 + crumb, 0)))
    floats = ClassCounts(*(np.array([x], dtype=float) for x in (0, 1, 1 + crumb, 0)))
    assert (exact.unanswered, floats.unanswered) == (crumb, 0)
