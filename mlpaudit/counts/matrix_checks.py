"""Checks on a confusion matrix that arrives already counted."""

from collections import Counter
from collections.abc import Sequence
from numbers import Real

import numpy as np

from mlpaudit.counts.arrays import LARGEST_COUNT, as_array
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.labels import label_text
from mlpaudit.errors import InputError
from mlpaudit.words import listed

_SAFE_IN_INT64 = 2**62


def checked_matrix(matrix: object) -> Array:
    """A square table of non-negative numbers: integers if all are whole, else float weights."""
    table = as_array(matrix) if hasattr(matrix, "__array__") else np.array(matrix, dtype=object)
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise InputError(
            f"the confusion matrix has shape {table.shape}, and must be square. "
            "Give one row and one column for each class, with no totals."
        )
    if table.dtype.kind not in "iuf" and not all(isinstance(x, Real) for x in table.flat):
        raise InputError("the confusion matrix holds something other than numbers. Give counts.")
    with np.errstate(invalid="ignore", over="ignore"):
        bad = np.argwhere(~((table >= 0) & (table < LARGEST_COUNT)))
    if len(bad):
        row, column = bad[0]
        raise InputError(
            f"the confusion matrix has {table[row, column]} in row {row + 1}, column "
            f"{column + 1}. Counts must be numbers from 0 to {LARGEST_COUNT:g}."
        )
    return table.astype(float) if (table % 1).any() else widened(table)


def widened(counts: Array) -> Array:
    """Whole numbers as int64, or as Python integers where a sum might overflow that."""
    if counts.sum(dtype=float) < _SAFE_IN_INT64:
        return counts.astype(np.int64)
    return np.asarray(np.frompyfunc(int, 1, 1)(counts))


def matrix_labels(labels: Sequence[object] | None, size: int) -> tuple[str, ...]:
    """One distinct name for each row."""
    names = tuple(filter(None, map(label_text, range(size) if labels is None else labels)))
    if len(names) != size:
        raise InputError(
            f"there are {len(names)} labels for a matrix of {size} classes. Name each class once."
        )
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"the matrix repeats {listed(repeated)}. Name each class once.")
    return names
