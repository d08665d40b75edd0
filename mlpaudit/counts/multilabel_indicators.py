"""Multilabel rows given as tables of 0 and 1, with a column for each label."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mlpaudit.counts.arrays import as_array
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.labels import Labelling, sort_labels
from mlpaudit.counts.scores.columns import column_names, only_numbered
from mlpaudit.errors import InputError
from mlpaudit.words import counted, listed

_PACKED = np.dtype(np.uint32)


class Indicators(NamedTuple):
    """Where a table's ones are."""

    row: Array
    column: Array
    rows: int
    width: int
    names: list[object] | None


def indicators(table: Any, name: str) -> Indicators:
    """From nested lists, an array, a frame or a SciPy sparse matrix."""
    sparse = hasattr(table, "tocoo")
    try:
        values: Any = table.tocoo(copy=True) if sparse else as_array(table)
        values = values if values.dtype.kind in "biuf" else np.array(values.tolist(), float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of 0 and 1: {error}") from error
    if values.ndim != 2:
        raise InputError(f"{name} has shape {values.shape}. Give a row of 0 and 1 for each row.")
    if sparse:
        values.sum_duplicates()
        row, column = values.nonzero()
    else:  # several times faster than `nonzero` in two dimensions
        row, column = np.divmod(np.flatnonzero(values != 0), max(values.shape[1], 1))
    found = values.data[values.data != 0] if sparse else values[row, column]
    if len(odd := np.flatnonzero(found != 1)):
        raise InputError(
            f"{name} has {found[odd[0]]} at index {row[odd[0]]}, {column[odd[0]]}, where 0 or 1 is "
            "needed. Cut scores at a threshold first."
        )
    names = column_names(table)
    rows, width = values.shape
    return Indicators(row, column, rows, width, None if only_numbered(names or []) else names)


def indicator_keys(
    true: Indicators, pred: Indicators, labelling: Labelling
) -> tuple[tuple[str, ...], Array, Array]:
    """The labels, and each side's keys `row * labels + label`. Named columns match by name."""
    if true.width != pred.width:
        raise InputError(
            f"y_true has {counted(true.width, 'column')} and y_pred has {pred.width:,}. "
            "Give both a column for each label."
        )
    true_names = _names(true.names or pred.names, true.width, labelling)
    pred_names = _names(pred.names or true.names, true.width, labelling)
    if odd := set(true_names) ^ set(pred_names):
        raise InputError(
            f"only one of y_true and y_pred has a column for {listed(sort_labels(odd))}. "
            "Name the columns of both alike."
        )
    labels = sort_labels(set(true_names) - labelling.ignored)
    index = {label: i for i, label in enumerate(labels)}

    def keys(side: Indicators, names: list[str]) -> Array:
        label = np.array([index.get(name, -1) for name in names], dtype=np.int64)[side.column]
        return np.asarray(side.row.astype(np.int64) * len(labels) + label)[label >= 0]

    return labels, keys(true, true_names), keys(pred, pred_names)


def packed_rows(keys: Array, rows: int, labels: int) -> list[bytes]:
    """Each row's label numbers as bytes, which hash and compare far faster than tuples do."""
    row, label = np.divmod(np.sort(keys), max(labels, 1))
    data = label.astype(_PACKED).tobytes()
    starts = np.searchsorted(row, np.arange(rows + 1)) * _PACKED.itemsize
    return [data[start:end] for start, end in pairwise(starts.tolist())]


def unpacked_rows(cells: Sequence[Any]) -> tuple[Array, Array]:
    """The row and the label number of each 1 in some packed rows."""
    sizes = np.fromiter(map(len, cells), np.intp, len(cells)) // _PACKED.itemsize
    return np.repeat(np.arange(len(cells)), sizes), np.frombuffer(b"".join(cells), _PACKED)


def _names(own: list[object] | None, width: int, labelling: Labelling) -> list[str]:
    names = [labelling.text(name) or "" for name in own or list(labelling.labels) or range(width)]
    if len(names) != width or len(set(names) - {""}) != width:
        raise InputError(
            f"the {counted(width, 'column')} cannot be named {listed(names)}. "
            "Give each one a label of its own, in order."
        )
    return names
