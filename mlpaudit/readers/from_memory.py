"""Columns that are already in memory."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from mlpaudit.counts.arrays import as_array
from mlpaudit.counts.class_counts import Array
from mlpaudit.counts.confusion import Confusion
from mlpaudit.counts.evidence import Evidence, Reading, Slice
from mlpaudit.counts.multilabel import LabelSets
from mlpaudit.counts.scores.from_columns import from_scores
from mlpaudit.documents import Source
from mlpaudit.errors import InputError
from mlpaudit.readers.options import ReadOptions
from mlpaudit.readers.slices import slice_rows


@dataclass(frozen=True, eq=False)
class Columns:
    """One model's columns in memory, with a value for each row."""

    y_true: object
    y_pred: object = None
    scores: object = None
    weights: object = None
    by: object = None
    id: object = None


def read_columns(
    y_true: object,
    y_pred: object,
    read_options: ReadOptions,
    *,
    scores: object = None,
    weights: object = None,
    by: object = None,
    id: object = None,
) -> Reading:
    """`by` is one column, or a mapping from names to columns."""
    if id is not None or read_options.truth_file:
        raise InputError("id and truth_file can only be used with files. Leave that out.")
    if y_pred is None and scores is None:
        raise InputError("there are no predictions. Give y_pred or scores beside y_true.")
    if scores is None and (read_options.logits or read_options.threshold is not None):
        raise InputError("logits and threshold apply to scores. Give those as scores.")
    part: Callable[[Array], Evidence]
    notes: tuple[str, ...]
    if scores is None:
        columns = [list(c) if isinstance(c, Iterator) else c for c in (y_true, y_pred, weights)]
        count = _counter(columns[0], columns[1], read_options)
        whole, notes = Evidence(count(*columns[:2], weights=columns[2])), ()

        def part(rows: Array) -> Evidence:
            true, pred, sizes = (_taken(column, rows) for column in columns)
            return Evidence(count(true, pred, weights=sizes))

    elif read_options.multilabel:
        raise InputError("scores cannot go with multilabel rows. Give the predicted labels.")
    else:
        scored = from_scores(
            y_true,
            y_pred,
            scores,
            weights=weights,
            labelling=read_options.labelling,
            logits=read_options.logits,
            threshold=read_options.threshold,
            positive=read_options.positive,
        )
        whole, notes, part = scored.evidence, scored.notes, scored.subset
    size = whole.tally.rows + sum(whole.tally.left_out.values())
    slices = tuple(Slice(name, value, part(rows)) for name, value, rows in slice_rows(by, size))
    return reading_of(whole, "labels in memory", slices=slices, notes=notes)


def reading_of(
    evidence: Evidence, name: str, *, slices: tuple[Slice, ...] = (), **facts: Any
) -> Reading:
    """With no file to hash, the sha256 is that of the counts and scores. `facts` go to Source."""
    tally = evidence.tally
    digest = hashlib.sha256()
    for part in filter(None, (tally, evidence.probabilities)):
        for value in (getattr(part, field.name) for field in fields(part)):
            is_numeric = isinstance(value, np.ndarray) and value.dtype != object
            digest.update(np.ascontiguousarray(value).data if is_numeric else _spelled(value))
    source = Source(
        name=name,
        sha256=digest.hexdigest(),
        rows_read=tally.rows + sum(tally.left_out.values()),
        left_out=tally.left_out,
        **facts,
    )
    return Reading(evidence, source, tuple(x for x in slices if x.evidence.tally.rows))


def _spelled(value: object) -> bytes:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return ascii(sorted(value) if isinstance(value, frozenset) else value).encode()


def _counter(
    y_true: Any, y_pred: Any, read_options: ReadOptions
) -> Callable[..., Confusion | LabelSets]:
    """Chosen once for all the rows, as a slice's lists of labels may look like indicators."""
    if read_options.multilabel is None:
        return partial(Confusion.from_labels, **asdict(read_options.labelling))
    if _is_indicator(y_true) and _is_indicator(y_pred):
        return partial(LabelSets.from_indicators, labelling=read_options.labelling)
    return partial(
        LabelSets.from_rows, separator=read_options.multilabel, labelling=read_options.labelling
    )


def _is_indicator(column: Any) -> bool:
    """A table, or lists of equal length that hold only 0 and 1."""
    if hasattr(column, "shape"):
        return len(column.shape) == 2
    if not all(isinstance(row, list | tuple | np.ndarray) for row in column):
        return False
    widths = {len(row) for row in column}
    return len(widths) == 1 and widths != {0} and all(x in (0, 1) for row in column for x in row)


def _taken(column: Any, rows: Array) -> object:
    if column is None:
        return None
    if hasattr(column, "tocsr"):
        return column.tocsr()[rows]
    if hasattr(column, "iloc"):
        return column.iloc[rows]
    if hasattr(column, "__array__"):
        return as_array(column)[rows]
    return [column[row] for row in rows.tolist()]
